"""How much a project file may hold. Each limit is far above any real project's; docs/limits.md lists them."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Sequence

from tfdoctor.records.project import Entry
from tfdoctor.stacks import PLUGINS

LARGEST_MB = 32
MOST_LINES = 500_000
MOST_SETUP_CFG_LINES = 10_000
LONGEST_CODE = 300_000  # characters of a setup.py, and of all the install commands in a file
MOST_OPERATORS = 20_000  # in a setup.py: a longer chain of them can crash Python's own parser
MOST_ITEMS = 1_000_000  # of TOML and JSON, counted by their commas and brackets; and links in a lock
MOST_YAML_NODES = 200_000
DEEPEST = 50  # includes, YAML collections, and the parts of a dotted TOML key
LONGEST_NUMBER = 1000
LONGEST_REQUIREMENT = 20_000
LONGEST_RANGE = 1000
MOST_ENTRIES = 2000  # that name a judged package; and extras or groups that include another
MOST_SECTIONS = 50  # extras and groups that hold a plugin
MOST_CLAUSES = 100  # in all of one package's different ranges; and ways to meet them all

_DIGITS_AS_ZEROS = bytes.maketrans(b"123456789", b"0" * 9)


def excess_in_text(text: str) -> str | None:
    if text.count("\n") > MOST_LINES:
        return f"it has more than {MOST_LINES:,} lines, the limit for a project file"
    if b"0" * (LONGEST_NUMBER + 1) in text.encode("ascii", "replace").translate(_DIGITS_AS_ZEROS):
        return f"it holds a number of more than {LONGEST_NUMBER:,} digits"
    return None


def excess_in_document(text: str) -> str | None:
    """Asked before parsing, which takes some fifty times the size of a small item."""
    if sum(map(text.count, ",[{")) > MOST_ITEMS:
        return f"it holds more than {MOST_ITEMS:,} items, the limit for a project file"
    return None


def excess_in_entries(entries: Sequence[Entry], is_resolved: bool) -> str | None:
    """Each such extra is judged on each Python, and each release against each clause."""
    if len({entry.section for entry in entries if entry.section and entry.name in PLUGINS}) > MOST_SECTIONS:
        return f"more than {MOST_SECTIONS} of its extras and groups hold a GPU plugin"
    ranges: dict[str, set[tuple[str, ...]]] = defaultdict(set)
    for entry in entries:
        ranges[entry.name].add(entry.ranges)
    for name, unions in ranges.items():
        clauses = {clause for union in unions for each in union for clause in each.split(",")}
        ways = 1 if is_resolved else math.prod(map(len, unions))
        if max(len(clauses), ways) > MOST_CLAUSES:
            return f"its ranges for {name} have more than {MOST_CLAUSES} clauses or combinations"
    return None
