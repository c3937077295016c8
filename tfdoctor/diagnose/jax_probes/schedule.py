"""Says which run is wanted next: every row, then the ways round each failure, then its second try."""

from __future__ import annotations

from tfdoctor.diagnose.jax_probes.record import JaxRecord
from tfdoctor.diagnose.jax_probes.verdicts import JaxVerdict, verdicts_of
from tfdoctor.diagnose.probes.schedule import still_to_run
from tfdoctor.diagnose.probes.verdicts import SELF_EVIDENT, suspects_by_symptom
from tfdoctor.records.runs import RunSpec


def next_run(record: JaxRecord) -> RunSpec | None:
    if record.obstacle or record.gpu_stopped_at:
        return None
    first_attempts = {id: attempts[0] for id, attempts in record.attempts.items() if attempts}
    verdicts = verdicts_of(record)
    rows = still_to_run(record, record.rows, first_attempts) or _trials(verdicts) or _one_alone(verdicts)
    return RunSpec(record.task, rows=rows) if rows else None


def _trials(verdicts: list[JaxVerdict]) -> tuple[str, ...]:
    """The CPU is among the ways round, and is the reference too: a row that fails there is not blamed."""
    suspects = [verdict for verdict in verdicts if verdict.fault and verdict.fault.id != SELF_EVIDENT]
    again = [verdict.row.id for verdict in suspects if verdict.is_refusal and not verdict.is_confirmed]
    ways = [f"{v.row.id}+{way}" for v in suspects for way in v.row.changes if way not in (v.trials or {})]
    return (*again, *ways)


def _one_alone(verdicts: list[JaxVerdict]) -> tuple[str, ...]:
    """Of a probe's rows that fail alike, one that fails again in a fresh child confirms them all."""
    for alike in suspects_by_symptom(verdicts).values():
        if not any(verdict.is_confirmed for verdict in alike):
            return (alike[0].row.id,)
    return ()
