"""Reads one attempt at a row against the reference's. Every threshold of the probes is in this package."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from tfdoctor.diagnose.probes.readers import draws, failures, losses, memory, numbers, speed, tflite
from tfdoctor.diagnose.probes.readings import Reading, Values
from tfdoctor.diagnose.probes.record import Attempt, Row
from tfdoctor.records.runs import Probing

Reader = Callable[[Values, Values, Probing], Reading]

# Every other probe compares tensors.
_READERS: dict[str, Reader] = {
    "loss-divergence": losses.read,
    "random": draws.read,
    "speed": speed.read,
    "tflite-slowdown": tflite.read,
    "lstm-memory": memory.read,
}


def read_attempt(row: Row, attempt: Attempt, reference: Values, probing: Probing) -> Reading:
    if dropped := failures.dropped_work(attempt):
        return dropped
    if attempt.step.outcome != "done":
        return failures.unfinished(attempt, reference)
    values = attempt.step.values
    reading = _READERS.get(row.probe, numbers.read)(values, reference, probing)
    if reading.fault:
        return reading
    return failures.raised(values, reference) or _placed(reading, values)


def _placed(reading: Reading, values: Values) -> Reading:
    """Work that fell back to the CPU does not pass as the GPU's."""
    on_cpu = values.get("on_cpu")
    if on_cpu is None or reading.outcome != "passed":
        return reading
    ops = sorted({op for ops in on_cpu.values() for op in ops})
    if not on_cpu:
        return replace(reading, figures={**reading.figures, "device": "unknown"})
    if not ops:
        return replace(reading, figures={**reading.figures, "device": "GPU"})
    if all(on_cpu.values()):
        figures = {**reading.figures, "device": "CPU", "cpu_ops": ops}
        return Reading("on-cpu", f"{', '.join(ops)} ran on the CPU", figures)
    types = [variant.split()[1] for variant, ops in on_cpu.items() if ops]
    return replace(reading, figures={**reading.figures, "device": "GPU", "cpu_ops": ops, "cpu_types": types})
