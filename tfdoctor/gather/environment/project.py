"""What a uv or Poetry project asks of the stack, so that a fix can keep it for other platforms."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal

from packaging.requirements import InvalidRequirement, Requirement
from packaging.utils import canonicalize_name

from tfdoctor.gather.projects.poetry import constraints, dependencies, marker_of
from tfdoctor.gather.projects.source import read_source, strings, table
from tfdoctor.gather.projects.specifiers import from_poetry
from tfdoctor.gather.secrets import scrub
from tfdoctor.records.errors import DoctorError
from tfdoctor.records.machine import Manager, ProjectRequirement
from tfdoctor.stacks import STACKS, is_member

_REWRITABLE_KEYS = {"version", "markers", "platform", "extras"}


def project_manager(tool: Literal["uv-project", "poetry"], folder: Path) -> Manager:
    try:
        document = read_source(str(folder / "pyproject.toml")).toml()
    except DoctorError:
        document = {}  # the project's own tool will say what is wrong with it
    pythons = next(iter(strings([table(document, "project").get("requires-python")])), None)
    return Manager(tool, "conda", str(folder), stack_requirements(document), pythons, _unrewritable(document))


def stack_requirements(document: dict[str, Any]) -> tuple[ProjectRequirement, ...]:
    every = (replace(each, text=scrub(each.text)) for each in (*_standard(document), *_poetry(document)))
    return tuple(each for each in every if _is_on_stack(each.text))


def _unrewritable(document: dict[str, Any]) -> tuple[str, ...]:
    """The names whose source or conditions would be lost by `uv remove` or `poetry add`."""
    poetry = table(document, "tool", "poetry")
    sections = [poetry, *table(poetry, "group").values()]
    names = list(table(document, "tool", "uv", "sources"))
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
    try:
        name = canonicalize_name(Requirement(text).name)
    except InvalidRequirement:
        return False
    return is_member(name) or any(name in stack.libraries_on_top for stack in STACKS)
