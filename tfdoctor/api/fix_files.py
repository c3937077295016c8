"""`fix FILE...`: edit a copy, have uv prove it, show the diff, and only then write the files."""

from __future__ import annotations

import os
import shlex
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from tfdoctor.api.display import Report
from tfdoctor.api.judging import Progress
from tfdoctor.api.projects import FileJudge
from tfdoctor.api.undo import Confirm
from tfdoctor.apply import commands, journal
from tfdoctor.apply.commands import CommandError
from tfdoctor.apply.compiling import NoSolution, Uv, asked_by, read_whole
from tfdoctor.apply.journal import UndoEntry
from tfdoctor.apply.rewriting import EDITABLE, NotEditable, diff_of, edited_files
from tfdoctor.diagnose.projects import ProjectVerdict
from tfdoctor.diagnose.setups.project import NO_WHEEL
from tfdoctor.diagnose.setups.selection import Install, Platform, demands_of, linux
from tfdoctor.gather.projects.folders import gather_manifests
from tfdoctor.plan.edits import repinning, run_beside
from tfdoctor.process.watchdog import scratch_folder
from tfdoctor.records.edits import Edit
from tfdoctor.records.errors import DoctorError, Interrupted
from tfdoctor.records.facts import timestamp
from tfdoctor.records.project import Manifest
from tfdoctor.records.report import Finding, Plan, Repair
from tfdoctor.stacks import is_judged

# By a project's file: each lock that may be beside it, and the tool that renews it.
_LOCKS = {
    "pyproject.toml": {"uv.lock": "uv", "poetry.lock": "poetry", "pdm.lock": "pdm", "pixi.lock": "pixi"},
    "Pipfile": {"Pipfile.lock": "pipenv"},
    "pixi.toml": {"pixi.lock": "pixi"},
}
_MOST_ROUNDS = 12  # each mends one way to install a file
_NOTHING = "Nothing was changed."
_BY_HAND = "Nothing was changed: what is left needs you, as each finding says."


def fix_files(
    paths: Sequence[str], judge: FileJudge, confirm: Confirm, undo: bool, progress: Progress
) -> Report:
    if "-" in paths:
        raise DoctorError("fix edits files, so it can't take standard input: save the text in a file")
    home = os.path.commonpath(
        [os.path.realpath(each if os.path.isdir(each) else f"{each}/..") for each in paths]
    )
    key = os.path.join(home, "pyproject.toml")  # no environment has this path, so the records stay apart
    with journal.locked(key, lambda: progress("waiting for another tfdoctor fix")):
        if undo:
            return _undo(key, paths, judge, confirm)
        manifests = [each for each in gather_manifests(paths, ())[0] if not each.passed_over]
        before = judge.report(paths)
        progress("resolving the packages")
        # A file that looks right may hold a fault that only uv sees.
        editable = {each.file for each in manifests if each.syntax in EDITABLE and not each.relock}
        if unseen := editable - _files_to_edit(before):
            before = judge.report(paths, unseen)
        draft = _draft([each.source or each for each in manifests], before, judge)
        if not draft.files:
            note = "Nothing to fix." if before.status == "ok" else _BY_HAND
            return replace(before, repair=Repair(False, notes=(note,)))
        locks = dict(_locks(draft.files))
        diff = "\n".join(diff_of(path, Path(path).read_bytes(), new, 1) for path, new in draft.files.items())
        cures = tuple(dict.fromkeys(finding.id for finding in before.findings if finding.fix.edit))
        relock = tuple(map(_relock_command, locks, locks.values()))
        plan = Plan(f"Edit {', '.join(draft.files)}", relock, cures=cures, diff=diff)
        if not confirm(replace(before, plan=plan)):
            return replace(before, plan=plan, repair=Repair(False, notes=(_NOTHING,)))
        ran, left = _write(key, draft, locks, progress)
        # A lock that could not be renewed would still show the old versions.
        after = judge.report(list(draft.files) if left else paths, unseen)
        cured = tuple(id for id in cures if id not in {each.id for each in (*after.findings, *after.ignored)})
        notes = [f"Edited {', '.join(draft.files)}."]
        notes += [f"The lock is out of date until you run `{command}`." for command in left]
        notes.append(f"`{shlex.join(['tfdoctor', 'fix', '--undo', *paths])}` takes this back.")
        return replace(after, repair=Repair(True, ran, cured, tuple(notes)))


