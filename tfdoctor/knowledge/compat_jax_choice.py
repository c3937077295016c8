"""Picks from the table the releases of jax, jaxlib and a plugin that install and work together."""

from __future__ import annotations

import functools
from collections.abc import Sequence
from typing import NamedTuple

from packaging.specifiers import SpecifierSet
from packaging.version import Version

from tfdoctor.knowledge import compat_jax
from tfdoctor.knowledge.compat import Compat
from tfdoctor.knowledge.compat_records import Build
from tfdoctor.knowledge.ranges import allows, spelled
from tfdoctor.records.stack import JAX_METAL, JAX_PLUGINS


class Trio(NamedTuple):
    jax: Build
    jaxlib: Build
    plugin: Build | None  # None for the CPU

    @property
    def builds(self) -> tuple[Build, ...]:
        return tuple(filter(None, self))

    def declared(self, package: str, python: str) -> SpecifierSet:
        return SpecifierSet(",".join(str(build.requires(package, python) or "") for build in self.builds))


def requirements(compat: Compat, trio: Trio) -> tuple[str, ...]:
    """Its pins, with the true bounds that its wheels leave out."""
    caps = compat_jax.bounds(compat, trio.jaxlib.version)
    return (
        *(f"{build.name}=={build.version}" for build in trio.builds),
        *(f"{cap.package}{spelled(cap.works)}" for cap in caps),
    )


def pythons(compat: Compat, machine: str) -> list[str]:
    """Those that some jaxlib has a wheel for, oldest first."""
    every = {python for build in compat_jax.builds(compat, "jaxlib", machine) for python in build.pythons}
    return sorted(every, key=Version)


@functools.cache
def working_trios(
    compat: Compat, plugin: str | None, python: str, machine: str, macos: Version | None = None
) -> Sequence[Trio]:
    """Oldest jaxlib first, each last with the jax of its own number. No plugin means the CPU."""

    def installable(name: str) -> list[Build]:
        return [
            build
            for build in compat_jax.builds(compat, name, machine)
            if python in build.pythons and _runs_on(compat, build, macos)
        ]

    if plugin is None:
        jaxlibs = installable("jaxlib")
        pairs = [
            Trio(jax, jaxlib, None)
            for jax in installable("jax")
            for jaxlib in jaxlibs
            if jaxlib.version <= jax.version and _accepts(jax, jaxlib, python)
        ]
        return sorted(pairs, key=lambda pair: (pair.jaxlib.version, pair.jax.version == pair.jaxlib.version))
    plugins = installable(plugin)
    return [
        Trio(jax, jaxlib, build)
        for jax, jaxlib, _ in working_trios(compat, None, python, machine, macos)
        for build in plugins
        if _accepts(build, jax, python)
        and _accepts(build, jaxlib, python)
        and (plugin != JAX_METAL or _is_seen_working(compat, build, jax, jaxlib))
    ]


def best_trio(
    compat: Compat, python: str, machine: str, macos: Version | None = None, plugin: str | None = JAX_METAL
) -> Trio | None:
    return next(reversed(working_trios(compat, plugin, python, machine, macos)), None)


def successors(compat: Compat, python: str, machine: str, macos: Version | None = None) -> list[Trio]:
    """The best trio of each successor to jax-metal that installs here, the newest JAX first."""
    best = (best_trio(compat, python, machine, macos, name) for name in JAX_PLUGINS if name != JAX_METAL)
    return sorted(filter(None, best), key=lambda trio: trio.jax.version, reverse=True)


def _runs_on(compat: Compat, build: Build, macos: Version | None) -> bool:
    floor = macos and compat_jax.oldest_macos(compat, build.name, build.version, build.machine)
    return not (floor and macos and macos < floor)


def _accepts(asker: Build, other: Build, python: str) -> bool:
    wanted = asker.requires(other.name, python)
    return wanted is None or allows(wanted, other.version)


def _is_seen_working(compat: Compat, jax_metal: Build, jax: Build, jaxlib: Build) -> bool:
    is_known = compat_jax.limit(compat, jax_metal.version) is not None
    return is_known and not compat_jax.too_new(
        compat, JAX_METAL, jax_metal.version, jax.version, jaxlib.version
    )
