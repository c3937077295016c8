"""An edit of a project file, before it is spelled in that file's syntax."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

from tfdoctor.records.project import Entry, Syntax


@dataclass(frozen=True)
class Line:
    name: str
    specifier: str
    marker: str = ""
    extras: tuple[str, ...] = ()

    @property
    def standard(self) -> str:
        extras = f"[{','.join(self.extras)}]" if self.extras else ""
        return f"{self.name}{extras}{self.specifier}" + (f"; {self.marker}" if self.marker else "")


@dataclass(frozen=True)
class Edit:
    file: str  # the one that people write, which may include the entries' own files
    syntax: Syntax
    replaced: Mapping[Entry, tuple[Line, ...]]
    added: tuple[Line, ...] = ()
    beside: Entry | None = None  # the added lines go where this one is
    target: str = ""  # in pixi, the platform whose own table takes the lines
    python: tuple[Entry, str] | None = None  # the project's Python, and its new line
