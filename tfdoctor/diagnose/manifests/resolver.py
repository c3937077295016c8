"""What an install asks for on one Mac and one Python. Each stack adds how its releases are picked."""

from __future__ import annotations

from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

from packaging.version import Version

from tfdoctor.diagnose.manifests.selection import Demand, Install, Place, demand_for
from tfdoctor.knowledge.compat import Compat
from tfdoctor.knowledge.ranges import series
from tfdoctor.records.project import Entry, Manifest


@dataclass(frozen=True)
class Resolver(ABC):
    FRAMEWORKS: ClassVar[tuple[str, ...]]
    PLUGINS: ClassVar[tuple[str, ...]]

    install: Install
    place: Place
    macos: Version | None
    compat: Compat

    @property
    def manifest(self) -> Manifest:
        return self.install.manifest

    @property
    def python(self) -> str:
        return series(self.place.python)

    @cached_property
    def entries(self) -> list[Entry]:
        return self.install.entries(self.place)

    @cached_property
    def _demands(self) -> dict[str, Demand]:
        names = dict.fromkeys(entry.name for entry in self.entries)
        return {name: demand_for(name, self.entries, self.manifest) for name in names}

    def demand(self, name: str) -> Demand:
        return self._demands.get(name, Demand())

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

    @staticmethod
    @abstractmethod
    def known_pythons(compat: Compat, machine: str) -> list[str]:
        """Those for which the table has wheels of this stack, ascending."""

    @property
    @abstractmethod
    def support(self) -> tuple[bool, ...]:
        """Greater for a Python that people would sooner use, where the project names none."""

    @abstractmethod
    def open_picks(self, id: str) -> list[str]:
        """The releases behind a finding that the files leave to the installer."""
