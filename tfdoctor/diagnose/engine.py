"""Runs every check over a case, causes before their effects."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

from tfdoctor.diagnose import dependencies, failures, gpu, install, machine, plugin, team
from tfdoctor.diagnose.case import MAIN_RUN, Case
from tfdoctor.diagnose.outcomes import Fault, Ledger, Outcomes, Skip, contained, to_finding
from tfdoctor.model.report import Finding
from tfdoctor.model.runs import RunSpec


@dataclass(frozen=True)
class Check:
    id: str
    judge: Callable[[Case], Outcomes]
    after: tuple[str, ...] = ()  # skipped once one of these is an error: it would only repeat that cause
    before_install: bool = False  # needs no package
    needs_run: bool = False


_ABSENT = ("tensorflow-missing", "tensorflow-files-missing")
_UNUSABLE = (*_ABSENT, "intel-python", "wrong-architecture")
_NOT_LOADING = (*_UNUSABLE, "plugin-cannot-load")
_UNSUITED = ("intel-python", "python-unsupported", "macos-too-old")

CHECKS = (
    Check("no-metal-here", machine.no_metal_here, before_install=True),
    Check("environment-unreadable", install.environment_unreadable, before_install=True),
    Check("intel-python", machine.intel_python, before_install=True),
    Check("python-unsupported", machine.python_unsupported, ("intel-python",), before_install=True),
    Check("macos-too-old", machine.macos_too_old, before_install=True),
    Check("macos-version-masked", machine.macos_version_masked, ("intel-python",), before_install=True),
    Check("shadowed-import", install.shadowed_import),
    Check("tensorflow-missing", install.tensorflow_missing),
    Check("tensorflow-files-missing", install.tensorflow_files_missing),
    Check("wrong-interpreter", machine.wrong_interpreter, before_install=True),
    Check("package-overlap", install.package_overlap),
    Check("wrong-architecture", install.wrong_architecture, ("intel-python",)),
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
    Check("team-version-mismatch", team.version_mismatch, _ABSENT, before_install=True),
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
    return ledger


def wanted_runs(case: Case, ledger: Ledger) -> list[RunSpec]:
    if case.run(MAIN_RUN):
        return failures.wanted_hidden_run(case) or gpu.wanted_workaround_runs(case)
    return [] if _why_no_run(case, ledger) else [MAIN_RUN]


def _why_no_run(case: Case, ledger: Ledger) -> str | None:
    if case.facts.request.before_install:
        return "--before-install looks at no package"
    if case.facts.request.static:
        return "--platform runs nothing" if case.facts.host.assumed else "--static runs nothing"
    if case.facts.interpreter.trouble:
        return "the interpreter does not run"
    if ledger.first_error("shadowed-import"):
        return "the import would run a local file"
    return None if case.has_tensorflow_code else "there is no TensorFlow to import"


def _judge(check: Check, case: Case, ledger: Ledger) -> None:
    if case.facts.request.before_install and not check.before_install:
        outcomes: list[Fault | Skip] = [Skip("--before-install looks at no package")]
    elif check.needs_run and not case.run(MAIN_RUN):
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
    if fault.predicts == "trouble" and finding.severity == "error" and case.completed("keras", "matmul"):
        return replace(finding, severity="warning", detail=f"{finding.detail} A short run here did work.")
    return finding
