"""From a log's matches to its findings: one for each cause, the root cause first."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from tfdoctor.diagnose.logs.particulars import interpret
from tfdoctor.diagnose.logs.reading import Reading
from tfdoctor.diagnose.outcomes import Fault, to_finding
from tfdoctor.knowledge.cards import load_card
from tfdoctor.knowledge.compat import Compat
from tfdoctor.records.log import Clues, Hit
from tfdoctor.records.report import SEVERITIES, Finding, Location

# A cause comes ahead of its effects.
_INSTALLING = ("python-unsupported", "macos-version-masked", "no-mac-wheel", "build-failed")
_IMPORTING = (
    *("intel-python", "shadowed-import", "plugin-loaded-twice", "macos-too-old", "wrong-architecture"),
    *("plugin-cannot-load", "windows-dll-load", "duplicate-openmp", "pyarrow-clash", "broken-binary"),
    *("numpy-mismatch", "protobuf-mismatch", "needs-tf-keras", "keras-mismatch", "jax-jaxlib-mismatch"),
    *("dependency-conflict", "wrong-interpreter", "tensorflow-files-missing", "tensorflow-missing"),
)
_JAX = (
    *("jax-windows-int32", "jax-too-new", "gpu-not-found"),
    *("jax-unsupported-dtype", "jax-unsupported-op", "jax-miscompile"),
)
_JULIA = ("nnlib-no-metal-conv", "metal-jl-unsupported")
_KERNELS = ("xla-unsupported", "missing-gpu-kernel", "kernel-rejects-input")
_SURVIVABLE = ("command-buffer-error", "plugin-optimizer-failed", "slow-optimizer", "harmless-message")
LOG_IDS = (*_INSTALLING, *_IMPORTING, *_JAX, *_JULIA, *_KERNELS, "native-crash", *_SURVIVABLE)

_ABSENT = ("tensorflow-missing", "wrong-interpreter")
_ABORTING = (*_IMPORTING, *_JAX)
_EFFECTS = {
    **dict.fromkeys(_INSTALLING, (*_ABSENT, "dependency-conflict")),
    "intel-python": (*_INSTALLING, *_IMPORTING, *_JAX),
    "shadowed-import": ("tensorflow-files-missing", "keras-mismatch", *_ABSENT),
    "macos-too-old": ("plugin-cannot-load", "broken-binary", *_JAX),
    "wrong-architecture": ("plugin-cannot-load", "broken-binary", "numpy-mismatch"),
    "plugin-cannot-load": ("broken-binary",),
    "build-failed": (*_ABSENT, "dependency-conflict", "broken-binary"),
    "windows-dll-load": ("numpy-mismatch",),
    "broken-binary": ("numpy-mismatch",),
    "needs-tf-keras": ("keras-mismatch",),
    "wrong-interpreter": ("tensorflow-missing",),
    "tensorflow-files-missing": ("tensorflow-missing",),
}
# An installer's remark, after which it went on: it explains nothing, and gives way to what failed later.
_REMARK = "log-unmet"


def judge_log(hits: Sequence[Hit], clues: Clues, compat: Compat, file: str, numbered: bool) -> list[Finding]:
    """`hits` are those that `attribution.is_ours` accepts."""
    readings: dict[str, list[Reading]] = {}
    for hit in hits:
        reading = interpret(Reading.of(hit), clues, compat)
        readings.setdefault(reading.id, []).append(reading)
    best = {id: min(readings[id], key=_vagueness) for id in LOG_IDS if id in readings}
    causes = [reading for reading in best.values() if not any(_explains(o, reading) for o in best.values())]
    causes.sort(key=lambda reading: (SEVERITIES.index(_severity(reading)), reading.wording == _REMARK))
    return [_finding(reading, readings[reading.id], file, numbered) for reading in causes]


def _severity(reading: Reading) -> str:
    return load_card(reading.id).wordings[reading.wording].severity


def _vagueness(reading: Reading) -> tuple[int, bool]:
    return SEVERITIES.index(_severity(reading)), reading.wording in ("log", "log-unnamed", "log-either")


def _explains(cause: Reading, effect: Reading) -> bool:
    if cause is effect or cause.wording == _REMARK:
        return False
    # An old TensorFlow adds this guess to every failed import.
    if "log-source-tree" in (cause.wording, effect.wording):
        return cause.wording != "log-source-tree" and cause.id in _IMPORTING
    if effect.id == "native-crash":
        return cause.id in _ABORTING or cause.wording == "aborted"
    if effect.id == "intel-python":
        return False
    for group in (_INSTALLING, _JAX, _JULIA):
        if cause.id in group and effect.id in group:
            return group.index(cause.id) < group.index(effect.id)
    return effect.id in _EFFECTS.get(cause.id, ())


def _finding(reading: Reading, alike: Sequence[Reading], file: str, numbered: bool) -> Finding:
    hit = reading.hit
    evidence = {**reading.evidence, "symptom": reading.wording, "line": hit.line, "count": hit.count}
    if reading.id == "harmless-message":
        lines = list(dict.fromkeys(other.hit.line for other in alike))
        evidence.update(line="\n".join(lines), count=max(other.hit.count for other in alike))
    finding = to_finding(reading.id, Fault(reading.wording, "observed", evidence))
    detail = finding.detail
    if reading.id == "harmless-message":
        wordings = load_card(reading.id).wordings
        detail = " ".join(dict.fromkeys(wordings[other.wording].detail for other in alike))
    if evidence["count"] > 1:
        detail += f" The log shows it {evidence['count']:,} times."
    return replace(finding, detail=detail, location=Location(file, hit.number if numbered else None))
