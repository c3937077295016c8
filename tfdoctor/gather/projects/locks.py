"""uv.lock and pylock.toml, and what all locks share."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from typing import Any

from packaging.utils import canonicalize_name

from tfdoctor.gather.projects.collector import Collector
from tfdoctor.gather.projects.limits import MOST_ITEMS
from tfdoctor.gather.projects.source import Source, listed, strings, table
from tfdoctor.gather.projects.specifiers import any_of
from tfdoctor.records.project import MAIN, Edge, Manifest

_CHOICE = re.compile(r"""["']([^"']+)["']\s+in\s+(extra|dependency_group)s""")
_NOT_CHOSEN = re.compile(r"""(["'][^"']+["'])\s+not in\s+(?:extras|dependency_groups)""")
_CONFLICTING = re.compile(r"'(?:extra|group)-(\d+)-([^']+)'")


class Graph:
    def __init__(self, source: Source) -> None:
        self._source, self._size = source, 0
        self._parents: dict[str, list[tuple[str, str]]] = defaultdict(list)

    def add(self, parent: str, child: str, marker: str = "") -> None:
        self._parents[child].append((parent, marker))
        self._size += 1
        if self._size > MOST_ITEMS:
            self._source.refuse(None, f"its packages depend on one another in over {MOST_ITEMS:,} ways")

    def leading_to(self, collector: Collector) -> tuple[Edge, ...]:
        pending = list(dict.fromkeys(entry.node for entry in collector.entries if entry.node))
        seen, edges = set(pending), []
        while pending:
            child = pending.pop()
            for parent, marker in self._parents.get(child, ()):
                edges.append(Edge(parent, child, marker))
                if parent not in seen:
                    seen.add(parent)
                    pending.append(parent)
        return tuple(edges)


def packages_of(source: Source, document: dict[str, Any], key: str) -> list[dict[str, Any]]:
    packages = listed(document.get(key))
    for index, package in enumerate(packages):
        if not isinstance(package, dict) or not isinstance(package.get("name"), str):
            headings = [n for n, line in enumerate(source.lines, 1) if line.strip() == f"[[{key}]]"]
            source.refuse(headings[index] if index < len(headings) else None, "this package has no name")
    return packages


def package_line(source: Source, package: dict[str, Any]) -> int | None:
    """The line of its name, which its version follows."""
    name, version = (re.escape(str(package.get(key, ""))) for key in ("name", "version"))
    named = rf"""\nname\s*=\s*["']{name}["']"""
    with_version = rf"""{named}\s*version\s*=\s*["']{version}["']"""
    match = re.search(with_version, source.text) or re.search(named, source.text)
    return source.line_at(match.start() + 1) if match else source.line_of(package["name"])


def read_uv_lock(source: Source, document: dict[str, Any], agreed: Collection[str]) -> Manifest:
    collector = Collector(source, "pyproject", agreed)
    collector.add_python(document.get("requires-python"), source.line_of("requires-python"))
    packages = packages_of(source, document, "package" if "package" in document else "distribution")
    versions: dict[str, list[str]] = defaultdict(list)
    for package in packages:
        versions[package["name"]].append(str(package.get("version", "")))
    members = _members(document, packages)
    graph = Graph(source)
    for package in packages:
        name, version = package["name"], str(package.get("version", ""))
        node = f"{name}=={version}"
        if collector.wants(canonicalize_name(name)):
            is_from_index = "source" not in package or "registry" in table(package, "source")
            origin = "index" if is_from_index else "direct"
            fork = _with_plain_extras(any_of(*strings(package.get("resolution-markers"))))
            collector.add(name, version, package_line(source, package), node=node, origin=origin, marker=fork)
        if name in members or not members:
            graph.add(MAIN, node)
        for parent, needs in _needs(package, node, graph if name in members else None):
            for need in needs:
                for child in _nodes(need, versions):
                    graph.add(parent, child, _uv_marker(need) if "marker" in need else "")
    for group, needs in table(document, "manifest", "dependency-groups").items():
        for need in _tables(needs):
            for child in _nodes(need, versions):
                graph.add(f"group {group}", child, _uv_marker(need))
    return collector.manifest(
        kind="lock",
        edges=graph.leading_to(collector),
        default_sections=("group dev",),
        platforms=tuple(strings(document.get("supported-markers"))),
        markers_known=bool(members),
        relock="uv lock",
    )


def _uv_marker(need: dict[str, Any]) -> str:
    return _with_plain_extras(str(need.get("marker", "")))


def _with_plain_extras(marker: str) -> str:
    """Where extras conflict, uv calls the extra gpu of the package ml "extra-2-ml-gpu"."""
    return _CONFLICTING.sub(lambda m: f"'{m[2][int(m[1]) + 1 :]}'", marker) if "extra" in marker else marker


def _members(document: dict[str, Any], packages: list[dict[str, Any]]) -> set[str]:
    at_root = (p for p in packages if "." in map(table(p, "source").get, ("editable", "virtual")))
    return {*strings(table(document, "manifest").get("members")), *(package["name"] for package in at_root)}


def _tables(value: Any) -> list[dict[str, Any]]:
    return [each for each in listed(value) if isinstance(each, dict)]


def _needs(
    package: dict[str, Any], node: str, roots: Graph | None
) -> Iterator[tuple[str, list[dict[str, Any]]]]:
    """An extra is a node of its own. A member's extras and groups are where an install can start."""
    yield node, _tables(package.get("dependencies"))
    for extra, needs in table(package, "optional-dependencies").items():
        if roots:
            roots.add(f"extra {extra}", f"{node}[{extra}]")
        yield f"{node}[{extra}]", _tables(needs)
    for group, needs in table(package, "dev-dependencies").items():
        yield f"group {group}", _tables(needs)


def _nodes(need: dict[str, Any], versions: dict[str, list[str]]) -> Iterator[str]:
    name = str(need.get("name"))
    for version in [need["version"]] if "version" in need else versions.get(name, ()):
        yield f"{name}=={version}"
        if "extra" in need:
            yield from (f"{name}=={version}[{extra}]" for extra in strings(need["extra"]))


def read_pylock(source: Source, document: dict[str, Any], agreed: Collection[str]) -> Manifest:
    collector = Collector(source, "pyproject", agreed)
    collector.add_python(document.get("requires-python"), source.line_of("requires-python"))
    for package in packages_of(source, document, "packages"):
        if collector.wants(canonicalize_name(package["name"])):
            marker = str(package.get("marker", ""))
            chosen = [f"{kind.rpartition('_')[2]} {name}" for name, kind in _CHOICE.findall(marker)]
            # As comparisons, which every release of `packaging` can evaluate.
            marker = _CHOICE.sub(r"extra == '\1'", marker)
            marker = _NOT_CHOSEN.sub(r"extra != \1", marker)
            origin = "direct" if package.keys() & {"vcs", "directory", "archive"} else "index"
            version, line = str(package.get("version", "")), package_line(source, package)
            for section in dict.fromkeys([MAIN, *chosen]):
                collector.add(package["name"], version, line, marker=marker, section=section, origin=origin)
    return collector.manifest(
        kind="lock",
        default_sections=tuple(f"group {name}" for name in strings(document.get("default-groups"))),
        platforms=tuple(strings(document.get("environments"))),
    )
