"""From the verdicts on the JAX probes' rows to findings: one for each probe and kind of failure."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from tfdoctor.diagnose.jax_probes.reader import TOLERANCES
from tfdoctor.diagnose.jax_probes.record import JaxRecord
from tfdoctor.diagnose.outcomes import Fault, to_finding
from tfdoctor.diagnose.probes.findings import as_sentence, dropped_work
from tfdoctor.diagnose.probes.readings import Symptom
from tfdoctor.diagnose.probes.verdicts import SELF_EVIDENT, Verdict, blamed
from tfdoctor.diagnose.probes.words import listed
from tfdoctor.knowledge.jax_rows import ROWS
from tfdoctor.records.report import Finding


def findings_of(record: JaxRecord, verdicts: Sequence[Verdict]) -> list[Finding]:
    causes: dict[tuple[str, ...], list[tuple[Verdict, Symptom]]] = {}
    for verdict in blamed(verdicts):
        fault = verdict.fault
        if fault and fault.id != SELF_EVIDENT:
            key = () if _is_from_adding(record, fault) else (verdict.row.probe, fault.id, fault.wording)
            causes.setdefault(key, []).append((verdict, fault))
    dropped = [replace(f, evidence={**f.evidence, "framework": record.stack}) for f in dropped_work(record)]
    return [*dropped, *(_finding(record, cause) for cause in causes.values())]


def _is_from_adding(record: JaxRecord, symptom: Symptom) -> bool:
    """A wrong sum spoils whatever uses one, so those rows are one fault, and no way round is safe."""
    return symptom.evidence.get("kind") == "wrong-numbers" and record.cannot_add


def _finding(record: JaxRecord, cause: list[tuple[Verdict, Symptom]]) -> Finding:
    alike = [verdict for verdict, _ in cause]
    first, symptom = cause[0]
    titles = [verdict.row.title for verdict in alike]
    evidence = {
        **symptom.evidence,
        "framework": record.stack,
        "tolerance": TOLERANCES[ROWS[first.row.id].precision],
        "backend": record.devices["accelerator"],
        "what": listed(titles),
        "first": titles[0],
        "also": f" The same goes for {listed(titles[1:])}." if titles[1:] else "",
        "rows": [verdict.row.id for verdict in alike],
        "cured_by": first.cure,
        "cures": {verdict.row.id: verdict.cure for verdict in alike},
        "ways_round": {v.row.id: ROWS[v.row.id].code_for(v.cure) for v in alike if v.cure},
    }
    if _is_from_adding(record, symptom):
        evidence["cannot_add"] = True
    if dtypes := [each.evidence["dtype"] for _, each in cause if "dtype" in each.evidence]:
        evidence["dtypes"] = list(dict.fromkeys(dtypes))
    if platforms := record.devices.get("platforms_with_cpu"):
        evidence["platforms_with_cpu"] = platforms
    return as_sentence(to_finding(symptom.id, Fault(symptom.wording, "observed", evidence)))
