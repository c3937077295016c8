"""Takes a fix back: at once if it fails, or later for `fix --undo`."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace

from tfdoctor.api.display import Report
from tfdoctor.api.judging import Progress, build_report, examine
from tfdoctor.apply import journal
from tfdoctor.apply.commands import CommandError
from tfdoctor.apply.transaction import Transaction, Workbench, revert, reverting
from tfdoctor.diagnose.setups.environment import EnvironmentSetup
from tfdoctor.gather.environment.facts import gather_environment
from tfdoctor.records.errors import DoctorError, Interrupted
from tfdoctor.records.facts import Request
from tfdoctor.records.machine import Host
from tfdoctor.records.report import Plan, Repair
from tfdoctor.stacks import environment_setup

Confirm = Callable[[Report], bool]


@dataclass(frozen=True)
class Examiner:
    host: Host
    request: Request
    ignore: frozenset[str]
    timeout: float | None
    progress: Progress

    def look(self, python: str | None) -> EnvironmentSetup:
        return environment_setup(gather_environment(python, self.host, self.request, self.timeout))

    def check(self, python: str, try_workarounds: bool = True) -> tuple[EnvironmentSetup, Report]:
        setup, ledger = examine(self.look(python).facts, self.timeout, self.progress, try_workarounds)
        return setup, build_report(setup, ledger, self.ignore)


@contextmanager
def restoring(transaction: Transaction) -> Iterator[None]:
    try:
        yield
    except KeyboardInterrupt:
        raise Interrupted(f"interrupted. {transaction.roll_back()}") from None
    except (CommandError, DoctorError, OSError) as error:
        raise DoctorError(f"the fix failed: {str(error).rstrip('.')}. {transaction.roll_back()}") from error


def undo_last_fix(examiner: Examiner, python: str, confirm: Confirm) -> Report:
    bench = Workbench(examiner.look(python), examiner.look, examiner.progress)
    entries = journal.load(bench.prefix)
    if not entries:
        raise DoctorError(f"tfdoctor has made no change to {bench.prefix} that it could undo")
    entry = entries[-1]
    steps = list(reverting(bench, entry))
    shown = tuple(bench.shown(command) for command in steps if command.kind != "trial")
    files = journal.changed_files(entry)
    notes = [f"{'Removes' if entry.files[path] is None else 'Restores'} {path}." for path in files]
    notes += [f"Moves {target} back." for source, target in entry.moves if source == bench.prefix]
    notes += [f"Leaves {entry.new_environment} for you to delete."] if entry.new_environment else []
    plan = Plan(f"Undo the fix of {entry.time}", shown, notes=tuple(notes))
    proposal = Report((), bench.setup.compat.measured, plan=plan, facts=bench.setup.facts)
    if not confirm(proposal):
        return replace(proposal, repair=Repair(False, notes=("Nothing was changed.",)))
    bench.require(steps)
    try:
        kept = revert(bench, entry, steps)
    except (CommandError, OSError) as error:
        raise DoctorError(f"the undo failed: {str(error).rstrip('.')}. Run it again to go on.") from error
    journal.save(bench.prefix, entries[:-1])
    done = (
        f"The fix of {entry.time} is undone.",
        *(f"What was there is kept as {path}." for path in kept),
    )
    return replace(examiner.check(python)[1], repair=Repair(True, shown, notes=done))
