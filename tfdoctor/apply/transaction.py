"""One `fix` on one environment: recorded first, and restored if it fails."""

from __future__ import annotations

import os
import shutil
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from tfdoctor.apply import commands, journal
from tfdoctor.apply.journal import UndoEntry
from tfdoctor.diagnose.setups.environment import EnvironmentSetup
from tfdoctor.knowledge.ranges import series
from tfdoctor.plan.installers.in_place import Command, install, restore
from tfdoctor.plan.installers.projects import project_tool
from tfdoctor.plan.recipes import Recipe
from tfdoctor.records.errors import DoctorError
from tfdoctor.render.shell import command_line

_PROJECT_FILES = ("pyproject.toml", "uv.lock", "poetry.lock", ".python-version")


@dataclass
class Workbench:
    """`look` gathers the static facts of an interpreter afresh."""

    setup: EnvironmentSetup
    look: Callable[[str], EnvironmentSetup]
    progress: Callable[[str], None]

    @property
    def prefix(self) -> str:
        return self.setup.facts.interpreter.prefix

    def now(self) -> EnvironmentSetup:
        return self.look(self.setup.facts.interpreter.executable)

    def shown(self, command: Command) -> str:
        return command_line(self.setup.facts.shell, command.words)

    def undo_command(self) -> str:
        host = self.setup.facts.host
        platform = ("--platform", f"macos-{host.machine}") if host.assumed else ()
        return self.shown(install("tfdoctor", "fix", "--undo", "--python", self.prefix, *platform))

    def require(self, steps: Iterable[Command]) -> None:
        if missing := commands.missing_programs(steps):
            raise DoctorError(f"this needs {missing[0]}, which is not on PATH; nothing was changed")

    def run(self, command: Command) -> str:
        self.progress(
            "resolving the packages" if command.kind == "trial" else f"running {self.shown(command)}"
        )
        variables = dict(os.environ)
        if self.setup.facts.manager.tool == "poetry" and "use" not in command.words:
            # Poetry changes whichever environment is active, which need not be the examined one.
            variables.pop("CONDA_PREFIX", None)
            variables.pop("VIRTUAL_ENV", None)
            if self.setup.facts.manager.project != os.path.dirname(self.prefix):
                variables["VIRTUAL_ENV"] = self.prefix
        return commands.run(command, variables)


