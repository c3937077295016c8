"""Reads a log as chunks of UTF-8: from a file, a stream, a Jupyter notebook or a macOS crash report."""

from __future__ import annotations

import codecs
import itertools
import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any, BinaryIO

from tfdoctor.records.errors import DoctorError

_CHUNK = 1 << 20
_SNIFFED = 8192
_LARGEST_DOCUMENT = 16 << 20  # parsing takes several times that; a larger one is searched as it is
_CONTROLS = re.compile(rb"[\x00-\x06\x0e-\x1a\x1c-\x1f]")
_ARCHIVES = (b"\x1f\x8b", b"PK\x03\x04", b"\xfd7zXZ", b"\x28\xb5\x2f\xfd")


@dataclass(frozen=True)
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
    if not (encoding := json.detect_encoding(head)).startswith("utf-8"):
        decoder = codecs.getincrementaldecoder(encoding)("replace")
        head, chunks = decoder.decode(head).encode(), (decoder.decode(chunk).encode() for chunk in chunks)
    sample = head[:_SNIFFED]
    if len(_CONTROLS.findall(sample)) > len(sample) / 20:
        raise DoctorError(f"{name} is a binary file, not a log")
    yield head.removeprefix(codecs.BOM_UTF8)
    yield from chunks


def _not_blank(chunks: Iterable[bytes], name: str) -> Iterator[bytes]:
    is_blank = True
    for chunk in chunks:
        is_blank = is_blank and not chunk.strip()
        yield chunk
    if is_blank:
        hint = "; errors go to stderr, so put 2>&1 before the pipe" if name == "standard input" else ""
        raise DoctorError(f"{name} is empty{hint}")


_MOST_ITEMS = 1_000_000  # parsed, each takes some fifty times its size
_KEYS = (b'"cells"', b'"nbformat"', b'"kernelspec"', b'"bug_type"', b'"faultingThread"', b'"procName"')


def may_be_document(head: bytes) -> bool:
    return head.lstrip().startswith(b"{") and any(key in head for key in _KEYS)


def document_text(data: bytes, name: str) -> str | None:
    """None for anything else, or for a damaged or crowded one: that is then searched as plain text."""
    if sum(map(data.count, (b",", b"[", b"{"))) > _MOST_ITEMS:
        return None
    text = data.decode("utf-8", "replace").strip()
    try:
        document, end = json.JSONDecoder().raw_decode(text)
        if "cells" in document:
            outputs = "\n".join(_outputs(document["cells"]))
            if not outputs.strip():
                raise DoctorError(f"{name} has no saved outputs: run it, and save it with its error showing")
            return outputs
        # A crash report is one line of header, then the body.
        return "\n".join(_crash(json.loads(text[end:]) if text[end:] else document))
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return None


def _outputs(cells: list[Any]) -> Iterator[str]:
    for cell in cells:
        for output in cell.get("outputs", ()):
            yield "".join(output.get("text") or output.get("data", {}).get("text/plain", ""))
            traceback = "\n".join(output.get("traceback", ()))
            yield traceback
            if output.get("evalue", "") not in traceback:
                yield f"{output.get('ename')}: {output['evalue']}"


def _crash(report: dict[str, Any]) -> Iterator[str]:
    """In the words of the text form, which older systems write and the Console app shows."""
    exception, images = report["exception"], report.get("usedImages", [])
    yield f"Process: {report.get('procName', '')} {report.get('procPath', '')}"
    yield f"Code Type: {report.get('cpuType', '')} ({'Translated' if report.get('translated') else 'Native'})"
    yield from report.get("termination", {}).get("reasons", ())
    for messages in report.get("asi", {}).values():
        yield from messages
    yield f"Exception Type: {exception['type']} ({exception.get('signal', 'no signal')})"
    if "faultingThread" in report:
        yield f"Thread {report['faultingThread']} Crashed:"
        for depth, frame in enumerate(report["threads"][report["faultingThread"]]["frames"]):
            image = images[frame["imageIndex"]]
            address = image.get("base", 0) + frame.get("imageOffset", 0)
            yield f"{depth} {image.get('name', '???')} {address:#x} {frame.get('symbol', '')}"
    yield "Binary Images:"
    yield from (image.get("path", "") for image in images)
