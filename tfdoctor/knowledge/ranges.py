"""Versions, ranges and requirements. `packaging` compares a range with a version, but not with a range."""

from __future__ import annotations

import functools
import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import suppress

from packaging.requirements import InvalidRequirement, Requirement
from packaging.specifiers import SpecifierSet
from packaging.version import InvalidVersion, Version


def parse_version(text: str | None) -> Version | None:
    try:
        return Version(text or "")
    except InvalidVersion:
        return None


@functools.lru_cache(maxsize=4096)  # gathering, checks and plans all read the same few
def parse_requirement(text: str) -> Requirement | None:
    """The result is shared, so never change it."""
    try:
        return Requirement(text)
    except InvalidRequirement:
        return None


def applying(
    texts: Iterable[str], markers: Mapping[str, str], extras: Collection[str] = ()
) -> Iterator[Requirement]:
    """Leaves out a garbled one too: no installer could have honoured it."""
    for requirement in filter(None, (parse_requirement(text.strip()) for text in texts)):
        with suppress(ValueError, KeyError):
            marker = requirement.marker
            if not marker or any(marker.evaluate({**markers, "extra": extra}) for extra in ("", *extras)):
                yield requirement


def series(version: Version | str) -> str:
    """The first two numbers, as text."""
    return ".".join(str(version).split(".")[:2])


def allows(specifier: SpecifierSet, version: Version) -> bool:
    return specifier.contains(version, prereleases=True)


def spelled(specifier: SpecifierSet) -> str:
    """The floor first, as people write a range."""
    return ",".join(sorted(set(map(str, specifier)), key=lambda clause: ("=~><!".index(clause[0]), clause)))


def is_below(version: Version, specifier: SpecifierSet) -> bool:
    floors = [c for c in specifier if c.operator in (">=", ">", "~=", "==") and not c.contains(version, True)]
    return any((floor := parse_version(c.version.rstrip(".*"))) and version <= floor for c in floors)


def _samples(*ranges: SpecifierSet) -> list[Version]:
    """A version at, and just past, every edge: two ranges differ at one of these or not at all."""
    edges = [parse_version(clause.version.rstrip(".*")) for clauses in ranges for clause in clauses]
    past = [Version(f"{edge.base_version}.0.0.0.1") for edge in edges if edge]
    return [Version("0"), *filter(None, edges), *past, Version("9999")]


def highest(specifier: SpecifierSet) -> Version | None:
    """A version at the top end of the range, which need not be a real release."""
    edges = filter(None, (parse_version(clause.version.rstrip(".*")) for clause in specifier))
    below = [_just_below(edge) for edge in edges if any(edge.release)]
    return max((each for each in (*_samples(specifier), *below) if allows(specifier, each)), default=None)


def _just_below(version: Version) -> Version:
    *first, last = re.sub(r"(\.0)+$", "", version.base_version).split(".")
    return Version(".".join([*first, str(int(last) - 1), "9999"]))


def is_within(inner: SpecifierSet, outer: SpecifierSet) -> bool:
    return all(allows(outer, version) for version in _samples(inner, outer) if allows(inner, version))


def intersect(first: SpecifierSet, second: SpecifierSet) -> bool:
    return any(allows(first, version) and allows(second, version) for version in _samples(first, second))


def simplest(specifier: SpecifierSet) -> SpecifierSet:
    """Less the clauses that the others imply."""
    clauses = sorted(set(map(str, specifier)), key=lambda clause: (len(clause), clause))
    for clause in clauses[::-1]:
        others = [other for other in clauses if other != clause]
        if is_within(SpecifierSet(",".join(others)), SpecifierSet(clause)):
            clauses = others
    return SpecifierSet(",".join(clauses))
