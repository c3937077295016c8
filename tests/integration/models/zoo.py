"""Models to probe. This file runs in the examined environment, under Keras 2 or 3.

As a script, it saves the files that are named on its command line, such as cnn.keras, in the current folder.
"""

import sys

import numpy
import tensorflow as tf

keras = tf.keras
layers = keras.layers


def _compiled(model, loss="sparse_categorical_crossentropy", optimizer="adam"):
    model.compile(optimizer=optimizer, loss=loss, jit_compile=False)
    return model


def mlp():
    stack = [
        layers.Dense(32, activation="tanh", name="first"),
        layers.Dropout(0.3),
        layers.Dense(32, activation="relu", name="hidden"),
        layers.GaussianNoise(0.1),
        layers.Dense(16, activation="relu", name="narrow"),
        layers.Dense(5, activation="softmax", name="classes"),
    ]
    return _compiled(keras.Sequential([keras.Input((20,)), *stack]))


def cnn():
    """With a nested model, and a ReLU that is a layer of its own, so that only a fusion can drop it."""
    trunk = [
        layers.Conv2D(8, 3, activation="relu", name="stem"),
        layers.MaxPooling2D(),
        layers.Conv2D(8, 3, name="middle"),
        layers.BatchNormalization(),
        layers.ReLU(),
        layers.Conv2D(8, 3, activation="relu", name="top"),
    ]
    images = keras.Input((20, 20, 3))
    x = layers.RandomFlip()(images)
    x = layers.Flatten()(keras.Sequential(trunk, name="trunk")(x))
    x = layers.ReLU(name="rectify")(layers.Dense(16, name="project")(x))
    return _compiled(keras.Model(images, layers.Dense(4, activation="softmax", name="classes")(x)))


def lstm():
    ids = keras.Input((None,), dtype="int32")
    x = layers.Embedding(50, 16, mask_zero=True)(ids)
    x = layers.LSTM(16, return_sequences=True, name="reader")(x)
    x = layers.Conv1D(8, 3, name="phrases")(x)
    x = layers.Dense(16, activation="relu", name="hidden")(layers.GlobalMaxPooling1D()(x))
    return _compiled(keras.Model(ids, layers.Dense(1, activation="sigmoid")(x)), "binary_crossentropy")


def two_inputs():
    """Branches, a shared layer, two outputs, and no loss."""
    image, tags = keras.Input((12, 12, 1), name="image"), keras.Input((3,), dtype="int32", name="tags")
    seen = layers.GlobalAveragePooling2D()(layers.Conv2D(8, 3, activation="tanh", name="eye")(image))
    read = layers.GlobalAveragePooling1D()(layers.Embedding(7, 8)(tags))
    shared = layers.Dense(8, name="shared")
    x = layers.Dense(16, activation="relu", name="joint")(
        layers.concatenate([shared(seen), shared(read) + read])
    )
    return keras.Model(
        {"image": image, "tags": tags}, {"price": layers.Dense(1)(x), "kind": layers.Dense(3)(x)}
    )


def untrained_mobilenet():
    base = keras.applications.MobileNetV2((96, 96, 3), weights=None, include_top=False, pooling="avg")
    images = keras.Input((96, 96, 3))
    x = layers.Dense(32, activation="relu", name="head")(base(images))
    return _compiled(keras.Model(images, layers.Dense(10, activation="softmax", name="classes")(x)))


def mobilenet():
    """Its batch norms get the statistics of one batch."""
    model = untrained_mobilenet()
    norms = [layer for layer in model.layers[1].layers if isinstance(layer, layers.BatchNormalization)]
    for norm in norms:
        norm.momentum = 0.0
    model(numpy.random.RandomState(0).uniform(-1, 1, (8, 96, 96, 3)).astype("float32"), training=True)
    for norm in norms:
        norm.momentum = 0.999
    return model


def chain(depth):
    """Dense and ReLU by turns. Only the pair in the middle can be fused: the others have no bias."""
    stack = []
    for i in range(depth // 2):
        dense = layers.Dense(16, use_bias=i == depth // 3, kernel_initializer="orthogonal", name=f"dense_{i}")
        stack += [dense, layers.ReLU(name=f"relu_{i}") if i == depth // 3 else layers.LeakyReLU(0.9)]
    return keras.Sequential([keras.Input((16,)), *stack])


if __name__ == "__main__":
    for file in sys.argv[1:]:
        keras.utils.set_random_seed(1)
        name, _, depth = file.partition(".")[0].partition("-")
        globals()[name](*map(int, depth.split())).save(file)
