"""Turns new pins into the lines to write in a project file. Other systems keep what they had."""

from __future__ import annotations

import os
import shlex
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Generic

from packaging.specifiers import SpecifierSet
from packaging.version import Version

from tfdoctor.diagnose.manifests.engine import R, Verdict
from tfdoctor.diagnose.manifests.intent import is_installed_elsewhere
from tfdoctor.diagnose.manifests.selection import Install, Place, holds
from tfdoctor.knowledge.ranges import allows, parse_version, spelled
from tfdoctor.plan.manifests.pins import Pins
from tfdoctor.plan.manifests.syntax import Line, joined, mac_markers, python_line, written
from tfdoctor.records.facts import Request
from tfdoctor.records.project import PYTHON, Entry, Syntax, names_mac
from tfdoctor.records.report import INTERNAL_ERROR, Finding, Fix


class Editor(ABC, Generic[R]):
    def __init__(self, verdict: Verdict[R], request: Request) -> None:
        self._verdict, self._request = verdict, request
        self._resolution = resolution = verdict.resolution
        manifest = resolution.manifest
        self._is_generated = manifest.relock is not None and manifest.source is None
        source = manifest.source or manifest
        self._source = replace(resolution, install=Install(source, resolution.install.sections))
        self._entries = self._source.install.entries(resolution.place)
        if self._is_generated:
            written_by_people = (*resolution.FRAMEWORKS, *resolution.PLUGINS, PYTHON)
            self._entries = [e for e in self._entries if e.name in written_by_people]

    def findings(self) -> tuple[Finding, ...]:
        """The verdict's, each with its edit."""
        return tuple(replace(each, fix=self._fix_for(each) or each.fix) for each in self._verdict.findings)

    @abstractmethod
    def _cure(self, finding: Finding) -> Fix | None:
        """For a finding that is particular to the stack."""

    @abstractmethod
    def _move_pair(self) -> Fix | None:
        """To the nearest releases that work together."""

    def _fix_for(self, finding: Finding) -> Fix | None:
        if finding.id == INTERNAL_ERROR or "macos" in finding.evidence:
            return None
        if finding.evidence.get("only_some_pythons"):
            return self._narrow_python()
        if finding.id == "plugin-needs-marker":
            return self._add_marker(finding.evidence["package"])
        return self._cure(finding)

    def _add_marker(self, plugin: str) -> Fix:
        others = (self._fix_for(f) for f in self._verdict.findings if f.id != "plugin-needs-marker")
        if any(fix and plugin in (fix.code or "") for fix in others):
            return Fix("The lines above add the marker.")
        own = [entry for entry in self._entries if entry.name == plugin]
        return self._rewrite({plugin: (own or self._resolution.demand(plugin).entries)[-1].ranges[-1]})

    def _is_for_macs_only(self, name: str) -> bool:
        return name in (*self._resolution.PLUGINS, "tensorflow-macos")

    def _move_to(self, pins: Pins, replaces: Callable[[Entry], bool]) -> Fix:
        fix = self._rewrite(pins.specifiers, replaces)
        named = self._verdict.pythons
        # A lock must hold for the oldest Python that the project allows, so that one must take the pins.
        if (named[0] if named else self._resolution.python) in pins.pythons:
            return fix
        pythons = tuple(python for python in pins.pythons if python in named) or pins.pythons
        span = pythons[0] + (f" to {pythons[-1]}" if pythons[1:] else "")
        line = self._python_line(_range(pythons), pythons[-1])
        change = f": set `{line}`" if line and named else ""
        return replace(fix, summary=f"Use Python {span}{change}. {fix.summary}")

    def _narrow_python(self) -> Fix | None:
        failing = {
            python
            for f in self._verdict.findings
            if f.evidence.get("only_some_pythons")
            for python in f.evidence["pythons"]
        }
        working = tuple(python for python in self._verdict.pythons if python not in failing)
        # Where some Pythons get a bad pair, the pair is what to change.
        if any(
            f.id == "plugin-cannot-load" and f.evidence.get("only_some_pythons")
            for f in self._verdict.findings
        ):
            return self._move_pair()
        return self._python_fix(_range(working), working[-1]) if working else None

    def _python_line(self, specifier: str, newest: str) -> str | None:
        own = [entry.syntax for entry in self._entries if entry.name == PYTHON]
        return python_line(specifier, own[-1] if own else self._source.manifest.syntax, newest)

    def _python_fix(self, specifier: str, newest: str) -> Fix:
        line = self._python_line(specifier, newest)
        if line is None:
            return Fix(f"Use Python {newest} on a Mac.")
        old = [entry for entry in self._entries if entry.name == PYTHON][-1:]
        return self._fix(old, [line], "")

    def _rewrite(
        self, pins: Mapping[str, str], replaces: Callable[[Entry], bool] = lambda entry: False
    ) -> Fix:
        old = [entry for entry in self._entries if entry.name in pins or replaces(entry)]
        # A range in another file or section is narrowed by the new pin, and can stay as it is.
        home = max(reversed(old), key=lambda e: e.name in self._resolution.PLUGINS, default=None)
        old = [e for e in old if home is None or _place(e) == _place(home) or not _is_harmless(e, pins)]
        syntax = home.syntax if home else self._source.manifest.syntax
        here, others = mac_markers(self._resolution.place.machine)
        is_shared = self._is_shared(old)
        lines = [line for entry in old for line in self._kept(entry, others, is_shared, syntax, pins)]
        for name, specifier in pins.items():
            # A Pipfile has one entry for each name, which every system then shares.
            is_for_all = syntax == "pipfile" and not self._is_for_macs_only(name)
            lines.append(Line(name, specifier, here if is_shared and not is_for_all else ""))
        lines.sort(key=lambda line: list(pins).index(line.name) if line.name in pins else -1)
        return self._fix(
            old, written(joined(lines, here, others), syntax), self._table(syntax, is_shared, old)
        )

    def _is_shared(self, old: list[Entry]) -> bool:
        is_marked = any(entry.marker for entry in old) and self._source.manifest.syntax != "pixi"
        return is_marked or is_installed_elsewhere(self._source.manifest, self._resolution.place)

    def _kept(
        self, entry: Entry, others: str, is_shared: bool, syntax: Syntax, pins: Mapping[str, str]
    ) -> list[Line]:
        """What stays of an old line, for other systems."""
        if not is_shared or syntax == "pixi" or (syntax == "pipfile" and entry.name in pins):
            return []
        kept = []
        if syntax == "poetry":  # one key holds the entries for all systems
            siblings = (
                e
                for e in self._source.manifest.entries
                if e.name == entry.name and _place(e) == _place(entry)
            )
            kept = [Line(e.name, _ranges(e), e.marker, e.extras) for e in siblings if e not in self._entries]
        on_linux = holds(entry.marker, Place(self._resolution.python, "x86_64", "Linux"))
        if (
            on_linux
            and not self._is_for_macs_only(entry.name)
            and not names_mac(entry.section)
            and entry.origin == "index"
        ):
            marker = f"({entry.marker}) and ({others})" if entry.marker else others
            kept.append(Line(entry.name, _ranges(entry), marker, entry.extras))
        return kept

    def _table(self, syntax: Syntax, is_shared: bool, old: list[Entry]) -> str:
        if syntax == "conda":
            return " under `pip:`"
        if syntax != "pixi":
            return ""
        prefix = "tool.pixi." if self._source.manifest.file.endswith("pyproject.toml") else ""
        platform = "osx-arm64" if self._resolution.place.machine == "arm64" else "osx-64"
        return f" under [{prefix}{f'target.{platform}.' if is_shared else ''}pypi-dependencies]"

    def _fix(self, old: list[Entry], lines: list[str], table: str) -> Fix:
        manifest = self._resolution.manifest
        code = "\n".join(lines)
        if manifest.kind == "listing":
            return Fix("Install these in place of the listed ones.", code=code)
        if self._is_generated:
            again = manifest.relock
            return Fix(f"Write this in the file that this one is made from, then run `{again}`.", code=code)
        places = _places(old) if not (table.startswith(" under [") and "target." in table) else ""
        lead = (
            f"Replace {places} with this{table}"
            if places
            else f"Add this to {self._source.manifest.file}{table}"
        )
        if manifest.relock is None:
            return Fix(lead + (", with their hashes." if manifest.kind == "lock" else "."), code=code)
        folder = os.path.dirname(manifest.file)
        command = f"(cd {shlex.quote(folder)} && {manifest.relock})" if folder else manifest.relock
        return Fix(f"{lead}, then renew the lock.", (command,), code)


