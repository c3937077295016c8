"""Whether a Mac can install the JAX and the plugin that a project asks for."""

from __future__ import annotations

from dataclasses import replace
from itertools import combinations

from tfdoctor.diagnose.manifests.answers import MACS, Answers, asked, fault
from tfdoctor.diagnose.manifests.jax_resolution import HALVES, JAX, JAXLIB, JaxResolution
from tfdoctor.diagnose.manifests.releases import lowest_versions
from tfdoctor.diagnose.outcomes import Skip
from tfdoctor.knowledge import compat_jax
from tfdoctor.knowledge.ranges import allows
from tfdoctor.records.facts import Request
from tfdoctor.records.project import Entry, is_jax_accelerator

NO_PLUGIN = Skip("it asks for no JAX plugin on a Mac")
_OTHER_HARDWARE = ("cuda", "rocm", "tpu")


def is_not_for_macs(entry: Entry) -> bool:
    is_foreign = is_jax_accelerator(entry.name) or bool(entry.name in HALVES and _foreign_build(entry))
    return is_foreign and entry.origin != "direct" and entry.role in ("install", "replacement")


def _foreign_build(entry: Entry) -> str:
    """As in jax[cuda12], jaxlib==0.4.23+cuda12.cudnn89, or conda's jaxlib=*=*cuda*."""
    if entry.is_cuda_build:
        return "=*=*cuda*"
    extras = [f"[{extra}]" for extra in entry.extras if extra.startswith(_OTHER_HARDWARE)]
    return "".join(extras[:1] or [each for each in entry.ranges if "+cuda" in each][:1])


def no_mac_wheel(resolution: JaxResolution, request: Request) -> Answers:
    if resolution.manifest.kind == "listing":
        yield Skip("a list shows what some machine has installed already")
        return
    macs = MACS[resolution.place.machine]
    foreign = list(filter(is_not_for_macs, resolution.entries)) if resolution.manifest.markers_known else []
    for entry in foreign[:1]:
        package = entry.name + (_foreign_build(entry) if entry.name in HALVES else "")
        wording = "project-extra" if package.endswith("]") else "project-package"
        yield fault(wording, entry, package=package, asked=package, macs=macs, cuda_build=entry.is_cuda_build)
    if foreign:
        return
    for name in (*resolution.plugin_names, JAXLIB):
        if resolution.wants(name) and resolution.is_from_index(name) and not resolution.allowed(name):
            yield from _no_release(resolution, name)
    if resolution.agreeing is None:
        yield from _fits_elsewhere(resolution)
        yield from _pinned_by_plugin(resolution)


def _evidence(resolution: JaxResolution, name: str) -> dict[str, str]:
    return {
        "package": name,
        "asked": asked(name, resolution.demand(name)),
        "macs": MACS[resolution.place.machine],
    }


def _no_release(resolution: JaxResolution, name: str) -> Answers:
    demand, evidence = resolution.demand(name), _evidence(resolution, name)
    here = compat_jax.builds(resolution.compat, name, resolution.place.machine)
    newest = compat_jax.builds(resolution.compat, name, "arm64")[-1].version
    lowest = next(lowest_versions(demand), None)
    if not here:
        yield fault("project-package", demand.entry, **evidence)
    elif lowest is None or lowest < here[-1].version:
        yield fault("project-withdrawn", demand.entry, **evidence)
    elif here[-1].version < newest:  # otherwise it is newer than the table
        span = {"oldest": str(here[0].version), "newest": str(here[-1].version)}
        yield fault("project-release", demand.entry, **span, **evidence)


def _fits_elsewhere(resolution: JaxResolution) -> Answers:
    """Pins that agree on another macOS, Python or CPU lack only a wheel."""
    choice = replace(resolution, macos=None).agreeing
    known = resolution.known_pythons(resolution.compat, resolution.place.machine)
    others = [] if choice else [each for each in map(resolution.on_python, known) if each.agreeing]
    on_silicon = replace(resolution, place=replace(resolution.place, machine="arm64"), macos=None)
    if not (choice or others) and on_silicon.agreeing and resolution.wants(JAX):
        yield fault("project-package", resolution.demand(JAX).entry, **_evidence(resolution, JAX))
    builds = [pick.build for pick in (choice or (others[-1].choice if others else {})).values() if pick.build]
    for build in [build for build in builds if not resolution.fits(build)][:1]:
        names = (build.name, JAX, *resolution.plugin_names, JAXLIB)
        name = next(filter(resolution.wants, names))  # jaxlib often comes unnamed
        entry, evidence = resolution.demand(name).entry, _evidence(resolution, name)
        if choice:
            yield fault("project-macos", entry, macos=str(resolution.macos), needs=build.macos, **evidence)
        else:
            span = {"oldest": others[0].python, "newest": others[-1].python}
            yield fault("project-python", entry, pythons=[resolution.python], **span, **evidence)


def _pinned_by_plugin(resolution: JaxResolution) -> Answers:
    plugin, machine = resolution.plugin, resolution.place.machine
    pin = plugin.build.requires(JAXLIB, resolution.python) if plugin and plugin.build else None
    offered = compat_jax.builds(resolution.compat, JAXLIB, machine)
    if (
        plugin
        and pin
        and not resolution.wants(JAXLIB)
        and not any(allows(pin, each.version) for each in offered)
    ):
        needed = f"jaxlib{pin}, which {plugin} requires,"
        yield fault(
            "project-withdrawn",
            resolution.demand(plugin.name).entry,
            package=JAXLIB,
            asked=needed,
            macs=MACS[machine],
        )


def package_overlap(resolution: JaxResolution, request: Request) -> Answers:
    if not resolution.wants_plugin:
        yield NO_PLUGIN
    plugins = compat_jax.plugins(resolution.compat)
    for first, second in combinations(resolution.plugin_names, 2):
        wording = "project-files" if plugins[first].backend == plugins[second].backend else "project-rivals"
        yield fault(wording, resolution.demand(second).entry, owners=[first, second])
        return


def dependency_conflict(resolution: JaxResolution, request: Request) -> Answers:
    plugin = resolution.plugin
    if not resolution.wants_plugin:
        yield NO_PLUGIN
    elif plugin and plugin.build and resolution.agreeing is None and resolution.manifest.kind != "listing":
        for half in [resolution.choice[name] for name in HALVES if name in resolution.choice]:
            if not resolution.takes(plugin, half):
                first, second = (asked(each.name, resolution.demand(each.name)) for each in (plugin, half))
                yield fault("project-jax", resolution.demand(half.name).entry, first=first, second=second)
                return
