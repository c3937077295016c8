"""The installed distributions, from their metadata on disk.

importlib.metadata would parse every long description as an e-mail, which takes most of a second.
"""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator

from packaging.utils import canonicalize_name

from tfdoctor.gather.files import list_folder, read_text
from tfdoctor.gather.secrets import scrub
from tfdoctor.knowledge.ranges import parse_requirement, parse_version
from tfdoctor.records.packages import Distribution
from tfdoctor.stacks import MEMBERS, is_member
from tfdoctor.stacks.tensorflow.found import COMPANIONS

_OF_THE_STACKS = {*MEMBERS, *COMPANIONS}
_LONGEST_HEADER = 4 * 1024 * 1024
# `re` finds a newline far sooner than a line's start.
_FIELD = re.compile(r"\n(name|version|requires-dist):(.*)", re.I)
_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9._-]*")
_BLANK_LINE = re.compile(r"\n\r?\n")


def find_distributions(folders: Iterable[str]) -> Iterator[Distribution]:
    for folder in folders:
        for entry in list_folder(folder):
            # pip renames a folder to "~ame" while it replaces it, and ignores any that it left behind.
            if entry.endswith((".dist-info", ".egg-info")) and not entry.startswith(("~", ".")):
                yield _read(folder, entry)


def _read(folder: str, entry: str) -> Distribution:
    path = os.path.join(folder, entry)
    name, _, version = entry.rpartition(".")[0].partition("-")
    header = _header(path)
    fields = [(key.lower(), value.strip()) for key, value in _FIELD.findall(f"\n{header or ''}")]
    declared = dict(reversed(fields))
    if _NAME.fullmatch(declared.get("name", "")):
        name = declared["name"]
    name, version = canonicalize_name(name), version.partition("-")[0]
    requires = [value for key, value in fields if key == "requires-dist"]
    problem = None
    if header is None:
        problem = "has no METADATA file"
    elif not (declared.get("name") and declared.get("version")):
        problem = "has a METADATA file without a name and a version"
    elif is_member(name) and parse_version(declared["version"]) is None:
        problem = "has a METADATA file whose version is no version"
    else:
        version = declared["version"]
    if not is_member(name):
        on_stack = _without_credentials(filter(_requires_member, requires))
        return Distribution(name, version, folder, entry, requires=on_stack, problem=problem)
    valid = list(filter(parse_requirement, requires))
    if len(valid) < len(requires):
        problem = problem or "has a METADATA file with a garbled requirement"
    wheel = read_text(os.path.join(path, "WHEEL")) or ""
    direct_url = read_text(os.path.join(path, "direct_url.json")) or ""
    return Distribution(
        name,
        version,
        folder,
        entry,
        installer=next(iter((read_text(os.path.join(path, "INSTALLER"), 100) or "").lower().split()), None),
        requires=_without_credentials(valid),
        editable=bool(re.search(r'"editable":\s*true', direct_url)),
        macos=_oldest_macos(wheel),
        problem=problem,
        wheel_platform=next(iter(re.findall(r"^Tag: \S+-(\w+)", wheel, re.M)), None),
    )


def _header(path: str) -> str | None:
    if path.endswith(".dist-info"):
        path = os.path.join(path, "METADATA")
    elif os.path.isdir(path):
        path = os.path.join(path, "PKG-INFO")
    text = read_text(path, _LONGEST_HEADER)
    return text and _BLANK_LINE.split(text, maxsplit=1)[0]


def _without_credentials(requires: Iterable[str]) -> tuple[str, ...]:
    return tuple(scrub(text) if "://" in text else text for text in requires)


def _requires_member(text: str) -> bool:
    name = _NAME.match(text)
    return name is not None and "extra" not in text and canonicalize_name(name[0]) in _OF_THE_STACKS


def _oldest_macos(wheel: str) -> str | None:
    tagged = [(int(major), int(minor)) for major, minor in re.findall(r"macosx_(\d{2})_(\d{1,2})_", wheel)]
    return "{}.{}".format(*min(tagged)) if tagged else None