def _ranges(entry: Entry) -> str:
    return " || ".join(spelled(SpecifierSet(each)) for each in entry.ranges)


def _place(entry: Entry) -> tuple[str, str]:
    return entry.file, entry.section


def _is_harmless(entry: Entry, pins: Mapping[str, str]) -> bool:
    if entry.name not in pins or entry.extras:
        return False
    # The other formats are tables, which may hold a name only once.
    can_repeat = entry.syntax in ("requirements", "pyproject", "setup.cfg") and entry.origin == "index"
    pinned = parse_version(pins[entry.name].removeprefix("=="))
    return entry.ranges == ("",) or bool(
        can_repeat and pinned and any(allows(SpecifierSet(each), pinned) for each in entry.ranges)
    )


def _places(entries: list[Entry]) -> str:
    files: dict[str, list[int]] = {}
    for entry in entries:
        files.setdefault(entry.file, []).extend([entry.line] if entry.line else [])
    parts = []
    for file, numbers in files.items():
        *first, last = map(str, sorted(set(numbers))) if numbers else ["?"]
        parts.append(f"lines {', '.join(first)} and {last} of {file}" if first else f"line {last} of {file}")
    return " and ".join(parts)


def _range(pythons: tuple[str, ...]) -> str:
    return f">={pythons[0]},<3.{Version(pythons[-1]).minor + 1}"
