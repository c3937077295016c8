"""What a check can answer, and the ledger of all answers."""

from __future__ import annotations

import os
import string
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, Literal, Union

from tfdoctor.knowledge.cards import load_card
from tfdoctor.records.errors import MissingFact
from tfdoctor.records.report import INTERNAL_ERROR, Basis, Finding, Fix, Skipped


@dataclass(frozen=True)
class Fault:
    wording: str  # its name on the card
    basis: Basis
    evidence: Mapping[str, Any] = field(default_factory=dict)
    # An import disproves "no-import". A sound run, which proves less, turns "trouble" into a warning.
    predicts: Literal["no-import", "trouble"] | None = None


@dataclass(frozen=True)
class Skip:
    reason: str


Outcomes = Iterator[Union[Fault, Skip]]  # a check that yields nothing has passed


class _Prose(string.Formatter):
    def format_field(self, value: Any, format_spec: str) -> str:
        if not isinstance(value, (list, tuple)):
            return str(super().format_field(value, format_spec))
        words = [str(item) for item in value]
        if len(words) > 4:
            words[3:] = [f"{len(words) - 3} more"]
        return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def to_finding(id: str, fault: Fault) -> Finding:
    wording = load_card(id).wordings[fault.wording]
    title, detail, fix = (
        _Prose().vformat(text, (), fault.evidence) for text in (wording.title, wording.detail, wording.fix)
    )
    return Finding(id, wording.severity, fault.basis, title, detail, Fix(fix), fault.evidence)


class Ledger:
    """Each id has passed, been skipped, or raised findings. The order is that of judging: causes first."""

    def __init__(self) -> None:
        self._entries: dict[str, list[Finding] | Skipped] = {}

    def record(self, id: str, *findings: Finding) -> None:
        """Replaces what was known of `id`. With no findings, it has passed."""
        self._entries[id] = list(findings)

    def add(self, finding: Finding) -> None:
        self.record(finding.id, *self.raised(finding.id), finding)

    def skip(self, id: str, reason: str) -> None:
        self._entries[id] = Skipped(id, reason)

    def __contains__(self, id: str) -> bool:
        return id in self._entries

    def raised(self, id: str) -> list[Finding]:
        entry = self._entries.get(id)
        return entry if isinstance(entry, list) else []

    def first_error(self, *ids: str) -> Finding | None:
        return next((f for id in ids for f in self.raised(id) if f.severity == "error"), None)

    @property
    def findings(self) -> list[Finding]:
        return [finding for id in self._entries for finding in self.raised(id)]

    @property
    def passed(self) -> list[str]:
        return [id for id, entry in self._entries.items() if entry == []]

    @property
    def skipped(self) -> list[Skipped]:
        return [entry for entry in self._entries.values() if isinstance(entry, Skipped)]


@contextmanager
def contained(id: str, ledger: Ledger) -> Iterator[None]:
    """A bug in one check is reported as tfdoctor's own, and the others still run."""
    try:
        yield
    except MissingFact as missing:
        ledger.skip(id, missing.reason)
    except Exception as error:
        import traceback

        frame = traceback.extract_tb(error.__traceback__)[-1]
        evidence = {
            "check": id,
            "exception": f"{type(error).__name__}: {error}",
            "place": f"{os.path.basename(frame.filename)}:{frame.lineno}",
        }
        ledger.skip(id, "the check itself crashed")
        ledger.add(to_finding(INTERNAL_ERROR, Fault("crashed", "observed", evidence)))
