"""Runs the checks for JAX, and adds their answers to those for TensorFlow, with which they share ids."""

from __future__ import annotations

from dataclasses import replace

from tfdoctor.diagnose.case import JAX_RUN, Case
from tfdoctor.diagnose.checklist import Check, why_no_run
from tfdoctor.diagnose.jax import dependencies, failures, gpu, versions
from tfdoctor.diagnose.outcomes import Fault, Ledger, Skip, contained, to_finding
from tfdoctor.records.report import Finding
from tfdoctor.records.runs import RunSpec

_MISMATCH = "jax-jaxlib-mismatch"
CHECKS = (
    Check(_MISMATCH, versions.jaxlib_mismatch),
    Check("jax-windows-int32", versions.windows_int32),
    Check("jax-too-new", versions.too_new, (_MISMATCH,)),
    Check("macos-too-old", versions.macos_too_old),
    Check("package-overlap", versions.rival_plugins),
    Check("numpy-mismatch", dependencies.numpy_mismatch),
    Check("dependency-conflict", dependencies.dependency_conflict, (_MISMATCH,)),
    Check("gpu-not-found", gpu.gpu_not_found, (_MISMATCH, "jax-too-new", "macos-too-old")),
    Check("wrong-result", gpu.wrong_result, needs_run=True),
)


def judge_jax(case: Case, ledger: Ledger) -> None:
    own = Ledger()
    for check in CHECKS:
        with contained(check.id, own):
            _judge(check, case, own, ledger)
    with contained("import-failed", own):
        if run := case.run(JAX_RUN):
            failures.judge_failures(case, run, own, ledger)
        else:
            for id in failures.RUN_ONLY:
                own.skip(id, _why_no_run(case, ledger) or "nothing was run")
    _merge(case, own, ledger)


def wanted_runs(case: Case, ledger: Ledger) -> list[RunSpec]:
    if case.run(JAX_RUN):
        return failures.wanted_hidden_run(case)
    return [] if _why_no_run(case, ledger) else [JAX_RUN]


def _why_no_run(case: Case, ledger: Ledger) -> str | None:
    if not case.uses_jax:
        return versions.unused(case).reason
    return why_no_run(case, ledger) or (None if "jax" in case.installed else "there is no JAX to import")


def _judge(check: Check, case: Case, own: Ledger, shared: Ledger) -> None:
    # TensorFlow imports a jax that it has brought along, and so fails if the halves disagree.
    if not case.uses_jax and check.id != _MISMATCH:
        outcomes: list[Fault | Skip] = [versions.unused(case)]
    elif check.needs_run and not case.run(JAX_RUN):
        outcomes = [Skip(_why_no_run(case, shared) or "nothing was run")]
    elif cause := own.first_error(*check.after):
        outcomes = [Skip(f"{cause.id} comes first")]
    else:
        outcomes = list(check.judge(case))
    faults = [outcome for outcome in outcomes if isinstance(outcome, Fault)]
    if outcomes and not faults and isinstance(outcomes[0], Skip):
        own.skip(check.id, outcomes[0].reason)
    else:
        own.record(check.id, *filter(None, (_weigh(check.id, fault, case) for fault in faults)))


def _weigh(id: str, fault: Fault, case: Case) -> Finding | None:
    """Observation beats files and the table."""
    if fault.predicts == "no-import" and gpu.measured(case, "jax-import"):
        return None
    finding = to_finding(id, fault)
    if fault.predicts == "trouble" and finding.severity == "error" and gpu.measured(case, "jax-op"):
        return replace(finding, severity="warning", detail=f"{finding.detail} A short run here did work.")
    return finding


def _merge(case: Case, own: Ledger, ledger: Ledger) -> None:
    """Where TensorFlow is examined too, its pass or skip of a shared id stands unless JAX has a finding."""
    for id in dict.fromkeys(finding.id for finding in own.findings):
        ours = [replace(f, evidence={**f.evidence, "framework": "jax"}) for f in own.raised(id)]
        theirs = ledger.raised(id)
        if theirs and id.startswith("jax-"):  # the same fault, met by TensorFlow's import
            ours[0] = replace(ours[0], basis="observed", evidence={**theirs[0].evidence, **ours[0].evidence})
            theirs = []
        ledger.record(id, *theirs, *ours)
    for id in own.passed:
        if id not in ledger or (case.only_jax and not ledger.raised(id)):
            ledger.record(id)
    for skipped in own.skipped:
        if skipped.id not in ledger or (case.only_jax and not ledger.raised(skipped.id)):
            ledger.skip(skipped.id, skipped.reason)
