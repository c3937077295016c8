"""Reads a log, from a file or a stream, as chunks of UTF-8."""

from __future__ import annotations

import codecs
import itertools
import re
from collections.abc import Iterable, Iterator
from typing import BinaryIO

from tfdoctor.gather.log_documents import document_text, may_be_document
from tfdoctor.model.errors import DoctorError
from tfdoctor.model.frozen import frozen

_CHUNK = 1 << 20
_SNIFFED = 8192
_LARGEST_DOCUMENT = 16 << 20  # parsing takes several times that; a larger one is searched as it is
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_CONTROLS = re.compile(rb"[\x00-\x06\x0e-\x1a\x1c-\x1f]")
_ARCHIVES = (b"\x1f\x8b", b"PK\x03\x04", b"\xfd7zXZ", b"\x28\xb5\x2f\xfd")


@frozen
class Log:
    chunks: Iterable[bytes]
    numbered: bool  # whether its lines are the file's own


def read_log(stream: BinaryIO, name: str) -> Log:
    """Raises DoctorError for input that is empty or no text, here or while the chunks are read."""
    chunks = _as_utf8(_chunks(stream, name), name)
    head = next((chunk for chunk in chunks if chunk), b"")
    held = [head]
    if may_be_document(head[:_SNIFFED]):
        held += itertools.islice(chunks, _LARGEST_DOCUMENT // _CHUNK)
        text = document_text(b"".join(held), name) if len(held) <= _LARGEST_DOCUMENT // _CHUNK else None
        if text is not None:
            return Log([text.encode("utf-8", "replace")], numbered=False)
    return Log(_not_blank(itertools.chain(held, chunks), name), numbered=True)


def _chunks(stream: BinaryIO, name: str) -> Iterator[bytes]:
    try:
        while chunk := stream.read(_CHUNK):
            yield chunk
    except OSError as error:
        raise DoctorError(f"can't read {name}: {error.strerror}") from error


def _as_utf8(chunks: Iterator[bytes], name: str) -> Iterator[bytes]:
    head = next(chunks, b"")
    if head.startswith(_ARCHIVES):
        raise DoctorError(f"{name} is compressed: unpack it, and give the log inside")
    if encoding := wide_encoding(head):
        decoder = codecs.getincrementaldecoder(encoding)("replace")
        head, chunks = decoder.decode(head).encode(), (decoder.decode(chunk).encode() for chunk in chunks)
    sample = head[:_SNIFFED]
    if len(_CONTROLS.findall(sample)) > len(sample) / 20:
        raise DoctorError(f"{name} is a binary file, not a log")
    yield head.removeprefix(codecs.BOM_UTF8)
    yield from chunks


def wide_encoding(head: bytes) -> str | None:
    if marked := next((encoding for mark, encoding in _MARKS if head.startswith(mark)), None):
        return marked
    # Without a mark, UTF-16 shows by a zero in every other byte.
    evens, odds = head[:_SNIFFED:2], head[1:_SNIFFED:2]
    for encoding, high, low in (("utf-16-le", odds, evens), ("utf-16-be", evens, odds)):
        if high.count(0) > len(high) / 2 and low.count(0) < len(low) / 20:
            return encoding
    return None


def _not_blank(chunks: Iterable[bytes], name: str) -> Iterator[bytes]:
    is_blank = True
    for chunk in chunks:
        is_blank = is_blank and not chunk.strip()
        yield chunk
    if is_blank:
        hint = "; errors go to stderr, so put 2>&1 before the pipe" if name == "standard input" else ""
        raise DoctorError(f"{name} is empty{hint}")
