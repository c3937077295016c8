"""The probes' runs, sorted into the attempts at each row."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import ClassVar

from tfdoctor.diagnose.outcomes import listed
from tfdoctor.diagnose.stack import PythonStack
from tfdoctor.records.facts import Facts
from tfdoctor.records.runs import GPU_GAVE_UP, STEP_NAMES, Probe, Probing, Run, Step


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


class Record(ABC):
    """What the runs of one worker task came to, be it the built-in probes' or the user's model's."""

    task: ClassVar[str]

    def __init__(self, facts: Facts) -> None:
        self.attempts: dict[str, list[Attempt]] = defaultdict(list)  # with the plugin, in order
        self.steps_with_plugin: list[Step] = []
        self.gpu_stopped_at: Step | None = None  # the step in which the GPU began to ignore its work
        self.obstacle: str | None = None  # why a child could not get as far as its work
        self.runs = [run for run in facts.runs if run.spec.task == self.task]
        for run in self.runs:
            self._add(run)

    @property
    def why_stopped(self) -> str | None:
        return "the GPU had stopped taking work" if self.gpu_stopped_at else self.obstacle

    def plain(self, name: str) -> list[Attempt]:
        """The attempts without a workaround."""
        return [attempt for attempt in self.attempts.get(name, ()) if attempt.workaround is None]

    def trials(self, name: str) -> dict[str, Attempt]:
        """The last attempt with each workaround."""
        return {attempt.workaround: attempt for attempt in self.attempts.get(name, ()) if attempt.workaround}

    def _take_believable(self, run: Run) -> list[Step]:
        """Notes the steps of a run with the plugin. Those after the GPU has stopped show nothing."""
        steps = []
        for step in run.steps:
            if self.gpu_stopped_at is None:
                steps.append(step)
                self.gpu_stopped_at = step if GPU_GAVE_UP in step.output else None
        self.steps_with_plugin += steps
        return steps

    @abstractmethod
    def _add(self, run: Run) -> None: ...

    @abstractmethod
    def work_in(self, steps: Sequence[Step]) -> str:
        """What the GPU was doing in the steps in which it dropped work, as a phrase."""


class ProbeRecord(Record):
    stack: ClassVar[PythonStack]

    def __init__(self, facts: Facts) -> None:
        probing = facts.probing or Probing(())
        self.probing = replace(probing, ids=tuple(probe.id for probe in asked_probes(facts, self.stack)))
        self.rows: dict[str, Row] = {}
        self.references: dict[str, Attempt] = {}
        super().__init__(facts)

    @property
    def has_begun(self) -> bool:
        return any(self.attempts.values()) or self.gpu_stopped_at is not None

    @property
    def first_attempts(self) -> dict[str, Attempt]:
        return {id: attempts[0] for id, attempts in self.attempts.items() if attempts}

    @property
    def why_not_run(self) -> str:
        return self.why_stopped or "too many others of this probe crashed or hung"

    def work_in(self, steps: Sequence[Step]) -> str:
        titles = {**STEP_NAMES, **{id: row.title for id, row in self.rows.items()}}
        return listed(titles.get(step.name.partition("+")[0], "starting the probes") for step in steps)

    def _add(self, run: Run) -> None:
        for id, about in (run.values("rows") or {}).items():
            self.rows[id] = Row(
                id, about["title"], about.get("exotic", False), tuple(about.get("changes", ()))
            )
        steps = run.steps if run.spec.plugin_hidden else self._take_believable(run)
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

    @abstractmethod
    def _why_no_rows(self, run: Run) -> str: ...


def how_it_failed(step: Step) -> str:
    cause = (step.error or "").strip().partition("\n")[0] or step.outcome.replace("-", " ")
    return f"failed while {STEP_NAMES.get(step.name, 'loading the probes')} ({cause})"


def asked_probes(facts: Facts, stack: PythonStack) -> list[Probe]:
    """Leaves out unknown ids, which a report saved by a later tfdoctor may hold."""
    own = {probe.id: probe for probe in stack.probes}
    return [own[id] for id in (facts.probing.ids if facts.probing else ()) if id in own]
