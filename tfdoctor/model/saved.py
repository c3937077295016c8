"""What is particular to a report that was saved, and is read again."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from tfdoctor.model.errors import DoctorError


def is_report(document: object) -> bool:
    """By its content, since a file can have any name."""
    return isinstance(document, dict) and "schema" in document and "_meta" not in document


class SavedReportFound(DoctorError):
    """What was read as a project file is a saved report. It comes along: a pipe can't be read again."""

    def __init__(self, name: str, document: Mapping[str, Any]) -> None:
        super().__init__(f"{name} is a saved report: give it alone, or give several to `tfdoctor compare`")
        self.name = name
        self.document = document


class MissingFact(LookupError):
    """A check has asked for a fact that an older report does not hold."""

    @property
    def reason(self) -> str:
        return f"the saved report lacks the fact {self.args[0]}"
