"""Is the CPU faster than the GPU for this step?"""

from __future__ import annotations

from tfdoctor.diagnose.probes.readers.tflite import BUSY
from tfdoctor.diagnose.probes.readings import Reading, Symptom, Values
from tfdoctor.records.runs import Probing

SLOWER = 2.0


def read(values: Values, reference: Values, probing: Probing) -> Reading:
    gpu, cpu = values["step_seconds"], reference["step_seconds"]
    ratio = gpu / cpu
    figures = {
        "gpu_ms": round(gpu * 1000, 4),
        "cpu_ms": round(cpu * 1000, 4),
        "times_slower": round(ratio, 3),
    }
    # Other programs can have stretched each side by as much as they stretched its yardstick.
    at_best = min(values["yardstick_cpu"], reference["yardstick_cpu"])
    least = ratio / max(values["yardstick_clock"] / at_best, 1)
    most = ratio * max(reference["yardstick_clock"] / at_best, 1)
    note = f"GPU {gpu * 1000:.3g} ms, CPU {cpu * 1000:.3g} ms"
    if least >= SLOWER:
        evidence = {**figures, "power": _power_remark(probing)}
        return Reading("passed", note, figures, Symptom("gpu-slower", "probe", evidence))
    if most >= SLOWER and most / least > BUSY:
        return Reading("skipped", "the machine is too busy to tell", figures)
    return Reading("passed", note, figures)


def power_state(probing: Probing) -> str:
    states = {"on battery": probing.on_battery, "in Low Power Mode": probing.low_power}
    return " and ".join(state for state, holds in states.items() if holds)


def _power_remark(probing: Probing) -> str:
    state = power_state(probing)
    return f" This Mac is {state}, which can slow its GPU." if state else ""
