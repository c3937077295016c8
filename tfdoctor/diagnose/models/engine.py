"""The verdict of `probe --model` on a case: the model's own, or check's where it could not be run."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

from tfdoctor.diagnose import engine as check
from tfdoctor.diagnose.case import MAIN_RUN, Case
from tfdoctor.diagnose.failures import wanted_hidden_run
from tfdoctor.diagnose.models.findings import findings_of
from tfdoctor.diagnose.models.places import not_a_gpu_result, read_places
from tfdoctor.diagnose.models.readers import is_constant, why_constant
from tfdoctor.diagnose.models.record import STEPS, TASK, ModelRecord
from tfdoctor.diagnose.models.schedule import next_run
from tfdoctor.diagnose.models.unexamined import left_out, record_unexamined, with_caveat
from tfdoctor.diagnose.models.verdicts import Verdict, causes, verdicts_of
from tfdoctor.diagnose.outcomes import Fault, Ledger, to_finding
from tfdoctor.diagnose.probes.readings import Reading
from tfdoctor.diagnose.probes.words import listed
from tfdoctor.records.facts import Facts
from tfdoctor.records.runs import ProbeResult, RunSpec

_NUMBERS = ("outputs", "layers", "gradients", "training")
_PROBES = (*_NUMBERS, "placement", "speed", "memory")
_MET_BY_ANY = ("missing-gpu-kernel", "kernel-rejects-input", "xla-unsupported", "native-crash", "hang")
_LONGEST_FUSION = 4  # layers, as in convolution, batch norm, add and ReLU
# The probe on which each check rests.
_SETTLED_BY = {
    **dict.fromkeys(("wrong-result", "activation-dropped"), "outputs"),
    "loss-diverges": "training",
    "runs-on-cpu": "placement",
    "gpu-slower": "speed",
    "memory-growth": "memory",
}


@dataclass(frozen=True)
class Diagnosis:
    ledger: Ledger
    results: tuple[ProbeResult, ...]
    all_clear: str = ""
    stuck: str | None = None  # why tfdoctor could not do its job


def wanted_run(case: Case) -> RunSpec | None:
    record = ModelRecord(case.facts)
    if record.refusal or _has_begun(record):
        return next_run(case, record)
    ledger = check.diagnose(case)
    if not case.run(MAIN_RUN):
        # Check's own run goes first where trouble is likely, so that no reference is computed in vain.
        if record.obstacle or case.plugin is None or _first_error(ledger):
            return MAIN_RUN if MAIN_RUN in check.wanted_runs(case, ledger) else None
        return next_run(case, record)
    if _has_gpu(case):
        return next_run(case, record)
    if case.completed("keras", "devices") and not record.runs:
        return RunSpec(TASK, plugin_hidden=True)  # a file that is unusable is so with any device
    return next(iter(wanted_hidden_run(case)), None)


def diagnose(case: Case) -> Diagnosis:
    record = ModelRecord(case.facts)
    if record.refusal:
        return Diagnosis(Ledger(), (), stuck=record.refusal)
    if _has_begun(record):
        return _of_model(record)
    ledger = check.diagnose(case)
    error = _first_error(ledger)
    if _has_gpu(case):
        reason = record.obstacle or "nothing was run"
    else:
        reason = f"{error} comes first" if error and error != "gpu-not-found" else "there is no GPU to probe"
    for id in _SETTLED_BY:
        if not ledger.raised(id):
            ledger.skip(id, reason)
    results = tuple(ProbeResult(f"model-{name}", "skipped", note=reason) for name in _PROBES)
    stuck = f"the model could not be probed: {reason}" if _has_gpu(case) and not error else None
    return Diagnosis(ledger, results, stuck=stuck)


def _has_begun(record: ModelRecord) -> bool:
    return any(map(record.plain, STEPS)) or record.gpu_stopped_at is not None


def _has_gpu(case: Case) -> bool:
    run = case.run(MAIN_RUN)
    return bool(run and case.completed("keras") and (run.values("devices") or {}).get("gpus"))


def _first_error(ledger: Ledger) -> str | None:
    return next((finding.id for finding in ledger.findings if finding.severity == "error"), None)


def _of_model(record: ModelRecord) -> Diagnosis:
    verdicts, ledger = verdicts_of(record), Ledger()
    readings = _readings(record, verdicts)
    for finding in findings_of(record, verdicts):
        ledger.add(finding)
    for reading in readings.values():
        if reading.symptom and not reading.fault:
            remark = reading.symptom
            ledger.add(to_finding(remark.id, Fault(remark.wording, "observed", remark.evidence)))
    record_unexamined(record, ledger)
    ledger.record("gpu-not-found")
    for id, name in _SETTLED_BY.items():
        if id not in ledger and readings[name].outcome == "passed":
            ledger.record(id)
        elif id not in ledger:
            ledger.skip(
                id, "its probe failed in another way" if readings[name].fault else readings[name].note
            )
    ran = any(attempt.step.outcome == "done" for attempt in record.plain("outputs"))
    for id in (
        id for id in (*_MET_BY_ANY, "command-buffer-error", "plugin-optimizer-failed") if id not in ledger
    ):
        ledger.record(id) if ran else ledger.skip(id, "the model did not run on the GPU")
    results = tuple(_result(record, name, readings[name], verdicts.get(name)) for name in _PROBES)
    stuck = (
        record.obstacle and not _first_error(ledger) and any(reading.fault for reading in readings.values())
    )
    return Diagnosis(
        ledger,
        results,
        _all_clear(readings, left_out(record)),
        f"the model could not be probed: {record.obstacle}" if stuck else None,
    )


def _readings(record: ModelRecord, verdicts: Mapping[str, Verdict]) -> dict[str, Reading]:
    readings = {name: verdict.reading for name, verdict in verdicts.items()}
    doubt = why_constant(record) if is_constant(record) else not_a_gpu_result(record)
    for name in _NUMBERS:
        if doubt and readings[name].outcome == "passed":
            readings[name] = Reading("skipped", doubt, readings[name].figures)
    readings = {name: with_caveat(record, name, reading) for name, reading in readings.items()}
    return {**readings, "placement": read_places(record)}


def _result(record: ModelRecord, name: str, reading: Reading, verdict: Verdict | None) -> ProbeResult:
    measurements, notes = dict(reading.figures), [reading.note]
    if verdict and verdict.fault:
        if verdict.culprit:
            measurements.update(verdict.culprit.layer.evidence)
            notes += [f"starts in {verdict.culprit.layer.path}"] if name == "outputs" else []
        if verdict.trials:
            measurements.update(cured_by=verdict.cure, tried=dict(verdict.trials))
            notes.append(f"cured by {verdict.cure}" if verdict.cure else "no workaround cured it")
    elif verdict and verdict.failures:
        measurements["failed_once"] = True
        notes += ["it failed once, but not in a fresh process"] if name != "memory" else []
    steps = [attempt.step for attempt in record.attempts.get(name, ())]
    steps += [record.references[name]] if name in record.references else []
    if name == "outputs":
        cuts = [each[0].step for key, each in record.attempts.items() if key.startswith("cut:")]
        measurements.update(
            search_runs=len(cuts), layer_calls=len(record.layers) - 1, **record.reference("inputs")
        )
        steps += cuts
    outcome = "skipped" if reading.outcome == "on-cpu" else reading.outcome
    seconds = round(sum(step.seconds for step in steps), 2)
    return ProbeResult(f"model-{name}", outcome, seconds, measurements, "; ".join(filter(None, notes)))


def _all_clear(readings: Mapping[str, Reading], not_run: list[str]) -> str:
    outcomes = [readings[name].outcome for name in _NUMBERS]
    caveat = f" Not checked: {listed(not_run, most=len(not_run))}." if not_run else ""
    if set(outcomes) == {"passed"}:
        return f"This model computes and trains on the GPU as it does on the CPU.{caveat}"
    if outcomes[0] == "passed":
        return f"This model's outputs on the GPU match the CPU's.{caveat}"
    return "The probes that could judge this model found nothing wrong." if "passed" in outcomes else ""


def wanted_recipe(facts: Facts) -> RunSpec | None:
    """The run that describes the first failing layer, for a reproducer."""
    record = ModelRecord(facts)
    if record.refusal or not _has_begun(record):
        return None
    culprit = next((verdict.culprit for verdict in causes(verdicts_of(record)) if verdict.culprit), None)
    if culprit is None:
        return None
    most_layers = _LONGEST_FUSION if culprit.is_fused else 1
    return RunSpec(TASK, plugin_hidden=True, rows=(f"recipe:{culprit.layer.index}-{most_layers}",))
