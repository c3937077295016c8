"""The records of the compatibility table."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Literal

from packaging.specifiers import SpecifierSet
from packaging.version import Version


@dataclass(frozen=True)
class Build:
    """One release's wheels for one Mac CPU."""

    name: str
    version: Version
    machine: str  # "arm64" or "x86_64"; "any" for pure Python
    pythons: tuple[str, ...]  # ascending
    macos: str  # the minimum by the wheel's tag
    binary_macos: str | None  # the minimum by the plugin's own header
    contents: Literal["code", "forwards", "empty"]
    forwards_to: str | None
    # Few runs ask for these two, and reading them for every build would slow every run.
    read_requirements: Callable[[], Mapping[str, Mapping[Version, SpecifierSet | None]]] = field(
        compare=False, repr=False
    )
    read_uuids: Callable[[], tuple[str, ...]] = field(compare=False, repr=False)

    @property
    def uuids(self) -> tuple[str, ...]:
        return self.read_uuids()

    def requires(self, package: str, python: str) -> SpecifierSet | None:
        """As declared for this Python, such as "3.11". None if the wheel does not ask for the package."""
        from_python = self.read_requirements().get(package)
        if not from_python:
            return None
        asked = Version(python)
        return from_python[max((each for each in from_python if each <= asked), default=min(from_python))]


@dataclass(frozen=True)
class LinkResult:
    status: Literal["ok", "missing_symbols", "library_not_loaded"]
    missing_count: int  # of symbols, so 0 when a library is missing
    first_missing: str | None  # the symbol or library in dyld's message


@dataclass(frozen=True)
class Bound:
    """The versions of a package that those TensorFlow versions truly work with."""

    tensorflow: SpecifierSet
    package: str
    works: SpecifierSet
    why: str
    basis: str
    sources: tuple[str, ...]
    fails_at: Literal["import", "training", "saving"] = "import"
    mac: str | None = None  # the CPU, for a bound that holds only for those Macs' wheels
    under_numpy: SpecifierSet | None = None  # for a bound that holds only with such a NumPy


@dataclass(frozen=True)
class PairReport:
    """What users say of a pair."""

    tensorflow: SpecifierSet
    plugin: SpecifierSet
    outcome: Literal["works", "fails"]
    note: str
    sources: tuple[str, ...]


@dataclass(frozen=True)
class PluginFault:
    id: str
    plugin: SpecifierSet
    note: str
    sources: tuple[str, ...]
