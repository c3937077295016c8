"""A saved report, from its file to its facts. Whatever is wrong with it is said in one line."""

from __future__ import annotations

import json
import sys
from typing import Any

from tfdoctor import __version__
from tfdoctor.gather.logs import wide_encoding
from tfdoctor.gather.saved.facts import load_facts
from tfdoctor.gather.saved.records import Misfit
from tfdoctor.knowledge.cards import card_ids
from tfdoctor.model.facts import FACTS_VERSION
from tfdoctor.model.saved import Saved, UnusableReport, is_report
from tfdoctor.render.json import SCHEMA

LARGEST_MB = 32
_LARGEST = LARGEST_MB * 1024 * 1024


def read_saved(path: str) -> Saved:
    """`-` is standard input."""
    name = "standard input" if path == "-" else path
    try:
        if path == "-":
            data = sys.stdin.buffer.read(_LARGEST + 1) if sys.stdin else b""
        else:
            with open(path, "rb") as file:
                data = file.read(_LARGEST + 1)
    except OSError as error:
        raise UnusableReport(name, f"it can't be read ({error.strerror})") from error
    if len(data) > _LARGEST:
        raise UnusableReport(name, f"it is larger than {LARGEST_MB} MB, the limit for a report")
    text = data.decode(wide_encoding(data) or "utf-8", "replace").lstrip("\ufeff").strip()
    if text.startswith("```"):  # copied from an issue, with the fences around it
        text = text.partition("\n")[2].rstrip("`")
    return load_saved(name, _parsed(name, text))


def _parsed(name: str, text: str) -> object:
    if not text:
        raise UnusableReport(name, "it is empty")
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        if not text.startswith("{"):
            raise UnusableReport(
                name, "it is not JSON: save one with `tfdoctor report --output FILE.json`"
            ) from None
        raise UnusableReport(
            name, f"it is cut short or damaged at line {error.lineno} ({error.msg})"
        ) from None
    except ValueError:
        raise UnusableReport(name, "it holds a number that is too long") from None
    except RecursionError:
        raise UnusableReport(name, "it is nested too deeply") from None


def load_saved(name: str, document: Any) -> Saved:
    if not is_report(document):
        raise UnusableReport(name, "this JSON is not a report of tfdoctor's")
    _refuse_newer(name, "schema", document["schema"], SCHEMA)
    if "facts" not in document:
        raise UnusableReport(name, "it has no facts: save a report with `tfdoctor report --output FILE`")
    if document["facts"] == {}:
        raise UnusableReport(
            name,
            "it is about a log or project files, and holds no facts to judge again: "
            "give that log to `tfdoctor explain`, or those files to `tfdoctor check`",
        )
    if isinstance(document["facts"], dict):
        _refuse_newer(name, "facts version", document["facts"].get("version", 1), FACTS_VERSION)
    try:
        facts = load_facts(document["facts"])
    except Misfit as misfit:
        raise UnusableReport(
            name, f"it is damaged: {'.'.join(['facts', *misfit.place[:8]])} {misfit}"
        ) from None
    return Saved(name, facts, _ids(document.get("findings")), _ids(document.get("ignored")))


def _refuse_newer(name: str, what: str, version: object, newest: int) -> None:
    if type(version) is not int or not 1 <= version < 10**6:
        raise UnusableReport(name, f"it is damaged: its {what} is no version number")
    if version > newest:
        raise UnusableReport(
            name,
            f"it has {what} {version}, and tfdoctor {__version__} reads up to {newest}: upgrade tfdoctor",
        )


def _ids(findings: object) -> tuple[str, ...]:
    ids = (
        [each.get("id") for each in findings if isinstance(each, dict)] if isinstance(findings, list) else []
    )
    return tuple(id for id in card_ids() if id in ids)
