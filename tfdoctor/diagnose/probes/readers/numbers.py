"""Tensors from the GPU against the reference's."""

from __future__ import annotations

from tfdoctor.diagnose.gpu import TOLERANCE
from tfdoctor.diagnose.probes.readers.failures import FAILS_ON_CPU_TOO
from tfdoctor.diagnose.probes.readings import Reading, Symptom, Values, all_in_graphs
from tfdoctor.records.runs import Probing

# float16 keeps three digits, and a GPU may round after each term of a sum, where the CPU rounds once.
FLOAT16_TOLERANCE = 0.03
# A calculation that the CPU itself rounds badly gets this many times the CPU's own error.
_TIMES_CPU_ERROR = 4
# Beyond this, the CPU's own result is too poor to judge another by.
_WORST_USABLE = 0.05


def read(values: Values, reference: Values, probing: Probing) -> Reading:
    tolerances = {variant: _tolerance(variant, reference) for variant in values["errors"]}
    judged = {variant: limit for variant, limit in tolerances.items() if limit is not None}
    if not judged:
        return Reading("skipped", FAILS_ON_CPU_TOO)
    errors = {variant: values["errors"][variant] for variant in judged}
    wrong = [variant for variant, limit in judged.items() if not _within(errors[variant], limit)]
    if not wrong:
        precise = [error for variant, error in errors.items() if "float16" not in variant]
        return Reading("passed", figures={"error": max(precise or errors.values())})
    worst = max(wrong, key=lambda variant: float("inf") if errors[variant] is None else errors[variant])
    figures = {"error": errors[worst], "variants": wrong}
    unactivated = values.get("unactivated_errors", {})
    if any(_within(unactivated.get(variant), judged[variant]) for variant in wrong):
        symptom = Symptom("activation-dropped", "probe", {"variants": wrong}, all_in_graphs(wrong))
        return Reading("failed", "activation skipped", figures, symptom)
    evidence = {
        "relative_error": errors[worst],
        "tolerance": judged[worst],
        "variants": wrong,
        "when": _circumstances(wrong, list(judged)),
    }
    is_number = errors[worst] is not None
    symptom = Symptom("wrong-result", "probe" if is_number else "probe-nan", evidence, all_in_graphs(wrong))
    return Reading("failed", f"off by {errors[worst]:.1%}" if is_number else "NaN", figures, symptom)


def _tolerance(variant: str, reference: Values) -> float | None:
    own_error = reference["errors"].get(variant, 0.0)
    if own_error is None or own_error > _WORST_USABLE:
        return None
    return float(max(FLOAT16_TOLERANCE if "float16" in variant else TOLERANCE, _TIMES_CPU_ERROR * own_error))


def _within(error: float | None, limit: float) -> bool:
    return error is not None and error <= limit


def _circumstances(wrong: list[str], tried: list[str]) -> str:
    """ ", in the gradient only": what the wrong variants share and the right ones lack."""
    phrases = {
        "gradient": "in the gradient",
        "sparse": "in sparse updates",
        "float16": "in float16",
        "graph": "in graph mode",
        "eager": "in eager mode",
    }
    shared = [
        phrase
        for word, phrase in phrases.items()
        if all(word in variant for variant in wrong) and not all(word in variant for variant in tried)
    ]
    return f", {' and '.join(shared)} only" if shared else ""
