"""What compat.yaml says of JAX and its plugins for Apple GPUs. Imported only where JAX is met."""

from __future__ import annotations

import functools
from dataclasses import dataclass
from typing import Any

from packaging.specifiers import SpecifierSet
from packaging.version import Version

from tfdoctor.knowledge import compat_entries as entries
from tfdoctor.knowledge.compat import Compat, covers
from tfdoctor.knowledge.compat_records import Build
from tfdoctor.knowledge.ranges import allows, is_below
from tfdoctor.records.stack import JAX_METAL

PJRT_VARIABLE = "ENABLE_PJRT_COMPATIBILITY"


@dataclass(frozen=True)
class JaxPlugin:
    name: str
    backend: str
    is_default: bool  # JAX uses it without being told to by JAX_PLATFORMS
    note: str
    sources: tuple[str, ...]


@dataclass(frozen=True)
class Limit:
    """What those releases of jax-metal truly need."""

    plugin: SpecifierSet
    macos: Version
    newest_jaxlib: Version
    with_variable: Version | None  # the newest jaxlib once PJRT_VARIABLE is set
    sources: tuple[str, ...]


@dataclass(frozen=True)
class JaxBound:
    jaxlib: SpecifierSet
    package: str
    works: SpecifierSet
    why: str
    basis: str


@dataclass(frozen=True)
class JaxFault:
    id: str
    jaxlib: SpecifierSet
    fixed_in: Version
    note: str
    sources: tuple[str, ...]


def plugins(compat: Compat) -> dict[str, JaxPlugin]:
    return {plugin.name: plugin for plugin in compat.listed(_plugin, "jax_plugins")}


def limits(compat: Compat) -> tuple[Limit, ...]:
    return compat.listed(_limit, "jax_metal")


def bounds(compat: Compat, jaxlib: Version | None = None) -> tuple[JaxBound, ...]:
    every = compat.listed(_bound, "jax_bounds")
    return tuple(each for each in every if jaxlib is None or covers(each.jaxlib, jaxlib))


def faults(compat: Compat) -> dict[str, JaxFault]:
    return {fault.id: fault for fault in compat.listed(_fault, "jax_faults")}


def builds(compat: Compat, name: str, machine: str = "arm64") -> tuple[Build, ...]:
    """The final releases on the index that have a wheel and are not yanked, oldest first."""
    return compat.builds(name, "any" if name == "jax" else machine, "jax_builds")


def limit(compat: Compat, jax_metal: Version) -> Limit | None:
    """None for a release that the table has not seen."""
    return next((each for each in limits(compat) if covers(each.plugin, jax_metal)), None)


def oldest_macos(compat: Compat, name: str, version: Version, machine: str) -> Version | None:
    tagged = [Version(build.macos) for build in builds(compat, name, machine) if build.version == version]
    stated = limit(compat, version) if name == JAX_METAL else None
    return max([*tagged, *([stated.macos] if stated else [])], default=None)


@functools.cache
def oldest_jaxlib(compat: Compat, jax: Version) -> Version | None:
    """The floor that this jax checks at import. For one that the table lacks, that of the release before."""
    earlier = [build for build in builds(compat, "jax") if build.version.release <= jax.release]
    rule = earlier[-1].requires("jaxlib", earlier[-1].pythons[-1]) if earlier else None
    return max((Version(clause.version) for clause in rule or () if clause.operator == ">="), default=None)


def mismatch(compat: Compat, jax: Version, jaxlib: Version, floor: Version | None = None) -> str | None:
    """Whether the jaxlib is "newer" or "older" than it may be. JAX reads just the leading numbers."""
    if jaxlib.release > jax.release:
        return "newer"
    floor = floor or oldest_jaxlib(compat, jax)
    return "older" if floor and jaxlib.release < floor.release else None


def too_new(
    compat: Compat, plugin: str, version: Version, jax: Version | None, jaxlib: Version | None
) -> str | None:
    """ "always", or "without-variable" where PJRT_VARIABLE lifts it. Either half of JAX may be unknown."""
    if plugin != JAX_METAL:
        build = next((each for each in builds(compat, plugin) if each.version == version), None)
        ranges = (
            (half, build.requires(name, build.pythons[-1]))
            for name, half in (("jax", jax), ("jaxlib", jaxlib))
            if build
        )
        return "always" if any(half and cap and is_above(half, cap) for half, cap in ranges) else None
    known = limit(compat, version)
    # The plugin meets only jaxlib, so jax counts by the oldest jaxlib that it accepts.
    needed = [half.release for half in (jaxlib, jax and oldest_jaxlib(compat, jax)) if half]
    if known is None or not needed or max(needed) <= known.newest_jaxlib.release:
        return None
    return (
        "without-variable" if known.with_variable and max(needed) <= known.with_variable.release else "always"
    )


def is_above(version: Version, specifier: SpecifierSet) -> bool:
    release = Version(version.base_version)
    return not allows(specifier, release) and not is_below(release, specifier)


def _plugin(value: Any) -> JaxPlugin:
    entry = entries.fields(value, "name backend is_default note sources")
    name, backend, note = (entries.text(entry[key]) for key in ("name", "backend", "note"))
    return JaxPlugin(name, backend, bool(entry["is_default"]), note, entries.texts(entry["sources"]))


def _limit(value: Any) -> Limit:
    entry = entries.fields(value, "plugin macos newest_jaxlib sources", "with_variable")
    return Limit(
        entries.specifier(entry["plugin"]),
        _version(entry["macos"]),
        _version(entry["newest_jaxlib"]),
        _version(entry["with_variable"]) if "with_variable" in entry else None,
        entries.texts(entry["sources"]),
    )


def _bound(value: Any) -> JaxBound:
    entry = entries.fields(value, "jaxlib package works why basis")
    package, why, basis = (entries.text(entry[key]) for key in ("package", "why", "basis"))
    return JaxBound(
        entries.specifier(entry["jaxlib"]), package, entries.specifier(entry["works"]), why, basis
    )


def _fault(value: Any) -> JaxFault:
    entry = entries.fields(value, "id jaxlib fixed_in note sources")
    return JaxFault(
        entries.text(entry["id"]),
        entries.specifier(entry["jaxlib"]),
        _version(entry["fixed_in"]),
        entries.text(entry["note"]),
        entries.texts(entry["sources"]),
    )


def _version(value: Any) -> Version:
    return entries.version(entries.text(value))
