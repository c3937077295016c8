"""A change as the lines to write in a project file. Other systems keep what they had."""

from __future__ import annotations

import os
import shlex
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from packaging.specifiers import SpecifierSet
from packaging.version import Version

from tfdoctor.diagnose.projects import ProjectVerdict
from tfdoctor.diagnose.setups import pythons_of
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
from tfdoctor.plan.edits.syntax import joined, mac_markers, python_line, written
from tfdoctor.plan.recipes import cured_by, effects_of
from tfdoctor.records.cures import Require, Restate, of_kind
from tfdoctor.records.edits import Edit, Line
from tfdoctor.records.project import PYTHON, Entry, Syntax, names_mac
from tfdoctor.records.report import Finding, Fix

_PIXI_TARGETS = {"arm64": "osx-arm64", "x86_64": "osx-64"}
_BY_HAND = "so `tfdoctor fix` leaves this edit to you. To keep them as they are,"
_ONE_VERSION = (
    f"Pipenv locks one version of a package for all systems: Linux and Windows would change too, {_BY_HAND} "
    "put the Mac's pins in a requirements-mac.txt."
)
_ONE_PYTHON = f"Linux and Windows would lose their Python too, {_BY_HAND} give Macs a file of their own."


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

    def advised(finding: Finding) -> Finding:
        advice = shared if finding in (*cured, *restated) else None
        pythons = (cure.specifier for cure in of_kind(Restate, finding.cures) if cure.name == PYTHON)
        is_needed = finding.severity == "error"  # or else other systems would lose a Python for nothing
        advice = advice or next((editor.python_fix(each, is_needed) for each in pythons), None)
        if advice is None:
            return finding
        notes = {"notes": list(advice.notes)} if advice.notes else {}
        return replace(finding, fix=advice.fix, evidence={**finding.evidence, **notes})

    return list(map(advised, verdict.ledger.findings))


def run_beside(file: str, command: str) -> str:
    folder = os.path.dirname(file)
    return f"(cd {shlex.quote(folder)} && {command})" if folder else command


def repinning(verdict: ProjectVerdict, pins: Mapping[str, str]) -> Edit | None:
    """Gives Macs these pins."""
    return _Editor(verdict).rewrite(pins, [], keeps_extras=True).edit


class _Advice(NamedTuple):
    fix: Fix
    notes: tuple[str, ...] = ()  # to be read after its lines


