"""Cuts a stream of bytes into blocks of clean lines of bounded length."""

from __future__ import annotations

import re
import string
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

_LOWER = bytes.maketrans(string.ascii_uppercase.encode(), string.ascii_lowercase.encode())
_NOT_IN_SHAPE = bytes(b for b in range(256) if not re.fullmatch(rb"[g-zG-Z\n]", bytes([b])))
# Neither of these starts a line of the file, so neither counts in line numbers.
_REDRAWN = b"\r"  # a progress bar's next state
_CONTINUED = b"\0"  # the next piece of a very long line
_PIECE = 1000
_LONGEST_TAIL = 1 << 20
_MOST_LINES = 50_000
_MARGIN = 60  # lines around a block, for messages that cross its edges
_USUAL_WIDTHS = (80, 100, 120, 132)

# Each is tried only on a chunk that holds the first item, since most logs need none.
_CLEANINGS = (
    (b"\r", rb"\r{1,3}\n", b"\n"),
    (b"\\", rb"\\(?:u001[bB]|x1[bB]|033)(?=\[)", b"\x1b"),
    (b"^", rb"\^\[(?=\[\d)", b"\x1b"),
    (b"\xef", rb"\xef\xbf\xbd(?=\[\d)", b"\x1b"),
    (b"\x1b", rb"\x1b(?:\[[0-?]{0,40}[@-~]|\][^\x07\x1b\n]{0,999}(?:\x07|\x1b\\)|\(B)", b""),
    (b"[", rb"\[\d\d?(?:;\d{1,3}){0,5}m(?!s?\])", b""),  # a colour code whose escape was lost in a paste
    (b"\\", rb"\\(?:r\\n|[nt](?![a-z_]))", b"\r"),  # in a JSON string, but not in C:\new\tensorflow
    (b"\\", rb"""\\\\{0,3}(?=["'])""", b""),
    (b"\xc2", rb"\xc2\xa0", b" "),  # web pages put no-break spaces in
    (b"&", rb"&(?:quot|#34|#x22);", b'"'),
    (b"&", rb"&(?:apos|#0?39|#x27);", b"'"),
    (b"&", rb"&lt;", b"<"),
    (b"&", rb"&gt;", b">"),
    (b"Z", rb"\n\d{4}-\d\d-\d\dT[\d:.]{8,20}Z ", b"\n"),
)
_MARGIN_NOTE = re.compile(
    r"(?:\s|>|[│┃|](?=\s)|\[?\d{4}-\d\d-\d\dT[\d:.]+Z\]?|\[\d\d:\d\d:\d\d\]|#\d+ \d+\.\d+ |E {3})*"
)


@dataclass(frozen=True)
class Block:
    lines: list[bytes]
    own: range  # the other lines are margins, which belong to the blocks before and after
    lines_before: int

    @cached_property
    def shapes(self) -> list[bytes]:
        return shape(b"\n".join(self.lines)).split(b"\n")

    @cached_property
    def novel(self) -> list[int]:
        """The first line of each shape and the one after it: all that needs searching."""
        backwards = self.own[::-1]
        firsts = dict(zip(self.shapes[self.own.start : self.own.stop][::-1], backwards)).values()
        return sorted({*firsts, *(index + 1 for index in firsts)} - {len(self.lines)})

    def number(self, index: int) -> int:
        return self.lines_before + _count_lines(self.lines[: index + 1])

    def passage(self, index: int, lines: int, length: int) -> tuple[str, int, int]:
        """The text around a line, unwrapped and without margin notes, and that line's span in it."""
        first = self._reach(index, -1, lines, length)
        raw = self.lines[first : self._reach(index, 1, lines, length) + 1]
        decoded = [line.decode("utf-8", "replace") for line in raw]
        width = _terminal_width(decoded)
        text, start, end = "", 0, 0
        for place, line in enumerate(decoded):
            if not (line.startswith("\0") or (place and len(decoded[place - 1]) == width)):
                note = _MARGIN_NOTE.match(line)
                text, line = text.rstrip(" \t") + "\n", line[note.end() if note else 0 :]
            begins = len(text)
            text += line.lstrip("\0")
            if place == index - first:
                start, end = begins, len(text)
        return text, start, end

    def _reach(self, index: int, step: int, lines: int, length: int) -> int:
        while lines and length > 0 and 0 <= index + step < len(self.lines):
            index += step
            lines, length = lines - 1, length - len(self.lines[index])
        return index


def blocks_of(chunks: Iterable[bytes]) -> Iterator[Block]:
    lines: list[bytes] = []
    done = lines_before = 0
    for text in _whole_lines(chunks):
        if len(lines) > done + 2 * _MARGIN:
            yield Block(lines, range(done, len(lines) - _MARGIN), lines_before)
            lines_before += _count_lines(lines[: -2 * _MARGIN])
            lines, done = lines[-2 * _MARGIN :], _MARGIN
        lines += _clean_lines(text)
    yield Block(lines, range(done, len(lines)), lines_before)


def _bounded(chunks: Iterable[bytes]) -> Iterator[bytes]:
    """A megabyte of very short lines would take hundreds as a list."""
    for chunk in chunks:
        if chunk.count(b"\n") + chunk.count(_REDRAWN) <= _MOST_LINES:
            yield chunk
        else:
            yield from (chunk[start : start + _MOST_LINES] for start in range(0, len(chunk), _MOST_LINES))


def _whole_lines(chunks: Iterable[bytes]) -> Iterator[bytes]:
    tail = b""
    for chunk in _bounded(chunks):
        text, newline, tail = (tail + chunk.replace(_CONTINUED, b"")).rpartition(b"\n")
        if newline:
            yield text
        if len(tail) > _LONGEST_TAIL or tail.count(_REDRAWN) > _MOST_LINES:
            yield tail
            tail = _CONTINUED
    yield tail


def _clean_lines(text: bytes) -> list[bytes]:
    text = b"\n" + text + b"\n"
    for sign, pattern, replacement in _CLEANINGS:
        if sign in text:
            text = re.sub(pattern, replacement, text)
    text = text[1:-1].translate(None, b"\b").replace(_REDRAWN, b"\n" + _REDRAWN)
    lines = text.split(b"\n")
    if max(map(len, lines)) <= _PIECE:
        return lines
    return [
        (_CONTINUED if start else b"") + line[start : start + _PIECE]
        for line in lines
        for start in range(0, len(line) or 1, _PIECE)
    ]


def _count_lines(lines: list[bytes]) -> int:
    text = b"\n".join([b"", *lines])
    return len(lines) - text.count(_REDRAWN) - text.count(_CONTINUED)


def _terminal_width(lines: list[str]) -> int | None:
    """The width at which a terminal cut these lines in the middle of words, if one did."""
    width = max(map(len, lines))
    full = [line for line in lines if len(line) == width]
    # Lines that are padded, repeated or wrapped between words can be of one length too.
    is_cut = len({shape(line.encode()) for line in full}) > 1 or (width in _USUAL_WIDTHS and len(full) == 1)
    is_cut = is_cut and width >= 40 and not all(line[0] in " >│" for line in full)
    return width if is_cut else None


def shape(text: bytes) -> bytes:
    """Only the letters g to z, so that numbers, addresses, spacing and quoting make no difference."""
    return text.translate(_LOWER, _NOT_IN_SHAPE)
