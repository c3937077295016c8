"""The comparison as a table for a spreadsheet."""

from __future__ import annotations

import csv

import pandas as pd

from tfdoctor.model.comparison import Comparison
from tfdoctor.render.terminal import as_text

# A spreadsheet takes a cell that starts with one of these, or with its full-width twin, for a formula.
_FORMULA = ("=", "+", "-", "@", "\uff1d", "\uff0b", "\uff0d", "\uff20")


def machines_frame(comparison: Comparison) -> pd.DataFrame:
    rows = []
    for machine, traits in zip(comparison.machines, comparison.traits):
        own = {
            "machine": machine.label,
            "group": machine.group,
            "status": machine.status,
            "errors": " ".join(machine.errors),
            "warnings": " ".join(machine.warnings),
            "time": machine.time,
        }
        rows.append({**own, **{name: value for name, value in traits.items() if name not in own}})
    return pd.DataFrame(rows, dtype=object).sort_values("group", kind="stable").reset_index(drop=True)


def comparison_csv(comparison: Comparison) -> str:
    """What differs between two machines; for any other number, a row for each."""
    if len(comparison.machines) == 2:
        heading = ["section", "name", *(machine.label for machine in comparison.machines)]
        rows = [list(vars(difference).values()) for difference in comparison.differences]
    else:
        frame = machines_frame(comparison)
        heading, rows = list(frame.columns), frame.to_numpy().tolist()
    cells = pd.DataFrame([list(map(_cell, row)) for row in (heading, *rows)], dtype=object)
    # Every cell is quoted, since a spreadsheet in another locale splits at semicolons too.
    return cells.to_csv(index=False, header=False, lineterminator="\n", quoting=csv.QUOTE_ALL)


def _cell(value: object) -> str:
    text = "" if value is None or value != value else as_text(str(value))
    return f"'{text}" if text.lstrip().startswith(_FORMULA) else text