class _Editor:
    def __init__(self, verdict: ProjectVerdict) -> None:
        self._verdict, self._setup = verdict, verdict.setup
        setup, manifest = verdict.setup, verdict.setup.manifest
        self._source = manifest.source or manifest
        self._entries = Install(self._source, setup.install.sections).entries(setup.platform)
        self._is_generated = manifest.relock is not None and manifest.source is None
        self._known_pythons = setup.known_stacks[0].releases.pythons(setup.platform.machine)
        self._plugins = [name for stack in setup.known_stacks for name in stack.plugins]
        if self._is_generated:
            written_by_people = (PYTHON, *(name for stack in setup.stacks for name in stack.own_packages))
            self._entries = [each for each in self._entries if each.name in written_by_people]

    def edit(
        self, change: Change | None, cured: Sequence[Finding], restated: Sequence[Restate]
    ) -> _Advice | None:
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
        if change is None:
            return self._advice(self.rewrite(pins, replaced))
        builds = [r.build for pick in change.target.changed.values() for r in pick.releases if r.build]
        working = [python for python in pythons_of(builds) if all(python in each.pythons for each in builds)]
        effects = effects_of(self._setup, change, cured)
        notes = [note for stack, each in effects.items() for note in stack.releases.notes(self._setup, each)]
        named = self._verdict.pythons
        # A lock must hold for the oldest Python that the project allows, so that one must take the pins.
        if not working or (named[0] if named else self._setup.python) in working:
            is_capped = bool(working and named and Version(named[-1]) > Version(working[-1]))
            fix = self.rewrite(pins, replaced, working[-1] if is_capped else None)
            return self._advice(fix, notes)
        pythons = [python for python in working if python in named] or working
        # The later Pythons stay allowed, since other systems may be using them.
        floor = pythons[0] if pythons[0] in named else pythons[-1]
        is_capped = bool(named) and Version(named[-1]) > Version(pythons[-1])
        is_open = is_capped and named[-1] == self._known_pythons[-1]
        allowed = f">={floor}" if is_open else python_range([floor, named[-1] if is_capped else pythons[-1]])
        line = self._python_line(allowed, pythons[-1]) if named else None
        is_capped = is_capped and allowed in (line or "")
        span = pythons[0] + (f" to {pythons[-1]}" if pythons[1:] else "")
        lead = f"Use Python {span}{f': set `{line}`' if line else ''}."
        fix, stated = (
            self.rewrite(pins, replaced, pythons[-1] if is_capped else None),
            [each for each in self._entries if each.name == PYTHON],
        )
        edit = replace(fix.edit, python=(stated[-1], line)) if fix.edit and stated and line else fix.edit
        return self._advice(replace(fix, summary=f"{lead} {fix.summary}", edit=edit), notes, allowed)

    def _advice(self, fix: Fix, notes: Sequence[str] = (), pythons: str = "") -> _Advice:
        """`pythons` is the range that the edit gives the project."""
        leading = [note for note in notes if "lines below" in note]
        later = [note for note in notes if note not in leading]
        if fix.edit and self._setup.serves_others and (why := self._why_others_change(fix.edit, pythons)):
            fix, later = replace(fix, edit=None), [why, *later]
        return _Advice(replace(fix, summary=" ".join([*leading, fix.summary])), tuple(later))

    def _why_others_change(self, edit: Edit, pythons: str) -> str | None:
        """Markers spare other systems, but for a Pipfile's packages and the project's Python."""
        if edit.python and (named := self._verdict.pythons):
            is_range = pythons in edit.python[1]
            if not (is_range and SpecifierSet(pythons).contains(named[-1])):
                return _ONE_PYTHON
        if edit.syntax != "pipfile":
            return None
        old = [Line(each.name, _ranges(each), each.marker, each.extras) for each in edit.replaced]
        new = [*edit.added, *(line for each in edit.replaced.values() for line in each)]
        changed = set(old).symmetric_difference(new)
        return (
            _ONE_VERSION if any(holds(each.marker, linux(self._setup.python)) for each in changed) else None
        )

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
            else:
                is_needed = name in change.install and (
                    name in (*required, *target.bounded) or not self._follows_unasked(name)
                )
            if is_needed and name not in own:
                pins[name] = wanted
        return {name: spelled(specifier) for name, specifier in pins.items()}, replaced

    def _follows_unasked(self, name: str) -> bool:
        """A lock's tool moves by itself what is tied to a framework's release, but not setuptools, say."""
        package, stacks = self._setup.packages.get(name), self._setup.stacks
        return package is not None and any(
            name in stack.releases.in_step or self._setup.requirements(package).keys() & stack.own_packages
            for stack in stacks
        )

    def _python_line(self, specifier: str, newest: str) -> str | None:
        own = [entry.syntax for entry in self._entries if entry.name == PYTHON]
        return python_line(specifier, own[-1] if own else self._source.syntax, newest)

    def python_fix(self, specifier: str, is_needed: bool) -> _Advice:
        allowed = pythons_in(Demand(ranges=(SpecifierSet(specifier),)))
        known = self._known_pythons
        newest = ([python for python in allowed if python in known] or allowed or [specifier])[-1]
        line = self._python_line(specifier, newest)
        if line is None:
            return _Advice(Fix(f"Use Python {newest} on a Mac."))
        own = [entry for entry in self._entries if entry.name == PYTHON][-1:]
        edit = Edit(self._source.file, self._source.syntax, {}, python=(own[0], line)) if own else None
        return self._advice(self._fix(own, [line], "", edit if is_needed else None), pythons=specifier)

    def rewrite(
        self,
        pins: Mapping[str, str],
        replaced: Sequence[Entry],
        newest: str | None = None,
        keeps_extras: bool = False,
    ) -> Fix:
        """`newest` is the last Python that the pins are for, where the project allows later ones."""
        old = [entry for entry in self._entries if entry.name in pins or entry in replaced]
        # A range in another file or section is narrowed by the new pin, and can stay as it is.
        home = max(reversed(old), key=lambda entry: entry.name in self._plugins, default=None)
        old = [e for e in old if home is None or _place(e) == _place(home) or not _is_harmless(e, pins)]
        syntax = home.syntax if home else self._source.syntax
        span = (None, None) if syntax in ("pipfile", "pixi") else self._python_span(newest)
        here, others = mac_markers(self._setup.platform.machine, *span)
        is_marked = any(entry.marker for entry in old) and self._source.syntax != "pixi"
        is_shared = is_marked or any(span) or self._setup.is_installed_elsewhere
        if is_shared and syntax in ("conda", "pixi"):  # there the Mac's own lines win over these
            old = [
                e
                for e in old
                if self._setup.is_for_macs_only(e.name) or (syntax, e.origin) == ("conda", "index")
            ]
        new = {}
        for name, specifier in pins.items():
            marker = here if is_shared else ""
            if syntax == "pipfile" and not self._setup.is_for_macs_only(name):
                # Its lock has one entry for each name, so a new marker would take the package from Linux.
                marker = next((e.marker for e in old if e.name == name), "")
            extras = next((e.extras for e in old if e.name == name and keeps_extras), ())
            new[name] = Line(name, specifier, marker, extras)
        kept = {entry: self._kept(entry, others, entry.syntax, pins) if is_shared else [] for entry in old}
        lines = [*(line for each in kept.values() for line in each), *new.values()]
        lines.sort(key=lambda line: list(pins).index(line.name) if line.name in pins else -1)
        replacements: dict[Entry, tuple[Line, ...]] = {}
        for entry, staying in kept.items():
            earlier = [e for e in replacements if (e.name, _place(e)) == (entry.name, _place(entry))]
            pin = [new[entry.name]] if entry.name in new and not earlier else []
            # One key, or one line that two sections include.
            twin = next((e for e in replacements if _written_at(e) == _written_at(entry)), entry)
            both = [*replacements.get(twin, ()), *staying, *pin]
            replacements[twin] = tuple(joined(both, here, others))
        added = tuple(line for name, line in new.items() if all(entry.name != name for entry in old))
        wanted = (e for e in reversed(self._entries) if e.name != PYTHON and e.role != "constraint")
        beside = home or next((e for e in wanted if e.syntax == syntax), None)
        target = _PIXI_TARGETS[self._setup.platform.machine] if is_shared and syntax == "pixi" else ""
        edit = Edit(self._source.file, syntax, replacements, added, beside, target)
        return self._fix(old, written(joined(lines, here, others), syntax), self._table(syntax, target), edit)

    def _python_span(self, newest: str | None) -> tuple[str | None, str | None]:
        """The oldest and newest Python to edit for, where markers give other Pythons other frameworks."""
        setup = self._setup
        own = {name for stack in setup.stacks for name in stack.frameworks}
        markers = [each.marker for each in self._entries if each.name in own and "python" in each.marker]
        known = self._known_pythons
        same = [p for p in known if all(holds(each, setup.platform._replace(python=p)) for each in markers)]
        same = [python for python in same if not newest or Version(python) <= Version(newest)]
        if not same:
            return None, None
        return same[0] if same[0] != known[0] else None, same[-1] if same[-1] != known[-1] else None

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
        is_for_macs = self._setup.is_for_macs_only(entry.name) or names_mac(entry.section)
        if holds(entry.marker, linux(self._setup.python)) and not is_for_macs and entry.origin == "index":
            marker = f"({entry.marker}) and ({others})" if entry.marker else others
            kept.append(Line(entry.name, _ranges(entry), marker, entry.extras))
        return kept

    def _table(self, syntax: Syntax, target: str) -> str:
        if syntax != "pixi":
            return " under `pip:`" if syntax == "conda" else ""
        prefix = "tool.pixi." if self._source.file.endswith("pyproject.toml") else ""
        return f" under [{prefix}{f'target.{target}.' if target else ''}pypi-dependencies]"

    def _fix(self, old: list[Entry], lines: list[str], table: str, edit: Edit | None) -> Fix:
        manifest, code = self._setup.manifest, "\n".join(lines)
        if manifest.kind == "listing":
            return Fix("Install these in place of the listed ones.", code=code)
        if self._is_generated:
            return Fix(
                f"Write this in the file that this one is made from, then run `{manifest.relock}`.", code=code
            )
        places = "" if table.startswith(" under [") and "target." in table else _places(old)
        lead = f"Replace {places} with this{table}" if places else f"Add this to {self._source.file}{table}"
        if self._source.kind == "lock":
            return Fix(f"{lead}, with their hashes.", code=code)
        if manifest.relock is None:
            return Fix(f"{lead}.", code=code, edit=edit)
        command = run_beside(manifest.file, manifest.relock)
        return Fix(f"{lead}, then renew the lock.", (command,), code, edit=edit)


def _written_at(entry: Entry) -> tuple[object, ...]:
    is_key = entry.syntax in ("poetry", "pipfile", "pixi")
    return entry.file, entry.line, entry.name, None if is_key else entry.ranges


def _ranges(entry: Entry) -> str:
    return " || ".join(spelled(SpecifierSet(each)) for each in entry.ranges)


def _place(entry: Entry) -> tuple[str, str]:
    return entry.file, entry.section


def _is_harmless(entry: Entry, pins: Mapping[str, str]) -> bool:
    if entry.name not in pins or entry.extras:
        return False
    # The other formats are tables, which may hold a name only once.
    can_repeat = (
        entry.syntax in ("requirements", "pyproject", "header", "setup.cfg") and entry.origin == "index"
    )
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
