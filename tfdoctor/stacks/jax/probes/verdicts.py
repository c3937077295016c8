"""All the attempts at each row of the JAX probes taken together, and the run that is wanted next."""

from __future__ import annotations

import re
from dataclasses import asdict, dataclass, replace
from typing import Any

from tfdoctor.diagnose.live import is_small
from tfdoctor.diagnose.logs.scan import matching_lines
from tfdoctor.diagnose.probes.readings import Reading, Symptom, Values, death, dropped_work, flaw_in, flawed
from tfdoctor.diagnose.probes.record import Attempt, ProbeRecord, Row, how_it_failed
from tfdoctor.diagnose.probes.verdicts import SELF_EVIDENT, RowVerdict, still_to_run, suspects_by_symptom
from tfdoctor.records.facts import Facts
from tfdoctor.records.runs import Run, RunSpec, Step
from tfdoctor.stacks.jax import JAX
from tfdoctor.stacks.jax.probes.catalog import ROWS, TASK, rows_of
from tfdoctor.stacks.jax.probes.rows import ON_CPU, JaxRow, Precision

FAILS_ON_CPU_TOO = "it fails on the CPU too"
# The largest difference, as a share of the largest value.
TOLERANCES: dict[Precision, float] = {
    "float64": 1e-12,
    "float32": 1e-3,
    "one-product": 0.008,  # of exact inputs: twice what rounding the result to bfloat16 can cost
    "products": 0.03,  # each of which may round its inputs to bfloat16
}
_FLOAT32_ROUNDING = 1e-5
# MLIR's own checks of a lowering, in the words of several releases.
_WRONG_SHAPE = re.compile(
    r"doesn't match function result type|inferred (?:type|shape).{0,200} incompatible with"
    r"|op (?:result|operand) type mismatch|requires (?:the same|compatible) (?:type|shape)"
)
_NO_MEMORY = re.compile(r"RESOURCE_EXHAUSTED|OUT_OF_MEMORY|_ALLOC_FAILED")
_CLUTTER = re.compile(r"^(?:\w+\.)+(?=\w+: )|(?:UNKNOWN: )?\S+:\d+(?::\d+)?: error: ")


def read(row: JaxRow, attempt: Attempt) -> Reading:
    step = attempt.step
    if dropped := dropped_work(attempt):
        return dropped
    # Only an exception counts here. A crash may be a delayed one of the GPU's; the trial on the CPU tells.
    if step.outcome == "raised" and step.values.get("stage") == "reference":
        return Reading("skipped", FAILS_ON_CPU_TOO, {"reference": cause_of(step)})
    if step.outcome == "raised":
        return _raised(row, step)
    if step.outcome != "done":
        return _death(row, attempt)
    return _wrong_shape(step.values) or _bad_draws(row, step.values) or _numbers(row, step.values)


def cause_of(step: Step) -> str:
    first_line = (step.error or "").strip().partition("\n")[0]
    return _CLUTTER.sub("", first_line)[:300] or step.outcome.replace("-", " ")


def _failed(note: str, id: str, wording: str, kind: str, **evidence: Any) -> Reading:
    return Reading("failed", note, {"kind": kind}, Symptom(id, wording, {"kind": kind, **evidence}))


def _raised(row: JaxRow, step: Step) -> Reading:
    error, stage = step.error or "", step.values.get("stage", "compile")
    evidence = {"error": error, "line": cause_of(step), "stage": stage}
    if _NO_MEMORY.search(error):  # no row needs a megabyte, so another program holds it
        return Reading("skipped", "the GPU has no free memory")
    named = [id for id, _ in matching_lines(error, ("jax-unsupported-dtype", "jax-miscompile"))]
    if _WRONG_SHAPE.search(error) or (named == ["jax-miscompile"] and not row.dtype):
        line = next((line for line in error.splitlines() if _WRONG_SHAPE.search(line)), None)
        evidence["line"] = _CLUTTER.sub("", line.strip()) if line else evidence["line"]
        return _failed("wrong shape", "jax-miscompile", "probe", "wrong-shape", **evidence)
    kind = f"{stage}-error"
    if row.dtype:
        return _failed(f"no {row.dtype}", "jax-unsupported-dtype", "probe", kind, dtype=row.dtype, **evidence)
    if stage == "compile":
        return _failed("does not compile", "jax-unsupported-op", "probe", kind, **evidence)
    return _failed("raised an error", "jax-unsupported-op", "probe-run", kind, **evidence)


def _death(row: JaxRow, attempt: Attempt) -> Reading:
    reading = death(attempt, "jit")
    kind = {"crashed": "crash", "timed-out": "hang"}.get(reading.outcome, "out-of-memory")
    symptom = reading.symptom
    assert symptom is not None
    wording = symptom.wording
    if wording == "probe":
        wording = "jax-probe-rare" if row.rare and kind == "crash" else "jax-probe"
    evidence = {**symptom.evidence, "kind": kind, "stage": attempt.step.values.get("stage", "compile")}
    return replace(reading, figures={"kind": kind}, symptom=Symptom(symptom.id, wording, evidence))


