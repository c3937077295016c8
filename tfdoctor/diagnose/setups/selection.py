"""Which of a file's entries an install takes, on a given system and Python."""

from __future__ import annotations

import functools
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from packaging.markers import Marker
from packaging.specifiers import SpecifierSet
from packaging.utils import canonicalize_name
from packaging.version import Version

from tfdoctor.knowledge.ranges import allows, highest, intersect, is_below, parse_version, series, spelled
from tfdoctor.records.project import MAIN, PYTHON, Entry, Manifest, names_mac, names_other_system

_ALL_PYTHONS = ("2.7", *(f"3.{minor}" for minor in range(4, 30)))
_DARWIN_RELEASE = "24.0.0"
_EXTRA_TEST = re.compile(r"""\bextra\s*([=!]=)\s*["']([^"']*)["']""")


class Platform(NamedTuple):
    python: str  # "3.12", or "3.12.4" where the patch is known
    machine: str  # the real CPU
    system: str = "Darwin"
    macos: Version | None = None


def linux(python: str) -> Platform:
    return Platform(python, "x86_64", "Linux")


@dataclass(frozen=True)
class Install:
    """One way to install a project."""

    manifest: Manifest
    sections: tuple[str, ...]
    chosen: str | None = None  # the extra or group that was turned on for it

    def entries(self, platform: Platform) -> list[Entry]:
        extras = tuple(section.partition(" ")[2] for section in self.sections if section)
        reached = self._reached(platform, extras)
        return [
            entry
            for entry in self.manifest.entries
            if (entry.node in reached if entry.node else entry.section in self.sections)
            and holds(entry.marker, platform, extras)
        ]

    def gives(self, names: Collection[str], platforms: Iterable[Platform]) -> bool:
        """Whether it installs one of these packages on one of these platforms."""
        if not any(entry.name in names for entry in self.manifest.entries):
            return False
        entries = (entry for platform in platforms for entry in self.entries(platform))
        return any(entry.name in names and entry.role in ("install", "replacement") for entry in entries)

    def _reached(self, platform: Platform, extras: tuple[str, ...]) -> set[str]:
        pending, reached = list(self.sections), set(self.sections)
        children = self._children
        while pending:
            for child, marker in children.get(pending.pop(), ()):
                if child not in reached and (not marker or holds(marker, platform, extras)):
                    reached.add(child)
                    pending.append(child)
        return reached

    @functools.cached_property
    def _children(self) -> dict[str, list[tuple[str, str]]]:
        children = defaultdict(list)
        for edge in self.manifest.edges:
            children[edge.parent].append((edge.child, edge.marker))
        return children


class Demand(NamedTuple):
    """All that an install says of one package."""

    entries: tuple[Entry, ...] = ()
    ranges: tuple[SpecifierSet, ...] = (SpecifierSet(),)  # any one of them will do

    @property
    def is_wanted(self) -> bool:
        return any(entry.role in ("install", "replacement") for entry in self.entries)

    @property
    def entry(self) -> Entry:
        """The one to point at: the last that narrows the choice."""
        return max(reversed(self.entries), key=lambda entry: entry.ranges != ("",))

    @property
    def is_pinned(self) -> bool:
        return all(
            any(c.operator in ("==", "===") and "*" not in c.version for c in each) for each in self.ranges
        )

    @property
    def lowest_versions(self) -> list[Version]:
        """Those at the edges of its ranges that it allows."""
        found: list[Version] = []
        for clause in (clause for each in self.ranges for clause in each):
            if edge := parse_version(clause.version.rstrip(".*")):
                past = Version(f"{edge.major}.{edge.minor}.{edge.micro + 1}")
                found += filter(self.allows, (edge, past) if clause.operator == ">" else (edge,))
        return found

    @property
    def pin(self) -> Version | None:
        return max(self.lowest_versions, default=None) if self.is_pinned and len(self.ranges) == 1 else None

    @property
    def text(self) -> str:
        return " or ".join(map(spelled, self.ranges))

    def is_below(self, specifier: SpecifierSet) -> bool:
        return all((top := highest(each)) is None or is_below(top, specifier) for each in self.ranges)

    def allows(self, version: Version) -> bool:
        return any(allows(each, version) for each in self.ranges)

    def meets(self, specifier: SpecifierSet) -> bool:
        return any(intersect(each, specifier) for each in self.ranges)


