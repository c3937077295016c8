"""Times work against a yardstick, so that a busy or throttled machine can be told from slow work."""

from __future__ import annotations

import time
from dataclasses import dataclass
from typing import Callable

from .rows import rounded

# On macOS, Python has a clock for one thread only from 3.10.
_thread_time = getattr(time, "thread_time", time.process_time)


@dataclass(frozen=True)
class Cost:
    """Seconds for one call."""

    clock: float
    process: float  # CPU time of all threads
    thread: float


def cost_of(call: Callable[[], object], seconds: float) -> Cost:
    """The mean over as many calls as fit in `seconds`, and at least one."""
    clock, process, thread = time.perf_counter(), time.process_time(), _thread_time()
    calls = 0
    while not calls or time.perf_counter() < clock + seconds:
        call()
        calls += 1
    spent = (time.perf_counter() - clock, time.process_time() - process, _thread_time() - thread)
    return Cost(*(total / calls for total in spent))


def yardstick(seconds: float) -> Cost:
    """The cost of fixed work that touches neither TensorFlow nor the plugin."""
    return cost_of(lambda: sum(range(5000)), seconds)


def step_timing(seconds: list[float], before: Cost, after: Cost) -> dict[str, float | None]:
    """From the seconds of each step, and the yardsticks on either side of them."""
    return {
        # Among the fastest, since other programs can only add to a step.
        "step_seconds": rounded(sorted(seconds)[len(seconds) // 10]),
        "yardstick_clock": rounded((before.clock + after.clock) / 2),
        "yardstick_cpu": rounded((before.thread + after.thread) / 2),
    }
