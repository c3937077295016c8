"""Picks from the table the pairs of TensorFlow and plugin that load and are reported to work."""

from __future__ import annotations

import functools
from collections.abc import Sequence
from typing import NamedTuple

from packaging.specifiers import SpecifierSet
from packaging.version import Version

from tfdoctor.knowledge.compat import PLUGIN, TENSORFLOWS, Compat
from tfdoctor.knowledge.compat_records import Build


class Pair(NamedTuple):
    tensorflow: Build
    plugin: Build


def installable(
    compat: Compat, name: str, python: str, machine: str, macos: Version | None = None
) -> list[Build]:
    """The final releases with code in them, oldest first."""
    return [
        build
        for build in compat.builds(name, machine)
        if python in build.pythons
        and build.contents == "code"
        and not build.version.is_prerelease
        and (macos is None or Version(build.macos) <= macos)
    ]


@functools.cache
def working_pairs(compat: Compat, python: str, machine: str, macos: Version | None = None) -> Sequence[Pair]:
    """Oldest first."""
    # On Intel, where both hold code, the plugin was built for tensorflow-macos and the reports are of that.
    names = TENSORFLOWS if machine == "arm64" else ("tensorflow-macos",)
    tensorflows = [build for name in names for build in installable(compat, name, python, machine, macos)]
    plugins = installable(compat, PLUGIN, python, machine, macos)
    return [
        Pair(tensorflow, plugin)
        for tensorflow in sorted(tensorflows, key=lambda build: build.version)
        for plugin in plugins
        if (link := compat.link(tensorflow, plugin))
        and link.status == "ok"
        and reported(compat, tensorflow, plugin) == "works"
        and _installs_from_wheels(tensorflow, python)
    ]


def _installs_from_wheels(tensorflow: Build, python: str) -> bool:
    if tensorflow.version.release[:2] == (2, 12) and python == "3.8":
        return False  # it requires jax, which has only source releases for that Python
    # Earlier ones pin a termcolor that has no wheel, and a NumPy from before Apple silicon.
    return tensorflow.version >= Version("2.7")


def best_pair(compat: Compat, python: str, machine: str) -> Pair | None:
    return next(reversed(working_pairs(compat, python, machine)), None)


def reported(compat: Compat, tensorflow: Build, plugin: Build) -> str | None:
    """The outcome that the reports give a pair. One failure outweighs any number of successes."""
    outcomes = {report.outcome for report in compat.reports(tensorflow.version, plugin.version)}
    return "fails" if "fails" in outcomes else "works" if outcomes else None


def true_range(
    compat: Compat, tensorflow: Version, package: str, mac: str | None, numpy: Version | None = None
) -> SpecifierSet:
    """All the table's bounds on a package, as one range. `mac` is the Mac's CPU, or None elsewhere."""
    return SpecifierSet(
        ",".join(str(bound.works) for bound in compat.bounds(tensorflow, package, mac, numpy))
    )
