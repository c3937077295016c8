"""From the facts about an environment to its verdict."""

from __future__ import annotations

from collections.abc import Iterable

from tfdoctor.api.arguments import ids_to_ignore
from tfdoctor.api.display import Report
from tfdoctor.api.reports import build_report
from tfdoctor.api.runs import Progress, with_run
from tfdoctor.diagnose.case import Case
from tfdoctor.diagnose.engine import diagnose, wanted_runs
from tfdoctor.diagnose.outcomes import Ledger
from tfdoctor.knowledge.compat import load_compat
from tfdoctor.model.facts import Facts


def examine(
    facts: Facts, timeout: float | None, progress: Progress, try_workarounds: bool = True
) -> tuple[Case, Ledger]:
    """Judges the facts, and adds to them each run that the verdict still wants."""
    while True:
        case = Case(facts, load_compat())
        ledger = diagnose(case)
        wanted = [spec for spec in wanted_runs(case, ledger) if try_workarounds or not spec.workaround]
        if not wanted:
            return case, ledger
        for spec in wanted:
            facts = with_run(facts, spec, timeout, progress)


def judge(facts: Facts, ignore: Iterable[str] = ()) -> Report:
    """The report on facts that were gathered before. Reads and runs nothing of that environment."""
    case = Case(facts, load_compat())
    return build_report(case, diagnose(case), ids_to_ignore(ignore))
