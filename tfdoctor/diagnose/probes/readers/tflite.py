"""Is TFLite slower with the plugin loaded, or does it slow down?"""

from __future__ import annotations

from statistics import median

from tfdoctor.diagnose.probes.readings import Reading, Symptom, Values
from tfdoctor.records.runs import Probing

# Another core or a warmer chip can change the speed of the same work nearly twofold.
SLOWER = 3.0
SLOWING = 2.0
# Clock time per second of CPU time. Above it, other programs were taking turns on the same core.
BUSY = 1.25


def read(values: Values, reference: Values, probing: Probing) -> Reading:
    is_busy = any(_is_busy(side) for side in (values, reference))
    by_cpu, by_clock = (_level_and_trend(values, reference, clock) for clock in ("cpu", "clock"))
    # CPU time hardly depends on other programs. Only the clock shows a wait, and only on a quiet machine.
    level, trend = by_cpu if is_busy or _is_slow(*by_cpu) else by_clock
    shown = "cpu" if is_busy else "clock"
    figures = {
        "times_slower": round(level, 2),
        "trend": round(trend, 2),
        "machine_busy": is_busy,
        "gpu_ms": [round(seconds * 1000, 4) for seconds in values[shown]],
        "cpu_ms": [round(seconds * 1000, 4) for seconds in reference[shown]],
    }
    if _is_slow(level, trend):
        wording = "slowing" if trend >= SLOWING else "slower"
        evidence = {"times_slower": figures["times_slower"], "trend": figures["trend"]}
        note = f"{level:.1f} times slower" + (", and slowing" if trend >= SLOWING else "")
        return Reading("failed", note, figures, Symptom("tflite-slowdown", wording, evidence))
    if _is_slow(*by_clock):
        return Reading("skipped", "the machine is too busy to tell", figures)
    basis = " (in CPU time: the machine is busy)" if is_busy else ""
    return Reading("passed", f"{level:.1f} times the time without the plugin{basis}", figures)


def _is_slow(level: float, trend: float) -> bool:
    return level >= SLOWER or (trend >= SLOWING and level >= SLOWING)


def _is_busy(values: Values) -> bool:
    return bool(sum(values["yardstick_clock"]) > BUSY * sum(values["yardstick_cpu"]))


def _level_and_trend(values: Values, reference: Values, clock: str) -> tuple[float, float]:
    """The last third against the reference, and against the first third. Both must hold by the yardstick."""
    plain = _ratios(values[clock], reference[clock])
    measured = _ratios(*(_in_yardsticks(side, clock) for side in (values, reference)))
    return min(plain[0], measured[0]), min(plain[1], measured[1])


def _in_yardsticks(values: Values, clock: str) -> list[float]:
    return [work / fixed for work, fixed in zip(values[clock], values[f"yardstick_{clock}"])]


def _ratios(windows: list[float], reference: list[float]) -> tuple[float, float]:
    third = len(windows) // 3
    last = median(windows[-third:])
    return last / median(reference), last / median(windows[:third])
