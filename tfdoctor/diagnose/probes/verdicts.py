"""All the attempts at each row, taken together: what it shows, whether that is sure, and what cured it."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from tfdoctor.diagnose.probes.readers import read_attempt
from tfdoctor.diagnose.probes.readers.failures import FAILS_ON_CPU_TOO
from tfdoctor.diagnose.probes.readings import Reading, Symptom, Values
from tfdoctor.diagnose.probes.record import Attempt, Record, Row

# macOS itself reports this one, and it comes and goes: a second try could only hide it.
SELF_EVIDENT = "command-buffer-error"


@dataclass(frozen=True)
class Verdict:
    row: Row
    reading: Reading  # of the last attempt without a workaround
    attempts: tuple[Attempt, ...] = ()  # those without a workaround
    failures: int = 0  # how many of them failed
    trials: Mapping[str, bool] | None = None  # whether each workaround that was tried cleared it

    @property
    def fault(self) -> Symptom | None:
        return self.reading.fault

    @property
    def is_confirmed(self) -> bool:
        """It failed, and failed again alone in a fresh child."""
        if self.fault is None:
            return False
        return self.fault.id == SELF_EVIDENT or (self.failures > 1 and self.attempts[-1].is_alone)

    @property
    def cure(self) -> str | None:
        return next((name for name, cleared in (self.trials or {}).items() if cleared), None)


def verdicts_of(record: Record) -> list[Verdict]:
    return [_verdict(record, row) for row in record.rows.values()]


def suspects_by_symptom(verdicts: Iterable[Verdict]) -> dict[tuple[str, str], list[Verdict]]:
    """The failing rows of each probe and check id, the ordinary ones first."""
    groups: dict[tuple[str, str], list[Verdict]] = {}
    for verdict in sorted(verdicts, key=lambda verdict: verdict.row.rare):
        if verdict.fault:
            groups.setdefault((verdict.row.probe, verdict.fault.id), []).append(verdict)
    return groups


def blamed(verdicts: Iterable[Verdict]) -> list[Verdict]:
    """The failing rows for which the GPU is to blame: they or their like are confirmed."""
    groups = suspects_by_symptom(verdicts).values()
    return [verdict for group in groups if any(v.is_confirmed for v in group) for verdict in group]


def _verdict(record: Record, row: Row) -> Verdict:
    reference = record.references.get(row.id)
    if reference and reference.step.outcome != "done":
        cause = (reference.step.error or "").partition("\n")[0][:200] or reference.step.outcome
        return Verdict(row, Reading("skipped", FAILS_ON_CPU_TOO, {"reference": cause}))
    plain = tuple(attempt for attempt in record.attempts[row.id] if attempt.workaround is None)
    if reference is None or not plain:
        return Verdict(row, Reading("skipped", why_not_run(record)))

    def read(attempt: Attempt) -> Reading:
        return read_attempt(row, attempt, _in_both_modes(reference.step.values), record.probing)

    readings = [read(attempt) for attempt in plain]
    trials = {
        attempt.workaround: read(attempt).outcome in ("passed", "on-cpu")
        for attempt in record.attempts[row.id]
        if attempt.workaround
    }
    return Verdict(row, readings[-1], plain, sum(reading.fault is not None for reading in readings), trials)


def _in_both_modes(reference: Values) -> Values:
    """Where the reference ran only eagerly, a graph is held to the same."""

    def doubled(by_variant: Values) -> Values:
        return {**{v.replace("eager", "graph"): entry for v, entry in by_variant.items()}, **by_variant}

    return {key: doubled(entry) if isinstance(entry, Mapping) else entry for key, entry in reference.items()}


def why_not_run(record: Record) -> str:
    if record.gpu_stopped_at:
        return "the GPU had stopped taking work"
    return record.obstacle or "too many others of this probe crashed or hung"
