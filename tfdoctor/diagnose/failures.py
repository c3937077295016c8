"""Names the cause of an exception, a crash or a hang in the live stage. One cause gives one finding."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from tfdoctor.diagnose.case import MAIN_RUN, Case
from tfdoctor.diagnose.logs import matching_lines
from tfdoctor.diagnose.outcomes import Fault, Ledger, to_finding
from tfdoctor.records.report import Finding
from tfdoctor.records.runs import STEP_NAMES, Run, RunSpec, Step

HIDDEN_RUN = replace(MAIN_RUN, plugin_hidden=True)

# Faults that only a run can show.
RUN_ONLY = (
    "import-failed",
    "native-crash",
    "hang",
    "broken-binary",
    "duplicate-openmp",
    "missing-gpu-kernel",
)
# Faults that the GPU reports on stderr while the program goes on.
LOGGED = ("command-buffer-error", "plugin-optimizer-failed")

# Damage that makes any later message misleading.
_DEEP_CAUSES = (
    "shadowed-import",
    "tensorflow-files-missing",
    "environment-unreadable",
    "wrong-architecture",
    "intel-python",
)
# Causes that the cards' patterns can name, most specific first.
_NAMED_IN_OUTPUT = (
    "plugin-loaded-twice",
    "macos-too-old",
    "wrong-architecture",
    "plugin-cannot-load",
    "duplicate-openmp",
    "pyarrow-clash",
    "jax-jaxlib-mismatch",
    "numpy-mismatch",
    "protobuf-mismatch",
    "needs-tf-keras",
    "keras-mismatch",
    "dependency-conflict",
    "broken-binary",
    "tensorflow-files-missing",
)
# Those that can stop a later step. What the import printed and survived is no cause of that.
_NAMED_AFTER_IMPORT = ("macos-too-old", "duplicate-openmp", "missing-gpu-kernel", "plugin-optimizer-failed")
_LOADING_STEPS = ("start", "import", "keras")
# Static errors that may explain a failure whose output names nothing.
_PLUGIN_SUSPECTS = ("plugin-cannot-load", "plugin-loaded-twice", "macos-too-old")
_STACK_SUSPECTS = (
    "numpy-mismatch",
    "protobuf-mismatch",
    "keras-mismatch",
    "dependency-conflict",
    "needs-tf-keras",
)
_OUTPUT_LINES = 25


def wanted_hidden_run(case: Case) -> list[RunSpec]:
    failed = case.run(MAIN_RUN) and not case.completed("import")
    return [HIDDEN_RUN] if failed and case.plugin and not case.run(HIDDEN_RUN) else []


def judge_failures(case: Case, run: Run, ledger: Ledger) -> None:
    for id in (*RUN_ONLY, *LOGGED):
        if run.failures:
            ledger.skip(id, "the live stage did not finish")
        elif id in ("missing-gpu-kernel", *LOGGED) and not case.completed("activation"):
            ledger.skip(id, "there is no GPU to try")
        else:
            ledger.record(id)
    for id, line in matching_lines(run.output, LOGGED):
        ledger.record(id, to_finding(id, Fault("log", "observed", {"line": line})))
    for step in run.failures:
        _judge_failure(case, run, step, ledger)


def failure_evidence(run: Run, step: Step, blame: bool | None) -> dict[str, Any]:
    return {
        "step": step.name,
        "outcome": step.outcome,
        "seconds": round(step.seconds),
        "signal": run.signal if step.outcome == "crashed" else None,
        "exit_code": run.exit_code if step.outcome == "crashed" else None,
        "error": step.error,
        "output": output_tail(run.output),
        "plugin_to_blame": blame,
    }


def _judge_failure(case: Case, run: Run, step: Step, ledger: Ledger) -> None:
    blame = _plugin_to_blame(case)
    evidence = failure_evidence(run, step, blame)
    named, line = next(_named_causes(case, run, step, blame), (None, None))
    if line:
        evidence["line"] = line
    finding = _predicted(ledger, step, named, blame)
    if finding is None and named:
        if named in ("broken-binary", "wrong-architecture"):
            evidence["packages"] = packages_in(case, line or "", run.output)
        finding = to_finding(named, Fault("log", "observed", evidence))
    elif finding is None:
        id, wording = _unexplained(step, run)
        finding = to_finding(id, Fault(wording, "observed", {**evidence, "doing": STEP_NAMES[step.name]}))
    others = [other for other in ledger.raised(finding.id) if other is not finding]
    ledger.record(finding.id, _as_seen(finding, evidence), *others)


def _named_causes(case: Case, run: Run, step: Step, blame: bool | None) -> Iterator[tuple[str, str]]:
    ids = _NAMED_IN_OUTPUT if step.name in _LOADING_STEPS else _NAMED_AFTER_IMPORT
    # The exception first: earlier lines may be warnings that the import survived.
    for text in (step.error or "", run.output):
        for id, line in matching_lines(text, ids):
            if id == "pyarrow-clash" and "pyarrow" not in case.installed:
                continue
            if not (blame and id in _STACK_SUSPECTS):
                yield id, line


def _predicted(ledger: Ledger, step: Step, named: str | None, blame: bool | None) -> Finding | None:
    """The finding from the files that this failure bears out."""
    if step.name not in _LOADING_STEPS:
        return (
            ledger.first_error("intel-python", "macos-too-old") if named in (None, "macos-too-old") else None
        )
    deep = [finding for id in _DEEP_CAUSES for finding in ledger.raised(id) if finding.severity == "error"]
    # Corrupt metadata stops no import.
    if deep := [finding for finding in deep if "records" not in finding.evidence]:
        return deep[0]
    if named and ledger.raised(named):
        return ledger.raised(named)[0]
    overlap = ledger.raised("package-overlap") if not blame else []
    if overlap or named:
        return next(iter(overlap), None)
    suspects = {True: _PLUGIN_SUSPECTS, False: _STACK_SUSPECTS, None: _PLUGIN_SUSPECTS + _STACK_SUSPECTS}
    return ledger.first_error(*suspects[blame])


def _unexplained(step: Step, run: Run) -> tuple[str, str]:
    if step.outcome == "raised":
        return "import-failed", "import" if step.name == "import" else "later-step"
    if step.outcome == "timed-out":
        return "hang", "deadline"
    if step.outcome == "out-of-memory":
        return "native-crash", "memory"
    return "native-crash", {None: "exit", "SIGILL": "illegal-instruction"}.get(run.signal, "signal")


def _as_seen(finding: Finding, evidence: dict[str, Any]) -> Finding:
    blame = {
        True: " With the plugin hidden, TensorFlow imports: the plugin is to blame.",
        False: " It fails with the plugin hidden too.",
        None: "",
    }[evidence["plugin_to_blame"]]
    merged = {**evidence, **finding.evidence}
    return replace(
        finding, severity="error", basis="observed", detail=finding.detail + blame, evidence=merged
    )


def _plugin_to_blame(case: Case) -> bool | None:
    hidden = case.run(HIDDEN_RUN)
    if hidden is None:
        return None
    if hidden.values("import") is None:
        return False
    # If a GPU is still there, hiding failed, and the run says nothing of the plugin.
    return True if hidden.values("devices") == {"gpus": []} else None


def packages_in(case: Case, line: str, output: str) -> list[str]:
    """Whose files the line names; or else whose code raised, by the traceback's last frame."""
    folder = r"-packages[/\\](\w+)[/\\]"
    modules = set(re.findall(folder, line) or re.findall(rf'File "[^"]*{folder}', output)[-1:])
    return [
        d.name for d in case.installed.values() if d.contents and modules.intersection(d.contents.modules)
    ]


def output_tail(output: str) -> str:
    """The last lines, less the long stack that faulthandler prints after a crash."""
    before, fatal, stack = output.rpartition("Fatal Python error: ")
    frames = [line for line in stack.splitlines()[1:] if "File " in line and "<frozen " not in line]
    text = f"{before}{fatal}{stack.splitlines()[0]}\n" + "\n".join(frames[:2]) if fatal and stack else output
    return "\n".join([line[:500].rstrip() for line in text.splitlines() if line.strip()][-_OUTPUT_LINES:])
