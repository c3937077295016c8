"""Does memory keep growing over identical steps?"""

from __future__ import annotations

import math
from collections.abc import Sequence
from statistics import median

from tfdoctor.diagnose.probes.readings import Reading, Symptom, Values
from tfdoctor.records.runs import Probing

# At 100 steps a second, that is 22 GB in an hour.
MUST_FIND_KB_PER_STEP = 64
LEAK_KB_PER_STEP = MUST_FIND_KB_PER_STEP / 2
# A cache that fills up grows more and more slowly. A leak keeps its pace.
_SETTLING = 0.5


def read(values: Values, reference: Values, probing: Probing) -> Reading:
    allowance = max(0.0, min(median(rates) - _uncertainty(rates) for rates in _growth_in_windows(reference)))
    windows = _growth_in_windows(values)
    first, second = (median(rates) - allowance for rates in windows)
    growth = min(first, second)
    figures = {
        "mb_per_step": round(max(growth, 0) / 1024, 4),
        "reference_mb_per_step": round(allowance / 1024, 4),
        "steps_per_sample": values["steps_per_sample"],
        "gpu_growth_mb": _megabytes_gained(values),
        "cpu_growth_mb": _megabytes_gained(reference),
    }
    advice = "" if probing.thorough else "; try --thorough"
    doubt = _uncertainty(windows[0] if first <= second else windows[1])
    if growth < max(LEAK_KB_PER_STEP, 1.5 * doubt):
        if growth + doubt >= MUST_FIND_KB_PER_STEP:
            return Reading("skipped", f"memory use is too noisy to tell{advice}", figures)
        return Reading("passed", f"{figures['mb_per_step']:.3f} MB a step", figures)
    if second < first * _SETTLING:
        return Reading("skipped", f"memory was still settling{advice}", figures)
    # The slower window decides, to be safe. As a measure of the leak it would be too low.
    growth = median(windows[0] + windows[1]) - allowance
    figures["mb_per_step"] = round(growth / 1024, 4)
    evidence = {"mb_per_step": figures["mb_per_step"], "outlook": ""}
    if probing.memory:
        steps = max(probing.memory / 1024 - values["kilobytes"][-1], 0) / growth
        seconds = figures["seconds_until_full"] = round(steps * values["step_seconds"])
        evidence["seconds_until_full"] = seconds
        evidence["outlook"] = (
            f" That fills this machine's {probing.memory / 2**30:.0f} GB in {_span(seconds)}."
        )
    note = f"grows {figures['mb_per_step']:.3g} MB a step"
    return Reading("failed", note, figures, Symptom("memory-growth", "grows", evidence))


def _growth_in_windows(values: Values) -> list[list[float]]:
    """KB a step over each stretch of a quarter window. One jump is in a third of them at most."""
    samples = values["kilobytes"]
    half = len(samples) // 2
    lag = max(half // 4, 1)
    steps = lag * values["steps_per_sample"]
    return [[(b - a) / steps for a, b in zip(w, w[lag:])] for w in (samples[:half], samples[half:])]


def _uncertainty(rates: Sequence[float]) -> float:
    """About two standard errors of their median."""
    middle = median(rates)
    return 4 * median(abs(rate - middle) for rate in rates) / math.sqrt(len(rates))


def _megabytes_gained(values: Values) -> list[float]:
    return [round((kilobytes - values["kilobytes"][0]) / 1024, 2) for kilobytes in values["kilobytes"]]


def _span(seconds: float) -> str:
    for unit, length in (("days", 86400), ("hours", 3600), ("minutes", 60)):
        if seconds >= 2 * length:
            return f"about {seconds / length:.0f} {unit}"
    return "under two minutes"
