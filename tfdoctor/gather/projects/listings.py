"""Pasted lists of what is installed: `pip list` and `conda list`, as tables, exports or JSON."""

from __future__ import annotations

import re
from collections.abc import Collection
from typing import Any

from tfdoctor.gather.projects.collector import Collector, name_pattern
from tfdoctor.gather.projects.source import Source
from tfdoctor.knowledge.ranges import parse_version
from tfdoctor.records.project import PYTHON, Manifest

_ROW = re.compile(r"[\s|]*([A-Za-z_][\w.+-]*)[\s|]+v?(\d[\w.+!-]*)(?:[\s|]+(.*))?")
_EXPORTED = re.compile(r"\s*([A-Za-z_][\w.+-]*)=(\d[\w.+!]*)=(\S+)\s*")
_EXPLICIT = re.compile(r"\s*\w+://\S+/([\w.+-]+)-(\d[\w.+!]*)-(\w+)\.(?:conda|tar\.bz2)\S*\s*")
_REQUIREMENT = re.compile(r"\s*[\w.\[\],-]+\s*(?:$|[<>=!~]=|[<>;@#])")


def _row(line: str) -> re.Match[str] | None:
    return _ROW.fullmatch(line) or _EXPORTED.fullmatch(line) or _EXPLICIT.fullmatch(line)


def is_listing(source: Source) -> bool:
    lines = [line for line in source.lines[:400] if not line.lstrip().startswith(("#", "-"))]
    return sum(bool(_row(line)) for line in lines) > sum(bool(_REQUIREMENT.match(line)) for line in lines)


def read_listing(source: Source, agreed: Collection[str]) -> Manifest:
    collector = Collector(source, "requirements", agreed)
    for number, line in enumerate(source.lines, 1):
        if row := _row(line):
            build = (row[3] or "").split()[:1]
            # pip's third column is a path or another version, where conda's names a build.
            is_conda = bool(build) and re.fullmatch(r"\w+", build[0]) is not None and "pypi" not in row[3]
            _add(collector, row[1], row[2], number, is_conda)
    return _manifest(collector)


def read_json_listing(source: Source, rows: list[Any], agreed: Collection[str]) -> Manifest:
    collector = Collector(source, "requirements", agreed)
    for row in rows:
        if not isinstance(row, dict) or not {"name", "version"} <= row.keys():
            source.refuse(None, "this JSON is not a list of packages, each with a name and a version")
        name = str(row["name"])
        if collector.wants(name.lower().replace("_", "-")):
            line = source.line_matching(name_pattern(name))
            _add(collector, name, str(row["version"]), line, row.get("channel", "pypi") != "pypi")
    return _manifest(collector)


def _manifest(collector: Collector) -> Manifest:
    # A whole list holds an installer, or this first of TensorFlow's own requirements.
    is_whole = re.search(
        r"""(?mi)(?:^[^\w\n]*|["/])(?:pip|absl[-_]py)(?:[\s="]+[\d,]|-\d)""", collector.source.text
    )
    return collector.manifest(kind="listing", markers_known=False, is_excerpt=not is_whole)


def _add(collector: Collector, name: str, text: str, line: int | None, is_conda: bool) -> None:
    version = parse_version(text)
    origin = "conda" if is_conda else "direct" if version is None or version.local else "index"
    if name.lower() == PYTHON:
        collector.add_python(version, line)
    else:
        collector.add(name, version.public if version else "", line, origin=origin)
