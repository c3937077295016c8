"""Says which run is wanted next: the reference, the GPU, a second try of each failure, then the cures."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from tfdoctor.diagnose.case import Case
from tfdoctor.diagnose.probes.readings import all_in_graphs
from tfdoctor.diagnose.probes.record import TASK, Attempt, Record
from tfdoctor.diagnose.probes.verdicts import SELF_EVIDENT, Verdict, blamed, suspects_by_symptom, verdicts_of
from tfdoctor.knowledge.code_changes import CODE_CHANGES, HIDE_GPU, ON_CPU
from tfdoctor.knowledge.workarounds import WORKAROUNDS
from tfdoctor.records.runs import RunSpec

# Rows that show one of these share one cause, so one of them confirms it for all.
ONE_CAUSE = ("activation-dropped", "xla-unsupported", "loss-diverges", "random-repeats")
# Each fresh child costs an import. Beyond this many alike, the second try is in a child that they share.
_MOST_ALONE = 3
# A probe is given up once its rows have cost this many children. A hang costs a whole deadline too.
_MOST_DEATHS = 8
_DEATHS_PER_HANG = 4
_LEAST_INVASIVE_FIRST = (*WORKAROUNDS, *CODE_CHANGES)


def next_run(case: Case, record: Record) -> RunSpec | None:
    if record.obstacle or record.gpu_stopped_at:
        return None
    if not record.runs:
        return RunSpec(TASK, plugin_hidden=True, rows=record.probing.ids)
    if rows := still_to_run(record, record.rows, record.references):
        return RunSpec(TASK, plugin_hidden=True, rows=rows)
    usable = [id for id, reference in record.references.items() if reference.step.outcome == "done"]
    first_attempts = {id: attempts[0] for id, attempts in record.attempts.items() if attempts}
    if rows := still_to_run(record, usable, first_attempts):
        return RunSpec(TASK, rows=rows)
    verdicts = verdicts_of(record)
    return _reference_in_graph_mode(record, verdicts) or _confirmation(verdicts) or _trial(case, verdicts)


def still_to_run(record: Record, rows: Iterable[str], done: Mapping[str, Attempt]) -> tuple[str, ...]:
    deaths = dict.fromkeys(record.probing.ids, 0)
    for id, attempt in done.items():
        cost = _DEATHS_PER_HANG if attempt.step.outcome == "timed-out" else attempt.killed_child
        deaths[record.rows[id].probe] += cost
    return tuple(id for id in rows if id not in done and deaths[record.rows[id].probe] < _MOST_DEATHS)


def _reference_in_graph_mode(record: Record, verdicts: list[Verdict]) -> RunSpec | None:
    """The first reference ran eagerly. Before a graph is blamed on the GPU, it must work without it."""
    rows = []
    for verdict in verdicts:
        fault, id = verdict.fault, verdict.row.id
        if fault is None or fault.id == "activation-dropped" or id in record.references[id].run.spec.rows:
            continue
        tried_eagerly = record.references[id].step.values.keys() & {"errors", "draws"}
        if tried_eagerly and all_in_graphs(fault.evidence.get("variants", ["eager"])):
            rows.append(id)
    return RunSpec(TASK, plugin_hidden=True, rows=tuple(rows)) if rows else None


def _confirmation(verdicts: list[Verdict]) -> RunSpec | None:
    together: list[str] = []
    for (_, id), group in suspects_by_symptom(verdicts).items():
        confirmed = sum(verdict.is_confirmed for verdict in group)
        doubtful = [verdict for verdict in group if not verdict.is_confirmed]
        if not doubtful or (confirmed and id in ONE_CAUSE):
            continue
        once = [verdict.row.id for verdict in doubtful if verdict.failures == 1]
        # The first to fail may have spoilt the child for the rest, so it goes alone before they go together.
        is_first_tried = confirmed or any(
            len(v.attempts) > 1 and not v.fault and v.row.probe == group[0].row.probe for v in verdicts
        )
        if is_first_tried and once and confirmed + len(doubtful) > _MOST_ALONE:
            together += once
        elif confirmed < _MOST_ALONE:
            return RunSpec(TASK, rows=(doubtful[0].row.id,))
    return RunSpec(TASK, rows=tuple(together)) if together else None


def _trial(case: Case, verdicts: list[Verdict]) -> RunSpec | None:
    wanted = {}
    for verdict in blamed(verdicts):
        untried = [name for name in _workarounds_for(case, verdict) if name not in (verdict.trials or {})]
        if untried and not verdict.cure:
            wanted[verdict.row.id] = untried[0]
    if not wanted:
        return None
    mildest = min(wanted.values(), key=_LEAST_INVASIVE_FIRST.index)
    if _needs_own_child(mildest):
        return RunSpec(TASK, workaround=mildest, rows=tuple(id for id in wanted if wanted[id] == mildest))
    return RunSpec(
        TASK, rows=tuple(f"{id}+{name}" for id, name in wanted.items() if not _needs_own_child(name))
    )


def _needs_own_child(workaround: str) -> bool:
    return workaround in WORKAROUNDS or workaround == HIDE_GPU.name


def _workarounds_for(case: Case, verdict: Verdict) -> list[str]:
    fault = verdict.fault
    if fault is None or fault.id == SELF_EVIDENT:
        return []
    variables = case.facts.shell.variables
    rewriter = [name for name, workaround in WORKAROUNDS.items() if not workaround.is_set_in(variables)]
    if fault.id == "activation-dropped":
        return rewriter
    if fault.id == "tflite-slowdown":  # TFLite runs no graph of TensorFlow's, on any device
        return [HIDE_GPU.name]
    return [*(rewriter if fault.graph_only else ()), *verdict.row.changes, ON_CPU.name, HIDE_GPU.name]


def most_invasive(workarounds: Iterable[str]) -> str:
    return max(workarounds, key=_LEAST_INVASIVE_FIRST.index)
