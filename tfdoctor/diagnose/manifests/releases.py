"""The releases that a demand allows: those of the table, and ones that came after it."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from packaging.specifiers import SpecifierSet
from packaging.version import Version

from tfdoctor.diagnose.manifests.selection import Demand
from tfdoctor.knowledge.compat import MACHINES, TENSORFLOWS, Compat
from tfdoctor.knowledge.compat_records import Build
from tfdoctor.knowledge.ranges import parse_version, series


@dataclass(frozen=True)
class Release:
    version: Version
    build: Build  # its own, or the one whose verdict it inherits

    @property
    def is_newer_than_table(self) -> bool:
        return self.version != self.build.version

    def __str__(self) -> str:
        return f"{self.build.name} {self.version}"


def releases(compat: Compat, name: str, machine: str, demand: Demand) -> list[Release]:
    """In the order in which an installer tries them."""
    builds = compat.builds(name, machine)
    known = [Release(build.version, build) for build in reversed(builds) if demand.allows(build.version)]
    final = [release for release in known if not release.version.is_prerelease]
    if final or (known and any(each.prereleases for each in demand.ranges)):
        return final or known
    newer = (_inheriting(compat, name, machine, version) for version in lowest_versions(demand))
    return [release for release in newer if release][:1]


def lowest_versions(demand: Demand) -> Iterator[Version]:
    for clause in (clause for each in demand.ranges for clause in each):
        if edge := parse_version(clause.version.rstrip(".*")):
            past = Version(f"{edge.major}.{edge.minor}.{edge.micro + 1}")
            yield from filter(demand.allows, (edge, past) if clause.operator == ">" else (edge,))


def _inheriting(compat: Compat, name: str, machine: str, version: Version) -> Release | None:
    """None for a release that is not newer than the table, and so has no wheel for this Mac."""
    if name == "tensorflow-macos":  # discontinued
        return None
    everywhere = [build.version for each in MACHINES for build in compat.builds(name, each)]
    in_series = [known for known in everywhere if series(known) == series(version)]
    newest = max(in_series or everywhere)
    build = compat.build(name, newest, machine)
    return Release(version, build) if build and version > newest else None


def other_builds(compat: Compat, machine: str, demand: Demand) -> list[Release]:
    """For a TensorFlow from conda or a URL: the wheel of the same series stands in for it. Newest first."""
    builds = [
        build for name in TENSORFLOWS for build in compat.builds(name, machine) if build.contents == "code"
    ]
    by_series = {series(build.version): build for build in sorted(builds, key=lambda build: build.version)}

    return [
        Release(build.version, build)
        for each, build in reversed(by_series.items())
        if demand.meets(SpecifierSet(f"=={each}.*"))
    ]
