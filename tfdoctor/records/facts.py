"""Everything that gathering yields. Plain data: judging it needs no disk and no child."""

from __future__ import annotations

import time
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from tfdoctor.records.machine import Host, Interpreter, Manager, Shell
from tfdoctor.records.packages import Packages
from tfdoctor.records.runs import Probing, Run

FailOn = Literal["error", "warning", "never"]


@dataclass(frozen=True)
class Policy:
    file: str | None = None
    ignore: tuple[str, ...] = ()
    fail_on: FailOn = "error"
    device: Literal["gpu", "cpu"] | None = None
    probes: tuple[str, ...] = ()  # none means all
    versions: Mapping[str, str] = field(default_factory=dict)  # "python" or a package, to a specifier
    workarounds: tuple[str, ...] = ()  # that the team's own code applies


FACTS_VERSION = 1


@dataclass(frozen=True)
class Request:
    """The options that change a verdict."""

    static: bool = False
    gpu: bool = False
    cpu: bool = False
    before_install: bool = False
    policy: Policy = field(default_factory=Policy)


@dataclass(frozen=True)
class Origin:
    """When and by what the facts were gathered. It stays the same when they are judged again."""

    time: str | None = None  # "2026-03-01T09:30:00Z"
    tfdoctor: str | None = None
    table_date: str | None = None
    redacted: bool = False
    checked_too: bool = False  # the probes came after a whole check, and the report is on both
    note: str = ""  # what a reader must know, such as that this is a sample
    lacks: tuple[str, ...] = ()  # the fields that an older report did not hold, as "Host.chip"


@dataclass(frozen=True)
class Facts:
    request: Request
    host: Host
    interpreter: Interpreter
    manager: Manager = field(default_factory=Manager)
    shell: Shell = field(default_factory=Shell)
    packages: Packages = field(default_factory=Packages)
    runs: tuple[Run, ...] = ()
    probing: Probing | None = None
    version: int = FACTS_VERSION
    origin: Origin = field(default_factory=Origin, compare=False)


class Saved(NamedTuple):
    """What is taken from a saved report. Its findings are not: they are made anew from the facts."""

    name: str
    facts: Facts
    found: tuple[str, ...] = ()  # the ids that it held then
    ignored: tuple[str, ...] = ()


def is_report(document: object) -> bool:
    """By its content, since a file can have any name."""
    return isinstance(document, dict) and "schema" in document and "_meta" not in document


def timestamp() -> str:
    """Now, as reports and undo records hold it."""
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime())
