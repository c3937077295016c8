"""The verdict of the TensorFlow probes on a case: their own, or check's where they could not start."""

from __future__ import annotations

from tfdoctor.diagnose import engine as check
from tfdoctor.diagnose.case import MAIN_RUN, Case
from tfdoctor.diagnose.failures import wanted_hidden_run
from tfdoctor.diagnose.outcomes import Ledger
from tfdoctor.diagnose.probes.diagnosis import Diagnosis, checks_of, first_error, not_probed, settle
from tfdoctor.diagnose.probes.findings import explained_by_activation, findings_of
from tfdoctor.diagnose.probes.record import Record
from tfdoctor.diagnose.probes.results import results_of
from tfdoctor.diagnose.probes.schedule import next_run
from tfdoctor.diagnose.probes.verdicts import verdicts_of
from tfdoctor.knowledge.probes import TENSORFLOW
from tfdoctor.records.runs import RunSpec

_MET_BY_ANY = ("native-crash", "hang", "command-buffer-error", "plugin-optimizer-failed")


def wanted_run(case: Case) -> RunSpec | None:
    record = Record(case.facts)
    if record.has_begun:
        return next_run(case, record)
    ledger = checks_of(case, TENSORFLOW)
    if case.run(MAIN_RUN):
        return next_run(case, record) if _has_gpu(case) else next(iter(wanted_hidden_run(case)), None)
    # Check's own run goes first where trouble is likely, so that no reference is computed in vain.
    if record.obstacle or case.plugin is None or first_error(ledger):
        return next(iter(check.wanted_tensorflow_runs(case, ledger)), None)
    return next_run(case, record)


def diagnose(case: Case) -> Diagnosis:
    record = Record(case.facts)
    if record.has_begun or (record.references and not record.obstacle):
        return _of_probes(record)
    ledger = checks_of(case, TENSORFLOW)
    if _has_gpu(case):
        reason = record.obstacle or "nothing was run"
    elif (error := first_error(ledger)) and error != "gpu-not-found":
        reason = f"{error} comes first"
    else:
        reason = "there is no GPU to probe"
    stuck = record.obstacle if _has_gpu(case) and not first_error(ledger) else None
    return not_probed(ledger, record.probing.ids, reason, stuck)


def _has_gpu(case: Case) -> bool:
    run = case.run(MAIN_RUN)
    return bool(run and case.completed("keras") and (run.values("devices") or {}).get("gpus"))


def _of_probes(record: Record) -> Diagnosis:
    verdicts = verdicts_of(record)
    results = results_of(record, verdicts)
    ledger = Ledger()
    for finding in findings_of(record, verdicts):
        ledger.add(finding)
    stuck = None if first_error(ledger) else record.obstacle
    if any(record.attempts.values()):
        ledger.record("gpu-not-found")
    else:
        ledger.skip("gpu-not-found", "no probe got as far as the GPU")
    if explained_by_activation(verdicts) and "loss-diverges" not in ledger:
        ledger.skip("loss-diverges", "activation-dropped explains it")
    settle(ledger, results, TENSORFLOW, _MET_BY_ANY)
    return Diagnosis(ledger, tuple(results), stuck)
