"""Which device is faster for the user's model, at which batch sizes, and whether memory grows."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from tfdoctor.diagnose.outcomes import listed
from tfdoctor.diagnose.probes.readings import Reading, Symptom, Values
from tfdoctor.stacks.tensorflow.models.record import ModelRecord
from tfdoctor.stacks.tensorflow.probes import pace

# Closer than this, the order of two timings changes from run to run.
_CLEARLY = 1.25


def read_speed(record: ModelRecord, values: Values, reference: Values) -> Reading:
    on_cpu = {timing["batch"]: timing for timing in reference["timings"]}
    rows = [_compared(timing, on_cpu[timing["batch"]]) for timing in values["timings"]]
    figures = {"step": "training" if values["training"] else "inference", "batches": rows}
    if not rows:
        return Reading("skipped", "no batch size could be timed")
    if not (known := [row for row in rows if row["faster"] != "unclear"]):
        return Reading("skipped", "the machine is too busy to tell", figures)
    figures["verdict"] = verdict = _verdict(known)
    note = "; ".join(filter(None, [verdict, pace.power_state(record.probing)]))
    if not (slower := [row for row in known if row["faster"] == "CPU"]):
        return Reading("passed", note, figures)
    worst = max(slower, key=lambda row: row["times_slower"])
    evidence = {**worst, "verdict": verdict, "power": pace.power_remark(record.probing)}
    return Reading("passed", note, figures, Symptom("gpu-slower", "model", evidence))


def _compared(gpu: Values, cpu: Values) -> dict[str, Any]:
    figures, least, most = pace.compare_steps(gpu, cpu)
    no_winner = "neither" if most / least < _CLEARLY**2 else "unclear"
    faster = "CPU" if least >= _CLEARLY else "GPU" if most <= 1 / _CLEARLY else no_winner
    return {"batch": gpu["batch"], **figures, "faster": faster}


def _verdict(rows: Sequence[Values]) -> str:
    def sizes(side: str) -> list[int]:
        return [row["batch"] for row in rows if row["faster"] == side]

    def at(batches: Sequence[int]) -> str:
        return f"at batch {listed(map(str, batches), most=len(batches))}"

    every, cpu, gpu = [row["batch"] for row in rows], sizes("CPU"), sizes("GPU")
    span = f"from batch {every[0]} to {every[-1]}" if len(every) > 1 else at(every)
    if not cpu and not gpu:
        return f"the GPU and the CPU are about as fast {span}"
    if every in (cpu, gpu):
        return f"the {'CPU' if cpu else 'GPU'} is faster {span}"
    parts = []
    if cpu:
        where = f"below batch {every[len(cpu)]}" if cpu == every[: len(cpu)] else at(cpu)
        parts.append(f"the CPU is faster {where}")
    if gpu:
        where = f"from batch {gpu[0]}" if gpu == every[-len(gpu) :] else at(gpu)
        parts.append(f"the GPU is faster {where}")
    return ", and ".join(parts)


def read_memory(record: ModelRecord, values: Values, reference: Values) -> Reading:
    """The reference's memory is watched only once the GPU's seems to grow. Until then it counts as flat."""
    flat = {**values, "kilobytes": [0] * len(values["kilobytes"])}
    reading = pace.read_memory(values, reference or flat, record.probing)
    figures = {key: value for key, value in reading.figures.items() if reference or "cpu" not in key}
    return Reading(reading.outcome, reading.note.partition("; try")[0], figures, reading.symptom)
