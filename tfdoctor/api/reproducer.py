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

_FIRST_LINE = (
    "# Written by tfdoctor. It exits with 0 where the GPU is right, and holds nobody's weights or data.\n"
)
_FAILING = ("failed", "crashed", "timed-out")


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
    said = (
        f" The script {path} shows the fault."
        if fails
        else f" The script {path} was written, but did not show the fault here."
    )
    evidence = {**finding.evidence, "reproducer": path, "reproducer_fails": fails}
    noted = replace(finding, detail=finding.detail + said, evidence=evidence)
    return replace(report, findings=tuple(noted if each is finding else each for each in report.findings))


def _script(report: Report, finding: Finding) -> str | None:
    from tfdoctor.diagnose.models.record import ModelRecord
    from tfdoctor.render.jax_reproducer import jax_reproducer
    from tfdoctor.render.reproducers.layers import layer_script
    from tfdoctor.render.reproducers.probes import probe_script

    evidence = finding.evidence
    if evidence.get("framework") == "jax":
        return jax_reproducer(finding)
    if "model" in evidence and report.facts:
        recipe = ModelRecord(report.facts).reference("recipe")
        is_its_own = "inputs" in recipe and recipe["index"] == evidence.get("layer_index")
        return layer_script(finding, recipe) if is_its_own else None
    rows = evidence.get("rows") or (_failed_rows(report) if finding.id == "command-buffer-error" else ())
    return probe_script(rows[0], next(iter(evidence.get("variants", ())), "")) if rows else None


def _failed_rows(report: Report) -> list[str]:
    return [
        f"{probe.id}/{name}"
        for probe in report.probes
        for name, row in probe.measurements.get("rows", {}).items()
        if row["outcome"] in _FAILING and not probe.id.startswith("jax")
    ]
