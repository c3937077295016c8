"""What a check of a project file can answer, and what all the answers come to."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Union

from tfdoctor.diagnose.manifests.selection import Demand
from tfdoctor.diagnose.outcomes import Fault, Skip
from tfdoctor.knowledge.ranges import spelled
from tfdoctor.records.project import Entry
from tfdoctor.records.report import Finding, Skipped

MACS = {"arm64": "Apple-silicon Macs", "x86_64": "Intel Macs"}
NO_WHEEL = ("python-unsupported", "no-mac-wheel")


@dataclass(frozen=True)
class Placed:
    fault: Fault
    entry: Entry
    is_doubtful: bool = False  # a package that tfdoctor can't see into may prevent it


Answers = Iterator[Union[Placed, Skip]]


@dataclass(frozen=True)
class Judgement:
    """Of one stack, in one way to install a project."""

    ids: tuple[str, ...]  # those that are neither found nor skipped have passed
    findings: tuple[Finding, ...]
    skipped: tuple[Skipped, ...]


def asked(name: str, demand: Demand) -> str:
    return name + " or ".join(map(spelled, demand.ranges))


def fault(wording: str, entry: Entry, **evidence: Any) -> Placed:
    return Placed(Fault(wording, "table", evidence), entry)
