"""What was asked of the probes, and the result of each."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import field
from typing import Any, Literal

from tfdoctor.model.frozen import frozen

ProbeOutcome = Literal["passed", "failed", "crashed", "timed-out", "skipped"]

# Once Metal has printed this, it drops all of the process's work.
GPU_GAVE_UP = "SubmissionsIgnored"


@frozen
class ProbedModel:
    """The user's own model, as it was named. None of its weights or data is ever among the facts."""

    source: str  # a file, or "package.module:function"
    inputs: str | None = None  # an .npz file
    trusted: bool = False
    memory_cap: int = 0  # bytes


@frozen
class Probing:
    """The probes that were asked for, and the state of the machine that they ran on."""

    ids: tuple[str, ...]
    thorough: bool = False
    memory: int | None = None  # the machine's, in bytes
    on_battery: bool = False
    low_power: bool = False
    model: ProbedModel | None = None  # set by `probe --model`, which runs none of the built-in probes


@frozen
class ProbeResult:
    id: str
    outcome: ProbeOutcome
    seconds: float = 0.0
    measurements: Mapping[str, Any] = field(default_factory=dict)
    note: str = ""  # the result in a few words, or why it was skipped
