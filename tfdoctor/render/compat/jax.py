"""The table's part on JAX, condensed for a reader and as plain data."""

from __future__ import annotations

import itertools
from dataclasses import dataclass

from tfdoctor.knowledge import compat_jax
from tfdoctor.knowledge.compat import MACHINES, Compat
from tfdoctor.knowledge.compat_jax_choice import best_trio, pythons, requirements, successors
from tfdoctor.knowledge.compat_records import Build
from tfdoctor.records.stack import JAX_MEMBERS

NO_PIN = "no JAX that jax-metal works with has a wheel for it"


@dataclass(frozen=True)
class JaxAdvice:
    machine: str
    pythons: tuple[str, ...]
    requirements: tuple[str, ...]  # with jax-metal; empty where none installs
    successor: tuple[str, ...]


def advice(compat: Compat) -> list[JaxAdvice]:
    def install(python: str, machine: str) -> tuple[tuple[str, ...], ...]:
        trios = (best_trio(compat, python, machine), next(iter(successors(compat, python, machine)), None))
        return tuple(requirements(compat, trio) if trio else () for trio in trios)

    return [
        JaxAdvice(machine, tuple(python for python, _ in run), *installs)
        for machine in MACHINES
        for installs, run in itertools.groupby(
            ((python, install(python, machine)) for python in pythons(compat, machine)), lambda each: each[1]
        )
    ]


def all_builds(compat: Compat) -> list[Build]:
    every = (compat_jax.builds(compat, name, machine) for name in JAX_MEMBERS for machine in MACHINES)
    return list(dict.fromkeys(itertools.chain.from_iterable(every)))


def ceiling(limit: compat_jax.Limit) -> str:
    lifted = f" ({limit.with_variable} with {compat_jax.PJRT_VARIABLE}=1)" if limit.with_variable else ""
    return f"{limit.newest_jaxlib}{lifted}"
