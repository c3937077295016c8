"""Whether a Mac can install the TensorFlow and the plugin that a project asks for."""

from __future__ import annotations

from typing import Any

from packaging.specifiers import SpecifierSet
from packaging.version import Version

from tfdoctor.diagnose.manifests.answers import MACS, Answers, asked, fault
from tfdoctor.diagnose.manifests.releases import Release
from tfdoctor.diagnose.manifests.resolution import Resolution, is_not_for_macs
from tfdoctor.diagnose.outcomes import Skip
from tfdoctor.knowledge.compat import TENSORFLOWS
from tfdoctor.records import stack
from tfdoctor.records.facts import Request
from tfdoctor.records.project import PYTHON

NO_TENSORFLOW = Skip("it asks for no TensorFlow on a Mac")
NO_PLUGIN = Skip("it asks for no tensorflow-metal on a Mac")
_FIRST_ON_CONDA = SpecifierSet(">=2.4")  # for Apple silicon


def python_span(found: list[Release]) -> dict[str, str]:
    pythons = sorted({python for release in found for python in release.build.pythons}, key=Version)
    return {"oldest": pythons[0], "newest": pythons[-1]}


def _lacks_python(resolution: Resolution, name: str) -> bool:
    found = resolution.allowed(name)
    has_python = any(resolution.python in release.build.pythons for release in found)
    return bool(found) and not has_python and not resolution.installable(name)


def python_unsupported(resolution: Resolution, request: Request) -> Answers:
    demand, python = resolution.demand(stack.PLUGIN), resolution.demand(PYTHON)
    if not demand.is_wanted:
        yield NO_PLUGIN
    elif resolution.is_from_index(stack.PLUGIN) and _lacks_python(resolution, stack.PLUGIN):
        yield fault(
            "project",
            (python if python.entries else demand).entry,
            asked=asked(stack.PLUGIN, demand),
            pythons=[resolution.python],
            **python_span(resolution.allowed(stack.PLUGIN)),
        )


def no_mac_wheel(resolution: Resolution, request: Request) -> Answers:
    if not (resolution.wants_framework or resolution.wants(stack.PLUGIN)):
        yield NO_TENSORFLOW
        return
    macs = MACS[resolution.place.machine]
    foreign = [entry for entry in resolution.entries if is_not_for_macs(entry)]
    for entry in [entry for entry in foreign if not entry.name.startswith("nvidia")] or foreign[:1]:
        package = entry.name + ("[and-cuda]" if "and-cuda" in entry.extras else "")
        yield fault("project-package", entry, package=package, asked=package, macs=macs)
    for name in filter(resolution.wants, (*TENSORFLOWS, stack.PLUGIN)):
        demand = resolution.demand(name)
        evidence = {"package": name, "asked": asked(name, demand), "macs": macs}
        if resolution.is_from_index(name):
            yield from _no_wheel(resolution, name, evidence)
        elif demand.entry.origin == "conda" and name == "tensorflow" and resolution.place.machine == "arm64":
            yield from (
                [] if demand.meets(_FIRST_ON_CONDA) else [fault("project-package", demand.entry, **evidence)]
            )


def _no_wheel(resolution: Resolution, name: str, evidence: dict[str, Any]) -> Answers:
    entry, found = resolution.demand(name).entry, resolution.allowed(name)
    if resolution.installable(name):
        return
    if not found:
        builds = [
            b for b in resolution.compat.builds(name, resolution.place.machine) if not b.version.is_prerelease
        ]
        if (
            resolution.place.machine == "arm64"
            or resolution.demand(name).meets(SpecifierSet(">=2.5"))
            or name != "tensorflow"
        ):
            yield fault(
                "project-release",
                entry,
                oldest=str(builds[0].version),
                newest=str(builds[-1].version),
                **evidence,
            )
    elif not _lacks_python(resolution, name):
        needs = min((r.build.macos for r in found if resolution.python in r.build.pythons), key=Version)
        yield fault("project-macos", entry, macos=str(resolution.macos), needs=needs, **evidence)
    elif name != stack.PLUGIN and not (
        resolution.wants(stack.PLUGIN) and _lacks_python(resolution, stack.PLUGIN)
    ):
        yield fault("project-python", entry, pythons=[resolution.python], **python_span(found), **evidence)


def dependency_conflict(resolution: Resolution, request: Request) -> Answers:
    if not resolution.wants_framework:
        yield NO_TENSORFLOW
    elif resolution.is_contradictory and resolution.manifest.kind != "listing":
        first, second = (asked(name, resolution.demand(name)) for name in reversed(TENSORFLOWS))
        yield fault(
            "project", resolution.demand(resolution.choice[0].build.name).entry, first=first, second=second
        )


def tensorflow_files_missing(resolution: Resolution, request: Request) -> Answers:
    if not resolution.choice:
        yield unknown_tensorflow(resolution)
        return
    release, kind = resolution.choice[0], resolution.manifest.kind
    entry, target = resolution.demand(release.build.name).entry, release.build.forwards_to
    # A list with no plugin in it may be from Linux, where the same release has its code.
    is_complete = kind == "lock" or (kind == "listing" and resolution.wants(stack.PLUGIN))
    if resolution.tensorflow is None:
        yield fault("project-empty", entry, package=str(release))
    elif is_complete and target and not resolution.wants(target) and not resolution.manifest.is_excerpt:
        yield fault("project-forwarder", entry, package=str(release), forwards_to=target)


def unknown_tensorflow(resolution: Resolution) -> Skip:
    if not resolution.wants_framework:
        return NO_TENSORFLOW
    return Skip("the table knows only TensorFlow's wheels, and can't tell which build this gives")
