"""Carries out a run that a verdict wants, and adds it to the facts."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from tfdoctor.gather.runs import run_worker
from tfdoctor.model.errors import DoctorError
from tfdoctor.model.facts import Facts
from tfdoctor.model.runs import STEP_NAMES, RunSpec

# The first import after an install compiles modules, while macOS scans a gigabyte of libraries.
STEP_TIMEOUT = 120

Progress = Callable[[str], None]


def with_run(facts: Facts, spec: RunSpec, timeout: float | None, progress: Progress) -> Facts:
    condition = (
        " with the plugin hidden" if spec.plugin_hidden else " with a workaround" if spec.workaround else ""
    )

    def on_step(step: str) -> None:
        progress(STEP_NAMES.get(step, step) + condition)

    python = [*facts.interpreter.launcher, facts.interpreter.executable]
    try:
        run = run_worker(
            python, spec, timeout or STEP_TIMEOUT, on_step, standing=facts.request.policy.workarounds
        )
    except OSError as error:
        raise DoctorError(f"{facts.interpreter.executable} can't be started ({error.strerror})") from error
    return replace(facts, runs=(*facts.runs, run))
