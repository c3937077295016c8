"""Everything that gathering yields. Plain data: judging it needs no disk and no child."""

from __future__ import annotations

from dataclasses import field

from tfdoctor.model.frozen import frozen
from tfdoctor.model.machine import Host, Interpreter, Manager, Shell
from tfdoctor.model.packages import Packages
from tfdoctor.model.policy import Policy
from tfdoctor.model.probes import Probing
from tfdoctor.model.runs import Run

FACTS_VERSION = 1


@frozen
class Request:
    """The options that change a verdict."""

    static: bool = False
    gpu: bool = False
    cpu: bool = False
    before_install: bool = False
    policy: Policy = field(default_factory=Policy)


@frozen
class Origin:
    """When and by what the facts were gathered. It stays the same when they are judged again."""

    time: str | None = None  # "2026-03-01T09:30:00Z"
    tfdoctor: str | None = None
    table_date: str | None = None
    redacted: bool = False
    checked_too: bool = False  # the probes came after a whole check, and the report is on both
    note: str = ""  # what a reader must know, such as that this is a sample
    lacks: tuple[str, ...] = ()  # the fields that an older report did not hold, as "Host.chip"


@frozen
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
