"""Reads one attempt at a row of a JAX probe: a compile error, a wrong shape, wrong numbers or a crash."""

from __future__ import annotations

import re
from dataclasses import asdict, replace
from typing import Any

from tfdoctor.diagnose.logs import matching_lines
from tfdoctor.diagnose.probes.readers import draws, failures
from tfdoctor.diagnose.probes.readings import Reading, Symptom, Values
from tfdoctor.diagnose.probes.record import Attempt
from tfdoctor.knowledge.jax_rows.row import JaxRow, Precision
from tfdoctor.records.runs import Step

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
    if dropped := failures.dropped_work(attempt):
        return dropped
    # A crash at that stage may still be the accelerator's, come late. The trial on the CPU tells.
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
    reading = failures.death(attempt, "jit")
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
    flaw = draws.flaw_in(seen, ideal, seen["count"])
    return draws.flawed(flaw, seen, ideal, ["jit"]) if flaw else None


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
