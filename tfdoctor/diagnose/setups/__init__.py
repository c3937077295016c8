"""What a machine has, or would get. An environment, a project and a log each give one `Setup`."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar, NamedTuple

from packaging.specifiers import SpecifierSet
from packaging.version import Version

from tfdoctor.diagnose.outcomes import Fault
from tfdoctor.diagnose.setups.selection import Demand, Platform
from tfdoctor.knowledge.compat import load_compat
from tfdoctor.knowledge.compat_entries import Build
from tfdoctor.knowledge.ranges import allows, highest, is_below, series, spelled
from tfdoctor.records.cures import Cure
from tfdoctor.records.facts import Request
from tfdoctor.records.machine import Interpreter, Manager, Shell
from tfdoctor.records.packages import Distribution
from tfdoctor.records.project import Entry
from tfdoctor.records.report import Basis
from tfdoctor.render.shell import command_line, short_path

if TYPE_CHECKING:
    from tfdoctor.diagnose.stack import PythonStack


@dataclass(frozen=True)
class Package:
    name: str
    version: Version | None = None  # installed, pinned, or what an installer would pick; None if not known
    distribution: Distribution | None = None  # in an environment
    demand: Demand | None = None  # in a project: the ranges, and where they are written
    builds: tuple[Build, ...] = ()  # elsewhere than in an environment: the table's builds that it may be
    is_wheel: bool = True  # False for conda's or a private build, which has other bounds than the table's

    def __str__(self) -> str:
        return f"{self.name} {self.shown}"

    @property
    def shown(self) -> str:
        """The version, or else the range."""
        if self.distribution:
            return self.distribution.version
        return str(self.version or (self.demand and self.demand.text) or "of any version")

    @property
    def build(self) -> Build | None:
        return next(iter(self.builds), None)

    @property
    def entry(self) -> Entry | None:
        return self.demand.entry if self.demand and self.demand.entries else None

    @property
    def is_pinned(self) -> bool:
        return self.demand is None or self.demand.is_pinned

    @property
    def is_newer_than_table(self) -> bool:
        """Then `build` is the release before it."""
        return bool(self.version and self.build and self.version != self.build.version)

    def may_be(self, specifier: SpecifierSet) -> bool:
        if self.version:
            return allows(specifier, self.version)
        return (self.demand or Demand()).meets(specifier)

    def is_below(self, specifier: SpecifierSet) -> bool:
        if self.version:
            return is_below(self.version, specifier)
        return self.demand is not None and self.demand.is_below(specifier)

    def expected(self, within: SpecifierSet | None = None) -> Version | None:
        """Its version. For a range, one at the top end, which is where an installer picks."""
        if self.version or self.demand is None:
            return self.version
        return max(
            filter(None, (highest(each & (within or "")) for each in self.demand.ranges)), default=None
        )


class Setup(ABC):
    """The parts are worked out when first read, so that a fact that a saved report lacks skips one check."""

    source: ClassVar[str]  # names the variations of the cards' wordings
    basis: ClassVar[Basis] = "table"  # of what its packages are known to require

    def __init__(
        self,
        known_stacks: Sequence[PythonStack],
        request: Request,
        manager: Manager | None = None,
        shell: Shell | None = None,
    ) -> None:
        self.known_stacks = known_stacks
        self.request = request
        self.manager = manager or Manager()
        self.shell = shell or Shell()
        self.compat = load_compat()

    @property
    @abstractmethod
    def platform(self) -> Platform: ...

    @property
    @abstractmethod
    def packages(self) -> Mapping[str, Package]: ...

    @property
    @abstractmethod
    def stacks(self) -> Sequence[PythonStack]:
        """Those that are here. A finding that is no stack's own is taken to be about the first."""

    @property
    def judged_stacks(self) -> Sequence[PythonStack]:
        return self.stacks

    @property
    def complete(self) -> bool:
        """Whether a package that it does not name is truly absent."""
        return False

    @property
    def interpreter(self) -> Interpreter | None:
        return None

    @property
    def pythons(self) -> Sequence[str]:
        """Those that a cure may use without a new environment."""
        return (self.python,)

    def why_absent(self, stack: PythonStack) -> str:
        return f"it shows no {stack.title}"

    def has_imported(self, stack: PythonStack) -> bool:
        return False

    def has_worked(self, stack: PythonStack) -> bool:
        """Whether a short run went well."""
        return self.has_imported(stack)

    @property
    def on_mac(self) -> bool:
        return self.platform.system == "Darwin"

    @property
    def mac(self) -> str | None:
        """The Mac's CPU."""
        return self.platform.machine if self.on_mac else None

    @property
    def metal_gpu(self) -> bool | None:
        """Whether it has a GPU that a plugin accepts. None if that is not known."""
        return None

    @property
    def python(self) -> str:
        return series(self.platform.python)

    @property
    def macos(self) -> Version | None:
        return self.platform.macos

    @property
    def chose_cpu(self) -> bool:
        return (self.request.cpu or self.manager.chose_cpu) and not self.request.gpu

    def version(self, name: str) -> Version | None:
        return self.packages[name].version if name in self.packages else None

    def provider(self, name: str) -> Package | None:
        """What answers to this name. For a framework that has several, the one that holds its code."""
        stack = next((each for each in self.stacks if name in each.aliases), None)
        return stack.framework(self) if stack else self.packages.get(name)

    def requirements(self, package: Package) -> Mapping[str, SpecifierSet]:
        """What it declares for this Python. The table knows only those on packages of the stacks."""
        return package.build.requirements(self.python) if package.build else {}

    def agreed(self, name: str) -> SpecifierSet:
        """The versions that the team's policy allows."""
        return SpecifierSet(self.request.policy.versions.get(name, ""))

    def command(self, *words: str) -> str:
        return command_line(self.shell, words)

    def path(self, path: str) -> str:
        return short_path(self.shell, path)


def pythons_of(builds: Iterable[Build]) -> list[str]:
    """Those that any of them has a wheel for, oldest first."""
    return sorted({python for build in builds for python in build.pythons}, key=Version)


class Unmet(NamedTuple):
    asker: Package
    name: str
    wanted: SpecifierSet


def unmet_fault(setup: Setup, wording: str, unmet: Sequence[Unmet], *cures: Cure) -> Fault:
    found = [setup.provider(each.name) for each in unmet]
    sentences = [
        f"{asker} needs {name}{spelled(wanted)} (found {package.shown if package else 'none'})"
        for (asker, name, wanted), package in zip(unmet, found)
    ]
    at = (found[0] and found[0].entry) or unmet[0].asker.entry
    return Fault(wording, setup.basis, {"unmet": sentences}, cures, "trouble", at)
