"""Reads that never raise or block, for files that may be missing, huge or not files at all."""

from __future__ import annotations

import json
import os
from pathlib import Path

_LIMIT = 32 * 1024 * 1024


def read_text(path: str | Path, limit: int = _LIMIT) -> str | None:
    """The first `limit` bytes of a regular file."""
    if not os.path.isfile(path):  # opening a FIFO would block
        return None
    try:
        with open(path, "rb") as file:
            data = file.read(limit)
    except OSError:
        return None
    return data.decode(json.detect_encoding(data), "replace")


def list_folder(path: str | Path) -> list[str]:
    try:
        return sorted(os.listdir(path))
    except (OSError, ValueError):
        return []


def file_size(path: str | Path) -> int | None:
    try:
        return os.stat(path).st_size
    except (OSError, ValueError):
        return None


def same_place(first: str | Path, second: str | Path) -> bool:
    return os.path.normcase(os.path.realpath(first)) == os.path.normcase(os.path.realpath(second))
