"""Names the cause of an exception, a crash or a hang in JAX's child. One cause gives one finding."""

from __future__ import annotations

import re
from dataclasses import replace
from typing import Any

from tfdoctor.diagnose.case import JAX_RUN, Case
from tfdoctor.diagnose.failures import failure_evidence, packages_in
from tfdoctor.diagnose.jax.gpu import backend_of, is_bound_to_other_accelerator, platforms
from tfdoctor.diagnose.logs import matching_lines
from tfdoctor.diagnose.outcomes import Fault, Ledger, to_finding
from tfdoctor.records import stack
from tfdoctor.records.report import Finding
from tfdoctor.records.runs import STEP_NAMES, Run, RunSpec, Step

HIDDEN_RUN = replace(JAX_RUN, plugin_hidden=True)
RUN_ONLY = ("import-failed", "native-crash", "hang", "broken-binary")

_DAMAGE = ("shadowed-import", "environment-unreadable", "wrong-architecture", "intel-python")
# The causes that the cards' patterns can name, most specific first, each with the wording for it.
_NAMED_AT_IMPORT = {
    "jax-jaxlib-mismatch": "log",
    "wrong-architecture": "log",
    "numpy-mismatch": "jax-log",
    "dependency-conflict": "jax-log",
    "windows-dll-load": "log",
    "broken-binary": "jax-log",
}
_NAMED_LATER = {
    "macos-too-old": "log",
    "jax-too-new": "log",
    "jax-windows-int32": "log",
    "jax-unsupported-op": "log-unnamed",
}
# Errors from the files that may explain a failure whose output names nothing.
_STACK_SUSPECTS = ("jax-jaxlib-mismatch", "numpy-mismatch", "dependency-conflict")
_PLUGIN_SUSPECTS = ("jax-too-new", "macos-too-old", "dependency-conflict")
_BUILT_IN = {"gpu", "cuda", "rocm", "tpu"}
_UNKNOWN_FLAGS = re.compile(r"Unknown flags? in XLA_FLAGS.*")
_BLAME = {
    True: " With its plugins hidden, JAX works: a plugin is to blame.",
    False: " It fails with its plugins hidden too.",
    None: "",
}


def wanted_hidden_run(case: Case) -> list[RunSpec]:
    """JAX loads its plugins after the import, so only a later failure can be theirs."""
    run = case.run(JAX_RUN)
    is_late = (
        run and run.failures and run.values("jax-import") and not _by_variable(case, run, run.failures[0])
    )
    return [HIDDEN_RUN] if is_late and not case.run(HIDDEN_RUN) else []


def judge_failures(case: Case, run: Run, own: Ledger, shared: Ledger) -> None:
    """`shared` holds what the checks common to both stacks have found."""
    for id in RUN_ONLY:
        own.skip(id, "JAX's live stage did not finish") if run.failures else own.record(id)
    for step in run.failures:
        hidden = case.run(HIDDEN_RUN)
        blame = hidden.values("jax-op") is not None if hidden else None
        evidence = failure_evidence(run, step, blame)
        damage = _damage(shared) if step.name in ("start", "jax-import") or not blame else None
        finding, ledger = (damage, shared) if damage else (_cause(case, run, step, own, evidence), own)
        # Where no plugin is known of, that hiding them changes nothing goes without saying.
        remark = _BLAME[blame] if blame or case.jax_plugins else ""
        seen = replace(
            finding,
            severity="error",
            basis="observed",
            detail=finding.detail + remark,
            evidence={**evidence, **finding.evidence},
        )
        ledger.record(
            finding.id, seen, *(other for other in ledger.raised(finding.id) if other is not finding)
        )


def _damage(shared: Ledger) -> Finding | None:
    """Corrupt metadata stops no import, and nor does damage to TensorFlow."""
    ours = {*stack.JAX_MEMBERS, "numpy", "ml-dtypes"}
    found = (finding for id in _DAMAGE for finding in shared.raised(id) if "records" not in finding.evidence)
    return next((f for f in found if not ours.isdisjoint(f.evidence.get("packages", ours))), None)


def _cause(case: Case, run: Run, step: Step, own: Ledger, evidence: dict[str, Any]) -> Finding:
    if finding := _by_variable(case, run, step):
        return finding
    is_import = step.name in ("start", "jax-import")
    wordings = _NAMED_AT_IMPORT if is_import else _NAMED_LATER
    lines = (found for text in (step.error or "", run.output) for found in matching_lines(text, wordings))
    for id, line in lines:
        if id == "jax-too-new" and not own.raised(id) and not _shows_too_new(case, run, line):
            continue
        evidence["line"] = line
        if own.raised(id):
            return own.raised(id)[0]
        if id in ("broken-binary", "wrong-architecture"):
            evidence["packages"] = packages_in(case, line, run.output)
        return own.first_error(*_suspects(evidence)) or to_finding(
            id, Fault(wordings[id], "observed", evidence)
        )
    if predicted := own.first_error(*_suspects(evidence)):
        return predicted
    id, wording = _unexplained(step, evidence["plugin_to_blame"])
    ending = run.signal or f"status {run.exit_code}"
    return to_finding(
        id, Fault(wording, "observed", {**evidence, "doing": STEP_NAMES[step.name], "ending": ending})
    )


def _suspects(evidence: dict[str, Any]) -> tuple[str, ...]:
    return _PLUGIN_SUSPECTS if evidence["plugin_to_blame"] else _STACK_SUSPECTS


def _shows_too_new(case: Case, run: Run, line: str) -> bool:
    """The back ends for CUDA and TPUs fail in the same words, and a start can fail for other causes."""
    on_metal = case.jax_plugins or "METAL" in f"{run.output} {run.values('jax-devices')}"
    return bool(on_metal) and ("Unable to initialize" not in line or "PJRT" in line)


def _by_variable(case: Case, run: Run, step: Step) -> Finding | None:
    """A failure that is the shell's doing, and no package's."""
    if flags := _UNKNOWN_FLAGS.search(run.output):
        named = {"variable": "XLA_FLAGS", "backend": None, "line": flags[0]}
        return to_finding("import-failed", Fault("jax-xla-flags", "observed", named))
    if platforms(case) and _lacks_platform(case, step):
        backend = backend_of(case, case.jax_plugins[0]) if case.jax_plugins else None
        named = {"variable": "JAX_PLATFORMS", "value": platforms(case), "backend": backend}
        return to_finding("gpu-not-found", Fault("jax-unknown-platform", "observed", named))
    return None


def _lacks_platform(case: Case, step: Step) -> bool:
    """JAX knows the built-in names even with nothing behind them, and then fails in other words."""
    error = step.error or ""
    if "not in the list of known backends" in error:
        return True
    failing = re.search(r"Unable to initialize backend '(\w+)'", error)
    names = {failing[1]} if failing else set(platforms(case).split(","))
    is_at_start = (step.name, step.outcome) == ("jax-devices", "raised")
    return is_at_start and names <= _BUILT_IN and not is_bound_to_other_accelerator(case)


def _unexplained(step: Step, blame: bool | None) -> tuple[str, str]:
    if step.outcome == "raised" and step.name == "jax-devices" and blame:
        return "gpu-not-found", "jax-no-start"
    if step.outcome == "raised":
        return "import-failed", "jax-import" if step.name == "jax-import" else "jax-later-step"
    if step.outcome == "timed-out":
        return "hang", "live-jax"
    return "native-crash", "live-jax-memory" if step.outcome == "out-of-memory" else "live-jax"
