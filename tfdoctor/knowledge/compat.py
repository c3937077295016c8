"""Answers questions from compat.yaml. Each section is parsed and validated when it is first needed."""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterator, Mapping
from typing import Any, TypeVar

from packaging.specifiers import SpecifierSet
from packaging.version import Version

from tfdoctor.knowledge import compat_entries as entries
from tfdoctor.knowledge.compat_entries import Bound, Build, LinkResult, PairReport, PluginFault
from tfdoctor.knowledge.data import KnowledgeError, load_data

PLUGIN = "tensorflow-metal"
MAC_TENSORFLOWS = ("tensorflow", "tensorflow-macos")
MACHINES = ("arm64", "x86_64")

_FORMAT = 1
_Parsed = TypeVar("_Parsed")


class Compat:
    def __init__(self, document: Mapping[str, Any]) -> None:
        self._document = document
        self._parsed: dict[str, Any] = {}
        if self._read(int, "format") != _FORMAT:
            raise KnowledgeError(f"compat.yaml: format: expected {_FORMAT}")
        self.measured = self._read(entries.text, "measured")

    def builds(self, name: str, machine: str, section: str = "builds") -> tuple[Build, ...]:
        """Ascending, with pre-releases."""

        def parse(group: Any) -> tuple[Build, ...]:
            return tuple(sorted(self._builds(name, machine, group), key=lambda build: build.version))

        return self._read(parse, section, f"{name} {machine}")

    def build(self, name: str, version: Version, machine: str) -> Build | None:
        return next((build for build in self.builds(name, machine) if build.version == version), None)

    def code_of(self, build: Build) -> Build | None:
        """The build whose code an install of this one gives: itself, the one it forwards to, or none."""
        if build.forwards_to is None:
            return build if build.contents == "code" else None
        wanted = build.requires(build.forwards_to, build.pythons[-1]) or SpecifierSet()
        with_code = [
            each for each in self.builds(build.forwards_to, build.machine) if each.contents == "code"
        ]
        return next((each for each in reversed(with_code) if wanted.contains(each.version, True)), None)

    def link(self, tensorflow: Build, plugin: Build) -> LinkResult | None:
        """None for a pair that was not measured."""
        code = self.code_of(tensorflow)
        if code is None or code.machine != plugin.machine:
            return None
        grid = self._read(_link_grid, "links", f"{code.name} {code.machine}")
        return grid.get(code.version, {}).get(plugin.version)

    def all_bounds(self) -> tuple[Bound, ...]:
        return self.listed(Bound, "bounds")

    def all_reports(self) -> tuple[PairReport, ...]:
        return self.listed(PairReport, "reports")

    def all_plugin_faults(self) -> tuple[PluginFault, ...]:
        return self.listed(PluginFault, "plugin_faults")

    def bounds(
        self, tensorflow: Version, package: str, mac: str | None = None, numpy: Version | None = None
    ) -> tuple[Bound, ...]:
        return tuple(
            each
            for each in self.all_bounds()
            if each.package == package
            and each.mac in (None, mac)
            and covers(each.tensorflow, tensorflow)
            and (each.under_numpy is None or (numpy is not None and covers(each.under_numpy, numpy)))
        )

    def reports(self, tensorflow: Version, plugin: Version) -> tuple[PairReport, ...]:
        of_plugin = (each for each in self.all_reports() if covers(each.plugin, plugin))
        return tuple(each for each in of_plugin if covers(each.tensorflow, tensorflow))

    def plugin_faults(self, plugin: Version) -> tuple[PluginFault, ...]:
        return tuple(each for each in self.all_plugin_faults() if covers(each.plugin, plugin))

    def _builds(self, name: str, machine: str, group: Any) -> Iterator[Build]:
        uuids = self._read(lambda value: _by_version(value, entries.texts), "uuids", f"{name} {machine}")
        required = "pythons" if machine == "any" else "pythons macos"
        for key, value in entries.mapping(group).items():
            entry = entries.fields(value, required, "binary_macos forwards_to empty requires")
            pythons = tuple(map(str, sorted(entries.versions(entry["pythons"]))))
            binary_macos = entries.version_text(entry["binary_macos"]) if "binary_macos" in entry else None
            forwards_to = entries.text(entry["forwards_to"]) if "forwards_to" in entry else None
            try:
                declared = entries.requirements(entry.get("requires", {}))
            except (TypeError, ValueError) as error:
                raise ValueError(f"{key}: {error}") from None
            for version in entries.versions(key):
                yield Build(
                    name=name,
                    version=version,
                    machine=machine,
                    pythons=pythons,
                    macos=entries.version_text(entry.get("macos", "0")),
                    binary_macos=binary_macos,
                    contents="forwards" if forwards_to else "empty" if entry.get("empty") else "code",
                    forwards_to=forwards_to,
                    declared=declared,
                    uuids=uuids.get(version, ()),
                )

    def listed(self, kind: type[_Parsed], section: str) -> tuple[_Parsed, ...]:
        return self._read(
            lambda value: tuple(entries.record(kind, each) for each in entries.sequence(value)), section
        )

    def _read(self, parse: Callable[[Any], _Parsed], section: str, group: str | None = None) -> _Parsed:
        """A top-level section, or one group in it. A group that the table lacks reads as empty."""
        place = f"{section}: {group}" if group else section
        if place not in self._parsed:
            if section not in self._document:
                raise KnowledgeError(f"compat.yaml: {place}: the section is missing")
            value = self._document[section]
            try:
                self._parsed[place] = parse(entries.mapping(value).get(group, {}) if group else value)
            except (TypeError, ValueError) as error:
                raise KnowledgeError(f"compat.yaml: {place}: {' '.join(str(error).split())}") from None
        parsed: _Parsed = self._parsed[place]
        return parsed


@functools.cache
def load_compat() -> Compat:
    return Compat(load_data("compat"))


def covers(specifier: SpecifierSet, version: Version) -> bool:
    # By its release alone, so that 2.18.0rc1 falls on the same side of "<2.18" and ">=2.18" as 2.18.0.
    return specifier.contains(entries.version(version.base_version))


def _link_grid(group: Any) -> dict[Version, dict[Version, LinkResult]]:
    return _by_version(group, lambda row: _by_version(row, entries.link))


def _by_version(value: Any, parse: Callable[[Any], _Parsed]) -> dict[Version, _Parsed]:
    found: dict[Version, _Parsed] = {}
    for key, each in entries.mapping(value).items():
        found |= dict.fromkeys(entries.versions(key), parse(each))
    return found
