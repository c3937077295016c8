"""Reads the releases of TensorFlow's companions that a Mac can install, and what each asks for."""

from __future__ import annotations

import email
from collections.abc import Callable, Sequence
from dataclasses import replace

from packaging.specifiers import SpecifierSet
from packaging.version import Version

from scripts.compat_table.index import Index, Wheel
from scripts.compat_table.measure import Release, declared_requirements, offered, read_releases
from scripts.compat_table.store import Store
from tfdoctor.knowledge.compat import MAC_TENSORFLOWS

# Those that are tied to some releases of TensorFlow, and the first release of each that is kept.
_SINCE = {
    "keras-hub": "0.16",
    "tensorflow-addons": "0.13",
    "tensorflow-decision-forests": "0.1",
    "tensorflow-io": "0.18",
    "tensorflow-serving-api": "2.13",
    "tensorflow-text": "2.5",
    "tf-keras": "2.14",
}
_RECORDED_REQUIREMENTS = ("tensorflow", "tensorflow-text")
# addons and io name their TensorFlow only in this extra.
_EXTRA = "tensorflow"


def measure_companions(index: Index, store: Store, progress: Callable[[str], None]) -> list[Release]:
    pythons = sorted({wheel.python for name in MAC_TENSORFLOWS for wheel in index.mac_wheels(name)})
    wheels = []
    for name, since in _SINCE.items():
        pure = [replace(wheel, python=python) for wheel in index.pure_wheels(name) for python in pythons]
        wheels += [
            each for each in offered([*index.mac_wheels(name), *pure]) if each.version >= Version(since)
        ]
    return read_releases(wheels, lambda own: _read_release(own, store), progress)


def _read_release(wheels: Sequence[Wheel], store: Store) -> Release:
    first = wheels[0]
    metadata = (store.metadata(first) / "METADATA").read_text("utf-8")
    allowed = SpecifierSet(email.message_from_string(metadata).get("Requires-Python", ""))
    wheels = [wheel for wheel in wheels if wheel.python in allowed] or wheels[-1:]
    machine = "arm64" if first.machine == "any" else first.machine
    declared = declared_requirements(metadata, wheels[-1].python, machine, _EXTRA)
    if "tensorflow-macos" in declared:
        declared["tensorflow"] = declared["tensorflow-macos"]
    requires = {name: {first.python: declared[name]} for name in _RECORDED_REQUIREMENTS if name in declared}
    return Release(first.name, first.version, first.machine, tuple(wheels), requires, (), None, has_code=True)
