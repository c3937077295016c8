"""The whole table as plain data, for JSON."""

from __future__ import annotations

from typing import Any

from packaging.specifiers import SpecifierSet
from packaging.version import Version

from tfdoctor.knowledge import compat_jax
from tfdoctor.knowledge.compat import MACHINES, PLUGIN, TENSORFLOWS, Compat
from tfdoctor.knowledge.compat_records import Build
from tfdoctor.knowledge.ranges import spelled
from tfdoctor.render.compat import jax
from tfdoctor.render.compat.summary import advice


def compat_json(compat: Compat) -> dict[str, Any]:
    builds = [
        build
        for machine in MACHINES
        for name in (*TENSORFLOWS, PLUGIN)
        for build in compat.builds(name, machine)
    ]
    return {
        "schema": 1,
        "measured": compat.measured,
        "install": [
            {
                "machine": machine,
                "python": python,
                "requirements": list(each.requirements),
                "obstacle": each.obstacle,
            }
            for machine in MACHINES
            for each in advice(compat, machine)
            for python in each.pythons
        ],
        "builds": [_build(build) for build in builds],
        "links": [
            {
                "machine": tensorflow.machine,
                "distribution": tensorflow.name,
                "tensorflow": str(tensorflow.version),
                "plugin": str(plugin.version),
                **_plain(link),
            }
            for tensorflow in builds
            if tensorflow.name != PLUGIN
            for plugin in compat.builds(PLUGIN, tensorflow.machine)
            if (link := compat.link(tensorflow, plugin))
        ],
        "reports": [_plain(report) for report in compat.all_reports()],
        "plugin_faults": [_plain(fault) for fault in compat.all_plugin_faults()],
        "bounds": [_plain(bound) for bound in compat.all_bounds()],
        "jax": {
            "install": [_plain(each) for each in jax.advice(compat)],
            "plugins": [_plain(plugin) for plugin in compat_jax.plugins(compat).values()],
            "jax_metal": [_plain(limit) for limit in compat_jax.limits(compat)],
            "bounds": [_plain(bound) for bound in compat_jax.bounds(compat)],
            "faults": [_plain(fault) for fault in compat_jax.faults(compat).values()],
            "builds": [_build(build) for build in jax.all_builds(compat)],
        },
    }


def _build(build: Build) -> dict[str, Any]:
    return {
        "name": build.name,
        "version": str(build.version),
        "machine": build.machine,
        "pythons": list(build.pythons),
        "macos": build.macos,
        "binary_macos": build.binary_macos,
        "contents": build.contents,
        "forwards_to": build.forwards_to,
        "requires": {
            package: {python: _value(build.requires(package, python)) for python in build.pythons}
            for package in build.read_requirements()
        },
        "uuids": list(build.uuids),
    }


def _plain(record: object) -> dict[str, Any]:
    return {name: _value(value) for name, value in vars(record).items()}


def _value(value: object) -> object:
    if isinstance(value, SpecifierSet):
        return spelled(value)
    if isinstance(value, Version):
        return str(value)
    return list(value) if isinstance(value, tuple) else value
