"""The Python API takes one path or several, as text or as path objects."""

from __future__ import annotations

import os
from collections.abc import Iterable
from typing import Union

StrPath = Union[str, "os.PathLike[str]"]


def paths_in(given: StrPath | Iterable[StrPath]) -> list[str]:
    return [os.fspath(path) for path in ([given] if isinstance(given, (str, os.PathLike)) else given)]
