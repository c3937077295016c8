"""What one attempt at a row shows: a symptom, flawed random draws, or a failure to finish."""

from __future__ import annotations

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from tfdoctor.diagnose.live import output_tail
from tfdoctor.diagnose.logs.scan import matching_lines
from tfdoctor.diagnose.outcomes import Fault, to_finding
from tfdoctor.diagnose.probes.record import Attempt
from tfdoctor.records.report import Finding
from tfdoctor.records.runs import GPU_GAVE_UP, Probing

Values = Mapping[str, Any]  # what the worker measured
FAILING = ("failed", "crashed", "timed-out")


@dataclass(frozen=True)
class Symptom:
    id: str
    wording: str
    evidence: Mapping[str, Any] = field(default_factory=dict)
    graph_only: bool = False  # eager calls were right, so the plugin's graph rewriter may be at fault

    def finding(self, **more: Any) -> Finding:
        return to_finding(self.id, Fault(self.wording, "observed", {**self.evidence, **more}))


@dataclass(frozen=True)
class Reading:
    outcome: Literal["passed", "on-cpu", "skipped", "failed", "crashed", "timed-out"]
    note: str = ""
    figures: Mapping[str, Any] = field(default_factory=dict)
    symptom: Symptom | None = None  # what is wrong; in a row that passed, a mere remark

    @property
    def fault(self) -> Symptom | None:
        return self.symptom if self.outcome in FAILING else None


def all_in_graphs(variants: list[str]) -> bool:
    return all(variant.startswith("graph") for variant in variants)


# Chance goes this many standard errors astray less than once in 10^11 tries.
_STANDARD_ERRORS = 7


def read_draws(values: Values, reference: Values, probing: Probing) -> Reading:
    sound = [variant for variant in reference["draws"] if not _flaw(reference, variant)]
    flaws = {variant: _flaw(values, variant) for variant in values["draws"] if variant in sound}
    if not flaws:
        return Reading("skipped", FAILS_ON_CPU_TOO)
    wrong = [variant for variant, flaw in flaws.items() if flaw]
    figures = values["draws"][(wrong or list(flaws))[0]]
    if not wrong:
        return Reading("passed", figures=figures)
    return flawed(str(flaws[wrong[0]]), figures, values["ideal"], wrong)


def flawed(flaw: str, seen: Values, ideal: Values, variants: list[str]) -> Reading:
    evidence = {**seen, "variants": variants}
    evidence.update(ideal_mean=ideal["mean"], ideal_deviation=round(ideal["deviation"], 4))
    note = "draws repeat" if flaw == "repeats" else "wrong mean or spread"
    return Reading("failed", note, seen, Symptom("random-repeats", flaw, evidence, all_in_graphs(variants)))


def _flaw(values: Values, variant: str) -> str | None:
    return flaw_in(values["draws"][variant], values["ideal"], values["count"])


def flaw_in(seen: Values, ideal: Values, count: int) -> str | None:
    margin = _STANDARD_ERRORS / math.sqrt(count)
    if seen["equal"] > ideal["equal"] + margin:
        return "repeats"
    for moment in ("mean", "deviation"):
        if seen[moment] is None or abs(seen[moment] - ideal[moment]) > margin * ideal["deviation"]:
            return "skewed"
    return None


FAILS_ON_CPU_TOO = "it fails without the plugin too"
_NOTES = {
    "xla-unsupported": "needs XLA",
    "missing-gpu-kernel": "no GPU kernel",
    "kernel-rejects-input": "raised an error",
}
_NAMED_IN_EXCEPTIONS = ("xla-unsupported", "missing-gpu-kernel")
_NAMED_BEFORE_CRASHES = ("macos-too-old", "duplicate-openmp", "plugin-optimizer-failed")


def dropped_work(attempt: Attempt) -> Reading | None:
    output = attempt.step.output
    if GPU_GAVE_UP not in output and not any(matching_lines(output, ["command-buffer-error"])):
        return None
    return Reading("failed", "the GPU dropped work", symptom=Symptom("command-buffer-error", "probe"))


