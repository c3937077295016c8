"""Who owns which files: a distribution's RECORD, held against the disk."""

from __future__ import annotations

import csv
import os
import re
from collections.abc import Mapping, Sequence
from itertools import combinations
from pathlib import Path
from typing import NamedTuple

from tfdoctor.gather.environment.binaries import read_binary
from tfdoctor.gather.files import file_size, read_text
from tfdoctor.records.packages import Contents, Distribution, Overlap

# Each pattern starts with a fixed character, which `re` finds far sooner than a choice or a line's start.
_CODE_LINE = re.compile(r'\.(?:py|so|dylib|pyd|dll|so\.[\d.]+)"?,')
_NOT_LOADED = re.compile(r"/(?:tests?|include|_examples)/")
_OUTSIDE = ("../", "/")
_EXAMPLES = 5


class Recorded(NamedTuple):
    digest: str
    size: int | None


OwnedFiles = Mapping[str, Recorded]


def read_record(distribution: Distribution) -> OwnedFiles | None:
    """The modules and native libraries in a RECORD. conda and Debian may leave the file out."""
    text = read_text(os.path.join(distribution.folder, distribution.metadata, "RECORD"))
    if text is None:
        return None
    record = {}
    for line in filter(_CODE_LINE.search, text.splitlines()):
        row = _split(line)
        if len(row) == 3 and not (row[0].startswith(_OUTSIDE) or _NOT_LOADED.search(f"/{row[0]}")):
            size = int(row[2]) if row[2].isdecimal() and len(row[2]) < 20 else None
            record[row[0]] = Recorded(row[1], size)
    return record


def _split(line: str) -> list[str]:
    try:
        return next(csv.reader([line])) if '"' in line else line.split(",")
    except csv.Error:
        return []


def compare_with_disk(folder: str, record: OwnedFiles, machine: str) -> Contents:
    sizes = {name: file_size(f"{folder}/{name}") for name in record}
    missing = [name for name, size in sizes.items() if size is None]
    replaced = [
        name for name, size in sizes.items() if size is not None and record[name].size not in (None, size)
    ]
    native = [name for name, size in sizes.items() if size is not None and not name.endswith(".py")]
    # One library shows the architecture, and only one of another size can have been cut short.
    telling = {*sorted(native, key=lambda name: sizes[name] or 0)[-1:], *set(native).intersection(replaced)}
    return Contents(
        modules=tuple(sorted({name.partition("/")[0].partition(".")[0] for name in record})),
        missing_count=len(missing),
        missing=tuple(missing[:_EXAMPLES]),
        replaced_count=len(replaced),
        libraries=tuple(read_binary(Path(folder, name), machine) for name in sorted(telling)),
    )


def find_overlaps(records: Sequence[tuple[Distribution, OwnedFiles]]) -> tuple[Overlap, ...]:
    overlaps = []
    for (first, first_files), (second, second_files) in combinations(records, 2):
        shared = first_files.keys() & second_files.keys() if first.folder == second.folder else set()
        # An empty __init__.py in a shared folder is no clash.
        if clashes := sorted(name for name in shared if first_files[name].size != 0):
            example = next((name for name in clashes if not name.endswith(".py")), clashes[0])
            overlaps.append(Overlap((first.name, second.name), len(clashes), example))
    return tuple(overlaps)