def demands_of(entries: Sequence[Entry], manifest: Manifest) -> dict[str, Demand]:
    return {name: demand_for(name, entries, manifest) for name in dict.fromkeys(e.name for e in entries)}


def demand_for(name: str, entries: Iterable[Entry], manifest: Manifest) -> Demand:
    own = [entry for entry in entries if entry.name == name]
    deciding = [entry for entry in own if entry.role in ("override", "replacement")] or own
    pips = [entry for entry in deciding if entry.origin == "index" and entry.ranges != ("",)]
    if manifest.syntax == "conda" and pips:  # pip runs after conda, and replaces what does not fit
        deciding = pips if pips == deciding or not _can_meet_all(deciding) else deciding
    ranges = [SpecifierSet()]
    if deciding and manifest.kind != "requirements":  # of two locked versions, each install gets one
        ranges = [SpecifierSet(each) for entry in deciding for each in entry.ranges]
    else:
        for texts in dict.fromkeys(entry.ranges for entry in deciding):
            both = [left & right for left in ranges for right in texts]
            ranges = [each for each in both if intersect(each, each)] or both[:1]
    return Demand(tuple(own), tuple(ranges))


def _can_meet_all(entries: Sequence[Entry]) -> bool:
    both = SpecifierSet(",".join(entry.ranges[-1] for entry in entries))
    return intersect(both, both)


@functools.lru_cache(maxsize=4096)
def holds(marker: str, platform: Platform, extras: tuple[str, ...] = ()) -> bool:
    if not marker:
        return True
    is_mac = platform.system == "Darwin"
    full = platform.python if platform.python.count(".") > 1 else f"{platform.python}.99"
    environment = {
        "os_name": "posix",
        "sys_platform": platform.system.lower(),
        "platform_system": platform.system,
        "platform_machine": platform.machine,
        "platform_release": _DARWIN_RELEASE if is_mac else "6.8.0",
        "platform_version": "Darwin Kernel Version" if is_mac else "#1 SMP",
        "platform_python_implementation": "CPython",
        "implementation_name": "cpython",
        "implementation_version": full,
        "python_version": series(platform.python),
        "python_full_version": full,
    }
    chosen = {canonicalize_name(extra) for extra in extras}

    def settled(test: re.Match[str]) -> str:
        """Several extras can be on at once, where `packaging` takes one."""
        is_true = (canonicalize_name(test[2]) in chosen) == (test[1] == "==")
        return "os_name != ''" if is_true else "os_name == ''"

    try:
        return _parsed(_EXTRA_TEST.sub(settled, marker)).evaluate(environment)
    except (ValueError, KeyError, RecursionError):  # no installer could have honoured it either
        return False


_parsed = functools.lru_cache(maxsize=1024)(Marker)


def pythons_in(demand: Demand) -> list[str]:
    return [python for python in _ALL_PYTHONS if demand.meets(SpecifierSet(f"=={python}.*"))]


def python_range(pythons: Sequence[str]) -> str:
    return f">={pythons[0]},<3.{Version(pythons[-1]).minor + 1}"


def python_demand(install: Install, machine: str) -> Demand:
    return demand_for(PYTHON, install.entries(Platform("3.11", machine)), install.manifest)


def installs_of(
    manifest: Manifest, platforms: Sequence[Platform], frameworks: Sequence[str], plugins: Sequence[str]
) -> list[Install]:
    """The plain install; or, where a plugin sits in extras or groups, one with each of those on."""
    defaults = (MAIN, *(section for section in manifest.default_sections if not names_other_system(section)))
    named = [entry.section for entry in manifest.entries] + [edge.parent for edge in manifest.edges]
    optional = [section for section in dict.fromkeys(named) if " " in section and section not in defaults]

    def gives(sections: tuple[str, ...], names: Sequence[str]) -> bool:
        return Install(manifest, sections).gives(names, platforms)

    def with_framework(sections: tuple[str, ...], chosen: str | None) -> Install:
        if not gives(sections, frameworks):
            holders = [s for s in optional if not names_other_system(s) and gives((s,), frameworks)]
            holders = [s for s in holders if names_mac(s)] or holders
            if holders:
                return Install(manifest, (*sections, holders[0]), chosen or holders[0])
        return Install(manifest, sections, chosen)

    is_plain = gives(defaults, plugins)
    with_plugin = [] if is_plain else [s for s in optional if gives((s,), plugins)]
    return [with_framework((*defaults, s), s) for s in with_plugin] or [with_framework(defaults, None)]
