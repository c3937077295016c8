"""Bounds-checked reading of a file that may be cut short, corrupt or no file at all."""

from __future__ import annotations

import mmap
import os
import stat
import struct
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

# Names that overlap would let a small table stand for gigabytes. A sound one has each name read once.
_MOST_READINGS = 4
_ULEB_SHIFTS = tuple(range(0, 70, 7))


class BadFile(Exception):
    """The one error that reading a binary ends in. `reason` is a plain clause."""

    def __init__(self, path: str, reason: str) -> None:
        super().__init__(f"{path}: {reason}")
        self.path = path
        self.reason = reason


class Span(NamedTuple):
    """A range of bytes, counted from the start of the file."""

    start: int
    end: int

    @property
    def size(self) -> int:
        return self.end - self.start


class Reader:
    """A cursor over one part of a mapped file. It cannot leave that part."""

    def __init__(self, path: str, data: mmap.mmap, span: Span, subject: str | None = None) -> None:
        self.path = path
        self.span = span
        self.position = span.start
        self._data = data
        self._subject = subject  # None for the whole file
        self._name_bytes_left = _MOST_READINGS * span.size

    def corrupt(self, detail: str) -> BadFile:
        return BadFile(self.path, f"the file is corrupt: {self._subject or 'its header'} {detail}")

    def _overrun(self, end: int) -> BadFile:
        if self._subject:
            return self.corrupt("points outside itself")
        size = self.span.end
        return BadFile(self.path, f"the file is cut short: it has {size:,} bytes and needs at least {end:,}")

    def require(self, span: Span) -> None:
        if span.start < self.span.start or span.end > self.span.end:
            raise self._overrun(span.end)

    def part(self, span: Span, subject: str) -> Reader:
        self.require(span)
        return Reader(self.path, self._data, span, subject)

    def seek(self, offset: int) -> Reader:
        """Moves to `offset` from the start of this part."""
        self.position = self.span.start + offset
        return self

    @property
    def at_end(self) -> bool:
        return self.position >= self.span.end

    def read(self, size: int) -> bytes:
        start, end = self.position, self.position + size
        if end > self.span.end:
            raise self._overrun(end)
        self.position = end
        return self._data[start:end]

    def unpack(self, layout: str) -> tuple[Any, ...]:
        return struct.unpack(layout, self.read(struct.calcsize(layout)))

    def byte(self) -> int:
        if self.position >= self.span.end:
            raise self._overrun(self.position + 1)
        self.position += 1
        return self._data[self.position - 1]

    def uleb(self) -> int:
        value, data, position, end = 0, self._data, self.position, self.span.end
        for shift in _ULEB_SHIFTS:  # not through `byte`: a link check reads thousands of these
            if position >= end:
                raise self._overrun(position + 1)
            byte = data[position]
            position += 1
            value |= (byte & 0x7F) << shift
            if byte < 0x80:
                self.position = position
                return value
        raise self.corrupt("holds a number of more than 64 bits")

    def string(self) -> bytes:
        start = self.position
        end = self._data.find(b"\0", start, self.span.end) if start < self.span.end else -1
        if end < 0:
            raise self.corrupt("holds a name that never ends")
        self._name_bytes_left -= end - start
        if self._name_bytes_left < 0:
            raise self.corrupt("holds names that overlap")
        self.position = end + 1
        return self._data[start:end]

    def holds(self, needle: bytes) -> bool:
        return self._data.find(needle, self.span.start, self.span.end) >= 0


@contextmanager
def mapped(path: str) -> Iterator[Reader]:
    """Only the pages that are read cost memory, and only until the block ends."""
    try:
        data = _map(path)
    except (FileNotFoundError, NotADirectoryError):
        raise BadFile(path, "the file is missing") from None
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or str(error)
        raise BadFile(path, f"the file cannot be read: {cause.lower()}") from None
    with data:
        yield Reader(path, data, Span(0, len(data)))


def _map(path: str) -> mmap.mmap:
    # Asked before opening, since opening a FIFO waits for a writer.
    status = os.stat(path)
    if stat.S_ISDIR(status.st_mode):
        raise BadFile(path, "it is a folder, not a file")
    if not stat.S_ISREG(status.st_mode):
        raise BadFile(path, "it is not a regular file")
    if not status.st_size:
        raise BadFile(path, "the file is empty")
    with open(path, "rb") as file:
        return mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)


def printable(name: bytes) -> str:
    """A name from a binary as text that is safe to print, whatever bytes it holds."""
    text = name.decode("utf-8", "replace")
    return text if text.isprintable() else text.encode("unicode_escape").decode("ascii")
