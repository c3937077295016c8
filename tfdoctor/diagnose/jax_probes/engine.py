"""The verdict of the JAX probes on a case: their own, or check's where they could not start."""

from __future__ import annotations

from dataclasses import replace

from tfdoctor.diagnose import engine as check
from tfdoctor.diagnose.case import JAX_RUN, Case
from tfdoctor.diagnose.jax.gpu import platforms, ran_on_accelerator
from tfdoctor.diagnose.jax_probes.findings import findings_of
from tfdoctor.diagnose.jax_probes.record import NO_ACCELERATOR, JaxRecord
from tfdoctor.diagnose.jax_probes.schedule import next_run
from tfdoctor.diagnose.jax_probes.verdicts import verdicts_of
from tfdoctor.diagnose.outcomes import Ledger
from tfdoctor.diagnose.probes.diagnosis import Diagnosis, checks_of, first_error, not_probed, settle
from tfdoctor.diagnose.probes.results import results_of
from tfdoctor.knowledge.probes import JAX
from tfdoctor.records.runs import RunSpec

_MET_BY_ANY = ("native-crash", "hang", "command-buffer-error")


def wanted_run(case: Case) -> RunSpec | None:
    record = JaxRecord(case.facts)
    if record.has_begun:
        return next_run(record)
    checks_run = next(iter(check.wanted_jax_runs(case, check.diagnose(case))), None)
    # The probes go first, which saves an import. If they don't get to their rows, check's runs say why.
    may_import = checks_run == JAX_RUN or ran_on_accelerator(case)
    return next_run(record) if may_import and not record.runs else checks_run


def diagnose(case: Case) -> Diagnosis:
    record = JaxRecord(case.facts)
    if record.has_begun:
        return _of_probes(record)
    ledger, ids = checks_of(case, JAX), record.probing.ids
    if case.facts.request.gpu and case.facts.probing and ids == case.facts.probing.ids:
        # Beside TensorFlow, `check` only warns. Here nothing else was asked for, so nothing would be probed.
        for finding in ledger.raised("gpu-not-found")[:1]:
            ledger.record(finding.id, replace(finding, severity="error"))
    if (error := first_error(ledger)) and error != "gpu-not-found":
        return not_probed(ledger, ids, f"{error} comes first")
    if ran_on_accelerator(case):
        return not_probed(ledger, ids, record.obstacle or "nothing was run", stuck=record.obstacle)
    if not case.run(JAX_RUN):
        return not_probed(ledger, ids, "there is no JAX to import")
    chosen = platforms(case)
    return not_probed(ledger, ids, NO_ACCELERATOR + (f" with JAX_PLATFORMS={chosen}" if chosen else ""))


def _of_probes(record: JaxRecord) -> Diagnosis:
    verdicts = verdicts_of(record)
    results = results_of(record, verdicts)
    ledger = Ledger()
    for finding in findings_of(record, verdicts):
        ledger.add(finding)
    ledger.record("gpu-not-found")
    settle(ledger, results, JAX, _MET_BY_ANY)
    return Diagnosis(ledger, tuple(results), None if first_error(ledger) else record.obstacle)
