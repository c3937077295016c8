"""All the attempts at each row of the JAX probes, taken together."""

from __future__ import annotations

from dataclasses import dataclass

from tfdoctor.diagnose.jax_probes.reader import FAILS_ON_CPU_TOO, cause_of, read
from tfdoctor.diagnose.jax_probes.record import JaxRecord
from tfdoctor.diagnose.probes.readings import Reading
from tfdoctor.diagnose.probes.record import Row
from tfdoctor.diagnose.probes.verdicts import Verdict, why_not_run
from tfdoctor.knowledge.jax_rows import ROWS
from tfdoctor.knowledge.jax_rows.row import ON_CPU


@dataclass(frozen=True)
class JaxVerdict(Verdict):
    @property
    def is_refusal(self) -> bool:
        """The compiler turned it down. That harms no later row, so its second try can share a child."""
        evidence = self.fault.evidence if self.fault else {}
        return evidence.get("stage") == "compile" and "error" in evidence

    @property
    def is_confirmed(self) -> bool:
        return super().is_confirmed or (self.is_refusal and self.failures > 1)


def verdicts_of(record: JaxRecord) -> list[JaxVerdict]:
    return [_verdict(record, row) for row in record.rows.values()]


def _verdict(record: JaxRecord, row: Row) -> JaxVerdict:
    attempts = record.attempts[row.id]
    plain = tuple(attempt for attempt in attempts if attempt.workaround is None)
    if not plain:
        return JaxVerdict(row, Reading("skipped", why_not_run(record)))
    readings = [read(ROWS[row.id], attempt) for attempt in plain]
    tried = {attempt.workaround: attempt for attempt in attempts}
    trials = {way: read(ROWS[row.id], tried[way]) for way in row.changes if way in tried}
    on_cpu = trials.get(ON_CPU)
    if readings[-1].fault and on_cpu and on_cpu.outcome != "passed" and "cpu" in record.devices["backends"]:
        step = tried[ON_CPU].step
        cause = on_cpu.note if step.outcome == "done" else cause_of(step)
        return JaxVerdict(row, Reading("skipped", FAILS_ON_CPU_TOO, {"reference": cause}))
    failures = sum(reading.fault is not None for reading in readings)
    cleared = {way: reading.outcome == "passed" for way, reading in trials.items()}
    return JaxVerdict(row, readings[-1], plain, failures, cleared)
