"""The probes' runs, sorted into the attempts at each row."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from tfdoctor.knowledge.code_changes import HIDE_GPU
from tfdoctor.knowledge.probes import TENSORFLOW, probes_of
from tfdoctor.records.facts import Facts
from tfdoctor.records.runs import GPU_GAVE_UP, STEP_NAMES, Probing, Run, Step

TASK = "probes.runner.run"


@dataclass(frozen=True)
class Row:
    id: str  # "ops/sort"
    title: str
    rare: bool = False
    changes: tuple[str, ...] = ()

    @property
    def probe(self) -> str:
        return self.id.partition("/")[0]

    @property
    def name(self) -> str:
        return self.id.partition("/")[2]


@dataclass(frozen=True)
class Attempt:
    step: Step
    run: Run
    workaround: str | None = None

    @property
    def is_alone(self) -> bool:
        return len(self.run.spec.rows) == 1

    @property
    def killed_child(self) -> bool:
        return self.step.outcome not in ("done", "raised")


class Record:
    stack, task = TENSORFLOW, TASK

    def __init__(self, facts: Facts) -> None:
        probing = facts.probing or Probing(())
        self.probing = replace(probing, ids=probes_of(self.stack, probing.ids))
        self.rows: dict[str, Row] = {}
        self.references: dict[str, Attempt] = {}
        self.attempts: dict[str, list[Attempt]] = defaultdict(list)  # with the plugin, in order
        self.steps_with_plugin: list[Step] = []
        self.gpu_stopped_at: Step | None = None  # the step in which the GPU began to ignore its work
        self.obstacle: str | None = None  # why a child could not get as far as its rows
        self.runs = [run for run in facts.runs if run.spec.task == self.task]
        for run in self.runs:
            self._add(run)

    @property
    def has_begun(self) -> bool:
        return any(self.attempts.values()) or self.gpu_stopped_at is not None

    def title_of(self, step: str) -> str:
        row = self.rows.get(step.partition("+")[0])
        return row.title if row else STEP_NAMES.get(step, "starting the probes")

    def _add(self, run: Run) -> None:
        self.rows.update({id: _row(id, about) for id, about in (run.values("rows") or {}).items()})
        steps = self._believable(run)
        # By name, since a child that dies between two steps is recorded under the earlier one.
        row_steps = {step.name: step for step in steps if "/" in step.name}
        if not row_steps and run.spec.workaround:
            row_steps = {item: Step(item, "raised", error=self._why_no_rows(run)) for item in run.spec.rows}
        elif not row_steps and not self.gpu_stopped_at:
            self.obstacle = self.obstacle or self._why_no_rows(run)
        for item, step in row_steps.items():
            id, _, change = item.partition("+")
            if run.spec.plugin_hidden:
                self.references[id] = Attempt(step, run)
            else:
                self.attempts[id].append(Attempt(step, run, change or run.spec.workaround))

    def _believable(self, run: Run) -> list[Step]:
        if run.spec.plugin_hidden:
            return list(run.steps)
        steps = []
        for step in run.steps:
            if self.gpu_stopped_at is None:
                steps.append(step)
                self.gpu_stopped_at = step if GPU_GAVE_UP in step.output else None
        self.steps_with_plugin += steps
        return steps

    def _why_no_rows(self, run: Run) -> str:
        child = "the child without the plugin" if run.spec.plugin_hidden else "the child with the plugin"
        if run.failures:
            return f"{child} {how_it_failed(run.failures[0])}"
        has_gpu = bool((run.values("devices") or {}).get("gpus"))
        if run.spec.plugin_hidden or run.spec.workaround == HIDE_GPU.name:
            return "the GPU could not be hidden from the reference" if has_gpu else f"{child} ran nothing"
        return f"{child} ran nothing" if has_gpu else "TensorFlow lists no GPU"


def how_it_failed(step: Step) -> str:
    cause = (step.error or "").strip().partition("\n")[0] or step.outcome.replace("-", " ")
    return f"failed while {STEP_NAMES.get(step.name, 'loading the probes')} ({cause})"


def _row(id: str, about: Mapping[str, Any]) -> Row:
    return Row(id, about["title"], about.get("exotic", False), tuple(about.get("changes", ())))
