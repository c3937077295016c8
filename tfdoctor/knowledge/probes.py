"""The probes, in the order in which they run. Their rows are in worker/probes, and JAX's in jax_rows."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

TENSORFLOW, JAX = "tensorflow", "jax"
STACK_NAMES = {TENSORFLOW: "TensorFlow", JAX: "JAX"}


@dataclass(frozen=True)
class Probe:
    id: str
    about: str
    raises: tuple[str, ...]  # the checks that it settles; any probe can also meet a crash or a hang
    stack: str = TENSORFLOW


def _jax(id: str, about: str, *raises: str) -> Probe:
    return Probe(id, about, (*(raises or ["jax-unsupported-op"]), "jax-miscompile", "wrong-result"), JAX)


PROBES = {
    probe.id: probe
    for probe in (
        Probe(
            "fused-activation",
            "relu, relu6 and elu after Dense, Conv2D and batch norm, eagerly and as a graph",
            ("activation-dropped",),
        ),
        Probe(
            "loss-divergence",
            "Trains a dense net and a CNN from the same weights and data on the GPU and the CPU",
            ("loss-diverges",),
        ),
        Probe(
            "ops",
            "Common ops and layers: forward and gradient, eager and graph, float32 and float16",
            ("wrong-result", "kernel-rejects-input", "missing-gpu-kernel"),
        ),
        Probe(
            "optimizers",
            "A few steps of each common optimizer, with dense and sparse updates",
            ("missing-gpu-kernel", "wrong-result"),
        ),
        Probe(
            "random",
            "Successive draws and dropout masks differ, and have the right mean and spread",
            ("random-repeats",),
        ),
        Probe(
            "grouped-conv",
            "Grouped Conv1D and Conv2D, through Keras and as raw ops, and jit_compile=True",
            ("xla-unsupported", "wrong-result"),
        ),
        Probe(
            "linalg-placement",
            "Where matmul, inv, solve, cholesky, eigh, svd, expm and FFT really run",
            ("runs-on-cpu", "wrong-result"),
        ),
        Probe("speed", "The GPU against the CPU, for a small and a large training step", ("gpu-slower",)),
        Probe(
            "tflite-slowdown",
            "Times a small TFLite model with the plugin loaded and without it",
            ("tflite-slowdown",),
        ),
        # Last, so that what it leaks weighs on no other probe.
        Probe("lstm-memory", "Trains Embedding + LSTM, and watches the process's memory", ("memory-growth",)),
        _jax("jax-scatter", "x.at[...].set and .add, for slices, single elements and repeated indices"),
        _jax("jax-conv-transpose", "Transposed convolution, and the gradient of a strided one"),
        _jax("jax-lgamma", "The log-gamma function, alone and inside a distribution's log-probability"),
        _jax("jax-scan", "lax.scan over three numbers, and as a recurrent layer"),
        _jax("jax-einsum", "einsum over several axes at once, and for attention"),
        _jax("jax-linalg", "inv, solve, cholesky and eigh"),
        _jax("jax-dtypes", "Arithmetic in bfloat16, complex64 and float64", "jax-unsupported-dtype"),
        _jax(
            "jax-random",
            "Draws from different keys differ, have the right mean and spread, and match the CPU's",
            "random-repeats",
            "jax-unsupported-op",
        ),
    )
}


def probes_of(stack: str, ids: Iterable[str] = PROBES) -> tuple[str, ...]:
    """Those of `ids` that are for this stack. A later tfdoctor's saved report may name unknown ones."""
    return tuple(id for id in ids if id in PROBES and PROBES[id].stack == stack)
