"""Reads the releases of jax, jaxlib and their plugins for Apple GPUs from the wheels."""

from __future__ import annotations

import email
import re
from collections.abc import Callable, Sequence
from dataclasses import replace

from packaging.specifiers import SpecifierSet
from packaging.version import Version

from scripts.compat_table.index import Index, Wheel
from scripts.compat_table.measure import MeasureError, Release, declared_requirements, offered, read_releases
from scripts.compat_table.store import JAX_VERSION_FILE, Store
from tfdoctor.knowledge.ranges import simplest, spelled
from tfdoctor.stacks.jax.found import JAX_PLUGINS

_RECORDED_REQUIREMENTS = ("jax", "jaxlib", "numpy", "ml-dtypes")
_FIRST_JAX = Version("0.4")  # a few wheels of 0.1 come before a long run of source releases


def measure_jax(index: Index, store: Store, progress: Callable[[str], None]) -> list[Release]:
    jaxlibs = offered(index.mac_wheels("jaxlib"))
    # A wheel for any Python 3 is of use only where jaxlib has one.
    pythons = sorted({wheel.python for wheel in jaxlibs})
    jaxes = [
        replace(wheel, python=python)
        for wheel in offered(index.pure_wheels("jax"))
        for python in pythons
        if wheel.version >= _FIRST_JAX
    ]
    plugins = [wheel for name in JAX_PLUGINS for wheel in offered(index.mac_wheels(name, pythons))]
    return read_releases([*jaxes, *jaxlibs, *plugins], lambda own: _read_release(own, store), progress)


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
