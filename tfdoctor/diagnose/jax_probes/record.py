"""The runs of the JAX probes, sorted into the attempts at each row."""

from __future__ import annotations

from tfdoctor.diagnose.gpu import is_small
from tfdoctor.diagnose.probes.readings import Values
from tfdoctor.diagnose.probes.record import Record, Row, how_it_failed
from tfdoctor.knowledge import jax_rows
from tfdoctor.knowledge.probes import JAX
from tfdoctor.records.facts import Facts
from tfdoctor.records.runs import Run

NO_ACCELERATOR = "JAX has no accelerator to probe"


class JaxRecord(Record):
    stack, task = JAX, jax_rows.TASK

    def __init__(self, facts: Facts) -> None:
        super().__init__(facts)
        wanted = jax_rows.rows_of(self.probing.ids, self.probing.thorough)
        self.rows = {row.id: Row(row.id, row.title, row.rare, row.ways_round) for row in wanted}
        self.devices: Values = next(filter(None, (run.values("jax-devices") for run in self.runs)), {})

    @property
    def cannot_add(self) -> bool:
        """Each child starts with x + 1."""
        sums = list(filter(None, (run.values("jax-op") for run in self.runs)))
        return bool(sums) and not any(is_small(each.get("error", 0)) for each in sums)

    def _why_no_rows(self, run: Run) -> str:
        return f"the child {how_it_failed(run.failures[0])}" if run.failures else NO_ACCELERATOR
