"""The verdict of the JAX probes on a setup: their own, or check's where they could not start."""

from __future__ import annotations

from dataclasses import replace

from tfdoctor.diagnose.live import wanted_runs
from tfdoctor.diagnose.outcomes import Ledger
from tfdoctor.diagnose.probes import Diagnosis, Job, Prober, checks_of, not_probed, settle
from tfdoctor.diagnose.probes.record import asked_probes
from tfdoctor.diagnose.probes.results import results_of
from tfdoctor.diagnose.runner import diagnose
from tfdoctor.diagnose.setups.environment import EnvironmentSetup
from tfdoctor.records.report import Finding, Report
from tfdoctor.records.runs import RunSpec
from tfdoctor.stacks.jax import JAX
from tfdoctor.stacks.jax.found import JAX_RUN, platforms, ran_on_accelerator
from tfdoctor.stacks.jax.probes.catalog import TASK, job
from tfdoctor.stacks.jax.probes.findings import findings_of, jax_reproducer, with_way_round
from tfdoctor.stacks.jax.probes.verdicts import NO_ACCELERATOR, JaxRecord, next_run, verdicts_of

_MET_BY_ANY = ("native-crash", "hang", "command-buffer-error")
# A user's settings must not change the workloads, and the probes must leave nothing in a user's cache.
_JAX_SETTINGS = {
    "JAX_CHECK_TRACER_LEAKS": "false",
    "JAX_DEBUG_INFS": "false",
    "JAX_DEBUG_NANS": "false",
    "JAX_DEFAULT_PRNG_IMPL": "threefry2x32",  # the others differ from one device to the next, by design
    "JAX_DISABLE_JIT": "false",
    "JAX_ENABLE_COMPILATION_CACHE": "false",
    "JAX_ENABLE_X64": "false",
    "JAX_LEGACY_PRNG_KEY": "allow",
    "JAX_NUMPY_DTYPE_PROMOTION": "standard",
    "JAX_NUMPY_RANK_PROMOTION": "allow",
    "JAX_TRANSFER_GUARD": "allow",
}


class JaxProber(Prober):
    task = TASK

    def wanted_run(self, setup: EnvironmentSetup) -> RunSpec | None:
        record = JaxRecord(setup.facts)
        if record.has_begun:
            return next_run(record)
        checks_run = next(iter(wanted_runs(setup, JAX, diagnose(setup))), None)
        # The probes go first, which saves an import. If they don't get to their rows, check's runs say why.
        may_import = checks_run == JAX_RUN or ran_on_accelerator(setup)
        return next_run(record) if may_import and not record.runs else checks_run

    def job(self, spec: RunSpec, thorough: bool, folder: str) -> Job:
        programs = {item: job(item, thorough) for item in spec.rows}
        return Job(variables=_JAX_SETTINGS, files={"programs": programs})

    def diagnose(self, setup: EnvironmentSetup) -> Diagnosis:
        record = JaxRecord(setup.facts)
        if record.has_begun:
            return _of_probes(record)
        ledger, probes = checks_of(setup, JAX), asked_probes(setup.facts, JAX)
        if setup.request.gpu and setup.facts.probing and record.probing.ids == setup.facts.probing.ids:
            # Beside TensorFlow, `check` only warns. Here nothing else would be probed.
            for finding in ledger.raised("gpu-not-found")[:1]:
                ledger.record(finding.id, replace(finding, severity="error"))
        if (error := ledger.first_error()) and error.id != "gpu-not-found":
            return not_probed(ledger, probes, f"{error.id} comes first")
        if ran_on_accelerator(setup):
            return not_probed(ledger, probes, record.obstacle or "nothing was run", stuck=record.obstacle)
        if not setup.run(JAX_RUN):
            return not_probed(ledger, probes, "there is no JAX to import")
        setting = f" with JAX_PLATFORMS={chosen}" if (chosen := platforms(setup)) else ""
        return not_probed(ledger, probes, NO_ACCELERATOR + setting)

    def reproducer(self, report: Report, finding: Finding) -> str | None:
        return jax_reproducer(finding)


def _of_probes(record: JaxRecord) -> Diagnosis:
    verdicts, ledger = verdicts_of(record), Ledger()
    results = results_of(record, verdicts)
    for finding in findings_of(record, verdicts):
        ledger.add(JAX.claim(with_way_round(finding)))
    ledger.record("gpu-not-found")
    settle(ledger, results, JAX, _MET_BY_ANY)
    return Diagnosis(ledger, tuple(results), None if ledger.first_error() else record.obstacle)
