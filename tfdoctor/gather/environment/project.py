"""What a uv or Poetry project asks of the stack, so that a fix can keep it for other platforms."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from packaging.requirements import InvalidRequirement, Requirement
from packaging.utils import canonicalize_name

from tfdoctor.gather.files import read_text
from tfdoctor.gather.secrets import scrub
from tfdoctor.records import stack
from tfdoctor.records.machine import ProjectRequirement

_REWRITABLE_KEYS = {"version", "markers", "platform", "extras"}


def read_project(project: Path) -> dict[str, Any]:
    if sys.version_info >= (3, 11):
        import tomllib
    else:
        import tomli as tomllib
    try:
        document: dict[str, Any] = tomllib.loads(read_text(project / "pyproject.toml") or "")
    except (tomllib.TOMLDecodeError, RecursionError):
        return {}  # the project's own tool will say what is wrong with it
    return document


def stack_requirements(document: dict[str, Any]) -> tuple[ProjectRequirement, ...]:
    return tuple(found for found in (*_standard(document), *_poetry(document)) if _is_on_stack(found.text))


def requires_python(document: dict[str, Any]) -> str | None:
    found = _table(document, "project").get("requires-python")
    return found if isinstance(found, str) else None


def unrewritable(document: dict[str, Any]) -> tuple[str, ...]:
    """The names whose source or conditions would be lost by `uv remove` or `poetry add`."""
    poetry = _table(document, "tool", "poetry")
    sections = [poetry, *_table(poetry, "group").values()]
    names = list(_table(document, "tool", "uv", "sources"))
    for name, entry in (item for section in sections for item in _table(section, "dependencies").items()):
        has_more = isinstance(entry, list) or not _table(entry).keys() <= _REWRITABLE_KEYS
        if has_more or "|" in str(_table(entry).get("version", entry)):
            names.append(name)
    return tuple(map(canonicalize_name, names))


def _table(parent: Any, *keys: str) -> dict[str, Any]:
    for key in keys:
        parent = parent.get(key) if isinstance(parent, dict) else None
    return parent if isinstance(parent, dict) else {}


def _strings(value: Any) -> list[str]:
    return [scrub(item) for item in value if isinstance(item, str)] if isinstance(value, list) else []


def _standard(document: dict[str, Any]) -> Iterator[ProjectRequirement]:
    yield from map(ProjectRequirement, _strings(_table(document, "project").get("dependencies")))
    for extra, texts in _table(document, "project", "optional-dependencies").items():
        yield from (ProjectRequirement(text, extra=extra) for text in _strings(texts))
    for group, texts in _table(document, "dependency-groups").items():
        yield from (ProjectRequirement(text, group=group) for text in _strings(texts))


def _poetry(document: dict[str, Any]) -> Iterator[ProjectRequirement]:
    poetry = _table(document, "tool", "poetry")
    tables: dict[str | None, dict[str, Any]] = {None: _table(poetry, "dependencies")}
    tables.update(
        {group: _table(poetry, "group", group, "dependencies") for group in _table(poetry, "group")}
    )
    for group, table in tables.items():
        for name, entries in table.items():
            for entry in entries if isinstance(entries, list) else [entries]:
                text = _from_poetry(name, entry if isinstance(entry, dict) else {"version": entry})
                yield ProjectRequirement(text, group=group)


def _from_poetry(name: str, entry: dict[str, Any]) -> str:
    from tfdoctor.gather.projects.specifiers import from_poetry  # not on every start

    extras = f"[{','.join(_strings(entry['extras']))}]" if entry.get("extras") else ""
    markers = [f"({entry['markers']})"] if "markers" in entry else []
    markers += [f"sys_platform == '{entry['platform']}'"] if "platform" in entry else []
    try:
        specifier = from_poetry(str(entry.get("version", "*")))[-1]
    except ValueError:  # Poetry will say what is wrong with it
        specifier = ""
    return f"{name}{extras}{specifier}" + (f"; {' and '.join(markers)}" if markers else "")


def _is_on_stack(text: str) -> bool:
    try:
        name = canonicalize_name(Requirement(text).name)
    except InvalidRequirement:
        return False
    return stack.is_member(name) or name in stack.JAX_LIBRARIES