@dataclass
class _Draft:
    """The edits, made in a copy of the files."""

    files: dict[str, bytes] = field(default_factory=dict)
    originals: dict[str, bytes] = field(default_factory=dict)


def _files_to_edit(report: Report) -> set[str]:
    return {finding.fix.edit.file for finding in report.findings if finding.fix.edit}


def _draft(manifests: Sequence[Manifest], before: Report, judge: FileJudge) -> _Draft:
    draft, edited = _Draft(), _files_to_edit(before)
    with scratch_folder() as folder:

        def copy_of(path: str) -> str:
            return os.path.join(folder, os.path.splitdrive(os.path.realpath(path))[1].lstrip("/\\"))

        for manifest in (each for each in manifests if each.file in edited):
            names = [manifest.file, *map(os.path.relpath, manifest.includes)]
            names += filter(os.path.isfile, [os.path.join(os.path.dirname(manifest.file), ".python-version")])
            originals = {name: Path(name).read_bytes() for name in names}
            for name, content in originals.items():
                if not os.path.exists(copy_of(name)):
                    Path(copy_of(name)).parent.mkdir(parents=True, exist_ok=True)
                    Path(copy_of(name)).write_bytes(content)
            try:
                _mend(manifest, copy_of(manifest.file), judge)
            except (CommandError, DoctorError, NotEditable) as error:
                cause = str(error).replace(copy_of(manifest.file), manifest.file).rstrip(".")
                cause = cause or "its layout needs an edit by hand, as `tfdoctor check` shows"
                raise DoctorError(f"{manifest.file} can't be mended: {cause}. {_NOTHING}") from error
            for name, content in originals.items():
                if (new := Path(copy_of(name)).read_bytes()) != content:
                    draft.files[name], draft.originals[name] = new, content
    return draft


def _make(edit: Edit) -> None:
    for path, content in edited_files(edit).items():
        Path(path).write_bytes(content)


def _next_edit(findings: Sequence[Finding]) -> Edit | None:
    return next((each.fix.edit for each in findings if each.fix.edit and each.severity != "info"), None)


def _mend(original: Manifest, path: str, judge: FileJudge) -> None:
    """Edits the copy at `path` until uv can install it, and what it would install has no error."""
    for _ in range(_MOST_ROUNDS):
        report = judge.report([path])
        edit = _next_edit(report.findings)
        verdicts = [] if edit else judge.verdicts([read_whole(path)])
        edit = edit or next(filter(None, (_what_uv_needs(each, judge.uv) for each in verdicts)), None)
        if edit is None:
            report = judge.report([path], resolving=[path])
            edit = _next_edit(report.findings)
        if edit is None:
            break
        _make(edit)
    if edit or not report.ok:
        raise CommandError(f"after the edit, {report.findings[0].detail}" if report.findings else "")
    new = read_whole(path)
    if any(_changes_linux(each, new) for each in judge.verdicts([read_whole(original.file)])):
        raise CommandError("the edit would change what Linux installs. Give Macs a file of their own")


def _what_uv_needs(verdict: ProjectVerdict, uv: Uv) -> Edit | None:
    """In a freeze, the pins of other packages must move with TensorFlow. Raises if that is not enough."""
    setup = verdict.setup
    elsewhere = (each for each in verdict.ledger.findings if each.evidence.get("only_some_pythons"))
    failing = {python for each in elsewhere if each.id in NO_WHEEL for python in each.evidence["pythons"]}
    for python in [each for each in verdict.pythons if each not in failing] or [setup.python]:
        platform = setup.platform._replace(python=python)
        try:
            uv.resolved(setup.install, platform)
        except NoSolution:
            demands = demands_of(setup.install.entries(platform), setup.manifest)
            pinned = {name: each.pin for name, each in demands.items() if each.pin and not is_judged(name)}
            found = uv.resolved(setup.install, platform, pinned)
            moved = {name: found[name] for name, pin in pinned.items() if found.get(name, pin) != pin}
            if not moved:
                raise
            return repinning(verdict, {name: f"=={version}" for name, version in moved.items()})
    return None


