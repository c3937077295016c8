"""What one attempt at one row shows."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

Values = Mapping[str, Any]  # what the worker measured


@dataclass(frozen=True)
class Symptom:
    id: str
    wording: str
    evidence: Mapping[str, Any] = field(default_factory=dict)
    graph_only: bool = False  # eager calls were right, so the plugin's graph rewriter may be at fault


@dataclass(frozen=True)
class Reading:
    outcome: Literal["passed", "on-cpu", "skipped", "failed", "crashed", "timed-out"]
    note: str = ""
    figures: Mapping[str, Any] = field(default_factory=dict)
    symptom: Symptom | None = None  # what is wrong; in a row that passed, a mere remark

    @property
    def fault(self) -> Symptom | None:
        return self.symptom if self.outcome in ("failed", "crashed", "timed-out") else None


def all_in_graphs(variants: list[str]) -> bool:
    return all(variant.startswith("graph") for variant in variants)
