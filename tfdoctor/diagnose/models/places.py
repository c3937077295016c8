"""Which of the model's ops fell back to the CPU."""

from __future__ import annotations

import re

from tfdoctor.diagnose.models.record import ModelRecord
from tfdoctor.diagnose.probes.readings import Reading, Symptom, Values
from tfdoctor.diagnose.probes.words import listed

_HEAVY = re.compile("MatMul|Conv|RNN|Einsum")
_OUTSIDE = "the loss or the optimizer"


def _places(record: ModelRecord, name: str) -> Values | None:
    attempts = record.plain(name)
    return attempts[0].step.values.get("places") if attempts else None


def not_a_gpu_result(record: ModelRecord) -> str | None:
    """A model in float64, say, matches the CPU because it ran there."""
    places = _places(record, "outputs") or {"on_cpu": [], "on_gpu": []}
    on_cpu = [op for op, _ in places["on_cpu"]]
    heavy = [op for op in on_cpu if _HEAVY.search(op)]
    if on_cpu and (not places["on_gpu"] or (heavy and not any(map(_HEAVY.search, places["on_gpu"])))):
        return f"not a GPU result: {listed(heavy or on_cpu)} ran on the CPU"
    return None


def read_places(record: ModelRecord) -> Reading:
    forward, training = _places(record, "outputs"), _places(record, "training")
    if forward is None:
        ran = any(attempt.step.outcome == "done" for attempt in record.plain("outputs"))
        why = (
            "this TensorFlow does not tell which device ran it" if ran else "the model did not run on the GPU"
        )
        return Reading("skipped", why)
    by_op: dict[str, list[str]] = {}
    is_users = record.reference("training").get("own_loss")  # a stand-in's ops are no concern of theirs
    for op, layer in (*forward["on_cpu"], *(training["on_cpu"] if training else ())):
        if (layer or is_users) and (layer or _OUTSIDE) not in by_op.setdefault(op, []):
            by_op[op].append(layer or _OUTSIDE)
    if not by_op:
        return Reading("passed", "all arithmetic ran on the GPU", {"cpu_ops": {}})
    what = listed((f"{op} (in {listed(layers)})" for op, layers in by_op.items()), most=8)
    layers = list(dict.fromkeys(layer for each in by_op.values() for layer in each if layer != _OUTSIDE))
    evidence = {"what": what, "ops": list(by_op), "layers": layers, "cpu_ops": by_op}
    note = f"{listed(by_op)} ran on the CPU"
    return Reading("passed", note, {"cpu_ops": by_op}, Symptom("runs-on-cpu", "probe", evidence))
