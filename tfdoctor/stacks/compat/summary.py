"""The table condensed for a reader: what to install, and the link grid with equal neighbours folded."""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from packaging.version import Version

from tfdoctor.knowledge.compat import MAC_TENSORFLOWS, MACHINES, PLUGIN, Compat
from tfdoctor.knowledge.compat_entries import Build
from tfdoctor.knowledge.ranges import is_within, simplest, spelled
from tfdoctor.stacks.jax import table as jax_table
from tfdoctor.stacks.jax.found import JAX_MEMBERS
from tfdoctor.stacks.tensorflow.family import companion_bounds
from tfdoctor.stacks.tensorflow.releases import best_pair, true_range

MACS = {"arm64": "Apple silicon", "x86_64": "Intel"}
NO_PLUGIN = "tensorflow-metal has no wheel for it"
NO_PAIR = "no pair is known to work"
LEGEND = (
    "ok: the plugin loads. A number: that many symbols are missing. lib: a library is not found. "
    "With either, `import tensorflow` fails. Loading is not working: see the reports."
)


class Advice(NamedTuple):
    pythons: tuple[str, ...]
    requirements: tuple[str, ...]  # empty when nothing can be advised
    obstacle: str | None


class Row(NamedTuple):
    name: str
    versions: str
    cells: tuple[str, ...]


class Grid(NamedTuple):
    columns: tuple[tuple[str, ...], ...]  # the plugin versions under each
    rows: tuple[Row, ...]


def span(versions: Sequence[object]) -> str:
    return str(versions[0]) if len(versions) == 1 else f"{versions[0]}-{versions[-1]}"


def finals(compat: Compat, name: str, machine: str) -> list[Build]:
    return [build for build in compat.builds(name, machine) if not build.version.is_prerelease]


def machines(compat: Compat) -> list[str]:
    return [machine for machine in MACHINES if finals(compat, PLUGIN, machine)]


def advice(compat: Compat, machine: str) -> list[Advice]:
    """For every Python that TensorFlow has a wheel for, oldest first."""
    builds = [build for name in MAC_TENSORFLOWS for build in finals(compat, name, machine)]
    pythons = {python for build in builds for python in build.pythons}
    runs = itertools.groupby(sorted(pythons, key=Version), lambda python: _install(compat, python, machine))
    return [Advice(tuple(run), *install) for install, run in runs]


def _install(compat: Compat, python: str, machine: str) -> tuple[tuple[str, ...], str | None]:
    pair = best_pair(compat, python, machine)
    if pair is None:
        has_wheel = any(python in build.pythons for build in finals(compat, PLUGIN, machine))
        return (), NO_PAIR if has_wheel else NO_PLUGIN
    return (*(f"{build.name}=={build.version}" for build in pair), *_caps(compat, pair[0], python)), None


def _caps(compat: Compat, tensorflow: Build, python: str) -> list[str]:
    """The true bounds that the wheel leaves out, and that an installer would therefore pass."""
    caps = []
    for package in dict.fromkeys(bound.package for bound in compat.all_bounds()):
        declared = tensorflow.requires(package, python)
        works = true_range(compat, tensorflow.version, package, tensorflow.machine)
        if declared is not None and not is_within(declared, works):
            caps.append(package + spelled(simplest(works)))
    brought = [b for b in companion_bounds(compat) if b.brought_by and tensorflow.version in b.brought_by]
    return caps + [bound.needs + spelled(bound.works) for bound in brought]


def grid(compat: Compat, machine: str) -> Grid:
    """Final releases that hold code, oldest first."""
    releases = (build for name in reversed(MAC_TENSORFLOWS) for build in finals(compat, name, machine))
    tensorflows = [build for build in releases if build.contents == "code"]

    def column(plugin: Build) -> list[str]:
        return [_cell(compat, tensorflow, plugin) for tensorflow in tensorflows]

    columns = [list(run) for _, run in itertools.groupby(finals(compat, PLUGIN, machine), column)]

    def row(tensorflow: Build) -> tuple[str, tuple[str, ...]]:
        return tensorflow.name, tuple(_cell(compat, tensorflow, plugins[0]) for plugins in columns)

    runs = itertools.groupby(tensorflows, row)
    rows = tuple(Row(name, span([build.version for build in run]), cells) for (name, cells), run in runs)
    return Grid(tuple(tuple(str(plugin.version) for plugin in plugins) for plugins in columns), rows)


def _cell(compat: Compat, tensorflow: Build, plugin: Build) -> str:
    link = compat.link(tensorflow, plugin)
    if link is None:
        return "?"
    return {"ok": "ok", "library_not_loaded": "lib"}.get(link.status, str(link.missing_count))


NO_PIN = "no JAX that jax-metal works with has a wheel for it"


@dataclass(frozen=True)
class JaxAdvice:
    machine: str
    pythons: tuple[str, ...]
    requirements: tuple[str, ...]  # with jax-metal; empty where none installs
    successor: tuple[str, ...]


def jax_advice(compat: Compat, machine: str) -> list[JaxAdvice]:
    def install(python: str) -> tuple[tuple[str, ...], ...]:
        successor = next(iter(jax_table.successors(compat, python, machine)), None)
        trios = (jax_table.best_trio(compat, python, machine), successor)
        return tuple(jax_table.requirements(compat, trio) if trio else () for trio in trios)

    runs = itertools.groupby(jax_table.pythons(compat, machine), install)
    return [JaxAdvice(machine, tuple(run), *installs) for installs, run in runs]


def all_builds(compat: Compat) -> list[Build]:
    every = (jax_table.builds(compat, name, machine) for name in JAX_MEMBERS for machine in MACHINES)
    return list(dict.fromkeys(itertools.chain.from_iterable(every)))


def ceiling(limit: jax_table.Limit) -> str:
    lifted = f" ({limit.with_variable} with {jax_table.PJRT_VARIABLE}=1)" if limit.with_variable else ""
    return f"{limit.newest_jaxlib}{lifted}"
