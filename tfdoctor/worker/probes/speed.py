"""Times a small and a large training step."""

from __future__ import annotations

import time
from dataclasses import dataclass
from typing import Any

import tensorflow as tf

from .clocks import step_timing, yardstick
from .inputs import values
from .placement import Placement
from .rows import Bench, Row
from .training import HEAVY_OPS

_WARM_UP_STEPS, _FEWEST_STEPS = 2, 5
_YARDSTICK_SECONDS = 0.05


@dataclass(frozen=True)
class Timing:
    batch: int
    width: int

    def __call__(self, bench: Bench) -> dict[str, Any]:
        x = tf.identity(values(self.batch, self.width))
        weights = [tf.Variable(values(self.width, self.width, seed=s) / self.width**0.5) for s in range(2)]

        def train(x: Any) -> Any:
            with tf.GradientTape() as tape:
                loss = tf.reduce_mean(tf.square(tf.tanh(x @ weights[0]) @ weights[1]))
            updated = [w.assign_sub(g * 0.01) for w, g in zip(weights, tape.gradient(loss, weights))]
            # Fetching this waits for the updates too. A GPU returns before it has done the work.
            return loss + updated[0][0, 0] + updated[1][0, 0]

        step = tf.function(train, autograph=False)
        bench.report_progress(variant="graph float32")
        placement = Placement()
        try:
            step(x).numpy()
        finally:
            on_cpu = placement.stop(HEAVY_OPS)
        for _ in range(_WARM_UP_STEPS):
            step(x).numpy()
        before = yardstick(_YARDSTICK_SECONDS)
        seconds: list[float] = []
        end = time.perf_counter() + (3.0 if bench.thorough else 0.3)
        while len(seconds) < _FEWEST_STEPS or time.perf_counter() < end:
            start = time.perf_counter()
            step(x).numpy()
            seconds.append(time.perf_counter() - start)
        timing = step_timing(seconds, before, yardstick(_YARDSTICK_SECONDS))
        return {**timing, "on_cpu": {} if on_cpu is None else {"graph float32": on_cpu}}


ROWS = [
    Row("small", "a small step (batch 32, width 64)", Timing(32, 64)),
    Row("large", "a large step (batch 512, width 1024)", Timing(512, 1024)),
]
