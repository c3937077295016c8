"""Which probes suit an environment, and the verdict of `probe` over both stacks."""

from __future__ import annotations

from collections.abc import Iterator

from tfdoctor.diagnose.case import Case
from tfdoctor.diagnose.jax_probes import engine as jax
from tfdoctor.diagnose.outcomes import Fault, Ledger, to_finding
from tfdoctor.diagnose.probes import engine as tensorflow
from tfdoctor.diagnose.probes.diagnosis import Diagnosis, not_probed, together
from tfdoctor.knowledge.probes import JAX, STACK_NAMES, TENSORFLOW, probes_of
from tfdoctor.records.runs import RunSpec

_WANTED_RUN = {TENSORFLOW: tensorflow.wanted_run, JAX: jax.wanted_run}
_DIAGNOSE = {TENSORFLOW: tensorflow.diagnose, JAX: jax.diagnose}


def suitable_probes(case: Case) -> tuple[str, ...]:
    """Those to run when none is named. With neither stack, TensorFlow's, which say that it is missing."""
    return (*(() if case.only_jax else probes_of(TENSORFLOW)), *(probes_of(JAX) if case.uses_jax else ()))


def wanted_run(case: Case) -> RunSpec | None:
    specs = (_WANTED_RUN[stack](case) for stack, _ in _asked(case) if _is_here(case, stack))
    return next(filter(None, specs), None)


def diagnose(case: Case) -> Diagnosis:
    asked = dict(_asked(case))
    parts = [
        _DIAGNOSE[stack](case)
        if _is_here(case, stack)
        else not_probed(Ledger(), ids, f"{STACK_NAMES[stack]} is not installed")
        for stack, ids in asked.items()
    ]
    diagnosis = together(parts or [Diagnosis(Ledger(), ())])
    if case.facts.request.gpu and asked and not any(_is_here(case, stack) for stack in asked):
        (stack,) = asked  # one of the two always counts as being here
        fault = Fault("nothing-to-probe", "files", {"stack_name": STACK_NAMES[stack], "framework": stack})
        diagnosis.ledger.add(to_finding("gpu-not-found", fault))
    return diagnosis


def _asked(case: Case) -> Iterator[tuple[str, tuple[str, ...]]]:
    for stack in STACK_NAMES:
        if ids := probes_of(stack, case.facts.probing.ids if case.facts.probing else ()):
            yield stack, ids


def _is_here(case: Case, stack: str) -> bool:
    return case.holds_jax if stack == JAX else not case.only_jax
