"""From the rows' verdicts to findings, one for each cause."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from tfdoctor.diagnose.logs import matching_lines
from tfdoctor.diagnose.outcomes import Fault, to_finding
from tfdoctor.diagnose.probes.readings import Symptom
from tfdoctor.diagnose.probes.record import Record
from tfdoctor.diagnose.probes.schedule import ONE_CAUSE, most_invasive
from tfdoctor.diagnose.probes.verdicts import SELF_EVIDENT, Verdict, blamed
from tfdoctor.diagnose.probes.words import listed
from tfdoctor.knowledge.workarounds import WORKAROUNDS
from tfdoctor.records.report import Finding
from tfdoctor.records.runs import GPU_GAVE_UP

_RARE_WORDINGS = {
    ("native-crash", "probe"): "probe-rare",
    ("activation-dropped", "probe"): "raw-ops-only",
}


def findings_of(record: Record, verdicts: list[Verdict]) -> list[Finding]:
    explained = explained_by_activation(verdicts)
    causes: dict[tuple[Any, ...], list[tuple[Verdict, Symptom]]] = {}
    for verdict in blamed(verdicts):
        fault = verdict.fault
        if fault and fault.id != SELF_EVIDENT and verdict not in explained:
            apart = () if fault.id in ONE_CAUSE else (fault.wording, verdict.row.rare, verdict.cure)
            causes.setdefault((fault.id, *apart), []).append((verdict, fault))
    faults = [_fault([v for v, _ in cause], cause[0][1], explained) for cause in causes.values()]
    faults = [_with_likely_cause(finding, faults, record) for finding in faults]
    return [*dropped_work(record), *faults, *_rewriter_errors(record, faults), *_remarks(verdicts)]


def explained_by_activation(verdicts: Sequence[Verdict]) -> list[Verdict]:
    """Training that went astray, and came right under the very workaround that restores the activation."""
    guilty = [(verdict, verdict.fault.id) for verdict in blamed(verdicts) if verdict.fault and verdict.cure]
    cures = {v.cure for v, id in guilty if id == "activation-dropped" and not v.row.rare}
    return [verdict for verdict, id in guilty if id == "loss-diverges" and verdict.cure in cures]


def _fault(alike: list[Verdict], symptom: Symptom, explained: list[Verdict]) -> Finding:
    cures = [verdict.cure for verdict in alike if verdict.cure]
    cure = most_invasive(cures) if len(cures) == len(alike) else None
    evidence = {
        **symptom.evidence,
        **_rows(alike),
        "first": alike[0].row.title,
        "also": f" The same goes for {listed(v.row.title for v in alike[1:])}." if alike[1:] else "",
        "confirmed_alone": [verdict.row.id for verdict in alike if verdict.is_confirmed],
        "cured_by": cure,
        "cures": {verdict.row.id: verdict.cure for verdict in alike},
        "tried": list(dict.fromkeys(name for verdict in alike for name in verdict.trials or {})),
    }
    is_rare = all(verdict.row.rare for verdict in alike)
    wording = _RARE_WORDINGS.get((symptom.id, symptom.wording)) if is_rare else None
    if symptom.id == "activation-dropped" and explained:
        wording, evidence["explains"] = "probe-and-loss", [verdict.row.id for verdict in explained]
    finding = to_finding(symptom.id, Fault(wording or symptom.wording, "observed", evidence))
    if is_rare:
        finding = replace(finding, severity="warning")
    elif alike[0].reading.outcome == "crashed":  # whatever its last words name
        finding = replace(finding, severity="error")
    return as_sentence(finding)


def _with_likely_cause(finding: Finding, others: list[Finding], record: Record) -> Finding:
    if finding.id != "loss-diverges":
        return finding
    if wrong := next((f for f in others if f.id == "wrong-result" and f.severity == "error"), None):
        cause = f" The wrong numbers for {wrong.evidence['what']} may be why."
    elif finding.evidence["cured_by"] in WORKAROUNDS and "fused-activation" not in record.probing.ids:
        cause = " A skipped activation is the likely cause: `--only fused-activation` tests that."
    else:
        return finding
    return replace(finding, detail=finding.detail + cause)


def _rows(verdicts: list[Verdict]) -> dict[str, Any]:
    return {"what": listed(v.row.title for v in verdicts), "rows": [v.row.id for v in verdicts]}


def as_sentence(finding: Finding) -> Finding:
    """A title such as "conv2d" is a name, and keeps its case at the start of a sentence."""
    what = finding.evidence["what"]
    if not finding.detail.startswith(what):
        return finding
    return replace(finding, detail=f"In a probe, {finding.detail}")


def dropped_work(record: Record) -> Iterator[Finding]:
    logged = [
        (step, line)
        for step in record.steps_with_plugin
        for _, line in matching_lines(step.output, [SELF_EVIDENT])
    ]
    if stopped := record.gpu_stopped_at:
        line = next(line.strip() for line in stopped.output.splitlines() if GPU_GAVE_UP in line)
        evidence = {"what": record.title_of(stopped.name), "line": line}
        yield to_finding(SELF_EVIDENT, Fault("probe-stopped", "observed", evidence))
    elif logged:
        evidence = {"what": listed(record.title_of(step.name) for step, _ in logged), "line": logged[0][1]}
        yield to_finding(SELF_EVIDENT, Fault("probe", "observed", evidence))


def _rewriter_errors(record: Record, faults: list[Finding]) -> Iterator[Finding]:
    """Those that TensorFlow logged and survived."""
    output = "\n".join(step.output for step in record.steps_with_plugin)
    for id, line in matching_lines(output, {"plugin-optimizer-failed"} - {fault.id for fault in faults}):
        yield to_finding(id, Fault("log", "observed", {"line": line}))


def _remarks(verdicts: list[Verdict]) -> Iterator[Finding]:
    if fell_back := [verdict for verdict in verdicts if "cpu_ops" in verdict.reading.figures]:
        evidence = {
            **_rows(fell_back),
            "what": listed(map(_what_fell_back, fell_back), most=12),
            "ops": sorted({op for verdict in fell_back for op in verdict.reading.figures["cpu_ops"]}),
        }
        yield to_finding("runs-on-cpu", Fault("probe", "observed", evidence))
    remarks = [(v, v.reading.symptom) for v in verdicts if v.reading.symptom and not v.fault]
    for id in dict.fromkeys(symptom.id for _, symptom in remarks):
        alike = [(verdict, symptom) for verdict, symptom in remarks if symptom.id == id]
        last, symptom = alike[-1]
        evidence = {**symptom.evidence, **_rows([verdict for verdict, _ in alike]), "last": last.row.title}
        yield to_finding(id, Fault(symptom.wording, "observed", evidence))


def _what_fell_back(verdict: Verdict) -> str:
    types = verdict.reading.figures.get("cpu_types")
    return f"{verdict.row.title} in {listed(types)}" if types else verdict.row.title
