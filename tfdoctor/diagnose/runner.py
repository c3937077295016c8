"""Runs every check over a setup, causes before their effects."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace

from tfdoctor.diagnose import install, live, machine, team
from tfdoctor.diagnose.outcomes import Fault, Ledger, Skip, contained, to_finding
from tfdoctor.diagnose.registry import Check, registered
from tfdoctor.diagnose.setups import Setup
from tfdoctor.diagnose.setups.environment import EnvironmentSetup
from tfdoctor.diagnose.stack import PythonStack, Stack
from tfdoctor.records.errors import MissingFact
from tfdoctor.records.report import Finding

_FIRST, _LAST = registered(Check, machine, install), registered(Check, team)


def diagnose(setup: Setup) -> Ledger:
    ledger = Ledger()
    stacks = _stacks_to_judge(setup)
    own = [(stack, check) for stack in stacks for check in stack.checks]
    run_checks(setup, [*((None, each) for each in _FIRST), *own, *((None, each) for each in _LAST)], ledger)
    if isinstance(setup, EnvironmentSetup):
        for stack in stacks:
            with contained("import-failed", ledger):
                live.judge_run(setup, stack, ledger)
    # People ask about the first stack, so a report says that it was left out.
    if (usual := setup.known_stacks[0]) not in stacks:
        ids = [check.id for check in usual.checks if isinstance(setup, check.on)]
        for id in (*ids, *(usual.live.ids if isinstance(setup, EnvironmentSetup) else ())):
            ledger.note_quiet(id, Skip(setup.why_absent(usual)))
    return ledger


def _stacks_to_judge(setup: Setup) -> Sequence[PythonStack]:
    try:
        return setup.judged_stacks
    except MissingFact:  # each check that needs the fact is then skipped, with that reason
        return setup.known_stacks[:1]


def run_checks(setup: Setup, checks: Iterable[tuple[Stack | None, Check]], ledger: Ledger) -> None:
    for stack, check in checks:
        if isinstance(setup, check.on):
            with contained(check.id, ledger):
                _run(check, setup, stack, ledger)


def _run(check: Check, setup: Setup, stack: Stack | None, ledger: Ledger) -> None:
    reason = _why_not(check, setup, stack, ledger)
    outcomes = [Skip(reason)] if reason else list(check.judge(setup))
    faults = [outcome for outcome in outcomes if isinstance(outcome, Fault)]
    skip = next((outcome for outcome in outcomes if isinstance(outcome, Skip)), None)
    for fault in faults:
        if finding := _weighed(check.id, fault, setup, stack):
            ledger.add(stack.claim(finding) if stack else finding)
    ledger.note_quiet(check.id, None if faults else skip)


def _why_not(check: Check, setup: Setup, stack: Stack | None, ledger: Ledger) -> str | None:
    if setup.request.before_install and not check.before_install:
        return live.BEFORE_INSTALL
    if isinstance(stack, PythonStack):
        if not check.even_if_unused and (unused := stack.why_unused(setup)):
            return unused
        if check.needs_run and isinstance(setup, EnvironmentSetup) and not setup.run(stack.live.run):
            return live.why_no_run(setup, stack, ledger) or live.NOTHING_RAN
    cause = ledger.first_error(check.after, stack.name if stack else None)
    return f"{cause.id} comes first" if cause else None


def _weighed(id: str, fault: Fault, setup: Setup, stack: Stack | None) -> Finding | None:
    """Observation beats files and the table."""
    about = stack or next(iter(setup.stacks), None)
    finding = to_finding(id, fault, (about.name if about else "", setup.source))
    if not isinstance(about, PythonStack):
        return finding
    if fault.predicts == "no-import" and setup.has_imported(about):
        return None
    if fault.predicts == "trouble" and finding.severity == "error" and setup.has_worked(about):
        return replace(finding, severity="warning", detail=f"{finding.detail} A short run here did work.")
    return finding
