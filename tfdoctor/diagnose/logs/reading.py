"""One interpretation of a matched message."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from tfdoctor.records.log import Hit


@dataclass(frozen=True)
class Reading:
    hit: Hit
    id: str
    wording: str
    # "causes" holds the ids that may lie behind it, likeliest first.
    evidence: Mapping[str, Any] = field(default_factory=dict)

    @classmethod
    def of(cls, hit: Hit) -> Reading:
        return cls(hit, hit.id, hit.wording, hit.values)

    def worded(self, wording: str, id: str | None = None, **evidence: Any) -> Reading:
        return replace(self, id=id or self.id, wording=wording, evidence={**self.evidence, **evidence})
