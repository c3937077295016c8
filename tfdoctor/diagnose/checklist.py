"""What the lists of checks for TensorFlow and for JAX have in common."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from tfdoctor.diagnose.case import Case
from tfdoctor.diagnose.outcomes import Ledger, Outcomes


@dataclass(frozen=True)
class Check:
    id: str
    judge: Callable[[Case], Outcomes]
    after: tuple[str, ...] = ()  # skipped once one of these is an error: it would only repeat that cause
    before_install: bool = False  # needs no package
    needs_run: bool = False
    any_stack: bool = False  # as true of an environment that holds only JAX


def why_no_run(case: Case, ledger: Ledger) -> str | None:
    if case.facts.request.before_install:
        return "--before-install looks at no package"
    if case.facts.request.static:
        return "--platform runs nothing" if case.facts.host.assumed else "--static runs nothing"
    if case.facts.interpreter.trouble:
        return "the interpreter does not run"
    return "the import would run a local file" if ledger.first_error("shadowed-import") else None
