"""Do random draws differ, and follow their distribution?"""

from __future__ import annotations

import math

from tfdoctor.diagnose.probes.readers.failures import FAILS_ON_CPU_TOO
from tfdoctor.diagnose.probes.readings import Reading, Symptom, Values, all_in_graphs
from tfdoctor.records.runs import Probing

# Chance goes this many standard errors astray less than once in 10^11 tries.
_STANDARD_ERRORS = 7


def read(values: Values, reference: Values, probing: Probing) -> Reading:
    sound = [variant for variant in reference["draws"] if not _flaw(reference, variant)]
    flaws = {variant: _flaw(values, variant) for variant in values["draws"] if variant in sound}
    if not flaws:
        return Reading("skipped", FAILS_ON_CPU_TOO)
    wrong = [variant for variant, flaw in flaws.items() if flaw]
    figures = values["draws"][(wrong or list(flaws))[0]]
    if not wrong:
        return Reading("passed", figures=figures)
    return flawed(str(flaws[wrong[0]]), figures, values["ideal"], wrong)


def flawed(flaw: str, seen: Values, ideal: Values, variants: list[str]) -> Reading:
    evidence = {
        **seen,
        "variants": variants,
        "ideal_mean": ideal["mean"],
        "ideal_deviation": round(ideal["deviation"], 4),
    }
    note = "draws repeat" if flaw == "repeats" else "wrong mean or spread"
    return Reading("failed", note, seen, Symptom("random-repeats", flaw, evidence, all_in_graphs(variants)))


def _flaw(values: Values, variant: str) -> str | None:
    return flaw_in(values["draws"][variant], values["ideal"], values["count"])


def flaw_in(seen: Values, ideal: Values, count: int) -> str | None:
    margin = _STANDARD_ERRORS / math.sqrt(count)
    if seen["equal"] > ideal["equal"] + margin:
        return "repeats"
    for moment in ("mean", "deviation"):
        if seen[moment] is None or abs(seen[moment] - ideal[moment]) > margin * ideal["deviation"]:
            return "skewed"
    return None
