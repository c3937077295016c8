"""An attempt that raised, crashed, hung, or lost work on the GPU."""

from __future__ import annotations

import re
from typing import Any

from tfdoctor.diagnose.failures import output_tail
from tfdoctor.diagnose.logs import matching_lines
from tfdoctor.diagnose.probes.readings import Reading, Symptom, Values, all_in_graphs
from tfdoctor.diagnose.probes.record import Attempt
from tfdoctor.records.runs import GPU_GAVE_UP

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


def raised(values: Values, reference: Values) -> Reading | None:
    """For the variants of a row that raised with the plugin, and only with it."""
    errors = {
        v: error for v, error in values.get("raised", {}).items() if v not in reference.get("raised", {})
    }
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
    step = attempt.step
    evidence: dict[str, Any] = {
        "outcome": step.outcome,
        "output": output_tail(step.output),
        "variants": [variant],
    }
    if step.outcome == "out-of-memory":
        evidence["megabytes"] = attempt.run.peak_memory // 2**20
        note = f"stopped at {evidence['megabytes']} MB"
        return Reading("failed", note, symptom=Symptom("memory-growth", "cap", evidence))
    if step.outcome == "timed-out":
        evidence["seconds"] = round(step.seconds)
        return Reading(
            "timed-out", f"hung for {step.seconds:.0f} s", symptom=Symptom("hang", "probe", evidence)
        )
    run = attempt.run
    evidence.update(
        signal=run.signal, exit_code=run.exit_code, ending=run.signal or f"status {run.exit_code}"
    )
    id, wording = "native-crash", "probe"
    evidence["line"] = _last_words(step.output)
    if named := next(matching_lines(step.output, _NAMED_BEFORE_CRASHES), None):
        (id, evidence["line"]), wording = named, "log"
    symptom = Symptom(id, wording, evidence, all_in_graphs([variant]))
    return Reading("crashed", f"crashed ({evidence['ending']})", symptom=symptom)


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
