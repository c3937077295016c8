"""What a uv or Poetry project asks of the stack, so that a fix can keep it for other platforms."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from tfdoctor.diagnose.setups.environment import EnvironmentSetup
from tfdoctor.gather.environment.ownership import needs_of
from tfdoctor.gather.projects.poetry import constraints, default_groups, dependencies, marker_of
from tfdoctor.gather.projects.source import listed, read_source, strings, table
from tfdoctor.gather.projects.specifiers import from_poetry
from tfdoctor.gather.secrets import scrub
from tfdoctor.knowledge.ranges import allows, applying, parse_requirement
from tfdoctor.records.errors import DoctorError
from tfdoctor.records.facts import Facts, Request
from tfdoctor.records.machine import Host, Interpreter, Manager, ProjectRequirement, is_name
from tfdoctor.records.packages import Packages
from tfdoctor.stacks import STACKS, environment_setup, is_member

_REWRITABLE_KEYS = {"version", "markers", "platform", "extras"}
_DEEPEST_INCLUDE = 5


def project_manager(
    tool: Literal["uv-project", "poetry"], folder: Path, interpreter: Interpreter, packages: Packages
) -> Manager:
    try:
        document = read_source(str(folder / "pyproject.toml")).toml()
    except DoctorError:
        document = {}  # the project's own tool will say what is wrong with it
    pythons = next(iter(strings([table(document, "project").get("requires-python")])), None)
    manager = Manager(
        tool, "conda", str(folder), stack_requirements(document), pythons, _unrewritable(document)
    )
    host = Host(interpreter.system, interpreter.machine)
    setup = environment_setup(Facts(Request(), host, interpreter, packages=packages))
    name = canonicalize_name(
        str((table(document, "project") or table(document, "tool", "poetry")).get("name"))
    )
    sections = _installed_sections(document, name, setup, tool == "poetry")
    return replace(
        manager,
        installed_extras=tuple(each for kind, each in sections if kind == "extra"),
        installed_groups=tuple(each for kind, each in sections if kind == "group"),
        holds_project=name in setup.installed,
    )


def _installed_sections(
    document: dict[str, Any], own: str, setup: EnvironmentSetup, is_poetry: bool
) -> list[tuple[str, str]]:
    """Neither tool records which extras and groups it installed: they are those whose packages are here."""
    texts = _sections(document, own)
    markers, present = setup.marker_environment, setup.installed
    wanted = {section: list(applying(each, markers)) for section, each in texts.items()}

    def is_here(requirement: Requirement) -> bool:
        found = present.get(canonicalize_name(requirement.name))
        if found is None or not requirement.extras:
            return found is not None
        added = set(needs_of(found, markers, requirement.extras)) - set(needs_of(found, markers))
        return all(canonicalize_name(each.name) in present for each in added)

    def misfits(section: tuple[str, str]) -> int:
        versions = ((each.specifier, setup.version(canonicalize_name(each.name))) for each in wanted[section])
        return sum(bool(version and not allows(specifier, version)) for specifier, version in versions)

    sections = [s for s, each in wanted.items() if each and is_name(s[1]) and all(map(is_here, each))]
    if is_poetry:
        # A fix may empty a section, and Poetry then deletes it and refuses its name.
        macs = {name for stack in STACKS for name in (*stack.plugins, *stack.mac_only)}
        sections = [s for s in sections if not macs.issuperset(canonicalize_name(r.name) for r in wanted[s])]
        return [each for each in sections if " ".join(each) not in default_groups(document)]
    for conflict in listed(table(document, "tool", "uv").get("conflicts")):
        members = [(kind, str(name)) for each in listed(conflict) for kind, name in table(each).items()]
        losers = sorted((each for each in members if each in sections), key=misfits)[1:]
        sections = [each for each in sections if each not in losers]
    return sections


def _sections(document: dict[str, Any], own: str) -> dict[tuple[str, str], set[str]]:
    """What each extra and group requires, with what it takes in from the others."""
    texts: dict[tuple[str, str], set[str]] = defaultdict(set)
    for each in (*_standard(document), *_poetry(document)):
        if name := each.extra or each.group:
            texts["extra" if each.extra else "group", name].add(each.text)
    for extra, names in table(document, "tool", "poetry", "extras").items():
        texts["extra", extra].update(strings(names))
    includes = [
        (("group", group), ("group", str(table(each).get("include-group"))))
        for group, entries in table(document, "dependency-groups").items()
        for each in listed(entries)
    ]
    for section, entries in texts.items():
        for text in list(entries):
            if (found := re.match(r"([\w.-]+) *\[(.*?)\]", text)) and canonicalize_name(found[1]) == own:
                includes += [(section, ("extra", extra.strip())) for extra in found[2].split(",")]
                entries.remove(text)
    for _ in range(_DEEPEST_INCLUDE):
        for section, other in includes:
            texts[section] |= texts.get(other, set())
    return texts


def stack_requirements(document: dict[str, Any]) -> tuple[ProjectRequirement, ...]:
    every = (replace(each, text=scrub(each.text)) for each in (*_standard(document), *_poetry(document)))
    return tuple(
        each for each in every if _is_on_stack(each.text) and is_name(each.group or each.extra or "main")
    )


def _unrewritable(document: dict[str, Any]) -> tuple[str, ...]:
    """The names whose source or conditions would be lost by `uv remove` or `poetry add`."""
    poetry = table(document, "tool", "poetry")
    sections = [poetry, *table(poetry, "group").values()]
    # `poetry add` does not write to the old dev-dependencies, so the entry there would stay.
    names = [*table(document, "tool", "uv", "sources"), *table(poetry, "dev-dependencies")]
    for name, entry in (item for section in sections for item in table(section, "dependencies").items()):
        has_more = isinstance(entry, list) or not table(entry).keys() <= _REWRITABLE_KEYS
        if has_more or "|" in str(table(entry).get("version", entry)):
            names.append(name)
    return tuple(map(canonicalize_name, names))


def _standard(document: dict[str, Any]) -> Iterator[ProjectRequirement]:
    yield from map(ProjectRequirement, strings(table(document, "project").get("dependencies")))
    for extra, texts in table(document, "project", "optional-dependencies").items():
        yield from (ProjectRequirement(text, extra=extra) for text in strings(texts))
    for group, texts in table(document, "dependency-groups").items():
        yield from (ProjectRequirement(text, group=group) for text in strings(texts))


def _poetry(document: dict[str, Any]) -> Iterator[ProjectRequirement]:
    for section, keys, value in dependencies(document):
        for entry in constraints(value):
            extras = f"[{','.join(strings(entry['extras']))}]" if entry.get("extras") else ""
            try:
                specifier, marker = from_poetry(str(entry.get("version", "*")))[-1], marker_of(entry)
            except ValueError:  # Poetry will say what is wrong with it
                specifier = marker = ""
            text = f"{keys[-1]}{extras}{specifier}" + f"; {marker}" * bool(marker)
            yield ProjectRequirement(text, group=section.partition(" ")[2] or None)


def _is_on_stack(text: str) -> bool:
    if not (requirement := parse_requirement(text)):
        return False
    name = canonicalize_name(requirement.name)
    return is_member(name) or any(name in stack.libraries_on_top for stack in STACKS)
