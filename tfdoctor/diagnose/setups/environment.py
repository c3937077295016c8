"""The setup of an installed environment, from its facts."""

from __future__ import annotations

import functools
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any

from packaging.specifiers import SpecifierSet
from packaging.utils import canonicalize_name

from tfdoctor.diagnose.setups import Package, Setup
from tfdoctor.diagnose.setups.selection import Platform
from tfdoctor.diagnose.stack import PythonStack
from tfdoctor.knowledge.ranges import applying, parse_version
from tfdoctor.records.facts import Facts
from tfdoctor.records.machine import Interpreter
from tfdoctor.records.packages import Distribution
from tfdoctor.records.runs import Run, RunSpec

_SYS_PLATFORMS = {"Darwin": "darwin", "Windows": "win32"}


_MARKER_MACHINES = {"Linux": {"arm64": "aarch64"}, "Windows": {"x86_64": "AMD64", "arm64": "ARM64"}}


class EnvironmentSetup(Setup):
    source = "environment"
    basis = "files"

    def __init__(self, facts: Facts, known_stacks: Sequence[PythonStack]) -> None:
        super().__init__(known_stacks, facts.request, facts.manager, facts.shell)
        self.facts = facts

    @cached_property
    def platform(self) -> Platform:
        host = self.facts.host
        return Platform(self.interpreter.version, host.machine, host.system, parse_version(host.macos))

    @cached_property
    def installed(self) -> dict[str, Distribution]:
        """By name, the copy that comes first on sys.path. Of two records in one folder, the less damaged."""
        found: dict[str, Distribution] = {}
        for distribution in self.facts.packages.distributions:
            rival = found.setdefault(distribution.name, distribution)
            if rival.folder == distribution.folder and damage(distribution) < damage(rival):
                found[distribution.name] = distribution
        return found

    @cached_property
    def packages(self) -> dict[str, Package]:
        return {name: installed_package(each) for name, each in self.installed.items()}

    @cached_property
    def stacks(self) -> Sequence[PythonStack]:
        """With none here, the first, which then reports that it is missing."""
        return [stack for stack in self.known_stacks if stack.is_in(self)] or self.known_stacks[:1]

    @property
    def complete(self) -> bool:
        return True

    @property
    def interpreter(self) -> Interpreter:
        return self.facts.interpreter

    @property
    def metal_gpu(self) -> bool | None:
        return self.facts.host.metal_gpu

    def why_absent(self, stack: PythonStack) -> str:
        return f"this environment holds {self.stacks[0].title}, not {stack.title}"

    def has_imported(self, stack: PythonStack) -> bool:
        return self.measured(stack.live.run, stack.live.import_step) is not None

    def has_worked(self, stack: PythonStack) -> bool:
        return all(self.measured(stack.live.run, step) is not None for step in stack.live.working_steps)

    def has_module(self, name: str) -> bool:
        return any(module.name == name for module in self.facts.packages.modules)

    def run(self, spec: RunSpec) -> Run | None:
        return next((run for run in self.facts.runs if run.spec == spec), None)

    def measured(self, spec: RunSpec, step: str) -> Mapping[str, Any] | None:
        """None unless that run got through the step."""
        run = self.run(spec)
        return run.values(step) if run else None

    @property
    def stray_python_home(self) -> str | None:
        """A PYTHONHOME that stops the interpreter, and would stop a new one too."""
        home = self.shell.variables.get("PYTHONHOME")
        is_stray = (
            home and self.interpreter.trouble == "fails" and home.rstrip("/\\") != self.interpreter.prefix
        )
        return home if is_stray else None

    @property
    def shell_comes_first(self) -> bool:
        """Under Rosetta any installer would fetch Intel wheels. Under a stray PYTHONHOME none would start."""
        interpreter, host = self.interpreter, self.facts.host
        is_rosetta = interpreter.native_too and interpreter.machine != host.machine
        return is_rosetta or (self.stray_python_home is not None and not host.assumed)

    def requirements(self, package: Package) -> Mapping[str, SpecifierSet]:
        if package.distribution is None:
            return super().requirements(package)
        return _applying(package.distribution.requires, tuple(self.marker_environment.items()))

    @cached_property
    def marker_environment(self) -> dict[str, str]:
        interpreter = self.interpreter
        system, machine = interpreter.system, interpreter.machine
        return {
            "extra": "",
            "os_name": "nt" if system == "Windows" else "posix",
            "sys_platform": _SYS_PLATFORMS.get(system, system.lower()),
            "platform_system": system,
            "platform_machine": _MARKER_MACHINES.get(system, {}).get(machine, machine),
            "python_version": self.python,
            "python_full_version": interpreter.version,
            "implementation_version": interpreter.version,
        }


def installed_package(distribution: Distribution) -> Package:
    return Package(distribution.name, parse_version(distribution.version), distribution)


def damage(distribution: Distribution) -> tuple[bool, int]:
    contents = distribution.contents
    changed = contents.replaced_count + contents.missing_count if contents else 0
    return distribution.problem is not None, changed


@functools.lru_cache(maxsize=4096)  # checks and plans ask for the same few, hundreds of times
def _applying(texts: tuple[str, ...], markers: tuple[tuple[str, str], ...]) -> Mapping[str, SpecifierSet]:
    found: dict[str, SpecifierSet] = {}
    for requirement in applying(texts, dict(markers)):
        name = canonicalize_name(requirement.name)
        found[name] = requirement.specifier & found.get(name, "")
    return found
