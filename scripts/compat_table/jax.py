"""Reads the releases of jax, jaxlib and their plugins for Apple GPUs from the wheels."""

from __future__ import annotations

import email
import itertools
import re
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

from packaging.specifiers import SpecifierSet
from packaging.version import Version

from scripts.compat_table.index import Index, Wheel
from scripts.compat_table.measure import DOWNLOADS_AT_ONCE, MeasureError, Release, declared_requirements
from scripts.compat_table.store import JAX_VERSION_FILE, Store
from tfdoctor.knowledge.ranges import simplest, spelled
from tfdoctor.stacks.jax.found import JAX_PLUGINS

_RECORDED_REQUIREMENTS = ("jax", "jaxlib", "numpy", "ml-dtypes")
_FIRST_JAX = Version("0.4")  # a few wheels of 0.1 come before a long run of source releases


def measure_jax(index: Index, store: Store, progress: Callable[[str], None]) -> list[Release]:
    def read(wheels: Sequence[Wheel]) -> Release:
        progress(f"reading {wheels[0].name} {wheels[0].version} ({wheels[0].machine})")
        return _read_release(wheels, store)

    jaxlibs = _offered(index.mac_wheels("jaxlib"))
    # A wheel for any Python 3 is of use only where jaxlib has one.
    pythons = sorted({wheel.python for wheel in jaxlibs})
    jaxes = [
        replace(wheel, python=python)
        for wheel in _offered(index.pure_wheels("jax"))
        for python in pythons
        if wheel.version >= _FIRST_JAX
    ]
    plugins = [wheel for name in JAX_PLUGINS for wheel in _offered(index.mac_wheels(name, pythons))]
    wheels = sorted([*jaxes, *jaxlibs, *plugins], key=lambda w: (*_release_of(w), w.python, w.filename))
    with ThreadPoolExecutor(DOWNLOADS_AT_ONCE) as pool:
        return list(pool.map(read, [list(group) for _, group in itertools.groupby(wheels, _release_of)]))


def _release_of(wheel: Wheel) -> tuple[str, str, Version]:
    return wheel.name, wheel.machine, wheel.version


def _offered(wheels: Iterable[Wheel]) -> list[Wheel]:
    """What an installer picks from. jax-mps publishes a pre-release for nearly every commit."""
    return [wheel for wheel in wheels if not wheel.is_yanked and not wheel.version.is_prerelease]


def _read_release(wheels: Sequence[Wheel], store: Store) -> Release:
    # Markers tell the Pythons apart, so one wheel's metadata speaks for all.
    first, site = wheels[0], store.metadata(wheels[0])
    metadata = (site / "METADATA").read_text("utf-8")
    allowed = SpecifierSet(email.message_from_string(metadata).get("Requires-Python", ""))
    wheels = [wheel for wheel in wheels if wheel.python in allowed] or wheels[-1:]
    declared = {
        wheel.python: declared_requirements(metadata, wheel.python, wheel.machine) for wheel in wheels
    }
    if first.name == "jax":
        rule = _jaxlib_rule(first, (site / JAX_VERSION_FILE).read_text("utf-8"))
        for each in declared.values():
            each["jaxlib"] = spelled(simplest(rule & each.get("jaxlib", "")))
    requires = {
        name: {python: each.get(name) for python, each in declared.items()}
        for name in _RECORDED_REQUIREMENTS
        if any(name in each for each in declared.values())
    }
    return Release(first.name, first.version, first.machine, tuple(wheels), requires, (), None, has_code=True)


def _jaxlib_rule(jax: Wheel, version_file: str) -> SpecifierSet:
    """What jax checks at import, which older releases do not declare."""
    floor = re.search(r"""^_minimum_jaxlib_version = ["']([\d.]+)["']""", version_file, re.MULTILINE)
    if floor is None:
        raise MeasureError(f"{jax.filename} does not name its oldest jaxlib in {JAX_VERSION_FILE}")
    return SpecifierSet(f">={floor[1]},<={jax.version}")
