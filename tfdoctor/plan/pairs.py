"""Of the pairs that are reported to work, chooses the one nearest to what the user has."""

from __future__ import annotations

from packaging.specifiers import SpecifierSet
from packaging.version import Version

from tfdoctor.diagnose.case import Case
from tfdoctor.knowledge.compat import TENSORFLOWS
from tfdoctor.knowledge.compat_choice import Pair, installable, working_pairs
from tfdoctor.knowledge.compat_records import Build
from tfdoctor.knowledge.ranges import allows, intersect


def tensorflow_builds(case: Case, python: str) -> list[Build]:
    """The releases with code in them that this Mac can install."""
    machine = case.facts.host.machine
    return [
        build for name in TENSORFLOWS for build in installable(case.compat, name, python, machine, case.macos)
    ]


def distance(candidate: Version, present: Version | None) -> tuple[int, bool, int, int]:
    """Sorts the user's own release first, then the nearest series, and the newest among equals."""
    steps = abs((candidate.major - present.major) * 100 + candidate.minor - present.minor) if present else 0
    return steps, candidate != present, -candidate.minor, -candidate.micro


def is_agreed(case: Case, build: Build) -> bool:
    names = {build.name, "tensorflow"} if build.name in TENSORFLOWS else {build.name}
    return all(allows(case.agreed(name), build.version) for name in names)


def is_agreed_python(case: Case, python: str) -> bool:
    return intersect(case.agreed("python"), SpecifierSet(f"=={python}.*"))


def nearest_pair(case: Case, python: str, present: Version | None) -> Pair | None:
    def change(pair: Pair) -> tuple[object, ...]:
        newest_first = tuple(-part for part in pair.plugin.version.release)
        return (
            not all(is_agreed(case, build) for build in pair),
            distance(pair.tensorflow.version, present),
            pair.plugin.version != case.apple_plugin,
            newest_first,
        )

    return min(
        working_pairs(case.compat, python, case.facts.host.machine, case.macos), key=change, default=None
    )


def python_for_new_environment(case: Case, present: Version | None) -> str | None:
    """The one that needs the least change of TensorFlow; then the user's own, one at hand, or the newest."""
    pythons = {python for build in case.plugin_builds for python in build.pythons}
    pairs = {python: pair for python in pythons if (pair := nearest_pair(case, python, present))}

    def change(python: str) -> tuple[object, ...]:
        moved = distance(pairs[python].tensorflow.version, present)
        strays = not is_agreed_python(case, python), not all(is_agreed(case, b) for b in pairs[python])
        return (
            strays,
            moved,
            python != case.python,
            python not in case.facts.shell.pythons,
            -Version(python).minor,
        )

    return min(pairs, key=change, default=None)
