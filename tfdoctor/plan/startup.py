"""The lasting workaround for the dropped activation: a start-up file, so that no user's code must change."""

from __future__ import annotations

from collections.abc import Sequence

from tfdoctor.diagnose.case import Case
from tfdoctor.knowledge.workarounds import REMAPPER_OFF
from tfdoctor.records.report import Finding
from tfdoctor.render.shell import short_path, write_file

RETRAIN = "Models that were trained on this GPU before need retraining."

# Python runs the import lines of each .pth file as it starts. A variable that the user has set still wins.
STARTUP_LINE = "import os" + "".join(
    f'; os.environ.setdefault("{name}", "{value}")' for name, value in REMAPPER_OFF.variables.items()
)


def startup_path(case: Case) -> str | None:
    """None where tfdoctor must not, or can't, write."""
    interpreter = case.facts.interpreter
    if not interpreter.may_change or interpreter.site_packages is None:
        return None
    separator = "\\" if case.facts.shell.dialect == "powershell" else "/"
    return f"{interpreter.site_packages}{separator}tfdoctor_workaround.pth"


def seen_dropped(findings: Sequence[Finding]) -> Finding | None:
    return next((f for f in findings if f.id == "activation-dropped" and f.basis == "observed"), None)


def startup_command(case: Case, findings: Sequence[Finding]) -> str | None:
    """Only where a run has shown the fault, and no run has shown that the variable fails to cure it."""
    finding, path = seen_dropped(findings), startup_path(case)
    if finding is None or path is None:
        return None
    is_set = REMAPPER_OFF.variables.keys() <= case.facts.shell.variables.keys()
    is_untried = not any(run.spec.workaround for run in case.facts.runs)
    if is_set or not (is_untried or finding.evidence.get("cured_by") == REMAPPER_OFF.name):
        return None
    return write_file(case.facts.shell, short_path(case.facts.shell, path), STARTUP_LINE)
