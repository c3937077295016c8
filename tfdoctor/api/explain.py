"""`explain`: from a program's output to its cause and cure."""

from __future__ import annotations

import io
import os
import re
import textwrap
from collections.abc import Iterable
from typing import BinaryIO

from tfdoctor.api.arguments import check_timeout, ids_to_ignore
from tfdoctor.api.display import Report
from tfdoctor.diagnose.logs.attribution import is_ours
from tfdoctor.diagnose.logs.blocks import blocks_of
from tfdoctor.diagnose.logs.clues import ClueReader
from tfdoctor.diagnose.logs.scan import Scanner
from tfdoctor.diagnose.logs.settle import settled, unsettled, with_environment
from tfdoctor.diagnose.logs.verdict import LOG_IDS, judge_log
from tfdoctor.gather.logs import Log, read_log
from tfdoctor.gather.secrets import scrub
from tfdoctor.knowledge.cards import card_ids, load_card
from tfdoctor.knowledge.compat import load_compat
from tfdoctor.plan.log_cures import with_cure
from tfdoctor.records.errors import DoctorError, did_you_mean
from tfdoctor.records.log import Clues, Hit
from tfdoctor.records.report import SEVERITIES, Finding, Fix, Plan

_ALL_IGNORED = "The log shows no known fault but what you chose to ignore."


def explain(
    log: str | bytes | os.PathLike[str] | BinaryIO,
    *,
    name: str | None = None,
    python: str | os.PathLike[str] | None = None,
    platform: str | None = None,
    macos: str | None = None,
    ignore: Iterable[str] = (),
    timeout: float | None = None,
) -> Report:
    """Diagnoses a log: its text as `str` or `bytes`, a `Path` to it, or a binary stream.

    With `python`, that environment's files settle what the log leaves open; nothing in it is imported.
    Raises DoctorError where the command would print one line and exit with 2.
    """
    ignored = ids_to_ignore(ignore)
    check_timeout(timeout)
    environment = None
    if python is not None:
        from tfdoctor.api.check import check

        environment = check(
            python, static=True, platform=platform, macos=macos, ignore=ignored, timeout=timeout
        )
    elif platform or macos:
        raise DoctorError("--platform and --macos describe an environment: name it with --python")
    name = scrub(name or (os.fspath(log) if isinstance(log, os.PathLike) else "the log"))
    if isinstance(log, str):
        log = log.encode("utf-8", "replace")
    if isinstance(log, os.PathLike):
        with _open(log, name) as stream:
            return _report(read_log(stream, name), name, environment, ignored)
    return _report(
        read_log(io.BytesIO(log) if isinstance(log, bytes) else log, name), name, environment, ignored
    )


def explain_id(id: str) -> Report:
    """A check's card, as a report with that one finding."""
    if id not in card_ids():
        raise DoctorError(f"there is no check '{id}'{did_you_mean(id, card_ids())}")
    card = load_card(id)
    evidence = {"sources": list(card.sources)}
    finding = Finding(id, card.severity, "table", card.title, card.about, Fix(card.fix), evidence)
    return Report((finding,), load_compat().measured)


def _open(path: os.PathLike[str], name: str) -> BinaryIO:
    try:
        return open(path, "rb")
    except FileNotFoundError:
        hint = "; to explain pasted text, pipe it in: pbpaste | tfdoctor explain" if ": " in name else ""
        raise DoctorError(
            f"there is no file or check '{name}'{did_you_mean(name, card_ids()) or hint}"
        ) from None
    except IsADirectoryError:
        raise DoctorError(f"{name} is a folder: give the log that is in it") from None
    except OSError as error:
        raise DoctorError(f"can't read {name}: {error.strerror}") from error


def _inert(text: str) -> str:
    """With no credential, and no command that a CI runner would obey wherever a line is wrapped."""
    return re.sub(r"(?<!\S)::", ": :", scrub(text)).replace("##[", "## [").replace("##vso[", "## vso[")


def _scan(log: Log) -> tuple[list[Hit], Clues]:
    scanner, reader = Scanner(LOG_IDS, _inert), ClueReader()
    for block in blocks_of(log.chunks):
        scanner.read(block)
        reader.read(block)
    clues = reader.clues()
    return [hit for hit in scanner.hits() if is_ours(hit, clues)], clues


def _report(log: Log, name: str, environment: Report | None, ignore: frozenset[str]) -> Report:
    compat = load_compat()
    # The log alone says whose message it is; the environment only helps with the cause and the cure.
    hits, clues = _scan(log)
    facts = environment.facts if environment else None
    known = with_environment(clues, facts) if facts else clues
    cured: dict[str, tuple[Finding, Plan | None]] = {}
    for finding in judge_log(hits, known, compat, name, log.numbered):
        finding, plan = _cured(finding, known, environment)
        cured.setdefault(finding.id, (finding, plan))
    ranked = sorted(cured.values(), key=lambda each: SEVERITIES.index(each[0].severity))
    kept = [(finding, plan) for finding, plan in ranked if finding.id not in ignore]
    return Report(
        findings=tuple(finding for finding, _ in kept),
        ignored=tuple(finding for finding, _ in ranked if finding.id in ignore),
        plan=kept[0][1] if kept else None,
        table_date=compat.measured,
        facts=facts,
        subject=f"Read {name}" + (f", from Python {clues.python}" if clues.python else ""),
        versions=environment.versions if environment else clues.versions,
        all_clear=_ALL_IGNORED if len(kept) < len(ranked) else _nothing_recognised(clues),
    )


def _cured(finding: Finding, clues: Clues, environment: Report | None) -> tuple[Finding, Plan | None]:
    if environment is None or environment.facts is None:
        return with_cure(finding, clues, load_compat(), None)
    if own := settled(finding, environment):
        return own, environment.plan if environment.plan and own.id in environment.plan.cures else None
    python = environment.facts.interpreter.executable
    return with_cure(unsettled(finding, environment), clues, load_compat(), python)


def _nothing_recognised(clues: Clues) -> str:
    found = "This log shows no fault that tfdoctor knows, which does not prove that all is well."
    if clues.last_error:
        error = textwrap.shorten(_inert(clues.last_error), 200, placeholder=" ...")
        found = f'This log shows no fault that tfdoctor knows. It does not recognise the error "{error}".'
    return f"{found} To examine the environment itself, run `tfdoctor check`."
