"""Rows of cells in columns, for a terminal."""

from __future__ import annotations

from collections.abc import Sequence

from tfdoctor.render.terminal import Terminal, as_text


def table(
    heading: Sequence[str],
    rows: Sequence[Sequence[str]],
    terminal: Terminal,
    styles: Sequence[str | None] = (),
) -> list[str]:
    """No cell is cut or wrapped, so that a path can be copied. A column with nothing in it is left out."""
    used = [index for index in range(len(heading)) if any(row[index] for row in rows)]
    cells = [[as_text(row[index]) for index in used] for row in (heading, *rows)]
    widths = [max(len(row[index]) for row in cells) for index in range(len(used))]
    lines = ["  ".join(cell.ljust(width) for cell, width in zip(row, widths)).rstrip() for row in cells]
    return [
        terminal.paint(line, style) for line, style in zip(lines, ["bold", *(styles or [None] * len(rows))])
    ]
