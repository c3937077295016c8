"""Keeps a report from passing what the probes leave out: XLA, a model's own steps, and random layers."""

from __future__ import annotations

import re
from dataclasses import replace

from tfdoctor.diagnose.models.record import ModelRecord
from tfdoctor.diagnose.outcomes import Fault, Ledger, to_finding
from tfdoctor.diagnose.probes.readings import Reading, Values
from tfdoctor.records.report import Finding, Fix

_XLA = "xla-unsupported"
_RANDOM_LAYER = re.compile("Dropout|Noise|^Random")
# Where the optimizer is wrapped for float16, it is the inner one that compiles.
_SWITCHES = {
    "model": "model.jit_compile = False",
    "optimizer": 'getattr(model.optimizer, "inner_optimizer", model.optimizer).jit_compile = False',
}


def with_caveat(record: ModelRecord, name: str, reading: Reading) -> Reading:
    steps = _custom_steps(record)
    if reading.outcome != "passed":
        return reading
    if name in ("training", "memory") and "train_step" in steps:
        note = f"the model's own train_step was not run; a plain step passed ({reading.note})"
        return Reading("skipped", note, reading.figures)
    if name == "outputs" and "predict_step" in steps:
        return replace(reading, note=f"{reading.note}; the model's own predict_step was not run")
    return reading


def record_unexamined(record: ModelRecord, ledger: Ledger) -> None:
    xla = _xla(record)
    if xla and _XLA not in ledger:
        # Until a model is compiled, Keras's guess says nothing of how its owner runs it.
        if "error" in xla and xla["is_compiled"]:
            ledger.add(_needs_xla(xla))
        else:
            ledger.skip(_XLA, "jit_compile is on, and the probes ran the model without it")
    if _has_random_layers(record):
        ledger.skip(
            "random-repeats", "random layers were off; `tfdoctor probe --only random` tests the draws"
        )


def left_out(record: ModelRecord) -> list[str]:
    training = record.reference("training")
    parts = {
        "its random layers": _has_random_layers(record),
        "XLA (jit_compile)": bool(_xla(record)),
        **{f"its own {name}": True for name in _custom_steps(record)},
        "its own loss": training.get("own_loss") is False,
        "its own optimizer": training.get("own_optimizer") is False,
    }
    return [part for part, is_left_out in parts.items() if is_left_out]


def _custom_steps(record: ModelRecord) -> list[str]:
    return list(record.reference("inputs").get("custom_steps", ()))


def _has_random_layers(record: ModelRecord) -> bool:
    return any(_RANDOM_LAYER.search(layer.kind) for layer in record.layers)


def _xla(record: ModelRecord) -> Values:
    attempts = record.plain("outputs")
    return attempts[0].step.values.get("xla", {}) if attempts else {}


def _needs_xla(xla: Values) -> Finding:
    asked_by = xla["asked_by"]
    evidence = {"what": "a call with jit_compile=True", "line": xla["error"], "asked_by": asked_by}
    finding = to_finding(_XLA, Fault("model", "observed", evidence))
    who, what = ("model", "`predict` and `fit`") if "model" in asked_by else ("model's optimizer", "`fit`")
    return replace(
        finding,
        detail=f"{finding.detail} This {who} has jit_compile on, so {what} will fail too. "
        "The probes ran with it off.",
        fix=Fix(
            "Turn it off with this line, after the model is loaded or compiled.",
            code="; ".join(_SWITCHES[owner] for owner in asked_by),
        ),
    )
