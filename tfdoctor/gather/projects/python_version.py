""".python-version, by which uv and pyenv pick a project's Python."""

from __future__ import annotations

import os
import re
from dataclasses import replace

from packaging.specifiers import SpecifierSet

from tfdoctor.gather.files import read_text
from tfdoctor.gather.projects.source import STANDARD_INPUT, Source
from tfdoctor.knowledge.ranges import intersect
from tfdoctor.records.project import PYTHON, Entry, Manifest

PYTHON_VERSION = ".python-version"
_VERSION = re.compile(r"(?i)(?:c?python[-@]?)?([23]\.\d{1,2})(?!\d)")


def with_python_version(manifest: Manifest) -> Manifest:
    """It settles the Python within the manifest's own range. conda and pixi bring their own."""
    is_pasted = manifest.file == Source(STANDARD_INPUT, "").name
    if (
        is_pasted
        or not manifest.entries
        or manifest.kind == "listing"
        or manifest.syntax in ("conda", "pixi")
    ):
        return manifest
    folder = os.path.dirname(manifest.file)
    if os.path.basename(folder).lower() == "requirements":
        folder = os.path.dirname(folder)
    path = os.path.join(folder, PYTHON_VERSION)
    lines = enumerate(map(str.strip, (read_text(path, 4096) or "").splitlines()), 1)
    line, text = next(((n, each) for n, each in lines if each and not each.startswith("#")), (0, ""))
    if not text:
        return manifest
    if (version := _VERSION.match(text)) is None:
        return replace(manifest, unread=(*manifest.unread, f"{path}: it names no version of Python"))
    wanted = f"=={version[1]}.*"
    for own in (entry for entry in manifest.entries if entry.name == PYTHON):
        if not any(intersect(SpecifierSet(each), SpecifierSet(wanted)) for each in own.ranges):
            return manifest
    entry = Entry(PYTHON, (wanted,), role="replacement", file=path, line=line, syntax="command")
    source = manifest.source and replace(manifest.source, entries=(*manifest.source.entries, entry))
    return replace(manifest, entries=(*manifest.entries, entry), source=source)