class Transaction:
    def __init__(self, bench: Workbench) -> None:
        self.ran: list[str] = []
        self._bench = bench
        self._earlier = journal.load(bench.prefix)
        self._installing = False
        interpreter = bench.setup.facts.interpreter
        now = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime())
        self._entry = UndoEntry(now, interpreter.version, journal.packages_of(bench.setup))

    def _save(self) -> None:
        journal.save(self._bench.prefix, [*self._earlier, self._entry])

    def _protect(self, paths: Iterable[str]) -> None:
        self._entry.files |= {path: journal.encoded(path) for path in paths if path not in self._entry.files}
        self._save()

    def write(self, path: str, text: str | None) -> None:
        """None removes the file."""
        try:
            self._protect([path])
            if text is None:
                Path(path).unlink(missing_ok=True)
            else:
                journal.write_atomically(Path(path), text.encode(), 0o644)
        except OSError as error:
            raise commands.CommandError(f"can't write {path}: {error.strerror}") from error

    def take_back(self, path: str) -> None:
        journal.restore_file(self._entry, path)

    def carry_out(self, recipe: Recipe) -> str:
        """Returns the interpreter or environment that now holds the result."""
        facts = self._bench.setup.facts
        project = facts.manager.project
        if recipe.plan.python and os.path.lexists(facts.manager.spare_prefix):
            raise commands.CommandError(f"{facts.manager.spare_prefix} has appeared since the plan was made")
        if recipe.plan.python and not project:
            self._entry.new_environment = facts.manager.spare_prefix
        else:
            self._entry.touched = [*recipe.plan.remove, *(recipe.change.install if recipe.change else ())]
        self._protect([os.path.join(project, name) for name in _PROJECT_FILES] if project else [])
        for command in recipe.commands:
            self._installing |= command.kind == "install"
            if command.kind == "move":
                self._entry.moves.append([os.path.abspath(path) for path in command.words[1:]])
                self._save()
            self._bench.run(command)
            self.ran += [self._bench.shown(command)] if command.kind != "trial" else []
        if recipe.plan.python and facts.manager.tool == "poetry":
            where = install(*project_tool(self._bench.setup), "env", "info", "--path")
            return self._bench.run(where).strip().splitlines()[-1]
        return self._entry.new_environment or facts.interpreter.executable

    def commit(self) -> bool:
        """Returns whether anything is different, and so can be undone."""
        entry = self._entry
        after = journal.packages_of(self._bench.now()) if self._installing else entry.packages
        entry.touched = sorted(n for n in {*entry.packages, *after} if entry.packages.get(n) != after.get(n))
        entry.files = {path: entry.files[path] for path in journal.changed_files(entry)}
        entry.digests = {path: journal.digest(path) for path in entry.files}
        is_different = bool(entry.touched or entry.files or entry.new_environment or self.ran)
        journal.save(self._bench.prefix, [*self._earlier, entry] if is_different else self._earlier)
        return is_different

    def roll_back(self) -> str:
        """Returns how the environment stands now, to end a message with."""
        entry = self._entry
        if entry.new_environment:
            shutil.rmtree(entry.new_environment, ignore_errors=True)
        in_place = self._installing and not entry.new_environment
        try:
            revert(self._bench, entry, list(reverting(self._bench, entry)) if in_place else [], at_once=True)
        except (commands.CommandError, DoctorError, OSError, KeyboardInterrupt):
            return f"The environment is half changed; to restore it, run: {self._bench.undo_command()}"
        journal.save(self._bench.prefix, self._earlier)
        return "The earlier versions are back." if in_place else "Nothing was changed."


def reverting(bench: Workbench, entry: UndoEntry) -> Iterable[Command]:
    """The commands that bring back an entry's packages."""
    if entry.new_environment or any(source == bench.prefix for source, _ in entry.moves):
        return []  # the old environment is still whole
    now = bench.now()
    if series(entry.python) != now.python:
        raise DoctorError(
            f"the environment has been made anew since that fix, which was for Python {entry.python}"
        )
    before, present, touched = entry.packages, journal.packages_of(now), set(entry.touched)
    differing = {name for name in {*before, *present} if before.get(name) != present.get(name)}
    # After a finished fix, what the user has changed since is theirs. After a broken one, nothing is trusted.
    names = sorted(differing | touched if entry.digests is None else differing & touched)
    back = [before[name] for name in names if name in before]
    return restore(
        now,
        remove=[name for name in names if name in present],
        pins=[package.requirement for package in back if not package.by_conda],
        conda_pins=[package.requirement for package in back if package.by_conda],
    )


def revert(bench: Workbench, entry: UndoEntry, steps: Sequence[Command], at_once: bool = False) -> list[str]:
    """Returns where it kept the user's later changes. There are none if it runs `at_once` after the fix."""
    for command in steps:
        if command.kind == "trial":
            bench.run(command)
    kept = [journal.restore_file(entry, path, not at_once) for path in journal.changed_files(entry)]
    for command in steps:
        if command.kind != "trial":
            bench.run(command)
    for source, target in reversed(entry.moves):
        if source == bench.prefix and os.path.isdir(source) and os.path.isdir(target):
            if at_once:
                shutil.rmtree(source)
            else:
                kept.append(shutil.move(source, journal.free_name(source)))
        # A corrupt record that a sound one has replaced stays aside.
        if os.path.lexists(target) and not os.path.lexists(source):
            shutil.move(target, source)
    return [path for path in kept if path]
