"""A script's own list of dependencies: the header of PEP 723."""

from __future__ import annotations

import re
from collections.abc import Collection
from dataclasses import replace

from tfdoctor.gather.projects.collector import Collector
from tfdoctor.gather.projects.pyproject import read_pyproject
from tfdoctor.gather.projects.source import Source, table
from tfdoctor.records.project import Manifest

_OPENING = re.compile(r"(?mi)^#[ \t]///[ \t]script[ \t\r]*$")


def has_header(text: str) -> bool:
    return "///" in text and _OPENING.search(text) is not None


def read_header(source: Source, agreed: Collection[str]) -> Manifest:
    start = next(number for number, line in enumerate(source.lines, 1) if _OPENING.match(line))
    lines = [""] * start  # so that each entry keeps its line
    for line in source.lines[start:]:
        if line.split() == ["#", "///"]:
            break
        if line.strip() and not line.startswith("#"):
            source.refuse(start, "this script's header has no closing `# ///`")
        lines.append(line[1:])
    header = Source(source.path, "\n".join(lines))
    document = header.toml()
    project = read_pyproject(
        header, {"project": document, "tool": {"uv": table(document, "tool", "uv")}}, agreed
    )
    collector = Collector(source, "script", agreed)
    collector.entries = [replace(entry, syntax="script") for entry in project.entries]
    collector.caps_others = project.caps_others
    return collector.manifest(platforms=project.platforms)
