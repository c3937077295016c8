"""Finds the team's policy. Every run does this, so nothing is parsed unless there is one."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator

from tfdoctor.gather.files import read_text
from tfdoctor.model.policy import Policy

OWN_FILE = "tfdoctor.toml"
_MAY_HOLD_TABLE = r"""(?m)^[ \t\[]*(?:["']?tool["']?\s*\.\s*["']?tfdoctor\b|tfdoctor\s*(?:\.|=\s*\{))"""


def find_policy(near: str | None = None) -> Policy:
    """The nearest one at or above `near`; failing that, at or above the current folder."""
    for folder in (*(_upwards(near) if near else ()), *_upwards(os.curdir)):
        for path in (os.path.join(folder, OWN_FILE), os.path.join(folder, "pyproject.toml")):
            if _may_hold_policy(path):
                from tfdoctor.gather.policy_file import read_policy

                if policy := read_policy(path, is_pyproject=not path.endswith(OWN_FILE)):
                    return policy
    return Policy()


def _may_hold_policy(path: str) -> bool:
    if path.endswith(OWN_FILE):
        return os.path.isfile(path)
    text = (read_text(path) or "").replace("\0", "")  # which finds it in UTF-16 too
    return "tfdoctor" in text and re.search(_MAY_HOLD_TABLE, text.lstrip("\ufffd")) is not None


def _upwards(path: str) -> Iterator[str]:
    """As far as the top of the repository."""
    try:
        folder = os.path.abspath(path if os.path.isdir(path) else os.path.dirname(path))
    except OSError:  # the current folder is gone
        return
    while True:
        yield folder
        if os.path.exists(os.path.join(folder, ".git")) or os.path.dirname(folder) == folder:
            return
        folder = os.path.dirname(folder)
