"""What a team has agreed on."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import field
from typing import Literal

from tfdoctor.model.frozen import frozen

FailOn = Literal["error", "warning", "never"]


@frozen
class Policy:
    file: str | None = None
    ignore: tuple[str, ...] = ()
    fail_on: FailOn = "error"
    device: Literal["gpu", "cpu"] | None = None
    probes: tuple[str, ...] = ()  # none means all
    versions: Mapping[str, str] = field(default_factory=dict)  # "python" or a package, to a specifier
    workarounds: tuple[str, ...] = ()  # that the team's own code applies
