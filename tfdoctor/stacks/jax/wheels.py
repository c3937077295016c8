"""Can a Mac install the JAX and the plugin that a project asks for?"""

from __future__ import annotations

from typing import Any

from tfdoctor.diagnose.outcomes import Fault, Outcomes, Skip
from tfdoctor.diagnose.registry import check
from tfdoctor.diagnose.setups.project import MACS, ProjectSetup, unmarked_plugin
from tfdoctor.diagnose.wheels import misplaced_wheels
from tfdoctor.knowledge.ranges import allows, spelled
from tfdoctor.records.cures import ReplaceFramework, Restate, Steps
from tfdoctor.records.project import Entry
from tfdoctor.stacks.jax import table
from tfdoctor.stacks.jax.found import HALVES, JAXLIB
from tfdoctor.stacks.jax.resolution import JaxResolution, foreign_build


@check("no-mac-wheel", on=ProjectSetup)
def no_mac_wheel(setup: ProjectSetup) -> Outcomes:
    resolution = setup.resolved(JaxResolution)
    if setup.manifest.kind == "listing":
        yield Skip("a list shows what some machine has installed already")
        return
    yield from misplaced_wheels(setup, JaxResolution)
    foreign = (
        list(filter(resolution.is_not_for_macs, resolution.entries)) if setup.manifest.markers_known else []
    )
    if foreign:
        yield _for_other_hardware(setup, foreign[0])
        return
    for name in (*resolution.plugin_names, JAXLIB):
        if resolution.wants(name) and resolution.is_from_index(name) and not resolution.allowed(name):
            yield from _no_release(resolution, name)
    if resolution.agreeing is None:
        yield from _fits_elsewhere(resolution)
        yield from _pinned_by_plugin(resolution)


def _for_other_hardware(setup: ProjectSetup, entry: Entry) -> Fault:
    package = entry.name + (foreign_build(entry) if entry.name in HALVES else "")
    macs = MACS[setup.platform.machine]
    evidence = {"package": package, "asked": package, "macs": macs, "cuda_build": entry.is_cuda_build}
    # conda has no markers, so one file can't serve both.
    own_file = Steps("Give Macs a copy of this file, named environment-mac.yml, with no CUDA build in it.")
    cure = own_file if entry.is_cuda_build else _without_accelerator(setup) or ReplaceFramework()
    return Fault(
        "project-extra" if package.endswith("]") else "project-package", "table", evidence, cure, at=entry
    )


def _without_accelerator(setup: ProjectSetup) -> Restate | None:
    """Where a Mac can have the project's own JAX, it needs no pin: only to be spared jax[cuda12]."""
    source = setup.resolved(JaxResolution).of_source()
    choice, foreign = (
        source.consistent or {},
        [each.name for each in filter(source.is_not_for_macs, source.entries)],
    )
    if source.wants_plugin or setup.request.gpu or not foreign or JAXLIB in foreign:
        return None
    first, *others = source.demand("jax").ranges
    if (
        others
        or not (source.wants("jax") and JAXLIB in choice)
        or table.bounds(source.compat, choice[JAXLIB].version)
    ):
        return None
    return Restate("jax", spelled(first), tuple(foreign))


def _lacks(resolution: JaxResolution, wording: str, name: str, **evidence: Any) -> Fault:
    named = {"package": name, "asked": resolution.asked(name), "macs": MACS[resolution.platform.machine]}
    cure = None if wording == "project-macos" else ReplaceFramework()
    return Fault(wording, "table", {**named, **evidence}, cure, at=resolution.demand(name).entry)


def _no_release(resolution: JaxResolution, name: str) -> Outcomes:
    here = table.builds(resolution.compat, name, resolution.platform.machine)
    newest = table.builds(resolution.compat, name, "arm64")[-1].version
    lowest = next(iter(resolution.demand(name).lowest_versions), None)
    if not here:
        yield _lacks(resolution, "project-package", name)
    elif lowest is None or lowest < here[-1].version:
        yield _lacks(resolution, "project-withdrawn", name)
    elif here[-1].version < newest:  # otherwise it is newer than the table
        yield _lacks(
            resolution, "project-release", name, oldest=str(here[0].version), newest=str(here[-1].version)
        )


def _fits_elsewhere(resolution: JaxResolution) -> Outcomes:
    """Pins that agree on another macOS, Python or CPU lack only a wheel."""
    choice = resolution.on(macos=None).agreeing
    known = (
        resolution.on(python=each) for each in table.pythons(resolution.compat, resolution.platform.machine)
    )
    others = [] if choice else [each for each in known if each.agreeing]
    if (
        not (choice or others)
        and resolution.on(machine="arm64", macos=None).agreeing
        and resolution.wants("jax")
    ):
        yield _lacks(resolution, "project-package", "jax")
    builds = [pick.build for pick in (choice or (others[-1].choice if others else {})).values() if pick.build]
    for build in [build for build in builds if not resolution.fits(build)][:1]:
        # jaxlib often comes unnamed.
        name = next(filter(resolution.wants, (build.name, "jax", *resolution.plugin_names, JAXLIB)))
        if choice:
            yield _lacks(resolution, "project-macos", name, macos=str(resolution.macos), needs=build.macos)
        else:
            span = {"oldest": others[0].python, "newest": others[-1].python}
            yield _lacks(resolution, "project-python", name, pythons=[resolution.python], **span)


def _pinned_by_plugin(resolution: JaxResolution) -> Outcomes:
    plugin = resolution.plugin
    pin = plugin.build.requires(JAXLIB, resolution.python) if plugin and plugin.build else None
    offered = table.builds(resolution.compat, JAXLIB, resolution.platform.machine)
    if (
        plugin
        and pin
        and not resolution.wants(JAXLIB)
        and not any(allows(pin, each.version) for each in offered)
    ):
        needed = f"jaxlib{pin}, which {plugin} requires,"
        yield _lacks(resolution, "project-withdrawn", plugin.name, package=JAXLIB, asked=needed)


@check("plugin-needs-marker", on=ProjectSetup)
def plugin_needs_marker(setup: ProjectSetup) -> Outcomes:
    return unmarked_plugin(setup, JaxResolution)
