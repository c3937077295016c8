"""Runs one calculation eagerly and as a graph, in each type, and measures how far off each result is."""

from __future__ import annotations

import traceback
from dataclasses import dataclass
from typing import Any, Callable, Sequence

import numpy
import tensorflow as tf

from ..loading import relative_error
from .inputs import set_weights, values
from .placement import Placement
from .rows import Bench, Row, rounded

BOTH_TYPES = ("float32", "float16")
_LONGEST_ERROR = 6000

Function = Callable[..., Any]
# From a type and a change to the code, to a function of the inputs. It may have `trainable_weights`.
Maker = Callable[[str, "str | None"], Function]


@dataclass(frozen=True)
class Sweep:
    make: Maker
    inputs: Sequence[Any]
    gradient: bool = True
    types: Sequence[str] = BOTH_TYPES
    truth: Maker | None = None  # the same calculation by other means, where the CPU may lack this one
    unactivated: Maker | None = None  # what comes out if the activation is dropped

    def __call__(self, bench: Bench) -> dict[str, Any]:
        expected = bench.from_reference(self._expected)
        measured: dict[str, Any] = {"errors": {}}
        for dtype in self.types:
            function = self.make(dtype, bench.change)
            for mode in bench.modes:
                variant = f"{mode} {dtype}"
                bench.report_progress(variant=variant)
                with Attempt(measured, variant, watch_placement=mode == "graph"):
                    results = self._results(function, dtype, mode, expected["result"].shape)
                    _note_errors(measured, variant, results, expected)
        return measured

    def _expected(self) -> dict[str, Any]:
        dtype = "float32" if self.types[0] == "float16" else self.types[0]
        function = (self.truth or self.make)(dtype, None)
        shape = function(*self._tensors(dtype)).shape
        expected = self._results(function, dtype, "eager", shape)
        if self.unactivated:
            expected["unactivated"] = self.unactivated(dtype, None)(*self._tensors(dtype)).numpy()
        return expected

    def _tensors(self, dtype: str) -> list[Any]:
        return [tf.constant(x.astype(dtype) if x.dtype.kind in "fc" else x) for x in self.inputs]

    def _results(self, function: Function, dtype: str, mode: str, shape: Sequence[int]) -> dict[str, Any]:
        def forward(inputs: list[Any], _: Any) -> list[Any]:
            return [function(*inputs)]

        def forward_and_back(inputs: list[Any], upstream: Any) -> list[Any]:
            sources = [x for x in inputs if x.dtype.is_floating]
            with tf.GradientTape() as tape:
                tape.watch(sources)
                result = function(*inputs)
            sources += getattr(function, "trainable_weights", [])
            gradients = tape.gradient(result, sources, tf.cast(upstream, result.dtype))
            return [result, *map(tf.convert_to_tensor, gradients)]

        step = forward_and_back if self.gradient else forward
        if mode == "graph":
            step = tf.function(step, autograph=False)
        # All as arguments: constants would be folded away before any GPU kernel ran.
        upstream = tf.constant(values(*shape, seed=99)) if self.gradient else None
        result, *gradients = (tensor.numpy() for tensor in step(self._tensors(dtype), upstream))
        return {"result": result, **{f"gradient{i}": gradient for i, gradient in enumerate(gradients)}}


def _note_errors(
    measured: dict[str, Any], variant: str, results: dict[str, Any], expected: dict[str, Any]
) -> None:
    result = results.pop("result")
    measured["errors"][variant] = rounded(relative_error(result, expected["result"]), 2)
    if results:
        # A gradient can cancel to nothing, as that of a bias before a softmax does. Its noise does not.
        floor = max(float(numpy.abs(expected[name]).max()) for name in results) / 10
        errors = [relative_error(results[name], expected[name], floor) for name in results]
        worst = None if None in errors else max(filter(None, errors), default=0.0)
        measured["errors"][f"{variant} gradient"] = rounded(worst, 2)
    if "unactivated" in expected:
        error = relative_error(result, expected["unactivated"])
        measured.setdefault("unactivated_errors", {})[variant] = rounded(error, 2)


class Attempt:
    """Notes in `measured` what one variant raised, and which of its ops ran on the CPU."""

    def __init__(self, measured: dict[str, Any], variant: str, watch_placement: bool) -> None:
        self._measured, self._variant = measured, variant
        self._placement = Placement() if watch_placement else None

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: Any, error: BaseException | None, trace: Any) -> bool:
        on_cpu = self._placement.stop() if self._placement else None
        if isinstance(error, Exception):
            text = "".join(traceback.format_exception_only(kind, error))
            self._measured.setdefault("raised", {})[self._variant] = _without_stack(text)
        elif self._placement:
            self._measured.setdefault("on_cpu", {}).update({} if on_cpu is None else {self._variant: on_cpu})
        return isinstance(error, Exception)


def _without_stack(error: str) -> str:
    """An error from a graph quotes the stack that made the node, which is all tfdoctor's own."""
    lines = [line for line in error.splitlines() if line.strip() and not line.lstrip().startswith('File "')]
    kept: list[str] = []
    while lines and sum(map(len, kept)) < _LONGEST_ERROR:
        kept.append(lines.pop(0))
    return "\n".join(kept)


def op(name: str, title: str, function: Function, *inputs: Any, rare: bool = False, **how: Any) -> Row:
    """A row for a function of tensors. `how` sets the other fields of its Sweep."""
    return Row(name, title, Sweep(lambda dtype, change: function, inputs, **how), rare)


def keras_layer(
    kind: str, shapes: Sequence[Any], *args: Any, training: bool = False, **options: Any
) -> Maker:
    """A Keras layer with known weights. In float16 it has the mixed policy, as users' models do."""

    def make(dtype: str, change: str | None) -> Function:
        policy = "mixed_float16" if dtype == "float16" else dtype
        return _BuiltLayer(getattr(tf.keras.layers, kind)(*args, dtype=policy, **options), shapes, training)

    return make


class _BuiltLayer:
    """Builds the layer at its first call, where an error is the variant's and not the whole row's."""

    def __init__(self, layer: Any, shapes: Sequence[Any], training: bool) -> None:
        self._layer, self._shapes = layer, shapes
        self._options = {"training": True} if training else {}
        self._is_built = False

    def __call__(self, *inputs: Any) -> Any:
        if not self._is_built:
            with tf.init_scope():
                self._build(inputs)
        return self._layer(*inputs, **self._options)

    def _build(self, inputs: Sequence[Any]) -> None:
        if len(inputs) == 1:
            self._layer.build(tf.TensorShape(self._shapes[0]))
        else:
            self._layer(*(tf.zeros(shape) for shape in self._shapes))
        set_weights(self._layer)
        self._is_built = True

    @property
    def trainable_weights(self) -> list[Any]:
        return list(self._layer.trainable_weights)


def layer(name: str, kind: str, inputs: Sequence[Any], *args: Any, **options: Any) -> Row:
    """A row for the Keras layer of this class name."""
    make = keras_layer(kind, [x.shape for x in inputs], *args, **options)
    return Row(name, f"the {kind} layer", Sweep(make, inputs))
