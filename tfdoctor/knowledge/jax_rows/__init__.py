"""The rows of the JAX probes. They are source text, so that the code which a fix shows, the code of a
reproducer and the code that was run are the same."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from tfdoctor.knowledge.jax_rows import indexing, loops, numbers, products
from tfdoctor.knowledge.jax_rows.row import ON_CPU, JaxRow

TASK = "jax_probes.run"
ROWS = {row.id: row for table in (indexing, products, loops, numbers) for row in table.ROWS}


def rows_of(probes: Iterable[str], thorough: bool) -> list[JaxRow]:
    rows = [row for probe in probes for row in ROWS.values() if row.id.startswith(f"{probe}/")]
    return [row for row in rows if thorough or not row.only_thorough]


def job(item: str, thorough: bool) -> dict[str, Any]:
    """What the worker needs for "jax-scan/recurrent", or for "jax-scan/recurrent+on-cpu"."""
    id, _, way_round = item.partition("+")
    row = ROWS[id]
    return {
        "source": row.program(way_round),
        "jit": way_round != ON_CPU,  # inside a jit, choosing a device has no effect
        # Compiling is most of the time, so a row that NumPy can judge goes to the CPU only once it fails.
        "with_cpu": row.numpy is None or (thorough and not way_round),
    }
