"""A change as the lines to write in a project file. Other systems keep what they had."""

from __future__ import annotations

import os
import shlex
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from packaging.specifiers import SpecifierSet

from tfdoctor.diagnose.projects import ProjectVerdict
from tfdoctor.diagnose.setups import pythons_of
from tfdoctor.diagnose.setups.project import is_installed_elsewhere
from tfdoctor.diagnose.setups.selection import (
    Demand,
    Install,
    demands_of,
    holds,
    linux,
    python_range,
    pythons_in,
)
from tfdoctor.knowledge.ranges import allows, is_within, parse_version, spelled
from tfdoctor.plan.change import Change
from tfdoctor.plan.choose import choose, package_cures
from tfdoctor.plan.edits.syntax import Line, joined, mac_markers, python_line, written
from tfdoctor.plan.recipes import cured_by, effects_of
from tfdoctor.records.cures import Require, Restate, of_kind
from tfdoctor.records.project import PYTHON, Entry, Syntax, names_mac
from tfdoctor.records.report import Finding, Fix


def with_edits(verdict: ProjectVerdict) -> list[Finding]:
    """Its findings. All those that need other pins share one edit, so that no two edits disagree."""
    setup, editor = verdict.setup, _Editor(verdict)
    findings = [each for each in verdict.ledger.findings if each.id not in setup.request.policy.ignore]
    change = None
    if any(map(package_cures, findings)):
        change = choose(setup, findings, "gpu")
        change = choose(setup, findings, "cpu") if change is None else change
    cured = [] if change is None else cured_by(setup, change, findings)
    restated = [f for f in findings if any(cure.name != PYTHON for cure in of_kind(Restate, f.cures))]
    shared = editor.edit(
        change if cured else None, cured, [c for f in restated for c in of_kind(Restate, f.cures)]
    )

    def fix_for(finding: Finding) -> Fix:
        if shared and finding in (*cured, *restated):
            return shared
        pythons = (cure.specifier for cure in of_kind(Restate, finding.cures) if cure.name == PYTHON)
        return next(map(editor.python_fix, pythons), finding.fix)

    return [replace(finding, fix=fix_for(finding)) for finding in verdict.ledger.findings]


