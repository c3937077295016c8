"""Models that train in ways of their own. This file runs in the examined environment, under Keras 2 or 3."""

import numpy
import tensorflow as tf

keras = tf.keras
layers = keras.layers


class Branching(layers.Layer):
    """Only AutoGraph can put it in a graph, and only Keras 2 calls on AutoGraph."""

    def __init__(self):
        super().__init__()
        self.norm = layers.BatchNormalization(name="norm")

    def call(self, x, training=None):
        x = self.norm(x, training)  # by position, as older tutorials have it
        if tf.reduce_sum(x * x) > 0:
            x = tf.tanh(x)
        return x


def recommender():
    """Its embedding and its moving statistics are a tiny share of its weights."""
    user, features = keras.Input((1,), dtype="int32"), keras.Input((50,))
    x = layers.concatenate([layers.Flatten()(layers.Embedding(100, 4)(user)), features])
    x = layers.Dense(256)(Branching()(layers.Dense(256)(x)))
    model = keras.Model([user, features], layers.Dense(1, activation="sigmoid")(x))
    model.compile("adam", loss="mse", jit_compile=False)
    return model


class Autoencoder(keras.Model):
    """Its decoder is its encoder's kernel, turned round."""

    def __init__(self):
        super().__init__()
        self.encoder = layers.Dense(4, activation="tanh", name="encoder")

    def call(self, x):
        return tf.einsum("bh,ih->bi", self.encoder(x), self.encoder.kernel)

    def train_step(self, x):
        with tf.GradientTape() as tape:
            loss = tf.reduce_mean((self(x) - x) ** 2)
        self.optimizer.apply(tape.gradient(loss, self.trainable_weights), self.trainable_weights)
        return {"loss": loss}


BATCH = numpy.linspace(-1, 1, 12, dtype="float32").reshape(2, 6)


def autoencoder():
    model = Autoencoder()
    model(BATCH)
    model.compile("sgd", loss="mse", jit_compile=True)
    return model


class Contest(keras.Model):
    """As a GAN is usually written: it has parts and a training step, and can't be called."""

    def train_step(self, x):
        return {}


def contest():
    return Contest()


def of_tf_keras():
    """With a setting, time_major, that Keras 3 refuses."""
    import tf_keras

    return tf_keras.Sequential([tf_keras.Input((5, 3)), tf_keras.layers.SimpleRNN(4, name="reader")])