def _wrong_shape(values: Values) -> Reading | None:
    shapes, expected = (list(map(list, values[key])) for key in ("shapes", "expected_shapes"))
    if shapes == expected:
        return None
    evidence = {"shape": _written(shapes), "expected_shape": _written(expected)}
    return _failed("wrong shape", "jax-miscompile", "probe-silent", "wrong-shape", **evidence)


def _written(shapes: list[list[int]]) -> str:
    return " and ".join(str(tuple(shape)) for shape in shapes)


def _bad_draws(row: JaxRow, values: Values) -> Reading | None:
    if not row.draws or "draws" not in values:
        return None
    seen, ideal = {**values["draws"], "kind": "wrong-numbers"}, asdict(row.draws)
    flaw = flaw_in(seen, ideal, seen["count"])
    return flawed(flaw, seen, ideal, ["jit"]) if flaw else None


def _numbers(row: JaxRow, values: Values) -> Reading:
    errors, tolerance = values["errors"], TOLERANCES[row.precision]
    error = None if None in errors.values() else max(errors.values())
    evidence = {"relative_error": error, "against": list(errors), "when": ""}
    if error is None:
        return _failed("NaN", "wrong-result", "probe-nan", "wrong-numbers", **evidence)
    if error <= tolerance:
        return Reading("passed", figures={"error": error, "against": list(errors)})
    if row.dtype == "float64" and error <= _FLOAT32_ROUNDING:
        evidence["dtype"] = row.dtype
        return _failed("only float32", "jax-unsupported-dtype", "probe-narrowed", "lost-digits", **evidence)
    return _failed(f"off by {error:.1%}", "wrong-result", "probe", "wrong-numbers", **evidence)


NO_ACCELERATOR = "JAX has no accelerator to probe"


class JaxRecord(ProbeRecord):
    stack, task = JAX, TASK

    def __init__(self, facts: Facts) -> None:
        super().__init__(facts)
        wanted = rows_of(self.probing.ids, self.probing.thorough)
        self.rows = {row.id: Row(row.id, row.title, row.rare, row.ways_round) for row in wanted}
        self.devices: Values = next(filter(None, (run.values("jax-devices") for run in self.runs)), {})

    @property
    def cannot_add(self) -> bool:
        """Each child starts with x + 1."""
        sums = list(filter(None, (run.values("jax-op") for run in self.runs)))
        return bool(sums) and not any(is_small(each.get("error", 0)) for each in sums)

    def _why_no_rows(self, run: Run) -> str:
        return f"the child {how_it_failed(run.failures[0])}" if run.failures else NO_ACCELERATOR


@dataclass(frozen=True)
class JaxVerdict(RowVerdict):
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
    plain, tried = record.plain(row.id), record.trials(row.id)
    if not plain:
        return JaxVerdict(row, Reading("skipped", record.why_not_run))
    readings = [read(ROWS[row.id], attempt) for attempt in plain]
    trials = {way: read(ROWS[row.id], tried[way]) for way in row.changes if way in tried}
    on_cpu = trials.get(ON_CPU)
    if readings[-1].fault and on_cpu and on_cpu.outcome != "passed" and "cpu" in record.devices["backends"]:
        step = tried[ON_CPU].step
        cause = on_cpu.note if step.outcome == "done" else cause_of(step)
        return JaxVerdict(row, Reading("skipped", FAILS_ON_CPU_TOO, {"reference": cause}))
    failures = sum(reading.fault is not None for reading in readings)
    cleared = {way: reading.outcome == "passed" for way, reading in trials.items()}
    return JaxVerdict(row, readings[-1], plain, failures, cleared)


def next_run(record: JaxRecord) -> RunSpec | None:
    if record.why_stopped:
        return None
    verdicts = verdicts_of(record)
    untried = still_to_run(record, record.rows, record.first_attempts)
    rows = untried or _trials(verdicts) or _one_alone(verdicts)
    return RunSpec(record.task, rows=rows) if rows else None


def _trials(verdicts: list[JaxVerdict]) -> tuple[str, ...]:
    """The CPU is among the ways round, and is the reference too: a row that fails there is not blamed."""
    suspects = [verdict for verdict in verdicts if verdict.fault and verdict.fault.id != SELF_EVIDENT]
    again = [verdict.row.id for verdict in suspects if verdict.is_refusal and not verdict.is_confirmed]
    ways = [f"{v.row.id}+{way}" for v in suspects for way in v.row.changes if way not in v.trials]
    return (*again, *ways)


def _one_alone(verdicts: list[JaxVerdict]) -> tuple[str, ...]:
    """Of a probe's rows that fail alike, one that fails again in a fresh child confirms them all."""
    for alike in suspects_by_symptom(verdicts).values():
        if not any(verdict.is_confirmed for verdict in alike):
            return (alike[0].row.id,)
    return ()