def _changes_linux(old: ProjectVerdict, new: Manifest) -> bool:
    before = old.setup.install
    return old.setup.serves_others and any(
        _for_linux(before, platform) != _for_linux(replace(before, manifest=new), platform)
        for platform in map(linux, old.pythons or [old.setup.python])
    )


def _for_linux(install: Install, platform: Platform) -> set[str]:
    return {line for lines in asked_by(install, platform).values() for line in lines}


def _locks(files: Mapping[str, bytes]) -> Iterator[tuple[str, str]]:
    for path in files:
        for name, tool in _LOCKS.get(os.path.basename(path), {}).items():
            if os.path.isfile(lock := os.path.join(os.path.dirname(path), name)):
                yield lock, tool


def _relock_command(lock: str, tool: str) -> str:
    try:
        return run_beside(lock, shlex.join(commands.lock_command(tool).words))
    except CommandError:  # Poetry is not here to ask, but its lock says which one wrote it
        return run_beside(lock, read_whole(lock).relock or f"{tool} lock")


def _write(
    key: str, draft: _Draft, locks: Mapping[str, str], progress: Progress
) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """Returns the commands that it ran, and those that it had no tool for."""
    if changed := [path for path, content in draft.originals.items() if Path(path).read_bytes() != content]:
        raise DoctorError(f"{changed[0]} has changed since the edit was planned: run this again. {_NOTHING}")
    earlier, now = journal.load(key), timestamp()
    paths = [os.path.realpath(path) for path in (*draft.files, *locks)]
    entry = UndoEntry(now, "", {}, {path: journal.encoded(path) for path in paths})
    journal.save(key, [*earlier, entry])
    at_hand = {lock: tool for lock, tool in locks.items() if commands.find_program(tool)}
    try:
        for path, content in zip(paths, draft.files.values()):
            journal.write_atomically(Path(path), content, os.stat(path).st_mode & 0o777)
            entry.written[path] = journal.digest(path)
        for lock, tool in at_hand.items():
            progress(f"running {tool} lock")
            try:
                commands.run(commands.lock_command(tool), os.environ, os.path.dirname(os.path.abspath(lock)))
            finally:
                entry.written[os.path.realpath(lock)] = journal.digest(lock)
    except (CommandError, OSError, KeyboardInterrupt) as error:
        state = " ".join([*_restore(key, [*earlier, entry]), "The files are as they were."])
        if isinstance(error, KeyboardInterrupt):
            raise Interrupted(f"interrupted. {state}") from None
        raise DoctorError(f"the fix failed: {str(error).rstrip('.')}. {state}") from error
    entry.files = {path: entry.files[path] for path in journal.changed_files(entry)}
    entry.digests, entry.written = entry.written, {}
    journal.save(key, [*earlier, entry])
    shown = {lock: _relock_command(lock, tool) for lock, tool in locks.items()}
    return tuple(shown[lock] for lock in at_hand), tuple(shown[lock] for lock in shown if lock not in at_hand)


def _restore(key: str, entries: list[UndoEntry]) -> list[str]:
    try:
        kept = [journal.restore_file(entries[-1], path) for path in journal.changed_files(entries[-1])]
    except OSError as error:
        raise DoctorError(f"can't restore the files: {error}. Run `tfdoctor fix --undo` on them") from error
    if differing := journal.changed_files(entries[-1]):
        raise DoctorError(
            f"{differing[0]} was written, but is not as it was before the fix. "
            "Close whatever else writes to it, and run `tfdoctor fix --undo` on it again"
        )
    journal.save(key, entries[:-1])
    return [f"Your later version is kept as {path}." for path in kept if path]


def _undo(key: str, paths: Sequence[str], judge: FileJudge, confirm: Confirm) -> Report:
    entries = journal.load(key)
    if not entries:
        raise DoctorError(f"tfdoctor has made no edit in {', '.join(paths)} that it could undo")
    notes = tuple(f"Restores {path}." for path in journal.changed_files(entries[-1]))
    proposal = Report((), judge.table_date, plan=Plan(f"Undo the fix of {entries[-1].time}", (), notes=notes))
    if not confirm(proposal):
        return replace(proposal, repair=Repair(False, notes=(_NOTHING,)))
    done = (f"The fix of {entries[-1].time} is undone.", *_restore(key, entries))
    return replace(judge.report(paths), repair=Repair(True, notes=done))