class _Editor:
    def __init__(self, verdict: ProjectVerdict) -> None:
        self._verdict, self._setup = verdict, verdict.setup
        setup, manifest = verdict.setup, verdict.setup.manifest
        self._source = manifest.source or manifest
        self._entries = Install(self._source, setup.install.sections).entries(setup.platform)
        self._is_generated = manifest.relock is not None and manifest.source is None
        self._plugins = [name for stack in setup.known_stacks for name in stack.plugins]
        if self._is_generated:
            written_by_people = (PYTHON, *(name for stack in setup.stacks for name in stack.own_packages))
            self._entries = [each for each in self._entries if each.name in written_by_people]

    def edit(
        self, change: Change | None, cured: Sequence[Finding], restated: Sequence[Restate]
    ) -> Fix | None:
        pins, replaced = ({}, []) if change is None else self._pins(change, cured)
        for cure in restated:
            if cure.name not in (*pins, *(entry.name for entry in replaced)):
                # A lock holds the version, and the file that it was made from holds the range.
                own = [
                    entry.ranges[-1]
                    for entry in self._entries
                    if entry.name == cure.name and not cure.replaces
                ]
                pins[cure.name] = own[-1] if own else cure.specifier
            replaced += [entry for entry in self._entries if entry.name in cure.replaces]
        if not (pins or replaced):
            return None
        fix = self._rewrite(pins, replaced)
        notes = () if change is None else self._notes(change, cured)
        return replace(fix, summary=" ".join([*notes, fix.summary]))

    def _pins(self, change: Change, cured: Sequence[Finding]) -> tuple[dict[str, str], list[Entry]]:
        """The ranges to write, and the entries that go besides."""
        setup, target = self._setup, change.target
        pins: dict[str, SpecifierSet] = {}
        replaced: list[Entry] = []
        for stack, pick in target.changed.items():
            # A plugin that goes may have been what brought the framework.
            if not pick.is_kept or any(map(stack.is_plugin, change.remove)):
                pins.update({release.name: release.pin for release in pick.releases})
                is_foreign = setup.resolved(stack.resolver).is_not_for_macs
                replaced += [e for e in self._entries if e.name in stack.own_packages or is_foreign(e)]
        own = {name for stack in target.picks for name in stack.own_packages}
        required = {cure.name for finding in cured for cure in of_kind(Require, finding.cures)}
        demands = demands_of(self._entries, self._source)
        for name in dict.fromkeys([*change.install, *change.implied]):
            wanted = change.implied.get(name, change.install.get(name, SpecifierSet()))
            if name in demands:
                declared, demand = target.declared(setup, name), demands[name]
                is_right = demand.meets(wanted) and all(
                    is_within(each & declared, wanted) for each in demand.ranges
                )
                is_needed = not is_right and (name in change.install or not demand.meets(wanted))
            else:  # a lock's tool moves by itself a companion that the project does not name
                is_needed = name in change.install and (
                    name in (*required, *target.bounded) or name not in setup.packages
                )
            if is_needed and name not in own:
                pins[name] = wanted
        return {name: spelled(specifier) for name, specifier in pins.items()}, replaced

    def _notes(self, change: Change, cured: Sequence[Finding]) -> Iterator[str]:
        setup, named = self._setup, self._verdict.pythons
        effects = effects_of(setup, change, cured)
        for stack, effect in effects.items():
            yield from stack.releases.notes(setup, effect)
        builds = [
            each.build for pick in change.target.changed.values() for each in pick.releases if each.build
        ]
        working = [
            python for python in pythons_of(builds) if all(python in build.pythons for build in builds)
        ]
        # A lock must hold for the oldest Python that the project allows, so that one must take the pins.
        if working and (named[0] if named else setup.python) not in working:
            pythons = [python for python in working if python in named] or working
            line = self._python_line(python_range(pythons), pythons[-1]) if named else None
            span = pythons[0] + (f" to {pythons[-1]}" if pythons[1:] else "")
            yield f"Use Python {span}{f': set `{line}`' if line else ''}."

    def _is_for_macs_only(self, name: str) -> bool:
        return name in self._plugins or any(name in stack.mac_only for stack in self._setup.known_stacks)

    def _python_line(self, specifier: str, newest: str) -> str | None:
        own = [entry.syntax for entry in self._entries if entry.name == PYTHON]
        return python_line(specifier, own[-1] if own else self._source.syntax, newest)

    def python_fix(self, specifier: str) -> Fix:
        allowed = pythons_in(Demand(ranges=(SpecifierSet(specifier),)))
        known = self._setup.known_stacks[0].releases.pythons(self._setup.platform.machine)
        newest = ([python for python in allowed if python in known] or allowed or [specifier])[-1]
        line = self._python_line(specifier, newest)
        if line is None:
            return Fix(f"Use Python {newest} on a Mac.")
        return self._fix([entry for entry in self._entries if entry.name == PYTHON][-1:], [line], "")

    def _rewrite(self, pins: Mapping[str, str], replaced: Sequence[Entry]) -> Fix:
        old = [entry for entry in self._entries if entry.name in pins or entry in replaced]
        # A range in another file or section is narrowed by the new pin, and can stay as it is.
        home = max(reversed(old), key=lambda entry: entry.name in self._plugins, default=None)
        old = [e for e in old if home is None or _place(e) == _place(home) or not _is_harmless(e, pins)]
        syntax = home.syntax if home else self._source.syntax
        here, others = mac_markers(self._setup.platform.machine)
        is_marked = any(entry.marker for entry in old) and self._source.syntax != "pixi"
        is_shared = is_marked or is_installed_elsewhere(self._source, self._setup.python)
        lines = [line for entry in old if is_shared for line in self._kept(entry, others, syntax, pins)]
        for name, specifier in pins.items():
            # A Pipfile has one entry for each name, which every system then shares.
            is_for_all = syntax == "pipfile" and not self._is_for_macs_only(name)
            lines.append(Line(name, specifier, here if is_shared and not is_for_all else ""))
        lines.sort(key=lambda line: list(pins).index(line.name) if line.name in pins else -1)
        return self._fix(old, written(joined(lines, here, others), syntax), self._table(syntax, is_shared))

    def _kept(self, entry: Entry, others: str, syntax: Syntax, pins: Mapping[str, str]) -> list[Line]:
        """What stays of an old line, for other systems."""
        if syntax == "pixi" or (syntax == "pipfile" and entry.name in pins):
            return []
        kept = []
        if syntax == "poetry":  # one key holds the entries for all systems
            siblings = (
                e for e in self._source.entries if e.name == entry.name and _place(e) == _place(entry)
            )
            kept = [Line(e.name, _ranges(e), e.marker, e.extras) for e in siblings if e not in self._entries]
        is_for_macs = self._is_for_macs_only(entry.name) or names_mac(entry.section)
        if holds(entry.marker, linux(self._setup.python)) and not is_for_macs and entry.origin == "index":
            marker = f"({entry.marker}) and ({others})" if entry.marker else others
            kept.append(Line(entry.name, _ranges(entry), marker, entry.extras))
        return kept

    def _table(self, syntax: Syntax, is_shared: bool) -> str:
        if syntax != "pixi":
            return " under `pip:`" if syntax == "conda" else ""
        prefix = "tool.pixi." if self._source.file.endswith("pyproject.toml") else ""
        platform = "osx-arm64" if self._setup.platform.machine == "arm64" else "osx-64"
        return f" under [{prefix}{f'target.{platform}.' if is_shared else ''}pypi-dependencies]"

    def _fix(self, old: list[Entry], lines: list[str], table: str) -> Fix:
        manifest, code = self._setup.manifest, "\n".join(lines)
        if manifest.kind == "listing":
            return Fix("Install these in place of the listed ones.", code=code)
        if self._is_generated:
            return Fix(
                f"Write this in the file that this one is made from, then run `{manifest.relock}`.", code=code
            )
        places = "" if table.startswith(" under [") and "target." in table else _places(old)
        lead = f"Replace {places} with this{table}" if places else f"Add this to {self._source.file}{table}"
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
