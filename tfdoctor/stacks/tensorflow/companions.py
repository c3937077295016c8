"""Can the packages of TensorFlow's family, such as TensorBoard, work beside this TensorFlow?"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from packaging.specifiers import SpecifierSet
from packaging.version import Version

from tfdoctor.diagnose.outcomes import Fault, Outcomes
from tfdoctor.diagnose.registry import check
from tfdoctor.diagnose.setups import Package, Setup
from tfdoctor.diagnose.setups.environment import EnvironmentSetup
from tfdoctor.diagnose.setups.project import ProjectSetup
from tfdoctor.knowledge.compat import PLUGIN
from tfdoctor.knowledge.compat_entries import CompanionBound
from tfdoctor.knowledge.ranges import intersect, spelled
from tfdoctor.records.cures import Avoid, Cure, Reinstall, Require, Steps
from tfdoctor.records.runs import RunSpec, Step
from tfdoctor.stacks.tensorflow.family import (
    companion_bounds,
    fits,
    fitting_release,
    holds_for,
    in_the_way,
    requirements_of,
)
from tfdoctor.stacks.tensorflow.found import COMPANIONS, NATIVE, NO_VERSION, plugin_packages, tensorflow_of
from tfdoctor.stacks.tensorflow.install import ABSENT
from tfdoctor.stacks.tensorflow.plugin import what_is_missing
from tfdoctor.stacks.tensorflow.releases import RELEASES

TASK = "live.companions"


@check("companion-broken", after=ABSENT, reads=[*COMPANIONS, "setuptools"])
def companion_broken(setup: Setup) -> Outcomes:
    tensorflow = tensorflow_of(setup)
    if tensorflow is None or tensorflow.version is None:
        yield NO_VERSION
        return
    faults = _expected(setup, tensorflow, tensorflow.version)
    if isinstance(setup, EnvironmentSetup):
        faults = _after_imports(setup, faults)
    yield from faults.values()


def _expected(setup: Setup, tensorflow: Package, version: Version) -> dict[str, Fault]:
    """By companion: what the versions and the libraries show."""
    faults = {}
    for package in (setup.packages[name] for name in COMPANIONS if name in setup.packages):
        if not fits(setup, package, version):
            faults[package.name] = _misfit(setup, package, version)
        elif isinstance(setup, EnvironmentSetup) and package.name in NATIVE:
            faults.update(_unlinked(setup, package, version))
    for bound in companion_bounds(setup.compat):
        if holds_for(setup, bound) and _is_unmet(setup, tensorflow, bound):
            package = setup.packages.get(bound.package, Package(bound.package))
            needs = {"needed": bound.needs, "needs": spelled(bound.works), "why": bound.why}
            evidence = {**_named(package, version), **needs}
            at = (
                setup.packages.get(bound.comes_with or "", package).entry
                if not package.entry
                else package.entry
            )
            faults[package.name] = Fault("undeclared", "table", evidence, Require(package.name), at=at)
    return faults


def _named(package: Package, tensorflow: Version) -> dict[str, str]:
    label = str(package) if package.version else package.name
    return {"package": package.name, "companion": label, "tensorflow": str(tensorflow)}


def _is_unmet(setup: Setup, tensorflow: Package, bound: CompanionBound) -> bool:
    provider, declared = setup.packages.get(bound.needs), setup.requirements(tensorflow)
    allowed = declared.get(bound.needs, SpecifierSet())
    if provider and not provider.may_be(bound.works):
        return True
    if isinstance(setup, ProjectSetup) and not (provider and provider.version):
        return not intersect(allowed, bound.works) or setup.floats_past(bound.needs, allowed, bound.works)
    return provider is None and isinstance(setup, EnvironmentSetup)


def _misfit(setup: Setup, package: Package, version: Version) -> Fault:
    requirements = requirements_of(setup, package)
    needed = "tensorflow" if "tensorflow" in requirements else "tensorflow-text"
    evidence = {**_named(package, version), "needed": needed, "needs": spelled(requirements[needed])}
    if fitting_release(setup, package.name, version):
        return Fault("other-release", setup.basis, evidence, Require(package.name), at=package.entry)
    working = RELEASES.working(setup.platform, PLUGIN if plugin_packages(setup) else None)
    has_way = any(each.version and not in_the_way(setup, each.version) for each in working)
    cure: Cure = Avoid("tensorflow", f"=={version.base_version}") if has_way else Steps()
    return Fault("other-tensorflow", setup.basis, evidence, cure, at=package.entry)


def _unlinked(setup: EnvironmentSetup, package: Package, version: Version) -> Iterator[tuple[str, Fault]]:
    link = setup.facts.packages.companion_links.get(package.name)
    if link and (link.missing_libraries or link.missing_symbols):
        evidence = {**_named(package, version), **what_is_missing(link)}
        # Its release fits, so its files are from elsewhere.
        cures = Reinstall((package.name,)), Require(package.name, f"=={package.shown}")
        yield package.name, Fault("link", "files", evidence, cures)


def _imports(setup: EnvironmentSetup) -> dict[str, Step]:
    steps = {step.name: step for run in setup.facts.runs if run.spec.task == TASK for step in run.steps}
    return {
        name: steps[key] for name, module in COMPANIONS.items() if (key := f"importing {module}") in steps
    }


def _after_imports(setup: EnvironmentSetup, expected: dict[str, Fault]) -> dict[str, Fault]:
    """An import that works disproves only a broken import: tensorflow-io loads its libraries later."""
    faults = dict(expected)
    for name, step in _imports(setup).items():
        error = (step.error or "").strip().splitlines()[:1] or [
            f"the import {step.outcome.replace('-', ' ')}"
        ]
        if step.outcome == "done":
            if name in faults and faults[name].wording == "undeclared":
                del faults[name]
        elif name in faults:
            evidence = {**faults[name].evidence, "error": error[0]}
            faults[name] = replace(faults[name], basis="observed", evidence=evidence)
        elif expected.keys().isdisjoint(setup.requirements(setup.packages[name])):
            evidence = {"package": name, "companion": str(setup.packages[name]), "error": error[0][:300]}
            faults[name] = Fault("import", "observed", {**evidence, "module": COMPANIONS[name].split(":")[0]})
    return faults


def wanted_imports(setup: EnvironmentSetup, every: bool = False) -> list[RunSpec]:
    """Of those that the table doubts, or of all. After a crash, the rest get a child of their own."""
    tensorflow = tensorflow_of(setup)
    if tensorflow is None or tensorflow.version is None:
        return []
    names = COMPANIONS if every else _expected(setup, tensorflow, tensorflow.version)
    modules = tuple(
        COMPANIONS[name] for name in names if name in setup.packages.keys() - _imports(setup).keys()
    )
    spec = RunSpec(TASK, rows=modules)
    return [spec] if modules and not setup.run(spec) else []
