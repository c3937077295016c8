"""From the verdicts on the user's model to findings, one for each cause."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from tfdoctor.diagnose.logs import matching_lines
from tfdoctor.diagnose.models.readers import percent
from tfdoctor.diagnose.models.record import STEPS, ModelRecord
from tfdoctor.diagnose.models.verdicts import SELF_EVIDENT, Culprit, Verdict, causes
from tfdoctor.diagnose.outcomes import Fault, to_finding
from tfdoctor.diagnose.probes.readings import Symptom
from tfdoctor.diagnose.probes.words import listed
from tfdoctor.records.report import Finding
from tfdoctor.records.runs import GPU_GAVE_UP

_REWRITER = "plugin-optimizer-failed"
_NOT_A_LAYER = (
    " Each layer's results and gradients are right, which leaves the loss and the weights' updates."
)


def findings_of(record: ModelRecord, verdicts: Mapping[str, Verdict]) -> list[Finding]:
    faults = [_fault(record, v, v.fault) for v in causes(verdicts) if v.fault and v.is_retried]
    if all(verdicts[name].reading.outcome == "passed" for name in ("layers", "gradients")):
        faults = [
            replace(f, detail=f.detail + _NOT_A_LAYER) if f.id == "loss-diverges" else f for f in faults
        ]
    logged = [each for each in _logged(record) if each.id not in {fault.id for fault in faults}]
    return [*logged, *faults]


def _fault(record: ModelRecord, verdict: Verdict, symptom: Symptom) -> Finding:
    culprit, wording = verdict.culprit, symptom.wording
    evidence: dict[str, Any] = {
        **symptom.evidence,
        "model": record.model.source,
        "step": verdict.step,
        "what": STEPS[verdict.step],
        "layer": None,
        "cured_by": verdict.cure,
        "cures": {verdict.step: verdict.cure},
        "tried": list(verdict.trials),
    }
    evidence.pop("variants", None)
    if culprit:
        evidence.update(culprit.layer.evidence, layer_index=culprit.layer.index, fused=culprit.is_fused)
        evidence["what"] = (
            f"{'the gradient of ' * (verdict.step not in ('outputs', 'layers'))}{culprit.layer}"
        )
    if symptom.id in ("wrong-result", "activation-dropped"):
        evidence.update(_numbers(verdict, culprit))
        if symptom.id == "activation-dropped":
            wording = "model"
        elif culprit is None:
            wording = "model-outputs"
    elif symptom.id == "xla-unsupported":
        wording = "model"
    finding = to_finding(symptom.id, Fault(wording, "observed", evidence))
    # What is only a limit for others stops this model from running.
    severity = "error" if verdict.is_unfinished else finding.severity
    return replace(finding, severity=severity, detail=finding.detail[0].upper() + finding.detail[1:])


def _numbers(verdict: Verdict, culprit: Culprit | None) -> dict[str, Any]:
    figures = verdict.reading.figures
    error, tolerance = (
        (culprit.error, culprit.tolerance) if culprit else (figures["error"], figures["tolerance"])
    )
    off = "has NaN or infinity" if error is None else f"is off by {percent(error)}"
    evidence = {"relative_error": error, "tolerance": tolerance, "off": off}
    if culprit is None:
        return evidence
    paths = list(dict.fromkeys(layer.path for layer in (culprit.layer, *culprit.others)))
    sentences = []
    if culprit.is_fused:
        sentences.append(
            "It is right by itself, so the GPU goes wrong where it fuses it with the layer before."
        )
    if paths[1:]:
        sentences.append(f"Also wrong: {listed(paths[1:])}.")
    if verdict.step == "outputs":
        evidence["output_error"] = total = figures["error"]
        sentences.append(
            f"The model's outputs end up {'as' if total is None else 'off by'} {percent(total)}."
        )
    elif verdict.step == "layers":
        sentences.append("The outputs hide that for these inputs, and may not for others.")
    return {**evidence, "layers": paths, "also": "".join(f" {sentence}" for sentence in sentences)}


def _logged(record: ModelRecord) -> Iterator[Finding]:
    """What Metal or TensorFlow printed, and went on."""
    steps = record.steps_with_plugin
    if stopped := record.gpu_stopped_at:
        line = next(line.strip() for line in stopped.output.splitlines() if GPU_GAVE_UP in line)
        evidence = {"what": STEPS.get(stopped.name, "loading the model"), "line": line}
        yield to_finding(SELF_EVIDENT, Fault("probe-stopped", "observed", evidence))
    elif dropped := [(s, line) for s in steps for _, line in matching_lines(s.output, [SELF_EVIDENT])]:
        evidence = {"what": STEPS.get(dropped[0][0].name, "running the model"), "line": dropped[0][1]}
        yield to_finding(SELF_EVIDENT, Fault("probe", "observed", evidence))
    for id, line in matching_lines("\n".join(step.output for step in steps), [_REWRITER]):
        yield to_finding(id, Fault("log", "observed", {"line": line}))
