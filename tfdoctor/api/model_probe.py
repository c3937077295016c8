"""`probe --model`: is the user's own model right on this GPU, and is it faster?"""

from __future__ import annotations

import os
import sys
from collections.abc import Iterable
from dataclasses import astuple, replace

from tfdoctor.api.arguments import StrPath, check_timeout, ids_to_ignore, with_policy
from tfdoctor.api.display import Report
from tfdoctor.api.judging import STEP_TIMEOUT, Progress, build_report, with_run
from tfdoctor.api.reproducer import check_destination, with_reproducer
from tfdoctor.diagnose.case import Case
from tfdoctor.diagnose.models.engine import diagnose, wanted_recipe, wanted_run
from tfdoctor.diagnose.models.record import STEPS, TASK, ModelRecord
from tfdoctor.diagnose.models.tolerances import VALUES
from tfdoctor.gather.environment.facts import gather_environment
from tfdoctor.gather.environment.host import gather_host
from tfdoctor.gather.environment.model_runs import ModelRunner, gather_model
from tfdoctor.gather.environment.probe_runs import gather_probing
from tfdoctor.knowledge.code_changes import MODEL_CHANGES
from tfdoctor.knowledge.compat import load_compat
from tfdoctor.plan.probe_remedies import with_cure
from tfdoctor.process.scratch import scratch_folder
from tfdoctor.records.errors import DoctorError
from tfdoctor.records.facts import Facts, Request
from tfdoctor.records.runs import STEP_NAMES, RunSpec

_TIMES_SLOWER = 5
_DOING = {
    **STEP_NAMES,
    **STEPS,
    "file": "reading the model's file",
    "load": "loading the model",
    "inputs": "preparing the inputs",
    "walk": "running one layer at a time",
    "recipe": "describing the layer",
}


def probe_model(
    model: StrPath,
    python: StrPath | None = sys.executable,
    *,
    inputs: StrPath | None = None,
    trust_model: bool = False,
    reproducer: StrPath | None = None,
    gpu: bool = False,
    ignore: Iterable[str] = (),
    timeout: float | None = None,
    memory_cap: int | None = None,
    progress: Progress = lambda doing: None,
) -> Report:
    """Runs `model`, a file or "package.module:function", on the GPU and without the plugin.

    With `python=None`, it chooses one as the command does.
    A child is stopped at `memory_cap` bytes: by default half of the machine's memory.
    Raises DoctorError where the command would print one line and exit with 2.
    """
    if not isinstance(model, (str, os.PathLike)):
        raise DoctorError("the model runs in other processes, so save it and pass the file's name")
    ignored = ids_to_ignore(ignore)
    check_timeout(timeout)
    probed = gather_model(
        os.fspath(model), None if inputs is None else os.fspath(inputs), trust_model, memory_cap
    )
    if reproducer is not None:
        check_destination(reproducer)
    progress("reading the environment")
    host, request = gather_host(None, None), with_policy(Request(gpu=gpu))
    facts = gather_environment(None if python is None else os.fspath(python), host, request, timeout)
    facts = replace(facts, probing=replace(gather_probing(["speed"], False, host), ids=(), model=probed))
    with scratch_folder() as folder:
        runner = ModelRunner(facts, probed, folder)
        while spec := wanted_run(Case(facts, load_compat())):
            if spec.task == TASK:
                facts = _with_model_run(facts, spec, runner, timeout, progress)
            else:
                facts = with_run(facts, spec, timeout, progress)
        if reproducer is not None and (spec := wanted_recipe(facts)):
            facts = _with_model_run(facts, spec, runner, timeout, progress)
    report = judge(facts, ignored)
    return report if reproducer is None else with_reproducer(report, reproducer, timeout, progress)


def judge(facts: Facts, ignore: Iterable[str] = ()) -> Report:
    """The report on the facts of an earlier `probe --model`. Reads and runs nothing."""
    case = Case(facts, load_compat())
    diagnosis = diagnose(case)
    if diagnosis.stuck:
        raise DoctorError(diagnosis.stuck)
    ledger = diagnosis.ledger
    for id in dict.fromkeys(finding.id for finding in ledger.findings):
        ledger.record(id, *(with_cure(case, finding, MODEL_CHANGES) for finding in ledger.raised(id)))
    report = build_report(case, ledger, ids_to_ignore(ignore))
    report = replace(report, probes=diagnosis.results, subject=f"Model {ModelRecord(facts).model.source}")
    return report if report.ignored else replace(report, all_clear=diagnosis.all_clear)


def _with_model_run(
    facts: Facts, spec: RunSpec, runner: ModelRunner, timeout: float | None, progress: Progress
) -> Facts:
    record = ModelRecord(facts)
    if spec.plugin_hidden:
        stage = "reference, without the plugin"
    elif spec.workaround:
        stage = f"trying {spec.workaround}"
    else:
        stage = "confirming in a fresh process" if any(map(record.plain, spec.rows)) else "on the GPU"

    def on_step(step: str) -> None:
        name, _, cut = step.partition(":")
        if name == "cut":
            progress(f"finding the layer: up to {record.layers[int(cut)].path}")
        else:
            progress(f"{stage}: {_DOING.get(name, name)}")

    progress(f"{stage}: {_DOING['start']}")
    run = runner.run(spec, astuple(VALUES[record.precision]), timeout or _deadline(record, spec), on_step)
    return replace(facts, runs=(*facts.runs, run))


def _deadline(record: ModelRecord, spec: RunSpec) -> float:
    """A large model takes minutes to trace, and that must not read as a hang."""
    if spec.plugin_hidden:
        return _TIMES_SLOWER * STEP_TIMEOUT
    return max([STEP_TIMEOUT, *(_TIMES_SLOWER * step.seconds for step in record.references.values())])
