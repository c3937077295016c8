"""What a Julia project's NNlib can run on its Metal.jl."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from tfdoctor.diagnose.outcomes import Fault, Outcomes, Skip
from tfdoctor.diagnose.registry import check
from tfdoctor.diagnose.setups import Package, Setup
from tfdoctor.diagnose.setups.selection import Platform
from tfdoctor.diagnose.stack import PythonStack
from tfdoctor.knowledge.ranges import parse_version
from tfdoctor.records.facts import Request
from tfdoctor.records.julia import FLUX, LUX, METAL, NNLIB, CompatEntry, JuliaPackage, JuliaProject
from tfdoctor.records.machine import Host
from tfdoctor.records.report import Finding, Location, Plan
from tfdoctor.stacks.julia.packages import Floors, add_metal, behind, holding_back, load_julia, update

NO_CONVOLUTION, OTHER_GAPS = "nnlib-no-metal-conv", "metal-jl-unsupported"


class JuliaSetup(Setup):
    source = "project"

    def __init__(self, project: JuliaProject, mac: Host, request: Request, is_alone: bool) -> None:
        """Unless it `is_alone`, it may be a Python stack beside it that is meant to have the GPU."""
        super().__init__((), request)
        self.project, self.host, self.is_alone = project, mac, is_alone

    @property
    def platform(self) -> Platform:
        return Platform("", self.host.machine, macos=parse_version(self.host.macos))

    @property
    def packages(self) -> Mapping[str, Package]:
        return {each.name: Package(each.name, parse_version(each.version)) for each in self.project.packages}

    @property
    def stacks(self) -> Sequence[PythonStack]:
        return ()

    @property
    def summary(self) -> tuple[dict[str, str], str]:
        """The versions for a report's heading, and what to say if nothing is found."""
        versions = {package.name: package.version for package in self.project.packages if package.version}
        if self.project.has_manifest:
            return versions, "This NNlib has 2-D convolution for this Metal.jl."
        return (
            versions,
            "No manifest has Metal.jl yet, and [compat] allows an NNlib with 2-D convolution for it.",
        )


@check("gpu-not-found", on=JuliaSetup)
def gpu_not_found(setup: JuliaSetup) -> Outcomes:
    project = setup.project
    names = [name for name in (FLUX, LUX) if project.direct is None or name in project.direct]
    trainer = next(filter(None, map(project.package, names)), None)
    if not setup.request.gpu:
        yield Skip("--gpu was not given")
    elif trainer is None or setup.mac != "arm64":
        yield Skip("it trains with no Flux or Lux on Apple silicon")
    elif not project.package(METAL):
        doubt = "" if setup.is_alone else "It may be only the Python code here that needs the GPU."
        at = Location(trainer.file, trainer.line)
        yield Fault(
            "project-julia", "table", {"package": trainer.name}, add_metal(project), at=at, doubt=doubt
        )


def why_not_judged(setup: JuliaSetup) -> Skip | None:
    project = setup.project
    if not project.package(METAL):
        return Skip("it does not install Metal.jl")
    if setup.mac != "arm64":
        return Skip("Metal.jl is for Apple silicon")
    if not any(map(project.package, (NNLIB,) if project.has_manifest else (NNLIB, FLUX, LUX))):
        unseen = "with no manifest, nothing shows whether it installs NNlib"
        return Skip("it does not install NNlib" if project.has_manifest else unseen)
    if project.has_manifest and not all(each.version for each in _pair(project)):
        return Skip("the manifest gives no version for NNlib or Metal.jl")
    return None


def _pair(project: JuliaProject) -> list[JuliaPackage]:
    return [package for package in project.packages if package.name in (NNLIB, METAL)]


def _causes(project: JuliaProject, floors: Floors) -> list[JuliaPackage] | list[CompatEntry]:
    """With no manifest, Pkg takes the newest releases that [compat] allows."""
    if not project.has_manifest:
        return holding_back(project, floors)
    return [package for package in behind(project, floors) if package in _pair(project)]


def _is_macos_too_old(setup: JuliaSetup) -> bool:
    return setup.macos is not None and setup.macos < load_julia().convolution_macos


@check(NO_CONVOLUTION, on=JuliaSetup)
def convolution(setup: JuliaSetup) -> Outcomes:
    project, floors = setup.project, load_julia().convolution
    if skip := why_not_judged(setup):
        yield skip
    elif _is_macos_too_old(setup):
        evidence = {
            "macos": setup.host.macos,
            "needs": str(load_julia().convolution_macos),
            **_needed(floors),
        }
        metal = project.package(METAL)
        yield Fault(
            "project-macos", "table", evidence, at=Location(project.file, metal.line if metal else None)
        )
    elif _causes(project, floors):
        fault = _fault(setup, floors)
        doubt = " ".join(filter(None, (fault.doubt, _why_it_may_not_matter(project))))
        yield replace(fault, notes=tuple(_notes(project, floors)), doubt=doubt)


def _why_it_may_not_matter(project: JuliaProject) -> str:
    if project.package(FLUX):
        return ""
    if project.package(LUX):
        return "Lux's own layers may get by on a slow fallback."
    is_incidental = project.direct is not None and {NNLIB, FLUX, LUX}.isdisjoint(project.direct)
    return "NNlib is here only because another package needs it." if is_incidental else ""


@check(OTHER_GAPS, on=JuliaSetup)
def other_gaps(setup: JuliaSetup) -> Outcomes:
    if skip := why_not_judged(setup):
        yield skip
    elif missing := {
        name: each for name, each in load_julia().operations.items() if _causes(setup.project, each)
    }:
        yield _fault(setup, max(missing.values(), key=lambda floors: floors[NNLIB]), operations=list(missing))


def _needed(floors: Floors) -> dict[str, str]:
    return {"needs_nnlib": str(floors[NNLIB]), "needs_metal": str(floors[METAL])}


def _fault(setup: JuliaSetup, floors: Floors, **more: list[str]) -> Fault:
    project = setup.project
    causes, holders = _causes(project, floors), holding_back(project, floors)
    evidence = {
        **{package.name.lower(): package.version for package in _pair(project)},
        **_needed(floors),
        **more,
        "held_back_by": [f'{entry.name} = "{entry.text}"' for entry in holders],
    }
    is_tracked = all(isinstance(cause, JuliaPackage) and cause.is_tracked for cause in causes)
    return Fault(
        "project" if project.has_manifest else "project-compat",
        "table",
        evidence,
        None if _is_macos_too_old(setup) else update(project),  # one update cures both faults
        at=Location(causes[0].file, causes[0].line),
        doubt="Code from a folder or a repository may be newer than its version says." if is_tracked else "",
    )


def _notes(project: JuliaProject, floors: Floors) -> Iterator[str]:
    for entry in holding_back(project, floors) if project.has_manifest else ():
        place = f"{entry.file}:{entry.line}" if entry.line else entry.file
        yield f'`{entry.name} = "{entry.text}"` under [compat], at {place}, holds the update back.'
    yield from (f"{package.name} is pinned." for package in behind(project, floors) if package.is_pinned)


def shared_plan(findings: Sequence[Finding]) -> Plan | None:
    """So that a report shows the one update once."""
    cured = [finding for finding in findings if finding.id in (NO_CONVOLUTION, OTHER_GAPS)]
    fixes = {finding.fix for finding in cured}
    if len(fixes) != 1 or not (fix := fixes.pop()).commands:
        return None
    return Plan(fix.summary.rstrip("."), fix.commands, cures=tuple(dict.fromkeys(each.id for each in cured)))
