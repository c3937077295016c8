"""What the probes of one stack found, and how those of two stacks add up."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from tfdoctor.diagnose import engine as check
from tfdoctor.diagnose.case import Case
from tfdoctor.diagnose.outcomes import Ledger
from tfdoctor.knowledge.probes import PROBES, TENSORFLOW, probes_of
from tfdoctor.records.report import INTERNAL_ERROR, Finding
from tfdoctor.records.runs import ProbeResult

_FAILING = ("failed", "crashed", "timed-out")
_OF_BOTH_STACKS = ("environment-unreadable", "intel-python", "shadowed-import", INTERNAL_ERROR)


@dataclass(frozen=True)
class Diagnosis:
    ledger: Ledger
    results: tuple[ProbeResult, ...]
    stuck: str | None = None  # why the probes could not finish, where nothing is known to be wrong


def first_error(ledger: Ledger) -> str | None:
    return next((finding.id for finding in ledger.findings if finding.severity == "error"), None)


def checks_of(case: Case, stack: str) -> Ledger:
    """Check's verdict, without the other stack's faults: they don't stop this one's probes."""
    ledger = check.diagnose(case)
    if case.holds_jax and not case.only_jax:
        for id in dict.fromkeys(finding.id for finding in ledger.findings):
            if own := [finding for finding in ledger.raised(id) if _concerns(finding, stack)]:
                ledger.record(id, *own)
            else:
                ledger.skip(id, "`tfdoctor check` looks at that")
    return ledger


def _concerns(finding: Finding, stack: str) -> bool:
    return finding.id in _OF_BOTH_STACKS or finding.evidence.get("framework", TENSORFLOW) == stack


def not_probed(ledger: Ledger, ids: Sequence[str], reason: str, stuck: str | None = None) -> Diagnosis:
    for id in (id for probe in ids for id in PROBES[probe].raises):
        if not ledger.raised(id):
            ledger.skip(id, reason)
    return Diagnosis(ledger, tuple(ProbeResult(id, "skipped", note=reason) for id in ids), stuck)


def settle(ledger: Ledger, results: Sequence[ProbeResult], stack: str, met_by_any: Sequence[str]) -> None:
    """A check that raised nothing has passed only if some of its work came right on the GPU."""
    for id in dict.fromkeys(
        [*(id for probe in probes_of(stack) for id in PROBES[probe].raises), *met_by_any]
    ):
        own = [result for result in results if id in (*PROBES[result.id].raises, *met_by_any)]
        if id in ledger:
            continue
        if not own:
            ledger.skip(id, "its probe was not among those asked for")
        elif any(map(_got_a_result, own)):
            ledger.record(id)
        else:
            ledger.skip(id, "its probe failed in another way" if own[0].outcome in _FAILING else own[0].note)


def _got_a_result(result: ProbeResult) -> bool:
    rows = result.measurements["rows"].values()
    return result.outcome != "skipped" and any(row["outcome"] == "passed" for row in rows)


def together(parts: Iterable[Diagnosis]) -> Diagnosis:
    """For each id, a finding beats a pass, and a pass beats a skip."""
    first, *others = parts
    ledger = first.ledger
    for other in others:
        for finding in other.ledger.findings:
            if finding not in ledger.findings:
                ledger.add(finding)
        for id in other.ledger.passed:
            ledger.record(id, *ledger.raised(id))
        for skipped in other.ledger.skipped:
            if skipped.id not in ledger:
                ledger.skip(skipped.id, skipped.reason)
    results = tuple(result for part in (first, *others) for result in part.results)
    stuck = next(filter(None, (part.stuck for part in (first, *others))), None)
    return Diagnosis(ledger, results, None if first_error(ledger) else stuck)
