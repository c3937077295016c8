"""The versions that a project should ask for on a Mac: the working ones nearest to what it has."""

from __future__ import annotations

from dataclasses import dataclass

from packaging.specifiers import SpecifierSet
from packaging.version import Version

from tfdoctor.diagnose.manifests.engine import Verdict
from tfdoctor.diagnose.manifests.resolution import Resolution
from tfdoctor.knowledge.compat import TENSORFLOWS
from tfdoctor.knowledge.compat_choice import installable, true_range, working_pairs
from tfdoctor.knowledge.compat_records import Build
from tfdoctor.knowledge.ranges import allows, is_within, parse_version, series, simplest, spelled
from tfdoctor.plan.pairs import distance
from tfdoctor.records import stack
from tfdoctor.records.facts import Request

_Option = tuple[Build, ...]  # TensorFlow, and the plugin if one is wanted


@dataclass(frozen=True)
class Pins:
    specifiers: dict[str, str]
    pythons: tuple[str, ...]  # that have wheels of them


def choose_pins(verdict: Verdict[Resolution], request: Request, edited: Resolution) -> Pins | None:
    """`edited` is of the file that takes the pins, which for a lock is its manifest."""
    resolution = verdict.resolution
    present = _present(resolution)
    agreed = {name: SpecifierSet(text) for name, text in request.policy.versions.items()}

    def change(option: _Option) -> tuple[object, ...]:
        names = ("tensorflow", stack.PLUGIN)
        pythons = _pythons(option)
        return (
            not all(allows(agreed.get(name, SpecifierSet()), b.version) for name, b in zip(names, option)),
            bool(verdict.pythons) and set(pythons).isdisjoint(verdict.pythons),
            not resolution.tensorflow_demand.allows(option[0].version),
            distance(option[0].version, present),
            [not resolution.demand(stack.PLUGIN).allows(plugin.version) for plugin in option[1:]],
            [[-part for part in plugin.version.release] for plugin in option[1:]],
        )

    option = min(_options(resolution, request), key=change, default=None)
    if option is None:
        return None
    specifiers = {build.name: f"=={build.version}" for build in option}
    return Pins({**specifiers, **bounds_for(edited, option[0])}, _pythons(option))


def _options(resolution: Resolution, request: Request) -> list[_Option]:
    compat, machine, macos = resolution.compat, resolution.place.machine, resolution.macos
    pythons = resolution.known_pythons(compat, machine)
    if request.gpu or resolution.wants(stack.PLUGIN):
        return list(dict.fromkeys(pair for p in pythons for pair in working_pairs(compat, p, machine, macos)))
    builds = (
        build
        for p in pythons
        for name in TENSORFLOWS
        for build in installable(compat, name, p, machine, macos)
    )
    return [(build,) for build in dict.fromkeys(builds) if _has_numpy(build)]


def _has_numpy(build: Build) -> bool:
    """The oldest releases pin a NumPy from before Apple silicon."""
    declared = build.requires("numpy", build.pythons[-1])
    return build.machine != "arm64" or declared is None or not is_within(declared, SpecifierSet("<1.21"))


def _pythons(option: _Option) -> tuple[str, ...]:
    return tuple(python for python in option[0].pythons if all(python in build.pythons for build in option))


def _present(resolution: Resolution) -> Version | None:
    if resolution.tensorflow:
        return resolution.tensorflow.version
    clauses = (clause for each in resolution.tensorflow_demand.ranges for clause in each)
    return max(filter(None, (parse_version(clause.version.rstrip(".*")) for clause in clauses)), default=None)


def bounds_for(resolution: Resolution, tensorflow: Build) -> dict[str, str]:
    """For each package that the file, or an installer left to itself, would get wrong for this TensorFlow."""
    found = {}
    for name in stack.BOUNDED:
        declared = resolution.declared(tensorflow, name)
        works = true_range(resolution.compat, tensorflow.version, name, resolution.place.machine)
        ranges = resolution.demand(name).ranges
        if not resolution.demand(name).meets(declared & works) or not all(
            is_within(each & declared, works) for each in ranges
        ):
            clauses = {str(clause) for clause in declared & works if _is_plain(clause.operator, name)}
            found[name] = spelled(simplest(SpecifierSet(",".join(clauses))))
    in_step = f"=={series(tensorflow.version)}.*"
    companions = (
        name for name in stack.COMPANIONS if not resolution.demand(name).meets(SpecifierSet(in_step))
    )
    return {**found, **dict.fromkeys(companions, in_step)}


def _is_plain(operator: str, name: str) -> bool:
    """TensorFlow itself still excludes its six protobuf releases."""
    return operator != "!=" or name != "protobuf"
