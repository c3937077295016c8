"""Writes measurements as the lower part of compat.yaml, and as CSV."""

from __future__ import annotations

import csv
import itertools
import json
import re
import textwrap
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import date
from pathlib import Path
from typing import TypeVar

from packaging.version import Version

from scripts.compat_table.measure import MeasureError, Pair, Release
from tfdoctor.knowledge.compat import MAC_TENSORFLOWS, PLUGIN
from tfdoctor.records.packages import Link

_Item = TypeVar("_Item")

DIVIDER = "# ==== Measured: scripts/regenerate_compat.py rewrites everything below this line ====\n"
_DATE = re.compile(r"\A\nmeasured: .*\n")
_UUID_LINE_WIDTH = 128  # three to a line

_BUILDS_NOTE = """\
# What the Mac wheels say. Versions that share a key agree in everything.
#   macos: the minimum by the wheel's tag. binary_macos: by the plugin's own header.
#   forwards_to: the wheel holds no code, and requires that one. empty: it holds and requires nothing.
#   requires: as declared for that Mac. Under a Python version, from that Python on."""
_LINKS_NOTE = """\
# What dyld says when those TensorFlow versions load those tensorflow-metal versions (docs/link-check.md).
# Loading is not working: see `reports`."""
_UUIDS_NOTE = (
    "# The LC_UUIDs that dyld prints in its errors: of the main libraries, in the wheels for every Python."
)
_JAX_NOTE = """\
# JAX and its plugins, in the form of `builds`, less pre-releases and yanked releases.
# What jax requires of jaxlib includes what it checks at import."""
_COMPANIONS_NOTE = """\
# The packages that are tied to some releases of TensorFlow, in the same form.
# What they require of TensorFlow includes what they name only in an extra."""


def tensorflow_part(releases: Sequence[Release], pairs: Sequence[Pair]) -> str:
    lines = [
        *("", _BUILDS_NOTE, "builds:", *_grouped(releases, lambda release: release, _builds)),
        *("", _LINKS_NOTE, "links:", *_grouped(pairs, lambda pair: pair.tensorflow, _links)),
        *("", _UUIDS_NOTE, "uuids:", *_grouped(releases, lambda release: release, _uuids)),
    ]
    return "\n".join(lines) + "\n"


def jax_part(releases: Sequence[Release]) -> str:
    lines = ["", _JAX_NOTE, "jax_builds:", *_grouped(releases, lambda release: release, _builds)]
    return "\n".join(lines) + "\n"


def companions_part(releases: Sequence[Release]) -> str:
    lines = ["", _COMPANIONS_NOTE, "companion_builds:", *_grouped(releases, lambda release: release, _builds)]
    return "\n".join(lines) + "\n"


def updated(
    document: str, tensorflow: str | None, jax: str | None, today: date, companions: str | None = None
) -> str:
    """`document` with those measured parts replaced. Its date moves only if something else does."""
    written, divider, measured = document.partition(DIVIDER)
    if not divider:
        raise MeasureError(f"compat.yaml lacks the line that ends its written part: {DIVIDER.strip()}")
    old = _DATE.sub("", measured)
    frameworks, *old_companions = old.partition("\n" + _COMPANIONS_NOTE.splitlines()[0])
    old_tensorflow, *old_jax = frameworks.partition("\n" + _JAX_NOTE.splitlines()[0])
    new = (tensorflow or old_tensorflow) + (jax or "".join(old_jax)) + (companions or "".join(old_companions))
    return document if new == old else f'{written}{divider}\nmeasured: "{today.isoformat()}"\n{new}'


def write_csv(path: Path, pairs: Iterable[Pair], machine: str) -> None:
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(["distribution", "tensorflow", "plugin", "status", "missing_count", "first_missing"])
        for pair in sorted(pairs, key=lambda pair: (pair.tensorflow.version, pair.tensorflow.name)):
            if pair.tensorflow.machine == machine:
                writer.writerow(
                    [pair.tensorflow.name, pair.tensorflow.version, pair.plugin.version, *_cells(pair.link)]
                )


def _cells(link: Link) -> list[object]:
    if link.missing_libraries:
        return ["library_not_loaded", "", link.missing_libraries[0]]
    if link.missing_symbols:
        return ["missing_symbols", len(link.missing_symbols), link.missing_symbols[0]]
    return ["ok", 0, ""]


def _grouped(
    items: Iterable[_Item],
    release_of: Callable[[_Item], Release],
    describe: Callable[[list[_Item]], Iterable[str]],
) -> Iterator[str]:
    for key, group in itertools.groupby(
        items, lambda item: f"{release_of(item).name} {release_of(item).machine}"
    ):
        if lines := list(describe(list(group))):
            yield f"  {key}:"
            yield from (f"    {line}" for line in lines)


def _folded(entries: Iterable[tuple[Version, list[str]]]) -> Iterator[str]:
    """Neighbouring versions with equal lines go under one key."""
    for lines, group in itertools.groupby(entries, lambda entry: entry[1]):
        key = " ".join(str(version) for version, _ in group)
        key = f'"{key}"' if re.fullmatch(r"[\d]+(\.\d+)?", key) else key  # or YAML reads a number
        if len(lines) == 1 and (lines[0].startswith("{") or ":" not in lines[0]):
            yield f"{key}: {lines[0]}"
        else:
            yield f"{key}:"
            yield from (f"  {line}" for line in lines)


def _builds(releases: list[Release]) -> Iterator[str]:
    return _folded((release.version, list(_build(release))) for release in releases)


def _build(release: Release) -> Iterator[str]:
    yield f'pythons: "{" ".join(dict.fromkeys(str(wheel.python) for wheel in release.wheels))}"'
    if release.machine != "any":
        yield f'macos: "{min(wheel.macos for wheel in release.wheels)}"'
    if release.name == PLUGIN and release.binary_macos:
        yield f'binary_macos: "{release.binary_macos}"'
    if not release.has_code:
        # tensorflow-macos 2.15.1 requires only itself.
        target = next(
            (name for name in MAC_TENSORFLOWS if name in release.requires and name != release.name), None
        )
        yield f"forwards_to: {target}" if target else "empty: true"
    if release.requires:
        yield "requires:"
        yield from (f"  {name}: {_specifiers(by_python)}" for name, by_python in release.requires.items())


def _specifiers(by_python: dict[Version, str | None]) -> str:
    runs = [next(run) for _, run in itertools.groupby(by_python.items(), lambda item: item[1])]
    return json.dumps(runs[0][1] if len(runs) == 1 else {str(python): text for python, text in runs})


def _links(pairs: list[Pair]) -> Iterator[str]:
    return _folded(
        (version, list(_folded((pair.plugin.version, [_link(pair.link)]) for pair in row)))
        for version, row in itertools.groupby(pairs, lambda pair: pair.tensorflow.version)
    )


def _link(link: Link) -> str:
    if link.missing_libraries:
        return f"{{no_library: {json.dumps(link.missing_libraries[0])}}}"
    if link.missing_symbols:
        return f"{{missing: {len(link.missing_symbols)}, first: {json.dumps(link.missing_symbols[0])}}}"
    return "loads"


def _uuids(releases: list[Release]) -> Iterator[str]:
    for release in releases:
        if release.uuids:
            line = f'"{release.version}": [{", ".join(release.uuids)}]'
            yield from textwrap.wrap(line, _UUID_LINE_WIDTH, subsequent_indent="  ", break_on_hyphens=False)
