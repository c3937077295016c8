"""Examines an environment again and again under the same options, as `fix` changes it."""

from __future__ import annotations

from collections.abc import Callable

from tfdoctor.api.display import Report
from tfdoctor.api.judging import examine
from tfdoctor.api.reports import build_report
from tfdoctor.api.runs import Progress
from tfdoctor.diagnose.case import Case
from tfdoctor.gather.environment import gather_environment
from tfdoctor.knowledge.compat import load_compat
from tfdoctor.model.facts import Request
from tfdoctor.model.frozen import frozen
from tfdoctor.model.machine import Host

Confirm = Callable[[Report], bool]


@frozen
class Examiner:
    host: Host
    request: Request
    ignore: frozenset[str]
    timeout: float | None
    progress: Progress

    def look(self, python: str | None) -> Case:
        return Case(gather_environment(python, self.host, self.request, self.timeout), load_compat())

    def check(self, python: str, try_workarounds: bool = True) -> tuple[Case, Report]:
        case, ledger = examine(self.look(python).facts, self.timeout, self.progress, try_workarounds)
        return case, build_report(case, ledger, self.ignore)
