"""Writes docs/checks.md from the cards in checks/."""

from __future__ import annotations

import argparse
import re
import sys
import textwrap
from collections.abc import Iterator
from pathlib import Path

from tfdoctor.knowledge.cards import Card, card_ids, load_card
from tfdoctor.stacks import log_messages

PAGE = Path(__file__).resolve().parent.parent / "docs" / "checks.md"
INTRODUCTION = """\
# Checks

<!-- Generated from checks/ by scripts/generate_checks_doc.py. Edit the cards, not this page. -->

Each fault has one id, however it was found. Ids never change, so scripts can match them, and `--ignore ID`
silences one. `tfdoctor explain ID` prints the text below. The severity is the usual one: a finding may be
milder or worse. "In logs" marks those that [`tfdoctor explain`](explain.md) can recognise in a log.
"""


def escaped(text: str) -> str:
    """Outside code spans, so that `__version__` and the like stay as written."""
    return re.sub(
        r"`[^`]*`|[*<\[]|\b_+|_+\b", lambda m: m[0] if m[0][0] == "`" else "\\" + "\\".join(m[0]), text
    )


def paragraph(text: str) -> str:
    return textwrap.fill(text, 110, break_long_words=False, break_on_hyphens=False) + "\n"


def section(card: Card) -> Iterator[str]:
    yield f"## {card.id}\n"
    yield paragraph(f"**{escaped(card.title)}** ({card.severity})")
    yield paragraph(escaped(card.about))
    yield paragraph(f"What to do: {escaped(card.fix)}")
    if card.sources:
        yield "Sources:\n\n" + "".join(f"- {source}\n" for source in card.sources)


def page() -> str:
    cards = [load_card(id) for id in card_ids()]
    table = "| Id | Severity | In logs | Meaning |\n|---|---|---|---|\n" + "".join(
        f"| [{card.id}](#{card.id}) | {card.severity} | "
        f"{'yes' * (card.id in log_messages())} | {escaped(card.title)} |\n"
        for card in cards
    )
    return "\n".join([INTRODUCTION, table, *(part for card in cards for part in section(card))])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--stdout", action="store_true", help="print the page instead")
    write = sys.stdout.buffer.write if parser.parse_args().stdout else PAGE.write_bytes
    write(page().encode())
