"""Judges a Julia environment: what its NNlib can run on its Metal.jl."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Union

from packaging.specifiers import SpecifierSet
from packaging.version import Version

from tfdoctor.diagnose.manifests.answers import Judgement
from tfdoctor.diagnose.outcomes import Fault, Ledger, Skip, contained, to_finding
from tfdoctor.knowledge.julia import Floors, load_julia
from tfdoctor.knowledge.ranges import intersect, parse_version
from tfdoctor.records.julia import FLUX, LUX, METAL, NNLIB, CompatEntry, Environment, Package
from tfdoctor.records.machine import Host
from tfdoctor.records.report import Finding, Location, Skipped

NO_CONVOLUTION, OTHER_GAPS, NO_GPU = "nnlib-no-metal-conv", "metal-jl-unsupported", "gpu-not-found"
_Answer = Union[Finding, Skip, None]


def judge_environment(environment: Environment, mac: Host) -> Judgement:
    ledger = Ledger()
    for id, check in CHECKS.items():
        with contained(id, ledger):
            answer = _not_judged(environment, mac) or check(environment, mac)
            if isinstance(answer, Skip):
                ledger.skip(id, answer.reason)
            elif answer:
                ledger.add(answer)
    return Judgement(tuple(CHECKS), tuple(ledger.findings), tuple(ledger.skipped))


def lacks_gpu(environment: Environment, mac: Host, is_alone: bool) -> Judgement:
    """For --gpu. Beside a Python stack, it may be that one which is meant to have the GPU."""
    names = [name for name in (FLUX, LUX) if environment.direct is None or name in environment.direct]
    trainer = next(filter(None, map(environment.package, names)), None)
    if trainer is None or mac.machine != "arm64":
        return Judgement((NO_GPU,), (), (Skipped(NO_GPU, "it trains with no Flux or Lux on Apple silicon"),))
    if environment.package(METAL):
        return Judgement((NO_GPU,), (), ())
    finding = to_finding(NO_GPU, Fault("project-julia", "table", {"package": trainer.name}))
    finding = replace(finding, location=Location(trainer.file, trainer.line))
    return Judgement((NO_GPU,), (finding if is_alone else replace(finding, severity="warning"),), ())


def uses_nnlib_on_metal(environment: Environment) -> bool:
    carriers = (NNLIB,) if environment.has_manifest else (NNLIB, FLUX, LUX)
    return bool(environment.package(METAL)) and any(map(environment.package, carriers))


def holding_back(environment: Environment, floors: Floors) -> list[CompatEntry]:
    """The [compat] entries that allow nothing from the floor up."""
    return [
        entry
        for entry in environment.compat
        if entry.name in floors
        and not any(
            intersect(SpecifierSet(each), SpecifierSet(f">={floors[entry.name]}")) for each in entry.ranges
        )
    ]


def behind(environment: Environment, floors: Floors) -> list[Package]:
    return [
        package
        for package in environment.packages
        if package.name in floors and package.version and Version(package.version) < floors[package.name]
    ]


def _not_judged(environment: Environment, mac: Host) -> Skip | None:
    if not environment.package(METAL):
        return Skip("it does not install Metal.jl")
    if mac.machine != "arm64":
        return Skip("Metal.jl is for Apple silicon")
    if not uses_nnlib_on_metal(environment):
        unseen = "with no manifest, nothing shows whether it installs NNlib"
        return Skip("it does not install NNlib" if environment.has_manifest else unseen)
    if environment.has_manifest and not all(each.version for each in _pair(environment)):
        return Skip("the manifest gives no version for NNlib or Metal.jl")
    return None


def _pair(environment: Environment) -> list[Package]:
    return [package for package in environment.packages if package.name in (NNLIB, METAL)]


def _causes(environment: Environment, floors: Floors) -> list[Package] | list[CompatEntry]:
    """With no manifest, Pkg takes the newest releases that [compat] allows."""
    if not environment.has_manifest:
        return holding_back(environment, floors)
    return [package for package in behind(environment, floors) if package in _pair(environment)]


def _convolution(environment: Environment, mac: Host) -> _Answer:
    table, macos = load_julia(), parse_version(mac.macos)
    if macos and macos < table.convolution_macos:
        evidence = {"macos": mac.macos, "needs": str(table.convolution_macos), **_needed(table.convolution)}
        metal = environment.package(METAL)
        finding = to_finding(NO_CONVOLUTION, Fault("project-macos", "table", evidence))
        return replace(finding, location=Location(environment.file, metal.line if metal else None))
    if not _causes(environment, table.convolution):
        return None
    finding = _finding(NO_CONVOLUTION, environment, table.convolution)
    if environment.package(LUX) and not environment.package(FLUX):
        return _milder(finding, "Lux's own layers may get by on a slow fallback.")
    if not environment.package(FLUX) and _is_nnlib_incidental(environment):
        return _milder(finding, "NNlib is here only because another package needs it.")
    return finding


def _is_nnlib_incidental(environment: Environment) -> bool:
    return environment.direct is not None and {NNLIB, FLUX, LUX}.isdisjoint(environment.direct)


def _other_gaps(environment: Environment, mac: Host) -> _Answer:
    missing = {
        name: floors for name, floors in load_julia().operations.items() if _causes(environment, floors)
    }
    if not missing:
        return None
    latest = max(missing.values(), key=lambda floors: floors[NNLIB])
    return _finding(OTHER_GAPS, environment, latest, operations=list(missing))


def _needed(floors: Floors) -> dict[str, str]:
    return {"needs_nnlib": str(floors[NNLIB]), "needs_metal": str(floors[METAL])}


def _finding(id: str, environment: Environment, floors: Floors, **more: list[str]) -> Finding:
    causes, holders = _causes(environment, floors), holding_back(environment, floors)
    evidence = {
        **{package.name.lower(): package.version for package in _pair(environment)},
        **_needed(floors),
        **more,
        "held_back_by": [f'{entry.name} = "{entry.text}"' for entry in holders],
    }
    finding = to_finding(
        id, Fault("project" if environment.has_manifest else "project-compat", "table", evidence)
    )
    detail = " ".join([finding.detail, *(_notes(environment, floors) if id == NO_CONVOLUTION else ())])
    finding = replace(finding, detail=detail, location=Location(causes[0].file, causes[0].line))
    if all(isinstance(cause, Package) and cause.is_tracked for cause in causes):
        return _milder(finding, "Code from a folder or a repository may be newer than its version says.")
    return finding


def _notes(environment: Environment, floors: Floors) -> Iterator[str]:
    for entry in holding_back(environment, floors) if environment.has_manifest else ():
        place = f"{entry.file}:{entry.line}" if entry.line else entry.file
        yield f'`{entry.name} = "{entry.text}"` under [compat], at {place}, holds the update back.'
    yield from (f"{package.name} is pinned." for package in behind(environment, floors) if package.is_pinned)


def _milder(finding: Finding, why: str) -> Finding:
    return replace(finding, severity="warning", detail=f"{finding.detail} {why}")


CHECKS: dict[str, Callable[[Environment, Host], _Answer]] = {
    NO_CONVOLUTION: _convolution,
    OTHER_GAPS: _other_gaps,
}
