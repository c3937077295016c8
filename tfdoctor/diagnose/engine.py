"""Runs every check over a case, causes before their effects."""

from __future__ import annotations

from dataclasses import replace
from functools import partial

from tfdoctor.diagnose import dependencies, failures, gpu, install, machine, plugin, team
from tfdoctor.diagnose.case import MAIN_RUN, Case
from tfdoctor.diagnose.checklist import Check, why_no_run
from tfdoctor.diagnose.outcomes import Fault, Ledger, Skip, contained, to_finding
from tfdoctor.records.report import Finding
from tfdoctor.records.runs import RunSpec

_ABSENT = ("tensorflow-missing", "tensorflow-files-missing")
_UNUSABLE = (*_ABSENT, "intel-python", "wrong-architecture")
_NOT_LOADING = (*_UNUSABLE, "plugin-cannot-load")
_UNSUITED = ("intel-python", "python-unsupported", "macos-too-old")

CHECKS = (
    Check("no-metal-here", machine.no_metal_here, before_install=True, any_stack=True),
    Check("environment-unreadable", install.environment_unreadable, before_install=True, any_stack=True),
    Check("intel-python", machine.intel_python, before_install=True, any_stack=True),
    Check("python-unsupported", machine.python_unsupported, ("intel-python",), before_install=True),
    Check("macos-too-old", machine.macos_too_old, before_install=True),
    Check(
        "macos-version-masked",
        machine.macos_version_masked,
        ("intel-python",),
        before_install=True,
        any_stack=True,
    ),
    Check("shadowed-import", install.shadowed_import, any_stack=True),
    Check("tensorflow-missing", install.tensorflow_missing, any_stack=True),
    Check("tensorflow-files-missing", install.tensorflow_files_missing),
    Check("wrong-interpreter", machine.wrong_interpreter, before_install=True, any_stack=True),
    Check("package-overlap", install.package_overlap, any_stack=True),
    Check("wrong-architecture", install.wrong_architecture, ("intel-python",), any_stack=True),
    Check("plugin-cannot-load", plugin.plugin_cannot_load, _UNUSABLE),
    Check("plugin-loaded-twice", plugin.plugin_loaded_twice),
    *(
        Check(f"{package}-mismatch", partial(dependencies.mismatch, package=package), _ABSENT)
        for package in dependencies.OWN_CHECKS
    ),
    Check("dependency-conflict", dependencies.dependency_conflict, _ABSENT),
    Check("needs-tf-keras", dependencies.needs_tf_keras, _ABSENT),
    Check("pyarrow-clash", dependencies.pyarrow_clash, _ABSENT),
    Check("plugin-missing", plugin.plugin_missing, (*_ABSENT, *_UNSUITED)),
    Check("pair-reported-broken", plugin.pair_reported_broken, _NOT_LOADING),
    Check("pair-untested", plugin.pair_untested, _NOT_LOADING),
    Check("team-version-mismatch", team.version_mismatch, _ABSENT, before_install=True, any_stack=True),
    Check("gpu-not-found", gpu.gpu_not_found, (*_NOT_LOADING, *_UNSUITED), before_install=True),
    Check("wrong-result", gpu.wrong_result, needs_run=True),
    Check("activation-dropped", team.activation_dropped, _NOT_LOADING),
)


def diagnose(case: Case) -> Ledger:
    ledger = Ledger()
    run = case.run(MAIN_RUN)
    for check in CHECKS:
        with contained(check.id, ledger):
            _judge(check, case, ledger)
    if run:
        with contained("import-failed", ledger):
            failures.judge_failures(case, run, ledger)
    else:
        for id in (*failures.RUN_ONLY, *failures.LOGGED):
            with contained(id, ledger):
                ledger.skip(id, _why_no_run(case, ledger) or "nothing was run")
    with contained("jax-too-new", ledger):
        if case.holds_jax:
            from tfdoctor.diagnose.jax.engine import judge_jax

            judge_jax(case, ledger)
    return ledger


def wanted_runs(case: Case, ledger: Ledger) -> list[RunSpec]:
    return [*wanted_tensorflow_runs(case, ledger), *wanted_jax_runs(case, ledger)]


def wanted_tensorflow_runs(case: Case, ledger: Ledger) -> list[RunSpec]:
    if case.run(MAIN_RUN):
        return failures.wanted_hidden_run(case) or gpu.wanted_workaround_runs(case)
    return [] if _why_no_run(case, ledger) else [MAIN_RUN]


def wanted_jax_runs(case: Case, ledger: Ledger) -> list[RunSpec]:
    if not case.holds_jax:
        return []
    from tfdoctor.diagnose.jax import engine

    return engine.wanted_runs(case, ledger)


def _why_no_run(case: Case, ledger: Ledger) -> str | None:
    if case.only_jax:
        return "this environment holds JAX, not TensorFlow"
    return why_no_run(case, ledger) or (
        None if case.has_tensorflow_code else "there is no TensorFlow to import"
    )


def _judge(check: Check, case: Case, ledger: Ledger) -> None:
    if case.facts.request.before_install and not check.before_install:
        outcomes: list[Fault | Skip] = [Skip("--before-install looks at no package")]
    elif (case.only_jax and not check.any_stack) or (check.needs_run and not case.run(MAIN_RUN)):
        outcomes = [Skip(_why_no_run(case, ledger) or "nothing was run")]
    elif cause := ledger.first_error(*check.after):
        outcomes = [Skip(f"{cause.id} comes first")]
    else:
        outcomes = list(check.judge(case))
    if outcomes and isinstance(outcomes[0], Skip):
        ledger.skip(check.id, outcomes[0].reason)
    else:
        weighed = (_weigh(check.id, fault, case) for fault in outcomes if isinstance(fault, Fault))
        ledger.record(check.id, *filter(None, weighed))


def _weigh(id: str, fault: Fault, case: Case) -> Finding | None:
    """Observation beats files and the table."""
    if fault.predicts == "no-import" and case.completed("import"):
        return None
    finding = to_finding(id, fault)
    if fault.predicts == "trouble" and finding.severity == "error" and case.had_sound_run:
        return replace(finding, severity="warning", detail=f"{finding.detail} A short run here did work.")
    return finding