def raised_only_here(values: Values, reference: Values) -> Reading | None:
    """For the variants of a row that raised with the plugin, and only with it."""
    on_cpu_too = reference.get("raised", {})
    errors = {v: error for v, error in values.get("raised", {}).items() if v not in on_cpu_too}
    return _exception(next(iter(errors.values())), list(errors)) if errors else None


def unfinished(attempt: Attempt, reference: Values) -> Reading:
    step = attempt.step
    variant = step.values.get("variant", "")
    if variant in reference.get("raised", {}):
        return Reading("skipped", FAILS_ON_CPU_TOO)
    if step.outcome == "raised":
        return _exception(step.error or "", [variant] if variant else [])
    return death(attempt, variant)


def death(attempt: Attempt, variant: str) -> Reading:
    """For a step that its child did not survive."""
    step, run = attempt.step, attempt.run
    tail = output_tail(step.output)
    evidence: dict[str, Any] = {"outcome": step.outcome, "output": tail, "variants": [variant]}
    if step.outcome == "out-of-memory":
        evidence["megabytes"] = run.peak_memory // 2**20
        note = f"stopped at {evidence['megabytes']} MB"
        return Reading("failed", note, symptom=Symptom("memory-growth", "cap", evidence))
    if step.outcome == "timed-out":
        evidence["seconds"] = round(step.seconds)
        note = f"hung for {step.seconds:.0f} s"
        return Reading("timed-out", note, symptom=Symptom("hang", "probe", evidence))
    ending = run.signal or f"status {run.exit_code}"
    evidence.update(signal=run.signal, exit_code=run.exit_code, ending=ending, line=_last_words(step.output))
    id, wording = "native-crash", "probe"
    if named := next(matching_lines(step.output, _NAMED_BEFORE_CRASHES), None):
        (id, evidence["line"]), wording = named, "log"
    symptom = Symptom(id, wording, evidence, all_in_graphs([variant]))
    return Reading("crashed", f"crashed ({ending})", symptom=symptom)


def _last_words(output: str) -> str:
    """A failed assertion says why it aborts. Python's stack after it shows only tfdoctor's own call."""
    before, fatal, stack = output.rpartition("Fatal Python error: ")
    lines = (before if fatal else output).strip().splitlines()
    if lines and re.search(r"(?i)assert|error|fail|exception|terminat|^F\d{4} |: F ", lines[-1]):
        return lines[-1].strip()
    return fatal + stack.partition("\n")[0] if fatal else ""


def _exception(error: str, variants: list[str]) -> Reading:
    id, line = next(matching_lines(error, _NAMED_IN_EXCEPTIONS), ("kernel-rejects-input", _message(error)))
    evidence = {"error": error, "line": _plain(line), "variants": variants}
    # The op in the headline is only the variable's first reader. The culprit is the one with no GPU kernel.
    if id == "missing-gpu-kernel" and (ops := re.findall(r"^\s*(\w+): CPU\s*$", error, re.M)):
        evidence.update(cpu_only_ops=ops, line=f"{', '.join(ops)}: CPU")
    graph_only = id == "kernel-rejects-input" and bool(variants) and all_in_graphs(variants)
    return Reading("failed", _NOTES[id], symptom=Symptom(id, "probe", evidence, graph_only))


def _message(error: str) -> str:
    """The kernel's own words, which follow the preamble of an error from a graph or a Keras layer."""
    lines = [line.strip() for line in error.splitlines() if line.strip()]
    preamble = r"Graph execution error|Detected at node|Exception encountered|^Node: |root error\(s\) found"
    return next((line for line in lines if not re.search(preamble, line)), error.strip())


def _plain(line: str) -> str:
    clutter = r"\x1b\[\d*m|tensorflow\.python\.\S+\.|\{\{function_node \S+\}\} | \[Op:__\S+\]| name: *$"
    return re.sub(clutter, "", line)
