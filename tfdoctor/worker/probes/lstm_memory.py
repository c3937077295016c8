"""Trains Embedding + LSTM on one batch again and again, and samples the memory of the process."""

from __future__ import annotations

import gc
import time
from typing import Any

import tensorflow as tf

from .footprint import memory_reader
from .inputs import integers, values
from .optimizers import new_optimizer
from .rows import Bench, Row, rounded
from .training import fit

layers = tf.keras.layers
_VOCABULARY = 100  # the updates of a large embedding come and go in megabytes, and blur the samples
_WARM_UP = 20
_STEPS_PER_SAMPLE = 3
# A large leak is plain long before the last step, and must not reach the cap on the child's memory.
_ENOUGH_GROWTH_KB = 400 * 1024
_FEWEST_SAMPLES = 16


def _lstm(change: str | None) -> Any:
    if change == "generic-lstm":
        return layers.RNN(layers.LSTMCell(64))
    return layers.LSTM(64)


def _measure(bench: Bench) -> dict[str, Any]:
    read_memory = memory_reader()
    length, batch, steps = (1000, 32, 300) if bench.thorough else (20, 8, 192)
    stack = [layers.Embedding(_VOCABULARY, 128), _lstm(bench.change), layers.Dense(1)]
    model = tf.keras.Sequential([tf.keras.Input((length,), dtype="int32"), *stack])
    model.compile(optimizer=new_optimizer("Adam", 0.001), loss="mse", jit_compile=False)
    batches = tf.data.Dataset.from_tensors((integers(_VOCABULARY, batch, length), values(batch, 1)))
    kilobytes: list[int] = []
    step_seconds: list[float] = []
    resumed = [0.0]
    deadline = time.perf_counter() + (120 if bench.thorough else 30)  # a generic RNN is very slow on Metal

    def sample(step: int, loss: float) -> bool:
        step_seconds.append(time.perf_counter() - resumed[0])
        if step == 0:
            gc.collect()
            gc.freeze()  # so that a collection before each sample takes no time
        if step % _STEPS_PER_SAMPLE == 0:
            held = read_memory() // 1024  # in warm-up too, since the sampling has its own warm-up
            kilobytes.extend([held] if step >= _WARM_UP else [])
        resumed[0] = time.perf_counter()
        if len(kilobytes) < _FEWEST_SAMPLES:
            return False
        return kilobytes[-1] - kilobytes[0] > _ENOUGH_GROWTH_KB or resumed[0] > deadline

    on_cpu = fit(bench, model, batches, _WARM_UP + steps, sample)
    return {
        "kilobytes": kilobytes,
        "steps_per_sample": _STEPS_PER_SAMPLE,
        "step_seconds": rounded(sorted(step_seconds)[len(step_seconds) // 2]),
        "on_cpu": on_cpu,
    }


ROWS = [Row("lstm", "training Embedding + LSTM", _measure, changes=("generic-lstm",))]
