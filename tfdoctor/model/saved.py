"""What is particular to a report that was saved, and is read again."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from tfdoctor.model.errors import DoctorError
from tfdoctor.model.facts import Facts
from tfdoctor.model.frozen import frozen


def is_report(document: object) -> bool:
    """By its content, since a file can have any name."""
    return isinstance(document, dict) and "schema" in document and "_meta" not in document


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


@frozen
class Saved:
    """What is taken from a saved report. Its findings are not: they are made anew from the facts."""

    name: str
    facts: Facts
    found: tuple[str, ...] = ()  # the ids that it held then
    ignored: tuple[str, ...] = ()
