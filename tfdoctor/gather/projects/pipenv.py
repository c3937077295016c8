"""Pipfile and Pipfile.lock."""

from __future__ import annotations

import re
from collections.abc import Collection
from typing import Any

from packaging.markers import default_environment
from packaging.utils import canonicalize_name

from tfdoctor.gather.projects.collector import Collector
from tfdoctor.gather.projects.source import Source, strings, table
from tfdoctor.gather.projects.specifiers import all_of
from tfdoctor.records.project import MAIN, Manifest

_NOT_PACKAGES = ("source", "requires", "scripts", "pipenv", "_meta")
_SECTIONS = {"packages": MAIN, "default": MAIN, "dev-packages": "group dev", "develop": "group dev"}


def read_pipfile(source: Source, document: dict[str, Any], agreed: Collection[str]) -> Manifest:
    collector = Collector(source, "pipfile", agreed)
    _add_python(collector, table(document, "requires"))
    for category, name, details in _packages(collector, document):
        _add(collector, category, name, details, source.line_of_key(category, name))
    return collector.manifest()


def read_pipfile_lock(source: Source, document: dict[str, Any], agreed: Collection[str]) -> Manifest:
    collector = Collector(source, "pipfile", agreed)
    _add_python(collector, table(document, "_meta", "requires"))
    for category, name, details in _packages(collector, document):
        start = source.line_matching(rf'"{re.escape(category)}"\s*:')
        _add(collector, category, name, details, source.line_matching(rf'"{re.escape(name)}"\s*:', start))
    return collector.manifest(kind="lock", relock="pipenv lock")


def _add_python(collector: Collector, requires: dict[str, Any]) -> None:
    key = "python_full_version" if "python_full_version" in requires else "python_version"
    if key in requires:
        line = collector.source.line_matching(rf'^\W*{key}"?\s*[=:]')
        # Unquoted, 3.10 would be the number 3.1.
        written = re.search(r"=\s*([\d.]+)", collector.source.lines[line - 1]) if line else None
        collector.add_python(written[1] if written else requires[key], line)


def _packages(collector: Collector, document: dict[str, Any]) -> list[tuple[str, str, dict[str, Any]]]:
    found = []
    for category in (key for key in document if key not in _NOT_PACKAGES):
        for name, value in table(document, category).items():
            details = value if isinstance(value, dict) else {"version": value}
            if collector.wants(canonicalize_name(name)):
                found.append((category, name, details))
            else:
                collector.pass_over(str(details.get("version", "")))
    return found


def _add(collector: Collector, category: str, name: str, details: dict[str, Any], line: int | None) -> None:
    keyed = [f"{key} {details[key]}" for key in default_environment() if key in details]
    collector.add(
        name,
        str(details.get("version", "*")),
        line,
        marker=all_of(str(details.get("markers", "")), *keyed),
        extras=tuple(strings(details.get("extras"))),
        section=_SECTIONS.get(category, f"group {category}"),
        origin="direct" if details.keys() & {"git", "path", "file"} else "index",
    )
