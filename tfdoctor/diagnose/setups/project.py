"""The setup that a Mac would get from one way to install a project, on one Python."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar, TypeVar

from packaging.specifiers import SpecifierSet
from packaging.version import Version

from tfdoctor.diagnose.outcomes import Fault, Outcomes, Skip
from tfdoctor.diagnose.setups import Package, Setup
from tfdoctor.diagnose.setups.selection import Demand, Install, Platform, demands_of, holds, linux
from tfdoctor.knowledge.compat import Compat, load_compat
from tfdoctor.knowledge.ranges import series
from tfdoctor.records.cures import Restate
from tfdoctor.records.facts import Request
from tfdoctor.records.project import Entry, Manifest, names_mac

if TYPE_CHECKING:
    from tfdoctor.diagnose.stack import PythonStack

MACS = {"arm64": "Apple-silicon Macs", "x86_64": "Intel Macs"}
_LAST_WITHOUT_NUMPY_2 = Version("3.8")
NO_WHEEL = ("python-unsupported", "no-mac-wheel")


@dataclass(frozen=True)
class Resolver(ABC):
    """What an install asks for. Each stack adds how an installer would pick its releases."""

    FRAMEWORKS: ClassVar[tuple[str, ...]]  # any of these brings the framework
    PLUGINS: ClassVar[tuple[str, ...]]

    install: Install
    platform: Platform

    @property
    def compat(self) -> Compat:
        return load_compat()

    @property
    def manifest(self) -> Manifest:
        return self.install.manifest

    @property
    def python(self) -> str:
        return series(self.platform.python)

    @property
    def macos(self) -> Version | None:
        return self.platform.macos

    def of_source(self: _Resolver) -> _Resolver:
        """Of the file that people edit, which for a lock is the one that it was made from."""
        return replace(self, install=Install(self.manifest.source or self.manifest, self.install.sections))

    def on(self: _Resolver, **platform: Any) -> _Resolver:
        """The same install on another platform."""
        return replace(self, platform=self.platform._replace(**platform))

    @cached_property
    def entries(self) -> list[Entry]:
        return self.install.entries(self.platform)

    @cached_property
    def demands(self) -> dict[str, Demand]:
        return demands_of(self.entries, self.manifest)

    def demand(self, name: str) -> Demand:
        return self.demands.get(name, Demand())

    def asked(self, name: str) -> str:
        return name + self.demand(name).text

    def wants(self, name: str) -> bool:
        return self.demand(name).is_wanted

    @property
    def wants_framework(self) -> bool:
        return any(map(self.wants, self.FRAMEWORKS))

    @property
    def wants_plugin(self) -> bool:
        return any(map(self.wants, self.PLUGINS))

    def is_from_index(self, name: str) -> bool:
        """pip keeps what conda has installed, unless it is asked for another version."""
        demand = self.demand(name)
        return not demand.entries or demand.entry.origin == "index"

    @property
    def could_work(self) -> bool:
        """False on a Python where the plugin installs, though no release that it works with does."""
        return True

    @property
    @abstractmethod
    def packages(self) -> Iterable[Package]:
        """The framework and the plugins that the Mac gets."""

    @property
    @abstractmethod
    def support(self) -> tuple[bool, ...]:
        """Greater for a Python that people would sooner use, where the project names none."""

    @abstractmethod
    def is_not_for_macs(self, entry: Entry) -> bool: ...

    @abstractmethod
    def open_picks(self, id: str) -> list[str]:
        """The releases behind a finding that the files leave to the installer."""

    @abstractmethod
    def versions(self, raised: Collection[str]) -> dict[str, str]:
        """For the report's heading."""

    @abstractmethod
    def all_clear(self, skipped: Collection[str]) -> str | None:
        """What to say if nothing is found. None where the files don't settle which releases a Mac gets."""


_Resolver = TypeVar("_Resolver", bound=Resolver)


