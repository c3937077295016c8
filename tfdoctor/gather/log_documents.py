"""Takes the log out of a Jupyter notebook or a macOS crash report, which are JSON."""

from __future__ import annotations

import json
from collections.abc import Iterator
from typing import Any

from tfdoctor.model.errors import DoctorError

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
