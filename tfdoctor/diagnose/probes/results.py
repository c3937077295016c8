"""Each probe's line in the table: its outcome, its time, and what it measured."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from typing import Any

from tfdoctor.diagnose.probes.findings import explained_by_activation
from tfdoctor.diagnose.probes.readers.speed import power_state
from tfdoctor.diagnose.probes.record import Record
from tfdoctor.diagnose.probes.verdicts import Verdict, blamed, why_not_run
from tfdoctor.diagnose.probes.words import listed
from tfdoctor.records.runs import ProbeOutcome, ProbeResult

_WORST_FIRST: tuple[ProbeOutcome, ...] = ("crashed", "timed-out", "failed")
_FEW_ROWS = 2  # each of so few has room for a note of its own


def results_of(record: Record, verdicts: Sequence[Verdict]) -> list[ProbeResult]:
    guilty = {verdict.row.id for verdict in blamed(verdicts)}
    explained = {verdict.row.probe for verdict in explained_by_activation(verdicts)}
    results = []
    for id in record.probing.ids:
        own = [verdict for verdict in verdicts if verdict.row.probe == id]
        rows = {verdict.row.name: _measured(record, verdict, verdict.row.id in guilty) for verdict in own}
        outcome = _outcome(record, rows)
        notes = [_note(record, rows, outcome)]
        notes += ["the skipped activation explains it"] if id in explained else []
        notes += [_cure_note(rows)] if outcome in _WORST_FIRST else []
        notes += [power_state(record.probing)] if id == "speed" and outcome == "passed" else []
        results.append(
            ProbeResult(id, outcome, _seconds(record, own), {"rows": rows}, "; ".join(filter(None, notes)))
        )
    return results


def _measured(record: Record, verdict: Verdict, is_guilty: bool) -> dict[str, Any]:
    reading = verdict.reading
    row = {"title": verdict.row.title, "outcome": reading.outcome, "note": reading.note, **reading.figures}
    if is_guilty:
        row["cured_by"] = verdict.cure
    elif verdict.fault:  # the probes were stopped before its second try
        row.update(outcome="skipped", note=why_not_run(record))
    elif verdict.failures:
        row["failed_once"] = True
    return row


def _outcome(record: Record, rows: dict[str, dict[str, Any]]) -> ProbeOutcome:
    outcomes = {row["outcome"] for row in rows.values()}
    if worst := next((outcome for outcome in _WORST_FIRST if outcome in outcomes), None):
        return worst
    is_cut_short = any(row["note"] == why_not_run(record) for row in rows.values())
    return "passed" if "passed" in outcomes and not is_cut_short else "skipped"


def _note(record: Record, rows: dict[str, dict[str, Any]], outcome: ProbeOutcome) -> str:
    notes = {row["note"] for row in rows.values()}
    if not rows or (outcome == "skipped" and why_not_run(record) in notes):
        return why_not_run(record)
    if outcome == "skipped" and all(row["outcome"] == "on-cpu" for row in rows.values()):
        ops = listed(op for row in rows.values() for op in row["cpu_ops"])
        return f"not a GPU result: {ops} ran on the CPU"
    if len(notes) == 1 and any(notes) and (len(rows) <= _FEW_ROWS or outcome == "skipped"):
        parts = list(notes)
    elif len(rows) <= _FEW_ROWS and any(notes):
        parts = [f"{name}: {row['note']}" for name, row in rows.items() if row["note"]]
    else:
        parts = _tally(rows)
    if flaky := [name for name, row in rows.items() if row.get("failed_once")]:
        parts.append(f"{listed(flaky)} failed once, but not in a fresh process")
    if any(row.get("device") == "unknown" for row in rows.values()):
        parts.append("this TensorFlow does not tell which device ran it")
    return "; ".join(parts)


def _cure_note(rows: dict[str, dict[str, Any]]) -> str:
    cures = [row["cured_by"] for row in rows.values() if "cured_by" in row]
    if not any(cures):
        return ""
    return f"{'cured' if all(cures) else 'partly cured'} by {listed(filter(None, cures))}"


def _tally(rows: dict[str, dict[str, Any]]) -> list[str]:
    counts = Counter(row["outcome"] for row in rows.values())
    failing = [name for name, row in rows.items() if row["outcome"] in _WORST_FIRST]
    parts = [
        f"{len(failing)} of {len(rows)}: {listed(failing)}"
        if failing
        else f"{counts['passed']} right on the GPU"
    ]
    errors = [row["error"] for row in rows.values() if row["outcome"] == "passed" and "error" in row]
    if not failing and len(errors) == len(rows) and max(errors):
        parts[0] += f", to {max(errors):.0e}"
    parts += [f"{counts['on-cpu']} ran on the CPU"] if counts["on-cpu"] else []
    return parts + ([f"{counts['skipped']} skipped"] if counts["skipped"] else [])


def _seconds(record: Record, verdicts: Sequence[Verdict]) -> float:
    ids = [verdict.row.id for verdict in verdicts]
    attempts = [attempt for id in ids for attempt in record.attempts[id]]
    attempts += [record.references[id] for id in ids if id in record.references]
    return round(sum(attempt.step.seconds for attempt in attempts), 2)
