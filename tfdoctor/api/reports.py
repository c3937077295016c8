"""From a judged case to the report: rank, apply the policy, plan."""

from __future__ import annotations

from collections.abc import Collection

from tfdoctor.api.display import Report
from tfdoctor.diagnose.case import JAX_RUN, MAIN_RUN, Case
from tfdoctor.diagnose.outcomes import Ledger
from tfdoctor.model import stack
from tfdoctor.model.report import BASES, SEVERITIES
from tfdoctor.plan.planner import make_plan
from tfdoctor.plan.remedies import with_fix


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
