"""Two curves in a few lines of plain text."""

from __future__ import annotations

from collections.abc import Sequence

from tfdoctor.render.terminal import Terminal

SUSPECT, REFERENCE, BOTH = "*", ".", "+"
_HEIGHT, _WIDEST = 6, 48
_INDENT = "    "

Series = Sequence["float | None"]  # None where a value was not a number


def plot(suspect: Series, reference: Series, last_x: str, terminal: Terminal) -> list[str]:
    known = [value for value in (*suspect, *reference) if value is not None]
    if not known:
        return []
    low, high = min(known), max(known)
    labels = [short(high), *[""] * (_HEIGHT - 2), short(low)]
    margin = max(map(len, labels))
    width = max(min(_WIDEST, terminal.width - len(_INDENT) - margin - 2), 2)
    length = max(len(suspect), len(reference))
    grid = [[" "] * width for _ in range(_HEIGHT)]
    for series, mark in ((reference, REFERENCE), (suspect, SUSPECT)):
        for column in range(width):
            index = round(column * (length - 1) / (width - 1))
            value = series[index] if index < len(series) else None
            if value is not None:
                row = grid[round((high - value) / ((high - low) or 1) * (_HEIGHT - 1))]
                row[column] = mark if row[column] == " " else BOTH
    axis = terminal.sign("│")
    lines = [f"{_INDENT}{label:>{margin}} {axis}{''.join(row)}".rstrip() for label, row in zip(labels, grid)]
    lines = [line.replace(SUSPECT, terminal.paint(SUSPECT, "red")) for line in lines]
    return [*lines, _INDENT + last_x.rjust(margin + 2 + width)]


def short(value: float) -> str:
    return f"{value:.0f}" if 100 <= abs(value) < 1e6 else f"{value:.3g}"
