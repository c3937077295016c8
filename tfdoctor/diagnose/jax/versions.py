"""Do jax, jaxlib, the plugin and macOS fit each other?"""

from __future__ import annotations

import re

from packaging.version import Version

from tfdoctor.diagnose.case import Case, label
from tfdoctor.diagnose.jax.gpu import is_selected, measured, ran_on_accelerator
from tfdoctor.diagnose.machine import NOT_A_MAC
from tfdoctor.diagnose.outcomes import Fault, Outcomes, Skip
from tfdoctor.knowledge import compat_jax
from tfdoctor.knowledge.compat import covers
from tfdoctor.knowledge.ranges import parse_version, spelled
from tfdoctor.records import stack
from tfdoctor.records.packages import Distribution

NO_PLUGIN = Skip("JAX has no plugin for an Apple GPU")
_DECLARED_FLOOR = re.compile(r"jaxlib\W*==\s*([\d.]+).*minimum.jaxlib")


def oldest_jaxlib(case: Case) -> Version | None:
    """jax names the floor that it checks in an extra, so this holds for releases that the table lacks."""
    jax = case.version("jax")
    floors = [parse_version(m[1]) for m in map(_DECLARED_FLOOR.match, case.installed["jax"].requires) if m]
    return next(filter(None, floors), None) or (compat_jax.oldest_jaxlib(case.compat, jax) if jax else None)


def jaxlib_mismatch(case: Case) -> Outcomes:
    jax, jaxlib = case.version("jax"), case.version("jaxlib")
    has_code = any(module.name == "jaxlib" and not module.local for module in case.facts.packages.modules)
    if jax is None:
        yield Skip("the version of jax is not known")
    elif "jaxlib" not in case.installed and not has_code:
        # TensorFlow gets by without it, since the import of jax then fails in a way that it expects.
        fault = Fault("absent" if case.uses_jax else "left-behind", "files", {"jax": str(jax)}, "no-import")
        yield unused(case) if case.jax_carrier and not case.uses_jax else fault
    elif jaxlib is None:
        yield Skip("the version of jaxlib is not known")
    elif side := compat_jax.mismatch(case.compat, jax, jaxlib, floor := oldest_jaxlib(case)):
        evidence = {"jax": str(jax), "jaxlib": str(jaxlib), "oldest_jaxlib": str(floor) if floor else None}
        yield Fault(side, "files", evidence, predicts="no-import")


def unused(case: Case) -> Skip:
    carrier = case.jax_carrier
    return Skip(
        f"JAX is here only because {carrier.name} asks for it" if carrier else "jax has no jaxlib to run on"
    )


def windows_int32(case: Case) -> Outcomes:
    jaxlib, fault = case.version("jaxlib"), compat_jax.faults(case.compat)["jax-windows-int32"]
    if jaxlib is None:
        yield Skip("the version of jaxlib is not known")
        return
    distribution = case.installed["jaxlib"]
    if case.facts.interpreter.system != "Windows" and not (distribution.wheel_platform or "").startswith(
        "win"
    ):
        yield Skip("this is not Windows")
    elif covers(fault.jaxlib, jaxlib):
        is_hidden = distribution.contents and stack.CUDA_PRNG in distribution.contents.missing
        evidence = {"jaxlib": str(jaxlib), "fixed_in": str(fault.fixed_in)}
        yield Fault("file-deleted" if is_hidden else "expected", "table", evidence)


def too_new(case: Case) -> Outcomes:
    if not case.jax_plugins:
        yield NO_PLUGIN
    for plugin in case.jax_plugins:
        if ran_on_accelerator(case) and len(case.jax_plugins) == 1:
            return
        yield from (
            _too_new_for_jax_metal(case, plugin)
            if plugin.name == stack.JAX_METAL
            else _past_cap(case, plugin)
        )


def _halves(case: Case) -> list[str]:
    return [label(case.installed[name]) for name in ("jax", "jaxlib") if name in case.installed]


def _too_new_for_jax_metal(case: Case, plugin: Distribution) -> Outcomes:
    version = parse_version(plugin.version)
    limit = compat_jax.limit(case.compat, version) if version else None
    if version is None or limit is None:
        yield Skip(f"the table does not know {label(plugin)}, so only a run can tell")
        return
    when = compat_jax.too_new(case.compat, plugin.name, version, case.version("jax"), case.version("jaxlib"))
    evidence = {"plugin": label(plugin), "installed": _halves(case), "newest": str(limit.newest_jaxlib)}
    is_lifted = case.facts.shell.variables.get(compat_jax.PJRT_VARIABLE, "").lower() in ("1", "true")
    if when is None or (when == "without-variable" and is_lifted):
        return
    if not is_selected(case, plugin):
        yield Fault("passed-over", "table", evidence)
    else:
        yield Fault("expected" if when == "always" else "pjrt-api", "table", evidence)


def _past_cap(case: Case, plugin: Distribution) -> Outcomes:
    """The successors declare their true range."""
    for name, requirement in case.requirements(plugin).items():
        version = case.version(name) if name in ("jax", "jaxlib") else None
        if version and compat_jax.is_above(version, requirement.specifier):
            needs = f"{name}{spelled(requirement.specifier)}"
            evidence = {"plugin": label(plugin), "installed": _halves(case), "needs": needs}
            yield Fault("successor", "files", evidence, predicts="trouble")
            return


def macos_too_old(case: Case) -> Outcomes:
    if not case.on_mac:
        yield NOT_A_MAC
        return
    if case.macos is None:
        yield Skip("the macOS version is not known: give it with --macos")
        return
    for plugin in case.jax_plugins:
        version = parse_version(plugin.version)
        known = version and compat_jax.oldest_macos(
            case.compat, plugin.name, version, case.facts.host.machine
        )
        if (floor := known or parse_version(plugin.macos)) and case.macos < floor:
            evidence = {"macos": case.facts.host.macos, "package": label(plugin), "needs": str(floor)}
            yield Fault("below-wheel", "table" if known else "files", evidence, predicts="trouble")
            return


def rival_plugins(case: Case) -> Outcomes:
    """Two that share their files are reported as such. Any other two both register with JAX."""
    names = {plugin.name for plugin in case.jax_plugins}
    if len(names) > 1 and not any(names == set(overlap.owners) for overlap in case.facts.packages.overlaps):
        started = measured(case, "jax-devices") or {}
        evidence = {
            "owners": [label(plugin) for plugin in case.jax_plugins],
            "chosen": started.get("default"),
        }
        yield Fault("jax-plugins", "files", evidence)
