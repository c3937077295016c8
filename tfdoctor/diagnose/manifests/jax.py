"""The checks of a project's JAX, causes before their effects."""

from __future__ import annotations

from dataclasses import replace

from packaging.specifiers import SpecifierSet

from tfdoctor.diagnose.manifests import intent, jax_wheels
from tfdoctor.diagnose.manifests.answers import NO_WHEEL, Answers, asked, fault
from tfdoctor.diagnose.manifests.bounds import floats_past
from tfdoctor.diagnose.manifests.engine import Check
from tfdoctor.diagnose.manifests.jax_resolution import HALVES, JAX, JAXLIB, JaxResolution
from tfdoctor.diagnose.manifests.jax_wheels import NO_PLUGIN
from tfdoctor.diagnose.outcomes import Skip
from tfdoctor.knowledge import compat_jax
from tfdoctor.knowledge.ranges import spelled
from tfdoctor.records import stack
from tfdoctor.records.facts import Request
from tfdoctor.records.project import Entry

_UNKNOWN = Skip("the files don't settle which JAX a Mac gets")


def _entry(resolution: JaxResolution, *names: str) -> Entry:
    """That of the first that the files name."""
    return resolution.demand(next(filter(resolution.wants, (*names, *stack.JAX_MEMBERS)))).entry


def jax_too_new(resolution: JaxResolution, request: Request) -> Answers:
    plugin, compat = resolution.plugin, resolution.compat
    jax, jaxlib = map(resolution.version, HALVES)
    limit = compat_jax.limit(compat, plugin.version) if plugin and plugin.name == stack.JAX_METAL else None
    if not resolution.wants_plugin:
        yield NO_PLUGIN
    elif plugin is None or not (plugin.build or limit):
        yield Skip("the table does not know this release of the plugin")
    elif not (jax or jaxlib) or _is_unsettled(resolution):
        yield _UNKNOWN
    elif how := compat_jax.too_new(compat, plugin.name, plugin.version, jax, jaxlib):
        name = JAX if compat_jax.too_new(compat, plugin.name, plugin.version, jax, None) else JAXLIB
        entry = _entry(resolution, name, JAX, plugin.name)
        evidence = {"plugin": str(plugin), "found": str(resolution.choice[name]), "package": name}
        if limit is None:
            needs = plugin.build and plugin.build.requires(name, resolution.python)
            yield fault("project-successor", entry, needs=spelled(needs or SpecifierSet()), **evidence)
        else:
            wording = "project" if how == "always" else "project-variable"
            yield fault(
                wording, entry, newest=str(limit.newest_jaxlib), variable=compat_jax.PJRT_VARIABLE, **evidence
            )


def _is_unsettled(resolution: JaxResolution) -> bool:
    """A jax from a repository chooses its own jaxlib."""
    return resolution.wants(JAX) and JAX not in resolution.choice and not resolution.demand(JAXLIB).is_pinned


def jax_jaxlib_mismatch(resolution: JaxResolution, request: Request) -> Answers:
    jax, jaxlib = map(resolution.version, HALVES)
    if not (jax and jaxlib):
        yield _UNKNOWN
    elif how := compat_jax.mismatch(resolution.compat, jax, jaxlib):
        yield fault("project", _entry(resolution, JAXLIB, JAX), jax=str(jax), jaxlib=str(jaxlib), how=how)


def macos_too_old(resolution: JaxResolution, request: Request) -> Answers:
    plugin, macos = resolution.plugin, resolution.macos
    if plugin is None:
        yield _UNKNOWN if resolution.wants_plugin else NO_PLUGIN
    elif macos is None:
        yield Skip("--macos was not given")
    else:
        needs = compat_jax.oldest_macos(
            resolution.compat, plugin.name, plugin.version, resolution.place.machine
        )
        if needs and macos < needs:
            evidence = {"package": str(plugin), "macos": str(macos), "needs": str(needs)}
            yield fault("below-wheel", _entry(resolution, plugin.name), **evidence)


def numpy_mismatch(resolution: JaxResolution, request: Request) -> Answers:
    jaxlib = resolution.version(JAXLIB)
    if jaxlib is None:
        yield _UNKNOWN
        return
    for bound in (each for each in compat_jax.bounds(resolution.compat, jaxlib) if each.package == "numpy"):
        demand = resolution.demand(bound.package)
        entry = demand.entry if demand.entries else _entry(resolution, JAXLIB, JAX)
        evidence = {
            "jaxlib": str(jaxlib),
            "package": bound.package,
            "needs": spelled(bound.works),
            "why": bound.why,
        }
        if not demand.meets(bound.works):
            yield fault("project-jax", entry, asked=asked(bound.package, demand), **evidence)
        elif _is_left_open(resolution) and floats_past(
            resolution, bound.package, SpecifierSet(), bound.works
        ):
            yield replace(
                fault("project-jax-open", entry, **evidence), is_doubtful=resolution.manifest.caps_others
            )


def _is_left_open(resolution: JaxResolution) -> bool:
    """conda's builds carry the true bound, and a TensorFlow brings its own."""
    return (
        resolution.choice[JAXLIB].build is not None
        and resolution.is_from_index(JAXLIB)
        and resolution.is_from_index(JAX)
        and not resolution.beside.wants_framework
    )


def gpu_not_found(resolution: JaxResolution, request: Request) -> Answers:
    if not request.gpu:
        yield intent.NO_GPU_ASKED
    elif resolution.beside.wants_framework and not resolution.wants_plugin:
        yield NO_PLUGIN  # JAX is often there only because something else needs it
    elif not resolution.wants_plugin:
        yield fault("project-jax", _entry(resolution, JAX))


def plugin_needs_marker(resolution: JaxResolution, request: Request) -> Answers:
    yield from intent.unmarked_plugin(resolution) if resolution.wants_plugin else [NO_PLUGIN]


_NOT_INSTALLING = (*NO_WHEEL, "package-overlap")
_NOT_RUNNING = (*_NOT_INSTALLING, "jax-too-new", "dependency-conflict")

CHECKS: tuple[Check[JaxResolution], ...] = (
    ("no-mac-wheel", jax_wheels.no_mac_wheel, ()),
    ("package-overlap", jax_wheels.package_overlap, ()),
    ("jax-too-new", jax_too_new, ("package-overlap",)),
    ("dependency-conflict", jax_wheels.dependency_conflict, (*_NOT_INSTALLING, "jax-too-new")),
    ("jax-jaxlib-mismatch", jax_jaxlib_mismatch, _NOT_RUNNING),
    ("numpy-mismatch", numpy_mismatch, (*_NOT_RUNNING, "jax-jaxlib-mismatch")),
    ("macos-too-old", macos_too_old, NO_WHEEL),
    ("gpu-not-found", gpu_not_found, NO_WHEEL),
    ("plugin-needs-marker", plugin_needs_marker, ()),
)