class ProjectSetup(Setup):
    source = "project"

    def __init__(
        self,
        install: Install,
        platform: Platform,
        request: Request,
        known_stacks: Sequence[PythonStack],
        judged_stacks: Sequence[PythonStack],
        pythons: Sequence[str],
    ) -> None:
        """Each stack's plugin may be in an extra of its own, so an install is judged for only some stacks."""
        super().__init__(known_stacks, request)
        self.install, self.manifest = install, install.manifest
        self._platform, self._judged_stacks, self._pythons = platform, judged_stacks, pythons
        self._resolvers: dict[type[Resolver], Any] = {}

    def resolved(self, kind: type[_Resolver]) -> _Resolver:
        resolver: _Resolver = self._resolvers.setdefault(kind, kind(self.install, self.platform))
        return resolver

    @property
    def platform(self) -> Platform:
        return self._platform

    @property
    def pythons(self) -> Sequence[str]:
        return self._pythons

    @cached_property
    def stacks(self) -> Sequence[PythonStack]:
        resolvers = {stack: self.resolved(stack.resolver) for stack in self.known_stacks}
        return [stack for stack, each in resolvers.items() if each.wants_framework or each.wants_plugin]

    @property
    def judged_stacks(self) -> Sequence[PythonStack]:
        return [stack for stack in self.stacks if stack in self._judged_stacks]

    @cached_property
    def packages(self) -> dict[str, Package]:
        # A constraint installs nothing, but it binds a package that a framework brings along.
        brought = {name for stack in self.stacks for name in stack.bounded}
        picked = {name for stack in self.known_stacks for name in stack.own_packages}
        packages = {
            name: Package(name, demand.pin, demand=demand)
            for name, demand in demands_of(self.install.entries(self.platform), self.manifest).items()
            if name not in picked and (demand.is_wanted or name in brought)
        }
        for stack in self.stacks:
            packages.update({each.name: each for each in self.resolved(stack.resolver).packages})
        return packages

    @property
    def complete(self) -> bool:
        return self.manifest.kind != "requirements" and not self.manifest.is_excerpt

    def why_absent(self, stack: PythonStack) -> str:
        return f"it asks for no {stack.title} on a Mac"

    def is_for_macs_only(self, name: str) -> bool:
        return any(name in (*stack.plugins, *stack.mac_only) for stack in self.known_stacks)

    @cached_property
    def needs_a_mac(self) -> bool:
        """It asks every system for what only a Mac has, so no other can install it as it stands."""
        install = Install(self.manifest.source or self.manifest, self.install.sections)
        names = (each.name for each in install.entries(linux(self.python)) if each.role != "constraint")
        return any(self.is_for_macs_only(name) or name == "tensorflow-deps" for name in names)

    @property
    def is_installed_elsewhere(self) -> bool:
        """By Linux too, unless the file shows that it is for Macs alone."""
        file = self.manifest.source or self.manifest
        if file.platforms:
            return any(holds(marker, linux(self.python)) or "win32" in marker for marker in file.platforms)
        if file.kind == "listing" or names_mac(file.file.replace("\\", "/").rpartition("/")[2]):
            return False
        # People write an environment.yml for one system, where other files merely forget a marker.
        return not (file.syntax == "conda" and self.needs_a_mac)

    @property
    def serves_others(self) -> bool:
        """Whether other systems install it today, and so must get the same after an edit."""
        return self.is_installed_elsewhere and not self.needs_a_mac

    def floats_past(self, name: str, declared: SpecifierSet, works: SpecifierSet) -> bool:
        """Whether an installer, left to itself, takes a release above the range that works."""
        if self.manifest.kind != "requirements" or (
            name == "numpy" and Version(self.python) <= _LAST_WITHOUT_NUMPY_2
        ):
            return False
        package = self.packages.get(name, Package(name))
        return any(package.may_be(declared & f">={cap.version}") for cap in works if cap.operator == "<")

    @property
    def doubt(self) -> str:
        """On a finding that rests on `floats_past`."""
        return "One of the other pins here may hold it back." if self.manifest.caps_others else ""


def unmarked_plugin(setup: ProjectSetup, kind: type[Resolver]) -> Outcomes:
    """Each stack's `plugin-needs-marker`."""
    resolver = setup.resolved(kind)
    if not resolver.wants_plugin:
        yield Skip("it asks for no plugin on a Mac")
    elif not setup.manifest.markers_known:
        yield Skip("this kind of file keeps no markers")
    elif setup.is_installed_elsewhere and setup.install.chosen is None:
        on_linux = setup.install.entries(linux(setup.platform.python))
        wanted = {e.name: e for e in on_linux if e.role == "install" and not names_mac(e.section)}
        # With a Mac-only framework unmarked as well, nobody but a Mac can have installed it.
        if not any(name in wanted for each in setup.known_stacks for name in each.mac_only):
            for entry in [wanted[name] for name in resolver.PLUGINS if name in wanted][:1]:
                cure = Restate(entry.name, entry.ranges[-1])
                yield Fault("unmarked", "table", {"package": entry.name}, cure, at=entry)
