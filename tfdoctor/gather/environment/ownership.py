"""Who owns which files: a distribution's RECORD, held against the disk."""

from __future__ import annotations

import csv
import json
import os
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import combinations
from pathlib import Path
from typing import NamedTuple

from packaging.requirements import Requirement

from tfdoctor.gather.environment.binaries import read_binary
from tfdoctor.gather.files import file_size, list_folder, read_text
from tfdoctor.knowledge.ranges import applying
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
    # Two thirds of TensorFlow's lines are C++ headers, which this drops far sooner than the patterns would.
    lines = [line for line in text.splitlines() if not line.startswith("tensorflow/include/")]
    for row in map(_split, filter(_CODE_LINE.search, lines)):
        if len(row) == 3 and not (row[0].startswith(_OUTSIDE) or _NOT_LOADED.search(f"/{row[0]}")):
            size = int(row[2]) if row[2].isdecimal() and len(row[2]) < 20 else None
            record[row[0]] = Recorded(row[1], size)
    return record


def metadata_text(distribution: Distribution, name: str) -> str:
    return read_text(os.path.join(distribution.folder, distribution.metadata, name)) or ""


def is_from_conda(distribution: Distribution) -> bool:
    return metadata_text(distribution, "INSTALLER").strip() == "conda"


def conda_url(distribution: Distribution) -> str | None:
    """Of the very file that conda installed."""
    records = (folder / "conda-meta" for folder in Path(distribution.folder).parents)
    folder = next(filter(os.path.isdir, records), None)
    for name in list_folder(folder) if folder else ():
        if name.rsplit("-", 2)[0] == distribution.conda_package:
            with suppress(ValueError, LookupError, TypeError):
                url = json.loads(read_text(f"{folder}/{name}") or "")["url"]
                return url if re.match(r"https?://", url) else None
    return None


def recorded_paths(distribution: Distribution) -> set[str]:
    """Every file in its RECORD but bytecode, which Python makes again."""
    names = (row[0] for row in map(_split, metadata_text(distribution, "RECORD").splitlines()) if row)
    return {os.path.normpath(f"{distribution.folder}/{n}") for n in names if n and not n.endswith(".pyc")}


def missing_files(distribution: Distribution, prefix: str) -> list[str]:
    """conda moves files that a RECORD lists into other packages, so there its own list counts."""
    if is_from_conda(distribution):
        paths = _conda_files(prefix, f"{distribution.metadata}/")
    elif distribution.metadata.endswith(".dist-info"):
        paths = recorded_paths(distribution) or {f"{distribution.folder}/{distribution.metadata}/RECORD/"}
    else:
        paths = set()
    return sorted(path for path in paths if not os.path.lexists(path))


def _conda_files(prefix: str, owned: str) -> set[str]:
    for name in list_folder(f"{prefix}/conda-meta"):
        if owned in (text := read_text(f"{prefix}/conda-meta/{name}") or ""):
            with suppress(ValueError, LookupError, TypeError):
                return {f"{prefix}/{file}" for file in json.loads(text)["files"] if file[-4:] != ".pyc"}
    return set()


def needs_of(
    distribution: Distribution, markers: Mapping[str, str], extras: Collection[str] = ()
) -> Iterator[Requirement]:
    """All that it requires here. The facts hold only its requirements on the stacks."""
    header = re.split(r"\n\r?\n", metadata_text(distribution, "METADATA"), maxsplit=1)[0]
    return applying(re.findall(r"(?im)^requires-dist:(.*)", header), markers, extras)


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
