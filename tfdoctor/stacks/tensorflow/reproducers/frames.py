"""The parts that the scripts share. They quote the worker's own code, so that they do what the probe did."""

from __future__ import annotations

import ast
import functools
from collections.abc import Sequence
from pathlib import Path
from textwrap import indent

_WORKER = Path(__file__).resolve().parents[3] / "worker"


@functools.cache
def _module(name: str) -> ast.Module:
    return ast.parse((_WORKER / f"{name}.py").read_text("utf-8"))


def row_call(probe: str, name: str) -> ast.Call:
    """The call that makes this row in its probe's table."""
    return next(
        call
        for call in ast.walk(_module(f"probes/{probe.replace('-', '_')}"))
        if isinstance(call, ast.Call)
        and len(call.args) > 1
        and isinstance(call.args[0], ast.Constant)
        and call.args[0].value == name
        and ast.unparse(call.func) in ("op", "layer", "Row", "_row")
    )


def definitions(code: str, modules: Sequence[str]) -> str:
    """What `code` needs of the top-level names in these modules, in their order and without annotations."""
    statements = [statement for name in modules for statement in _module(name).body]
    tree = ast.parse(code)
    own = {name for statement in tree.body for name in _defined(statement)} | {"numpy", "tf", "sys"}
    wanted, chosen = _used(tree) - own, set()
    while more := [s for s in statements if s not in chosen and _defined(s) & wanted]:
        chosen.update(more)
        wanted |= {name for statement in more for name in _used(_bare(statement))} - own
    texts = dict.fromkeys(ast.unparse(_bare(s)) for s in statements if s in chosen)
    return "\n".join(f"\n{text}\n" if "def " in text else text for text in texts).replace("\n\n\n", "\n\n")


def _defined(statement: ast.stmt) -> set[str]:
    if isinstance(statement, ast.FunctionDef):
        return {statement.name}
    if isinstance(statement, ast.Import):
        return {alias.asname or alias.name for alias in statement.names}
    if isinstance(statement, ast.Assign):
        return {name for target in statement.targets for name in _used(target)}
    return set()


def _used(tree: ast.AST) -> set[str]:
    return {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}


def _bare(statement: ast.stmt) -> ast.AST:
    copy = ast.parse(ast.unparse(statement))
    for node in ast.walk(copy):
        if isinstance(node, ast.FunctionDef):
            node.returns = None
        elif isinstance(node, ast.arg):
            node.annotation = None
    return copy


_INPUTS = "probes/inputs"
_HIDE_GPU = """\
import tensorflow as tf

if IS_REFERENCE:
    tf.config.set_visible_devices([], "GPU")"""
_TWICE = """\
import subprocess
import sys
import tempfile

import numpy

IS_REFERENCE = len(sys.argv) > 1  # the script runs itself again, on the CPU
{start}
{code}

if IS_REFERENCE:
    numpy.savez(sys.argv[1], *compute())
    sys.exit()
with tempfile.TemporaryDirectory() as folder:
    subprocess.run([sys.executable, __file__, folder + "/cpu.npz"], check=True)
    with numpy.load(folder + "/cpu.npz") as file:
        expected = list(file.values())
print("TensorFlow", tf.__version__, tf.config.list_logical_devices("GPU"))
{verdict}
"""
_COMPARE = """\
floor = max({size} for x in expected) / 50  # a gradient can cancel to nothing
for got, x in zip(compute(), expected):
    size = max({size}, floor)
    x = got - x
    error = {size} / size
    print(f"shape {{x.shape}}: off by {{error:.2g}}")
    if not error <= {tolerance:.2g}:
        sys.exit("FAIL: the GPU's result differs from the CPU's by more than rounding")
print("PASS")"""
_FORWARD = "def step(*x):\n    return tf.nest.flatten(workload(*x))"
_BACKWARD = """\
def step(*x):
    sources = [each for each in x if each.dtype.is_floating]
    with tf.GradientTape() as tape:
        tape.watch(sources)
        results = [y for y in tf.nest.flatten(workload(*x)) if y.dtype.is_floating]
    upstream = [tf.cast(values(*y.shape, seed=99), y.dtype) for y in results]
    gradients = tape.gradient(results, sources{weights}, upstream)
    return results + [tf.convert_to_tensor(each) for each in gradients if each is not None]"""


def twice(code: str, verdict: str, modules: Sequence[str] = (), start: str = _HIDE_GPU) -> str:
    """`code` defines `compute`, which gives arrays. `verdict` has the reference's as `expected`."""
    return _TWICE.format(start=start, code=_with_definitions(code, modules), verdict=verdict)


def compared(code: str, tolerance: float, modules: Sequence[str] = (), overall: bool = False) -> str:
    size = "numpy.linalg.norm(x)" if overall else "abs(x).max()"
    return twice(code, _COMPARE.format(size=size, tolerance=tolerance), modules)


def alone(code: str, modules: Sequence[str] = ()) -> str:
    """For a fault that shows without a reference."""
    return f"import sys\n\nimport numpy\nimport tensorflow as tf\n{_with_definitions(code, modules)}\n"


def calculation(code: str, *, graph: bool, gradient: bool, has_layers: bool = False, dtype: str = "") -> str:
    """Adds `compute` to code that defines `inputs`, `workload`, and `layers` if it has any."""
    weights = " + [w for layer in layers for w in layer.trainable_weights]" if has_layers else ""
    cast = f'x.astype({dtype}) if x.dtype.kind in "fc" else x' if dtype else "x"
    body = [f"tensors = [tf.constant({cast}) for x in inputs]"]
    if has_layers:
        body += ["workload(*tensors)  # makes the weights", "for layer in layers:", "    set_weights(layer)"]
    body += [
        f"results = {'tf.function(step)' if graph else 'step'}(*tensors)",
        'return [(y if y.dtype.is_complex else tf.cast(y, "float64")).numpy() for y in results]',
    ]
    step = _BACKWARD.format(weights=weights) if gradient else _FORWARD
    return "\n\n".join([code, step, "def compute():\n" + indent("\n".join(body), "    ")])


def _with_definitions(code: str, modules: Sequence[str]) -> str:
    return f"\n{definitions(code, [_INPUTS, *modules]).strip()}\n\n{code}"
