"""The script for a row of a built-in TensorFlow probe."""

from __future__ import annotations

import ast
from collections.abc import Callable

from tfdoctor.render.reproducers import templates
from tfdoctor.render.reproducers.frames import alone, calculation, compared, twice
from tfdoctor.render.reproducers.source import definitions, row_call

_FLOAT32, _FLOAT16 = 0.001, 0.03
_LOSS_TOLERANCE = 0.005


def probe_script(row: str, variant: str = "") -> str:
    """`variant` is how the row failed, such as "graph float16"."""
    probe, _, name = row.partition("/")
    return _SCRIPTS[probe](name, variant or "graph float32")


def _sweep(code: str, variant: str, gradient: bool, module: str = "", dtype: str = "float32") -> str:
    is_half = "float16" in variant
    code = (
        'DTYPE = "float32" if IS_REFERENCE else "float16"\n' if is_half else f'DTYPE = "{dtype}"\n'
    ) + code
    code = calculation(
        code, graph="eager" not in variant, gradient=gradient, has_layers="\nlayers = " in code, dtype="DTYPE"
    )
    return compared(code, _FLOAT16 if is_half else _FLOAT32, [f"probes/{module}"] if module else [])


def _layer(kind: str, inputs: str, arguments: list[str], call: str = "") -> str:
    arguments = [*arguments, 'dtype="mixed_float16" if DTYPE == "float16" else DTYPE']
    return (
        f"inputs = {inputs}\nlayers = [tf.keras.layers.{kind}({', '.join(arguments)})]\n"
        f"workload = lambda *x: layers[0](*x{call})"
    )


def _ops(name: str, variant: str) -> str:
    if name == "gather-nd-variable":
        return _sweep(templates.GATHER_FROM_VARIABLE, variant, False, "ops")
    call = row_call("ops", name)
    args, options = list(map(ast.unparse, call.args)), list(map(ast.unparse, call.keywords))
    if ast.unparse(call.func) == "layer":
        training = ", training=True" if "training=True" in options else ""
        settings = [*args[3:], *(option for option in options if option != "training=True")]
        return _sweep(_layer(ast.literal_eval(args[1]), args[2], settings, training), variant, True, "ops")
    gradient = not any(option.startswith("**FORWARD") for option in options)
    return _sweep(f"inputs = [{', '.join(args[3:])}]\nworkload = {args[2]}", variant, gradient, "ops")


def _linear_algebra(name: str, variant: str) -> str:
    call = row_call("linalg-placement", name)
    args = list(map(ast.unparse, call.args))
    dtype = ast.literal_eval(call.keywords[0].value) if call.keywords else "float32"
    code = f"inputs = [{', '.join(args[2:])}]\nworkload = {args[1]}"
    return _sweep(code, f"{variant.split()[0]} {dtype}", False, "linalg_placement", dtype)


def _fused_activation(name: str, variant: str) -> str:
    producer, _, activation = name.rpartition("-")
    activate = f"tf.nn.{activation}"
    code = {
        "dense": _layer("Dense", "[FEATURES]", ["12", f"activation={activate}"]),
        "conv2d": _layer("Conv2D", "[IMAGES]", ["6", "3", f"activation={activate}"]),
        "batch-norm": f"inputs = _NORM_INPUTS\nworkload = lambda *x: {activate}(_batch_norm(*x))",
        "matmul": f"inputs = _PRODUCT_INPUTS\nworkload = lambda *x: {activate}(_product(*x))",
        "inner-matmul": f"inputs = _PRODUCT_INPUTS\nworkload = lambda *x: -{activate}(_product(*x))",
    }[producer]
    return _sweep(code, variant, False, "fused_activation")


def _grouped_conv(name: str, variant: str) -> str:
    if name == "default-adam":
        return _steps("optimizer = tf.keras.optimizers.Adam()", variant)
    if name == "jit-compile":
        return _sweep(templates.COMPILED, variant, False)
    x, window = ("SEQUENCES", "3") if "1d" in name else ("IMAGES", "3, 3")
    if name.startswith("keras"):
        code = _layer(f"Conv{name[-2]}D", f"[{x}]", ["FILTERS", "3", "groups=GROUPS"])
    else:
        code = templates.RAW_GROUPS.format(x=x, window=window)
    return _sweep(code, variant, name.endswith("gradient"), "grouped_conv")


def _optimizer(name: str, variant: str) -> str:
    if name == "v1-momentum":
        return _steps("optimizer = tf.compat.v1.train.MomentumOptimizer(0.1, 0.9)", variant, sparse=False)
    kind, options = "Nadam", {}
    if name != "nadam":
        call = row_call("optimizers", name)
        kind, options = (
            ast.literal_eval(call.args[2]),
            {k.arg: ast.literal_eval(k.value) for k in call.keywords},
        )
    home = "tf.keras.optimizers" + ".legacy" * options.pop("legacy", False)
    arguments = [str(options.pop("rate", 0.1)), *(f"{key}={value}" for key, value in options.items())]
    return _steps(
        f"optimizer = {home}.{kind}({', '.join(arguments)})\noptimizer.jit_compile = False", variant
    )


def _steps(optimizer: str, variant: str, sparse: bool = True) -> str:
    code = templates.OPTIMIZER_STEPS.format(
        optimizer=optimizer,
        rows="tf.gather(sparse, rows)" if sparse else "sparse",
        run="step" if "eager" in variant else "tf.function(step)",
    )
    return compared(code, _FLOAT32)


def _loss_divergence(name: str, variant: str) -> str:
    curve = row_call("loss-divergence", name).args[2]
    assert isinstance(curve, ast.Call)
    net, shape = map(ast.unparse, curve.args)
    code = templates.FIT.format(
        net=net, shape=shape, **{str(k.arg): ast.unparse(k.value) for k in curve.keywords}
    )
    return compared(code, _LOSS_TOLERANCE, ["probes/loss_divergence"])


def _random(name: str, variant: str) -> str:
    sampler, mean, deviation, equal = templates.SAMPLERS[name]
    run = "draw" if "eager" in variant else "tf.function(draw)"
    return alone(
        templates.DRAWS.format(sampler=sampler, run=run, mean=mean, deviation=deviation, equal=equal)
    )


def _speed(name: str, variant: str) -> str:
    timing = row_call("speed", name).args[2]
    assert isinstance(timing, ast.Call)
    batch, width = map(ast.unparse, timing.args)
    return _sweep(templates.TRAINING_STEP.format(batch=batch, width=width), variant, True)


def _tflite(name: str, variant: str) -> str:
    hide = "if IS_REFERENCE:\n    _hide_plugins()"
    start = f"{definitions(hide, ['loading'])}\n{hide}\nimport tensorflow as tf"
    return twice(templates.TFLITE, templates.TFLITE_VERDICT, ["probes/tflite_slowdown"], start)


_SCRIPTS: dict[str, Callable[[str, str], str]] = {
    "fused-activation": _fused_activation,
    "loss-divergence": _loss_divergence,
    "ops": _ops,
    "optimizers": _optimizer,
    "random": _random,
    "grouped-conv": _grouped_conv,
    "linalg-placement": _linear_algebra,
    "speed": _speed,
    "tflite-slowdown": _tflite,
    "lstm-memory": lambda name, variant: alone(templates.LSTM_MEMORY, ["probes/footprint"]),
}
