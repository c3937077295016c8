"""Finds the layer after which the model first goes wrong, by halving.

Each run is the model up to a cut. It gives out only the tensors that later layers read in the whole model
too, so every fusion before the cut happens just as it does in `predict`, and no other.
"""

from __future__ import annotations

import math
from functools import partial
from typing import Any

import numpy
import tensorflow as tf

from ..probes.rows import rounded
from .calls import tensors_in
from .errors import difference, difference_once_activated, worst
from .subject import Subject, as_tensors
from .sweep import Record


def search(subject: Subject, suspect: int | None) -> None:
    """Each run is a step `cut:N`. A `suspect` is wrong by itself, so only what is before it is in doubt."""
    record, drift = subject.kept("forward"), subject.kept("drift")
    last = len(subject.kept("survey")["keys"]) - 1
    right, wrong = -1, last + 1 if suspect is None else suspect
    cut = last // 2 if suspect is None else suspect - 1
    while wrong - right > 1:
        measured = subject.session.step(f"cut:{cut}", partial(_run_up_to, subject, record, drift, cut))
        if measured is None:
            return
        is_wrong = measured["error"] is None or measured["error"] > _limit(subject, measured["noise"])
        right, wrong = (right, cut) if is_wrong else (cut, wrong)
        cut = (right + wrong) // 2


def _limit(subject: Subject, noise: float | None) -> float:
    """By the rule that tfdoctor sent. It judges each cut again from the figures."""
    least, times_noise = subject.session.request["limits"]
    return math.inf if noise is None else float(max(least, times_noise * noise))


def _run_up_to(subject: Subject, record: Record, drift: dict[str, float], cut: int) -> dict[str, Any]:
    survey = subject.kept("survey")

    def first_part(inputs: Any) -> dict[str, Any]:
        tracer = subject.tracer()
        for output in as_tensors(tracer.run(subject.model, inputs)):
            tf.identity(output)  # so that it has a later reader
        calls = tracer.calls[: [call.key for call in tracer.calls].index(survey["keys"][cut]) + 1]
        later = set(tf.compat.v1.get_default_graph().get_operations()[calls[-1].ops.stop :])
        crossing = {
            place: tensor
            for call in calls
            for place, tensor in tensors_in(call.result, f"{call.key}>").items()
            if place in drift and hasattr(tensor, "graph") and later.intersection(tensor.consumers())
        }
        # A rewriter may leave alone the last op of a graph.
        return {place: -each if each.dtype.is_floating else each for place, each in crossing.items()}

    with subject.restoring():
        results = tf.function(first_part, autograph=False)(subject.examples(survey["examples"]))
    readings = [{"error": 0.0, "noise": 0.0, "once_activated": None}]
    for place, tensor in results.items():
        actual = numpy.asarray(-tensor.numpy() if tensor.dtype.is_floating else tensor.numpy())
        expected = record.values[record.first_places[place]]
        error = worst([difference(actual, expected)])
        activated = worst([difference_once_activated(actual, expected)])
        readings.append({"error": error, "noise": rounded(drift[place], 2), "once_activated": activated})
    return max(
        readings, key=lambda r: math.inf if r["error"] is None else r["error"] / _limit(subject, r["noise"])
    )
