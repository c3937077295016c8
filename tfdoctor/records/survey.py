"""The environments and kernels of one machine, each with its verdict."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from tfdoctor.records.facts import FailOn
from tfdoctor.records.report import INTERNAL_ERROR, Status, fails, worst


@dataclass(frozen=True)
class Verdict:
    # "unused" has neither TensorFlow nor JAX. "skipped" could not be examined.
    status: Literal["ok", "warning", "error", "unused", "skipped"]
    summary: str
    findings: tuple[str, ...] = ()  # the ids of errors and warnings, worst first
    python: str | None = None
    machine: str | None = None
    versions: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class EnvironmentRow:
    path: str  # what `--python` takes: its folder, or a global Python's executable
    executable: str
    found_by: tuple[str, ...]
    default: bool  # the one that `check` examines from here
    verdict: Verdict


@dataclass(frozen=True)
class KernelRow:
    name: str
    display_name: str
    file: str
    executable: str | None
    environment: str | None  # the `path` of its row
    variables: tuple[str, ...]  # the names that it sets; their values may be secret
    verdict: Verdict


@dataclass(frozen=True)
class Survey:
    environments: tuple[EnvironmentRow, ...]
    kernels: tuple[KernelRow, ...]
    table_date: str

    @property
    def verdicts(self) -> list[Verdict]:
        return [*(row.verdict for row in self.environments), *(row.verdict for row in self.kernels)]

    @property
    def status(self) -> Status:
        return worst(verdict.status for verdict in self.verdicts)

    def exit_status(self, fail_on: FailOn = "never") -> int:
        if any(INTERNAL_ERROR in verdict.findings for verdict in self.verdicts):
            return 2
        return int(fails(self.status, fail_on))
