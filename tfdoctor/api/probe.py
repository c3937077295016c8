"""`probe`: run small workloads on the GPU, and compare them with the CPU's results."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterable
from dataclasses import replace

from tfdoctor.api.arguments import check_timeout, ids_to_ignore, with_policy
from tfdoctor.api.display import Report
from tfdoctor.api.judging import STEP_TIMEOUT, Progress, build_report, with_run
from tfdoctor.diagnose.case import Case
from tfdoctor.diagnose.probes.diagnosis import Diagnosis
from tfdoctor.diagnose.probes.stacks import diagnose, suitable_probes, wanted_run
from tfdoctor.gather.environment.facts import gather_environment
from tfdoctor.gather.environment.host import gather_host
from tfdoctor.gather.environment.probe_runs import ProbeRunner, gather_probing, probe_runner
from tfdoctor.knowledge.compat import load_compat
from tfdoctor.knowledge.probes import JAX, PROBES
from tfdoctor.plan.jax_probe_remedies import with_way_round
from tfdoctor.plan.probe_remedies import with_cure
from tfdoctor.records.errors import DoctorError, did_you_mean
from tfdoctor.records.facts import Facts, Request
from tfdoctor.records.report import Finding
from tfdoctor.records.runs import STEP_NAMES, RunSpec


def probe(
    python: str | os.PathLike[str] | None = sys.executable,
    *,
    gpu: bool = False,
    only: Iterable[str] = (),
    thorough: bool = False,
    model: str | os.PathLike[str] | None = None,
    inputs: str | os.PathLike[str] | None = None,
    trust_model: bool = False,
    reproducer: str | os.PathLike[str] | None = None,
    ignore: Iterable[str] = (),
    timeout: float | None = None,
    memory_cap: int | None = None,
    progress: Progress = lambda doing: None,
) -> Report:
    """Runs the probes that `only` or the team's policy names, or all that suit the environment.

    With `python=None`, it chooses one as the command does. With `model`, it probes that saved model instead.
    A child is stopped at `memory_cap` bytes: by default half of the machine's memory, and 6 GB at most.
    Raises DoctorError where the command would print one line and exit with 2.
    """
    named = [only] if isinstance(only, str) else list(only)
    if model is not None:
        from tfdoctor.api.model_probe import probe_model

        if named or thorough:
            raise DoctorError("--only and --thorough are for the built-in probes, which --model does not run")
        return probe_model(
            model,
            python,
            inputs=inputs,
            trust_model=trust_model,
            reproducer=reproducer,
            gpu=gpu,
            ignore=ignore,
            timeout=timeout,
            memory_cap=memory_cap,
            progress=progress,
        )
    if inputs is not None or trust_model:
        raise DoctorError(f"{'--trust-model' if trust_model else '--inputs'} goes with --model")
    request = with_policy(Request(gpu=gpu))
    ids, ignored = probe_ids(named) if named else [], ids_to_ignore(ignore)
    check_timeout(timeout)
    if reproducer is not None:
        from tfdoctor.api.reproducer import check_destination, with_reproducer

        check_destination(reproducer)
    progress("reading the environment")
    host = gather_host(None, None)
    facts = gather_environment(None if python is None else os.fspath(python), host, request, timeout)
    case = Case(with_probes(facts, ids, thorough, timeout, memory_cap, progress), load_compat())
    diagnosis = diagnose(case)
    if diagnosis.stuck:
        raise DoctorError(f"the probes could not run: {diagnosis.stuck}")
    report = _report(case, diagnosis, ignored)
    return report if reproducer is None else with_reproducer(report, reproducer, timeout, progress)


def with_probes(
    facts: Facts,
    ids: Iterable[str] = (),
    thorough: bool = False,
    timeout: float | None = None,
    memory_cap: int | None = None,
    progress: Progress = lambda doing: None,
) -> Facts:
    """Adds the probes' runs to the facts. With no `ids`: the policy's, or all that suit the environment."""
    ids = probe_ids(tuple(ids) or facts.request.policy.probes or suitable_probes(Case(facts, load_compat())))
    facts = replace(facts, probing=gather_probing(ids, thorough, facts.host))
    with probe_runner(facts, thorough, timeout or STEP_TIMEOUT, memory_cap) as runner:
        while spec := wanted_run(Case(facts, load_compat())):
            if spec.rows:
                facts = _with_probe_run(facts, spec, runner, progress)
            else:
                facts = with_run(facts, spec, timeout, progress)
    return facts


def judge(facts: Facts, ignore: Iterable[str] = ()) -> Report:
    """The report on the facts of an earlier `probe`. Reads and runs nothing of that environment."""
    case = Case(facts, load_compat())
    return _report(case, diagnose(case), ids_to_ignore(ignore))


def probe_ids(only: Iterable[str]) -> list[str]:
    wanted = [only] if isinstance(only, str) else list(only)
    for id in wanted:
        if id not in PROBES:
            hint = did_you_mean(id, PROBES) or "; `tfdoctor probe --list` names them"
            raise DoctorError(f"there is no probe '{id}'{hint}")
    return [id for id in PROBES if id in wanted or not wanted]


def _with_probe_run(facts: Facts, spec: RunSpec, runner: ProbeRunner, progress: Progress) -> Facts:
    tried = {step.name for run in facts.runs if not run.spec.plugin_hidden for step in run.steps}

    def on_step(step: str) -> None:
        row, _, change = step.partition("+")
        if spec.plugin_hidden:
            stage = "reference, without the plugin"
        elif spec.workaround or change or "+" in spec.rows[0]:
            stage = f"trying {spec.workaround or change or 'cures'}"
        else:
            stage = "confirming in a fresh process" if spec.rows[0] in tried else "on the GPU"
        count = f" ({spec.rows.index(step) + 1} of {len(spec.rows)})" if step in spec.rows[1:] else ""
        progress(f"{stage}: {row if '/' in row else STEP_NAMES.get(step, 'loading the probes')}{count}")

    return replace(facts, runs=(*facts.runs, runner.run(spec, on_step)))


def _report(case: Case, diagnosis: Diagnosis, ignored: frozenset[str]) -> Report:
    ledger = diagnosis.ledger
    for id in dict.fromkeys(finding.id for finding in ledger.findings):
        ledger.record(id, *(_with_remedy(case, finding) for finding in ledger.raised(id)))
    report = replace(build_report(case, ledger, ignored), probes=diagnosis.results)
    return report if report.ignored else replace(report, all_clear=_all_clear(report))


def _with_remedy(case: Case, finding: Finding) -> Finding:
    return with_way_round(finding) if finding.evidence.get("framework") == JAX else with_cure(case, finding)


def _all_clear(report: Report) -> str:
    passed = [result for result in report.probes if result.outcome == "passed"]
    rows = [row for result in passed for row in result.measurements["rows"].values()]
    if len(passed) == len(report.probes) and all(row["outcome"] != "skipped" for row in rows):
        return "The GPU passed every probe that was run."
    return "What could be probed showed nothing wrong. The rest was skipped." if passed else ""
