"""Does training on the GPU follow the reference's loss, step by step?"""

from __future__ import annotations

from tfdoctor.diagnose.probes.readers.failures import FAILS_ON_CPU_TOO
from tfdoctor.diagnose.probes.readings import Reading, Symptom, Values
from tfdoctor.records.runs import Probing

TOLERANCE = 0.02
# Rounding can tip one ReLU for one batch. A fault keeps the curves apart.
_STEPS_APART = 3
# Near zero, a loss changes by a large share of itself for no reason that matters.
_SHARE_OF_FIRST_LOSS = 0.25


def read(values: Values, reference: Values, probing: Probing) -> Reading:
    gpu, cpu = values["losses"], reference["losses"]
    if None in cpu or len(cpu) < _STEPS_APART:
        return Reading("skipped", FAILS_ON_CPU_TOO)
    floor = cpu[0] * _SHARE_OF_FIRST_LOSS
    gaps = [float("inf") if g is None else abs(g - c) / max(c, floor) for g, c in zip(gpu, cpu)]
    starts = range(len(gaps) - _STEPS_APART + 1)
    parted = next((i + 1 for i in starts if min(gaps[i : i + _STEPS_APART]) > TOLERANCE), None)
    figures = {"gpu_losses": gpu, "cpu_losses": cpu, "parts_at_step": parted}
    if parted is None and None not in gpu:
        return Reading("passed", f"same loss for {len(gaps)} steps", {**figures, "error": max(gaps)})
    figures["parts_at_step"] = parted = parted or gpu.index(None) + 1
    evidence = {"parts_at_step": parted, "steps": len(gaps), "gpu_loss": gpu[-1], "cpu_loss": cpu[-1]}
    symptom = Symptom(
        "loss-diverges", "not-a-number" if gpu[-1] is None else "parts", evidence, graph_only=True
    )
    return Reading("failed", f"parts from the CPU at step {parted}", figures, symptom)
