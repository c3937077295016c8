"""Takes a fix back: at once if it fails, or later for `fix --undo`."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, replace
from pathlib import Path

from tfdoctor.api.display import Report
from tfdoctor.api.judging import Progress, build_report, examine
from tfdoctor.apply import journal
from tfdoctor.apply.commands import CommandError
from tfdoctor.apply.reversal import Reversal
from tfdoctor.apply.transaction import Transaction
from tfdoctor.apply.workbench import Workbench
from tfdoctor.diagnose.setups.environment import EnvironmentSetup
from tfdoctor.gather.environment import layout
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


def python_to_undo(python: str | os.PathLike[str] | None) -> str | os.PathLike[str] | None:
    """A fix that is killed just after it has put `.venv` aside leaves no Python in that place."""
    path = Path(os.path.abspath(python or os.environ.get("VIRTUAL_ENV") or ".venv"))
    prefix = path.parent.parent if path.parent.name in ("bin", "Scripts") else path
    return python if layout.interpreter_in(prefix) else _put_aside(str(prefix)) or python


def _put_aside(prefix: str) -> str | None:
    entries = journal.load(prefix)
    old = entries[-1].kept_as(prefix) if entries else None
    return old if old and os.path.isdir(old) else None


def undo_last_fix(examiner: Examiner, python: str, confirm: Confirm) -> Report:
    bench = Workbench(examiner.look(python), examiner.look, examiner.progress)
    place = re.sub(r"-old\d*$", "", bench.prefix)
    if not layout.interpreter_in(Path(place)) and _put_aside(place) == bench.prefix:
        bench.moved_from = python = place
    with journal.locked(place, lambda: None) if bench.moved_from else nullcontext():
        return _undo(examiner, bench, python, confirm)


def _undo(examiner: Examiner, bench: Workbench, python: str, confirm: Confirm) -> Report:
    entries = journal.load(bench.prefix)
    if not entries:
        raise DoctorError(f"tfdoctor has made no change to {bench.prefix} that it could undo")
    entry, reversal = entries[-1], Reversal(bench, entries)
    reversal.refuse_another_environment()
    shown = tuple(bench.shown(command) for command in reversal.steps if command.kind != "trial")
    files, old = journal.changed_files(entry), _put_aside(bench.prefix)
    notes = [f"{'Removes' if entry.files[path] is None else 'Restores'} {path}." for path in files]
    notes += [f"Moves {old} back."] if old else []
    notes += [f"Leaves {entry.new_environment} for you to delete."] if entry.new_environment else []
    warnings = tuple(dict.fromkeys(reversal.warnings()))
    plan = Plan(f"Undo the fix of {entry.time}", shown, notes=(*notes, *warnings))
    proposal = Report((), bench.setup.compat.measured, plan=plan, facts=bench.setup.facts)
    if not confirm(proposal):
        return replace(proposal, repair=Repair(False, notes=("Nothing was changed.",)))
    bench.require(reversal.steps)
    again = f"To go on, run: {bench.undo_command()}"
    try:
        reversal.carry_out()
    except KeyboardInterrupt:
        raise Interrupted(" ".join(["interrupted.", *reversal.kept, again])) from None
    except (CommandError, OSError) as error:
        cause = f"the undo failed: {str(error).rstrip('.')}."
        raise DoctorError(" ".join([cause, *reversal.kept, again])) from error
    except DoctorError as error:
        raise DoctorError(" ".join([*reversal.kept, str(error)])) from error
    done = (f"The fix of {entry.time} is undone.", *reversal.kept, *warnings)
    return replace(examiner.check(python)[1], repair=Repair(True, shown, notes=done))
