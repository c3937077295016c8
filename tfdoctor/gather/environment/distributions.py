"""The installed distributions, from their metadata on disk.

importlib.metadata would parse every long description as an e-mail, which takes most of a second.
"""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator

from packaging.requirements import InvalidRequirement, Requirement
from packaging.utils import canonicalize_name
from packaging.version import InvalidVersion, Version

from tfdoctor.gather.files import list_folder, read_text
from tfdoctor.gather.secrets import scrub
from tfdoctor.records import stack
from tfdoctor.records.packages import Distribution

_SHORT_HEADER, _LONGEST_HEADER = 8 * 1024, 4 * 1024 * 1024
_FIELD = re.compile(r"^(name|version|requires-dist):[ \t]*(.*?)\s*$", re.I | re.M)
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
    fields = [(key.lower(), value) for key, value in _FIELD.findall(header or "")]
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
    elif stack.is_member(name) and not _is_version(declared["version"]):
        problem = "has a METADATA file whose version is no version"
    else:
        version = declared["version"]
    if not stack.is_member(name):
        on_stack = _without_credentials(filter(_requires_member, requires))
        return Distribution(name, version, folder, entry, requires=on_stack, problem=problem)
    valid = [text for text in requires if _is_requirement(text)]
    if len(valid) < len(requires):
        problem = problem or "has a METADATA file with a garbled requirement"
    wheel = read_text(os.path.join(path, "WHEEL")) or ""
    return Distribution(
        name,
        version,
        folder,
        entry,
        installer=next(iter((read_text(os.path.join(path, "INSTALLER"), 100) or "").lower().split()), None),
        requires=_without_credentials(valid),
        editable=bool(
            re.search(r'"editable":\s*true', read_text(os.path.join(path, "direct_url.json")) or "")
        ),
        macos=_oldest_macos(wheel),
        problem=problem,
        wheel_platform=next(iter(re.findall(r"^Tag: \S+-(\w+)", wheel, re.M)), None),
    )


def _header(path: str) -> str | None:
    if path.endswith(".dist-info"):
        path = os.path.join(path, "METADATA")
    elif os.path.isdir(path):
        path = os.path.join(path, "PKG-INFO")
    for limit in (_SHORT_HEADER, _LONGEST_HEADER):
        text = read_text(path, limit)
        if text is None:
            return None
        if end := _BLANK_LINE.search(text):
            return text[: end.start()]
    return text


def _without_credentials(requires: Iterable[str]) -> tuple[str, ...]:
    return tuple(scrub(text) if "://" in text else text for text in requires)


def _requires_member(text: str) -> bool:
    name = _NAME.match(text)
    return name is not None and "extra" not in text and canonicalize_name(name[0]) in stack.MEMBERS


def _is_version(text: str) -> bool:
    try:
        Version(text)
    except InvalidVersion:
        return False
    return True


def _is_requirement(text: str) -> bool:
    try:
        Requirement(text)
    except InvalidRequirement:
        return False
    return True


def _oldest_macos(wheel: str) -> str | None:
    tagged = [(int(major), int(minor)) for major, minor in re.findall(r"macosx_(\d{2})_(\d{1,2})_", wheel)]
    return "{}.{}".format(*min(tagged)) if tagged else None
