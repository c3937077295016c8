"""`probe --reproducer`: writes a script that shows the first fault, and tries it."""

from __future__ import annotations

import os
from dataclasses import replace

from tfdoctor.api.arguments import StrPath
from tfdoctor.api.display import Report
from tfdoctor.api.judging import STEP_TIMEOUT, Progress
from tfdoctor.gather.environment.runs import script_fails
from tfdoctor.records.errors import DoctorError
from tfdoctor.records.report import Finding
from tfdoctor.render.terminal import as_text
from tfdoctor.stacks import STACKS

_FIRST_LINE = (
    "# Written by tfdoctor. It exits with 0 where the GPU is right, and holds nobody's weights or data.\n"
)


def check_destination(path: StrPath) -> None:
    """Before the long run. Only an empty file or an earlier reproducer is ever replaced."""
    path = os.fspath(path)
    folder = os.path.dirname(os.path.abspath(path))
    if not path or os.path.isdir(path):
        raise DoctorError(f"--reproducer takes the name of a file, and '{path or '.'}' is a folder")
    if not os.path.isdir(folder) or not os.access(path if os.path.exists(path) else folder, os.W_OK):
        raise DoctorError(f"can't write {path}: its folder is missing, or it is read-only")
    if os.path.lexists(path) and not (os.path.isfile(path) and _is_replaceable(path)):
        raise DoctorError(f"{path} exists and is no reproducer, so it is left alone: choose another name")


def _is_replaceable(path: str) -> bool:
    try:
        with open(path, encoding="utf-8", errors="replace") as file:
            return file.readline(len(_FIRST_LINE)) in ("", _FIRST_LINE)
    except OSError:
        return False


def with_reproducer(report: Report, path: StrPath, timeout: float | None, progress: Progress) -> Report:
    """The finding that the script shows gets `evidence.reproducer`. With none, nothing is written."""
    path = os.fspath(path)
    scripts = ((each, _script(report, each)) for each in report.findings if each.severity != "info")
    finding, script = next((pair for pair in scripts if pair[1]), (None, None))
    if finding is None or report.facts is None:
        return report
    versions = ", ".join(f"{name} {version}" for name, version in report.versions.items())
    about = as_text(f"# The fault: {finding.title} ({finding.evidence.get('what', finding.id)}).")
    check_destination(path)
    try:
        with open(path, "w", encoding="utf-8") as file:
            file.write(f"{_FIRST_LINE}{about}\n{as_text(f'# Seen with {versions}.')}\n{script}")
    except OSError as error:
        raise DoctorError(f"can't write {path} ({error.strerror}): choose another --reproducer") from error
    progress("trying the reproducer")
    fails = script_fails(report.facts, path, timeout or STEP_TIMEOUT)
    outcome = "shows the fault" if fails else "was written, but did not show the fault here"
    evidence = {**finding.evidence, "reproducer": path, "reproducer_fails": fails}
    noted = replace(finding, detail=f"{finding.detail} The script {path} {outcome}.", evidence=evidence)
    return replace(report, findings=tuple(noted if each is finding else each for each in report.findings))


def _script(report: Report, finding: Finding) -> str | None:
    stack = next((each for each in STACKS if each.name == finding.stack), STACKS[0])
    return stack.prober.reproducer(report, finding)
