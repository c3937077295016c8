"""Reads builds from their wheels, and links each TensorFlow with each plugin."""

from __future__ import annotations

import email
import itertools
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from packaging.version import Version

from scripts.compat_table.index import Index, Wheel
from scripts.compat_table.store import PLUGIN_FOLDER, Store
from tfdoctor.gather.environment.binaries import link_plugin, tensorflow_libraries
from tfdoctor.knowledge.compat import MAC_TENSORFLOWS, PLUGIN
from tfdoctor.macho.image import read_image
from tfdoctor.records.packages import Link

_FIRST_TENSORFLOW = (2, 5)  # the first that takes plugins
_RECORDED_REQUIREMENTS = ("numpy", "protobuf", "keras", "ml-dtypes", *MAC_TENSORFLOWS)
DOWNLOADS_AT_ONCE = 4


class MeasureError(Exception):
    """A wheel gave no answer that belongs in the table."""


@dataclass(frozen=True)
class Release:
    """The wheels of one version for one CPU, oldest Python first, and what they say."""

    name: str
    version: Version
    machine: str
    wheels: tuple[Wheel, ...]
    requires: dict[str, dict[Version, str | None]]  # by package and Python
    uuids: tuple[str, ...]
    binary_macos: Version | None
    has_code: bool


@dataclass(frozen=True)
class Pair:
    tensorflow: Release
    plugin: Release
    link: Link


def measure(index: Index, store: Store, progress: Callable[[str], None]) -> tuple[list[Release], list[Pair]]:
    def read(wheels: Sequence[Wheel]) -> Release:
        progress(f"reading {wheels[0].name} {wheels[0].version} ({wheels[0].machine})")
        return _read_release(wheels, store)

    def link(tensorflow: Release) -> list[Pair]:
        progress(f"linking {tensorflow.name} {tensorflow.version} ({tensorflow.machine})")
        package = store.libraries(tensorflow.wheels[-1]) / "tensorflow"
        return [
            Pair(tensorflow, plugin, _link(package, library, plugin.machine))
            for plugin, library in plugins
            if plugin.machine == tensorflow.machine
        ]

    wheels = [wheel for name in (*MAC_TENSORFLOWS, PLUGIN) for wheel in index.mac_wheels(name)]
    with ThreadPoolExecutor(DOWNLOADS_AT_ONCE) as pool:
        releases = list(pool.map(read, _by_release(wheels)))
        plugins = [
            (release, library)
            for release in releases
            for library in (_plugins(store.libraries(release.wheels[-1])) if release.name == PLUGIN else ())
        ]
        pairs = [pair for linked in pool.map(link, filter(_is_linked, releases)) for pair in linked]
    return releases, pairs


def _by_release(wheels: Iterable[Wheel]) -> list[list[Wheel]]:
    groups: dict[tuple[str, str, Version], list[Wheel]] = {}
    for wheel in sorted(wheels, key=lambda wheel: (wheel.python, wheel.filename)):
        if wheel.name == PLUGIN or wheel.version.release >= _FIRST_TENSORFLOW:
            groups.setdefault((wheel.machine, wheel.name, wheel.version), []).append(wheel)
    return [groups[key] for key in sorted(groups)]


def _is_linked(release: Release) -> bool:
    # Intel's pre-releases are all long superseded, and each is a 200 MB download.
    superseded = release.machine == "x86_64" and release.version.is_prerelease
    return release.name != PLUGIN and release.has_code and not superseded


def _plugins(site: Path) -> list[Path]:
    return sorted(site.glob(f"{PLUGIN_FOLDER}/*.dylib"))


def _read_release(wheels: Sequence[Wheel], store: Store) -> Release:
    requires: dict[str, dict[Version, str | None]] = {name: {} for name in _RECORDED_REQUIREMENTS}
    images = []
    for wheel in wheels:
        site = store.headers(wheel)
        declared = declared_requirements((site / "METADATA").read_text("utf-8"), wheel.python, wheel.machine)
        for package, by_python in requires.items():
            by_python[wheel.python] = declared.get(package)
        libraries = tensorflow_libraries(site / "tensorflow") + _plugins(site)
        images += [read_image(str(library), wheel.machine, check_signature=False) for library in libraries]
    minimums = [Version(image.minimum_macos) for image in images if image.minimum_macos]
    return Release(
        name=wheels[0].name,
        version=wheels[0].version,
        machine=wheels[0].machine,
        wheels=tuple(wheels),
        requires={name: each for name, each in requires.items() if set(each.values()) != {None}},
        uuids=tuple(dict.fromkeys(image.uuid for image in images if image.uuid)),
        binary_macos=max(minimums, default=None),
        has_code=bool(images),
    )


def offered(wheels: Iterable[Wheel]) -> list[Wheel]:
    """What an installer picks from. jax-mps publishes a pre-release for nearly every commit."""
    return [wheel for wheel in wheels if not wheel.is_yanked and not wheel.version.is_prerelease]


def read_releases(
    wheels: Iterable[Wheel], read: Callable[[Sequence[Wheel]], Release], progress: Callable[[str], None]
) -> list[Release]:
    """`read` gets the wheels of one version for one CPU, oldest Python first."""

    def release_of(wheel: Wheel) -> tuple[str, str, Version]:
        return wheel.name, wheel.machine, wheel.version

    def announced(own: Sequence[Wheel]) -> Release:
        progress(f"reading {own[0].name} {own[0].version} ({own[0].machine})")
        return read(own)

    ordered = sorted(wheels, key=lambda wheel: (*release_of(wheel), wheel.python, wheel.filename))
    with ThreadPoolExecutor(DOWNLOADS_AT_ONCE) as pool:
        return list(pool.map(announced, [list(own) for _, own in itertools.groupby(ordered, release_of)]))


def declared_requirements(metadata: str, python: Version, machine: str, extra: str = "") -> dict[str, str]:
    """The specifiers that an installer applies on that Mac, by package, lower bounds first."""
    mac = {
        "extra": extra,
        "implementation_name": "cpython",
        "os_name": "posix",
        "platform_machine": machine,
        "platform_python_implementation": "CPython",
        "platform_system": "Darwin",
        "python_full_version": f"{python}.0",
        "python_version": str(python),
        "sys_platform": "darwin",
    }
    clauses: dict[str, set[str]] = {}
    for line in email.message_from_string(metadata).get_all("Requires-Dist", []):
        requirement = Requirement(line)
        if requirement.marker is None or requirement.marker.evaluate(mac):
            clauses.setdefault(canonicalize_name(requirement.name), set()).update(
                map(str, requirement.specifier)
            )
    return {
        name: ",".join(sorted(each, key=lambda clause: ("=~><!".index(clause[0]), clause)))
        for name, each in clauses.items()
    }


def _link(package: Path, plugin: Path, machine: str) -> Link:
    link = link_plugin(package, plugin, machine)
    if link.unreadable:
        raise MeasureError(f"{link.unreadable}: {link.problem}")
    return link
