"""From the facts about an environment to its report: judge, run what is still wanted, and plan."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable
from dataclasses import replace

from tfdoctor.api.arguments import ids_to_ignore
from tfdoctor.api.display import Report
from tfdoctor.diagnose.case import JAX_RUN, MAIN_RUN, Case
from tfdoctor.diagnose.engine import diagnose, wanted_runs
from tfdoctor.diagnose.outcomes import Ledger
from tfdoctor.gather.environment.runs import run_worker
from tfdoctor.knowledge.compat import load_compat
from tfdoctor.plan.planner import make_plan
from tfdoctor.plan.remedies import with_fix
from tfdoctor.records import stack
from tfdoctor.records.errors import DoctorError
from tfdoctor.records.facts import Facts
from tfdoctor.records.report import BASES, SEVERITIES
from tfdoctor.records.runs import STEP_NAMES, RunSpec

# The first import after an install compiles modules, while macOS scans a gigabyte of libraries.
STEP_TIMEOUT = 120

Progress = Callable[[str], None]


def with_run(facts: Facts, spec: RunSpec, timeout: float | None, progress: Progress) -> Facts:
    condition = (
        " with the plugin hidden" if spec.plugin_hidden else " with a workaround" if spec.workaround else ""
    )

    def on_step(step: str) -> None:
        progress(STEP_NAMES.get(step, step) + condition)

    python = [*facts.interpreter.launcher, facts.interpreter.executable]
    try:
        run = run_worker(
            python, spec, timeout or STEP_TIMEOUT, on_step, team_workarounds=facts.request.policy.workarounds
        )
    except OSError as error:
        raise DoctorError(f"{facts.interpreter.executable} can't be started ({error.strerror})") from error
    return replace(facts, runs=(*facts.runs, run))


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


def build_report(case: Case, ledger: Ledger, ignore: Collection[str] = ()) -> Report:
    policy = case.facts.request.policy
    ignore = {*ignore, *policy.ignore}
    # The sort is stable, so among equals a cause stays ahead of its effects.
    ranked = sorted(ledger.findings, key=lambda f: (SEVERITIES.index(f.severity), BASES.index(f.basis)))
    findings = [finding for finding in ranked if finding.id not in ignore]
    plan = make_plan(case, findings)
    main = [*filter(None, [case.tensorflow]), *case.plugin_packages]
    others = (*(stack.JAX_MEMBERS if case.uses_jax else ()), "keras", "numpy")
    main += [case.installed[name] for name in others if name in case.installed]
    return Report(
        facts=case.facts,
        versions={distribution.name: distribution.version for distribution in main},
        findings=tuple(with_fix(case, finding, plan) for finding in findings),
        ignored=tuple(with_fix(case, finding, None) for finding in ranked if finding.id in ignore),
        passed=tuple(ledger.passed),
        skipped=tuple(ledger.skipped),
        plan=plan,
        fail_on=policy.fail_on,
        policy_file=policy.file,
        table_date=case.compat.measured,
        all_clear="Nothing is wrong but what you chose to ignore."
        if ranked != findings
        else _all_clear(case),
    )


def _all_clear(case: Case) -> str:
    facts = case.facts
    if facts.request.before_install:
        return (
            "This Mac and this Python can take the plugin."
            if facts.host.metal_gpu
            else "Nothing is in the way."
        )
    if not facts.runs:
        return "The files show nothing wrong. Nothing was run."
    sentences = []
    if run := case.run(MAIN_RUN):
        sentences.append(_imports("TensorFlow", "GPU" in (run.values("matmul") or {}).get("device", "")))
    if run := case.run(JAX_RUN):
        devices = run.values("jax-devices") or {}
        is_used = devices.get("accelerator") and devices["accelerator"] == devices["default"]
        sentences.append(_imports("JAX", bool(is_used)))
    return " ".join(sentences)


def _imports(name: str, on_gpu: bool) -> str:
    return f"{name} imports, and " + (
        "its first results on the GPU are right." if on_gpu else "runs on the CPU."
    )
