"""The errors that end a command with exit status 2."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any


class DoctorError(Exception):
    """tfdoctor cannot do its job. The message is one line that names the cause."""


class Interrupted(KeyboardInterrupt):
    """Ctrl-C came in the middle of a change. The message says how things stand."""


class SavedReportFound(DoctorError):
    """What was read as a project file is a saved report. It comes along: a pipe can't be read again."""

    def __init__(self, name: str, document: Mapping[str, Any]) -> None:
        super().__init__(f"{name} is a saved report: give it alone, or give several to `tfdoctor compare`")
        self.name = name
        self.document = document


class UnusableReport(DoctorError):
    def __init__(self, name: str, reason: str) -> None:
        super().__init__(f"{name}: {reason}")
        self.reason = reason


class MissingFact(LookupError):
    """A check has asked for a fact that an older report does not hold."""

    LEAD = "the saved report lacks the fact"

    @property
    def reason(self) -> str:
        return f"{self.LEAD} {self.args[0]}"


def did_you_mean(word: str, known: Iterable[str]) -> str:
    import difflib

    near = difflib.get_close_matches(word, list(known), n=1)
    return f"; did you mean {near[0]}?" if near else ""
