"""Rows of cells in columns, for a terminal."""

from __future__ import annotations

from collections.abc import Sequence

from tfdoctor.render.terminal import Terminal, as_text

_NARROW = 60  # from here up, only a long last cell is likely to run over


def table(
    heading: Sequence[str],
    rows: Sequence[Sequence[str]],
    terminal: Terminal,
    styles: Sequence[str | None] = (),
) -> list[str]:
    """No cell is cut, so that a path can be copied. Empty columns go, and a narrow terminal gets words."""
    used = [index for index in range(len(heading)) if any(row[index] for row in rows)]
    cells = [[as_text(row[index]) for index in used] for row in (heading, *rows)]
    widths = [max(len(row[index]) for row in cells) for index in range(len(used))]
    lines = ["  ".join(cell.ljust(width) for cell, width in zip(row, widths)).rstrip() for row in cells]
    styles = styles or [None] * len(rows)
    if terminal.width < min(_NARROW, max(map(len, lines))):
        said = (_in_words(cells[0], row) for row in cells[1:])
        return [line for text, style in zip(said, styles) for line in terminal.prose(text, "", style, "  ")]
    return [terminal.paint(line, style) for line, style in zip(lines, ["bold", *styles])]


def _in_words(heading: Sequence[str], row: Sequence[str]) -> str:
    lead = "".join(cell for title, cell in zip(heading, row) if not title)
    named = ", ".join(f"{title}: {cell}" for title, cell in zip(heading, row) if title and cell)
    return " ".join(filter(None, [lead, named]))
