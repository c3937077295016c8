"""A project file's text, its parsed forms, and refusals that name the line."""

from __future__ import annotations

import json
import os
import re
import sys
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NoReturn

from tfdoctor.gather.projects.limits import DEEPEST, LARGEST_MB, excess_in_document, excess_in_text
from tfdoctor.gather.secrets import scrub
from tfdoctor.records.errors import DoctorError

Keys = tuple[str, ...]  # the way down to a value in a document

STANDARD_INPUT = "-"
_LARGEST = LARGEST_MB * 1024 * 1024
_LONGEST_CAUSE = 240
_DEEP_KEY = rf"""(?:\.[ \t]*(?:[\w-]+|"[^"]{{0,99}}"|'[^']{{0,99}}')[ \t]*){{{DEEPEST}}}"""
# What a web page or a word processor puts in the place of plain characters.
_PASTED = (("\r\n", "\n"), ("\r", "\n"), ("\xa0", " "), ("\u200b", ""), ("\ufeff", ""))


@dataclass(frozen=True)
class Source:
    path: str
    text: str
    with_fences: str = ""  # the text, before Markdown's fences were taken out

    @property
    def name(self) -> str:
        return "standard input" if self.path == STANDARD_INPUT else scrub(self.path)

    def beside(self, name: str) -> str:
        return os.path.normpath(os.path.join(os.path.dirname(self.path), name))

    def refuse(self, line: int | None, cause: str) -> NoReturn:
        cause = " ".join(scrub(cause).split())
        cause = cause if len(cause) <= _LONGEST_CAUSE else f"{cause[:_LONGEST_CAUSE]}..."
        raise DoctorError(f"{self.name}:{line}: {cause}" if line else f"{self.name}: {cause}")

    def refuse_if(self, cause: str | None) -> None:
        if cause:
            self.refuse(None, cause)

    @cached_property
    def lines(self) -> list[str]:
        return self.text.split("\n")

    def line_at(self, offset: int) -> int:
        return self.text.count("\n", 0, offset) + 1

    def line_matching(self, pattern: str, start: int | None = None) -> int | None:
        """TOML and JSON parsers keep no positions, so an entry's line is found again in the text."""
        search = re.compile(pattern).search
        for index in range((start or 1) - 1, len(self.lines)):
            if search(self.lines[index]) and not self.lines[index].lstrip().startswith("#"):
                return index + 1
        return None

    def line_of(self, word: str, start: int | None = None) -> int | None:
        return self.line_matching(rf"(?<![\w-]){re.escape(word)}(?![\w-])", start)

    def line_of_key(self, *keys: str) -> int | None:
        """Of a TOML key, under the longest heading that leads to it."""
        spelled = [rf"""\s*["']?{re.escape(key)}["']?\s*""" for key in keys]
        for count in range(len(keys), -1, -1):
            line = self.line_matching(r"^\s*\[+" + r"\.".join(spelled[:count]) + r"\]") if count else 1
            if line:
                for key in spelled[count:]:
                    line = self.line_matching(rf"(?:^|[{{,.]){key}[=.]", line) or line
                return line
        return None

    def toml(self) -> dict[str, Any]:
        if sys.version_info >= (3, 11):
            import tomllib
        else:
            import tomli as tomllib
        self.refuse_if(excess_in_document(self.text))
        for number, text in enumerate(self.lines, 1):
            if text.count(".") >= DEEPEST and re.search(_DEEP_KEY, text):
                self.refuse(number, "it is nested too deeply")
        try:
            document: dict[str, Any] = tomllib.loads(self.text)
        except ValueError as error:
            cause, _, place = str(error).partition(" (at ")
            line = re.match(r"line (\d+)", place)
            last_line = self.line_at(len(self.text.rstrip()))
            self.refuse(int(line[1]) if line else last_line, f"not valid TOML: {cause}")
        except RecursionError:
            self.refuse(None, "it is nested too deeply")
        return document

    def json(self) -> Any:
        self.refuse_if(excess_in_document(self.text))
        try:
            return json.loads(self.text)
        except json.JSONDecodeError as error:
            self.refuse(error.lineno, f"not valid JSON: {error.msg}")
        except RecursionError:
            self.refuse(None, "it is nested too deeply")


def read_source(path: str) -> Source:
    unread = Source(path, "")
    try:
        if path == STANDARD_INPUT:
            data = sys.stdin.buffer.read(_LARGEST + 1) if sys.stdin else b""
        else:
            with open(path, "rb") as file:
                data = file.read(_LARGEST + 1)
    except FileNotFoundError:
        raise DoctorError(f"there is no file or folder '{unread.name}'") from None
    except OSError as error:
        raise DoctorError(f"can't read {unread.name}: {error.strerror}") from error
    if len(data) > _LARGEST:
        unread.refuse(None, f"it is larger than {LARGEST_MB} MB, the limit for a project file")
    text = data.decode(json.detect_encoding(data), "replace")
    if "\0" in text:
        unread.refuse(None, "it is a binary file, not a project file")
    for pasted, plain in _PASTED:
        text = text.replace(pasted, plain)
    unread.refuse_if(excess_in_text(text))
    # It may be copied from a README, with the fences around it.
    return Source(path, re.sub(r"(?m)^```\w*[ \t]*$", "", text) if "```" in text else text, text)


def table(parent: Any, *keys: str) -> dict[str, Any]:
    for key in keys:
        parent = parent.get(key) if isinstance(parent, dict) else None
    return parent if isinstance(parent, dict) else {}


def listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [] if value is None else [value]


def strings(value: Any) -> list[str]:
    return [item for item in listed(value) if isinstance(item, str)]
