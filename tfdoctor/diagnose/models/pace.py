"""Which device is faster for the user's model, at which batch sizes, and whether memory grows."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from tfdoctor.diagnose.models.record import ModelRecord
from tfdoctor.diagnose.probes.readers import memory, speed
from tfdoctor.diagnose.probes.readings import Reading, Symptom, Values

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
    verdict, power = _verdict(known), speed.power_state(record.probing)
    figures["verdict"] = verdict
    note = "; ".join(filter(None, [verdict, power]))
    if not (slower := [row for row in known if row["faster"] == "CPU"]):
        return Reading("passed", note, figures)
    worst = max(slower, key=lambda row: row["times_slower"])
    remark = f" This Mac is {power}, which can slow its GPU." if power else ""
    return Reading(
        "passed",
        note,
        figures,
        Symptom("gpu-slower", "model", {**worst, "verdict": verdict, "power": remark}),
    )


def _compared(gpu: Values, cpu: Values) -> dict[str, Any]:
    ratio = gpu["step_seconds"] / cpu["step_seconds"]
    # Other programs can have stretched each side by as much as they stretched its yardstick.
    at_best = min(gpu["yardstick_cpu"], cpu["yardstick_cpu"]) or 1.0
    least = ratio / max(gpu["yardstick_clock"] / at_best, 1)
    most = ratio * max(cpu["yardstick_clock"] / at_best, 1)
    faster = "neither" if most / least < _CLEARLY**2 else "unclear"
    return {
        "batch": gpu["batch"],
        "gpu_ms": round(gpu["step_seconds"] * 1000, 4),
        "cpu_ms": round(cpu["step_seconds"] * 1000, 4),
        "times_slower": round(ratio, 3),
        "faster": "CPU" if least >= _CLEARLY else "GPU" if most <= 1 / _CLEARLY else faster,
    }


def _verdict(rows: Sequence[Values]) -> str:
    def sizes(side: str) -> list[int]:
        return [row["batch"] for row in rows if row["faster"] == side]

    def at(batches: Sequence[int]) -> str:
        return "at batch " + " and ".join(filter(None, [", ".join(map(str, batches[:-1])), str(batches[-1])]))

    every, cpu, gpu = [row["batch"] for row in rows], sizes("CPU"), sizes("GPU")
    span = f"from batch {every[0]} to {every[-1]}" if len(every) > 1 else at(every)
    if not cpu and not gpu:
        return f"the GPU and the CPU are about as fast {span}"
    if every in (cpu, gpu):
        return f"the {'CPU' if cpu else 'GPU'} is faster {span}"
    parts = []
    if cpu:
        parts.append(
            "the CPU is faster " + (f"below batch {every[len(cpu)]}" if cpu == every[: len(cpu)] else at(cpu))
        )
    if gpu:
        parts.append(
            "the GPU is faster " + (f"from batch {gpu[0]}" if gpu == every[-len(gpu) :] else at(gpu))
        )
    return ", and ".join(parts)


def read_memory(record: ModelRecord, values: Values, reference: Values) -> Reading:
    """The reference's memory is watched only once the GPU's seems to grow. Until then it counts as flat."""
    flat = {**values, "kilobytes": [0] * len(values["kilobytes"])}
    reading = memory.read(values, reference or flat, record.probing)
    figures = {key: value for key, value in reading.figures.items() if reference or "cpu" not in key}
    return Reading(reading.outcome, reading.note.partition("; try")[0], figures, reading.symptom)
