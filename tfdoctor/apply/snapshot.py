"""Takes down the packages and files that a fix may change, and puts files back."""

from __future__ import annotations

import base64
import hashlib
import json
import os
from itertools import count
from pathlib import Path

from tfdoctor.apply.journal import Entry, Package, write_atomically
from tfdoctor.diagnose.case import Case
from tfdoctor.gather.files import read_text
from tfdoctor.records.packages import Distribution


def packages_of(case: Case) -> dict[str, Package]:
    return {
        name: Package(distribution.version, _requirement(distribution), bool(distribution.conda_package))
        for name, distribution in case.installed.items()
        if not distribution.problem
    }


def _requirement(distribution: Distribution) -> str:
    """By its origin, where it came from a file or a repository and not from an index."""
    if distribution.conda_package:
        return f"{distribution.conda_package}=={distribution.version}"
    text = read_text(os.path.join(distribution.folder, distribution.metadata, "direct_url.json"))
    try:
        origin = json.loads(text or "")
        url = origin["url"]
        if "vcs_info" in origin:
            url = f"{origin['vcs_info']['vcs']}+{url}@{origin['vcs_info']['commit_id']}"
        elif "archive_info" not in origin:
            raise LookupError  # a build folder, long gone
    except (ValueError, LookupError, TypeError):
        return f"{distribution.name}=={distribution.version}"
    return f"{distribution.name} @ {url}"


def _read(path: str) -> bytes | None:
    try:
        return Path(path).read_bytes()
    except FileNotFoundError:
        return None


def encoded(path: str) -> str | None:
    content = _read(path)
    return None if content is None else base64.b64encode(content).decode()


def digest(path: str) -> str | None:
    content = _read(path)
    return None if content is None else hashlib.sha256(content).hexdigest()


def changed_files(entry: Entry) -> list[str]:
    return [path for path, before in entry.files.items() if encoded(path) != before]


def free_name(path: str) -> str:
    return next(name for n in count() if not os.path.lexists(name := f"{path}.before-undo{n or ''}"))


def restore_file(entry: Entry, path: str, may_be_edited: bool = False) -> str | None:
    """Returns where the present file was kept, unless it is known to be as the fix left it."""
    kept = None
    if may_be_edited and digest(path) not in (None, (entry.digests or {}).get(path)):
        kept = free_name(path)
        Path(kept).write_bytes(Path(path).read_bytes())
    before = entry.files[path]
    if before is None:
        Path(path).unlink(missing_ok=True)
    else:
        mode = os.stat(path).st_mode & 0o777 if os.path.exists(path) else 0o644
        write_atomically(Path(os.path.realpath(path)), base64.b64decode(before), mode)
    return kept
