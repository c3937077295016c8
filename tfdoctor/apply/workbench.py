"""The environment that a fix or an undo works on, and how commands are run for it."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from tfdoctor.apply import commands
from tfdoctor.diagnose.setups.environment import EnvironmentSetup
from tfdoctor.gather.secrets import scrub_urls
from tfdoctor.plan.installers.in_place import Command, install
from tfdoctor.records.errors import DoctorError
from tfdoctor.render.shell import command_line

_MAC_PYTHON = re.compile(r"^cpython-([\d.]+)-macos-aarch64-none$")


@dataclass
class Workbench:
    """`look` gathers the static facts of an interpreter afresh."""

    setup: EnvironmentSetup
    look: Callable[[str], EnvironmentSetup]
    progress: Callable[[str], None]
    moved_from: str | None = None  # its true place, if a fix that was killed had put it aside

    @property
    def prefix(self) -> str:
        return self.moved_from or self.setup.facts.interpreter.prefix

    def now(self) -> EnvironmentSetup:
        return self.look(self.setup.facts.interpreter.executable)

    def shown(self, command: Command) -> str:
        return command_line(self.setup.facts.shell, [scrub_urls(word) for word in command.words])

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
        if self.setup.facts.host.assumed:  # this machine's Python stands in for the Mac's
            command = command._replace(words=tuple(_MAC_PYTHON.sub(r"\1", word) for word in command.words))
        return commands.run(command, variables)
