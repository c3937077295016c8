"""The workloads whose code in the worker is too interwoven with its measuring to be quoted."""

GATHER_FROM_VARIABLE = """\
inputs = [integers(12, 9, 2)]
variable = tf.Variable(MATRIX)
workload = lambda indices: tf.gather_nd(variable, indices)"""

COMPILED = """\
inputs = [values(4, 8), values(8, 3) / 4]
workload = tf.function(lambda x, w: tf.tanh(x @ w), jit_compile=True)"""

RAW_GROUPS = """\
inputs = [{x}, values({window}, CHANNELS // GROUPS, FILTERS)]
workload = _convolve_each_group if IS_REFERENCE else _convolve"""

TRAINING_STEP = """\
inputs = [values({batch}, {width}), *(values({width}, {width}, seed=s) / {width} ** 0.5 for s in range(2))]
workload = lambda x, first, second: tf.tanh(x @ first) @ second"""

OPTIMIZER_STEPS = """\
{optimizer}
starts = [values(6, 5), values(10, 4)]
dense, sparse = variables = [tf.Variable(start) for start in starts]

def step(rows):
    with tf.GradientTape() as tape:
        loss = (tf.reduce_sum((dense - 3) ** 2) + tf.reduce_sum(({rows} + 3) ** 2)) / 8
    optimizer.apply_gradients(list(zip(tape.gradient(loss, variables), variables)))

def compute():
    run = {run}
    for _ in range(3):
        run(tf.constant(integers(10, 12)))
    return [variable.numpy() - start for variable, start in zip(variables, starts)]"""

FIT = """\
def compute():
    model = tf.keras.Sequential([tf.keras.Input({shape}), *{net}(), layers.Dense(4)])
    set_weights(model, {weight_scale})
    optimizer = tf.keras.optimizers.SGD({rate})
    optimizer.jit_compile = False
    loss = tf.keras.losses.SparseCategoricalCrossentropy(from_logits=True)
    model.compile(optimizer, loss=loss, jit_compile=False)
    labels = numpy.arange(256) % 4
    examples = values(4, *{shape})[labels] / 4 + values(256, *{shape}) / 2
    return [numpy.array(model.fit(examples, labels, epochs=10, shuffle=False, verbose=0).history["loss"])]"""

# The code that defines `draw`, then the mean, the deviation, and the chance that two draws are equal.
SAMPLERS = {
    "uniform": ("draw = lambda ones, seed: tf.random.uniform(ones.shape)", 0.5, 0.2887, 0),
    "normal": ("draw = lambda ones, seed: tf.random.normal(ones.shape)", 0, 1, 0),
    "truncated-normal": ("draw = lambda ones, seed: tf.random.truncated_normal(ones.shape)", 0, 0.8796, 0),
    "stateless": ("draw = lambda ones, seed: tf.random.stateless_uniform(ones.shape, seed)", 0.5, 0.2887, 0),
    "generator": (
        "source = tf.random.Generator.from_seed(7)\ndraw = lambda ones, seed: source.normal(ones.shape)",
        0,
        1,
        0,
    ),
    "dropout": ("draw = lambda ones, seed: tf.nn.dropout(ones, 0.5)", 1, 1, 0.5),
    "keras-dropout": (
        "layer = tf.keras.layers.Dropout(0.5)\ndraw = lambda ones, seed: layer(ones, training=True)",
        1,
        1,
        0.5,
    ),
}

DRAWS = """\
{sampler}
run = {run}
first, second = (run(tf.ones((256, 256)), tf.constant([7, i])).numpy() for i in range(2))
seen = [(first == second).mean(), second.mean(), second.std()]
ideal = [{equal}, {mean}, {deviation}]
print("TensorFlow", tf.__version__, tf.config.list_logical_devices("GPU"))
print("share of equal values, mean and deviation:", *seen, "; right would be about", *ideal)
if not numpy.allclose(seen, ideal, rtol=0, atol=0.027):  # seven standard errors
    sys.exit("FAIL: the draws are not random")
print("PASS")"""

TFLITE = """\
import time

def compute():
    interpreter = tf.lite.Interpreter(model_content=_converted(), num_threads=1)
    interpreter.allocate_tensors()
    interpreter.set_tensor(interpreter.get_input_details()[0]["index"], _IMAGE)
    windows = []
    for _ in range(20):
        start, calls = time.perf_counter(), 0
        while time.perf_counter() < start + 0.2:
            interpreter.invoke()
            calls += 1
        windows.append((time.perf_counter() - start) / calls)
    return [numpy.median(windows[-7:])]"""

TFLITE_VERDICT = """\
ratio = compute()[0] / expected[0]
print(f"with the plugin, a call takes {ratio:.1f} times as long")
if ratio > 3:
    sys.exit("FAIL: the plugin slows TFLite down")
print("PASS")"""

LSTM_MEMORY = """\
layers = tf.keras.layers
model = tf.keras.Sequential([layers.Embedding(100, 128), layers.LSTM(64), layers.Dense(1)])
optimizer = tf.keras.optimizers.Adam()
optimizer.jit_compile = False
model.compile(optimizer, loss="mse", jit_compile=False)
batches = tf.data.Dataset.from_tensors((integers(100, 8, 20), values(8, 1))).repeat()
read, held = memory_reader(), []
watch = tf.keras.callbacks.LambdaCallback(on_epoch_end=lambda *_: held.append(read()))
model.fit(batches, epochs=12, steps_per_epoch=20, shuffle=False, verbose=0, callbacks=[watch])
growth = numpy.median(numpy.diff(held[2:])) / 20 / 1024
print("TensorFlow", tf.__version__, tf.config.list_logical_devices("GPU"))
print(f"memory grows by {growth:.0f} KB a step")
if growth > 32:
    sys.exit("FAIL: memory keeps growing")
print("PASS")"""
