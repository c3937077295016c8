"""Searches blocks for the cards' patterns: for a literal first, then with the expression around it."""

from __future__ import annotations

import functools
import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import accumulate

from tfdoctor.diagnose.logs.blocks import Block, blocks_of, shape
from tfdoctor.knowledge.cards import load_card
from tfdoctor.records.log import Hit

_TOKEN = re.compile(
    r"\\.|\[\^?\]?(?:\\.|[^\]\\])*\]|\(\?(?:P<\w+>|<?[=!]|:)|(?:[*+?]|\{\d*,?\d*\})\??|.", re.DOTALL
)
_QUOTES = "['\"`\u2018\u2019\u201c\u201d]"
# Markdown swallows backticks, and older releases of uv printed none.
_SPELLINGS = {"'": _QUOTES, '"': _QUOTES, "`": f"(?:{_QUOTES}?)"}


_ANCHOR_LENGTH = 20  # short enough to lie within two wrapped lines


class Pattern:
    """Case is ignored, any quote stands for any other, and a line may be broken between any two letters."""

    def __init__(self, source: str) -> None:
        self.source = source
        self._tokens: list[str] = _TOKEN.findall(source)
        self.literals = self._literals()
        self.anchor = max(self.literals, key=len, default=b"")[-_ANCHOR_LENGTH:]
        if not self.anchor:
            raise ValueError(f"the pattern {source!r} needs some literal text outside its groups")

    @cached_property
    def regex(self) -> re.Pattern[str]:
        parts = []
        for index, token in enumerate(self._tokens):
            if token == " ":
                parts.append(r"(?:\s{0,40})")
            elif _is_literal(token):
                gap = r"\s?" if index and self._tokens[index - 1] not in (" ", "^", r"\b") else ""
                parts.append(gap + _SPELLINGS.get(token, token))
            else:
                parts.append(token)
        return re.compile("".join(parts), re.IGNORECASE | re.DOTALL | re.MULTILINE)

    def _literals(self) -> list[bytes]:
        """The shapes of the runs of text that every match holds."""
        runs, depth = [""], 0
        for token, following in zip(self._tokens, [*self._tokens[1:], " "]):
            if token == "|" and not depth:
                return []
            depth += token.startswith("(") - (token == ")")
            if not depth and _is_literal(token) and following[0] not in "*+?{":
                runs[-1] += token[-1]
            else:
                runs.append("")
        return [found for run in runs if (found := shape(run.encode()))]


def _is_literal(token: str) -> bool:
    if token.startswith("\\"):
        return not token[1].isalnum()
    return len(token) == 1 and token not in ".^$*+?|()"


_LOOKS = 6  # at lines of one shape in a block; the rest are taken to be like the last
_MOST_HITS = 200  # different ones for a pattern, so that memory is bounded
_MATCH_REACH = (14, 900)  # lines and bytes on each side
_KEPT_REACH = (60, 6000)
_LONGEST_QUOTE = 1500

_pattern = functools.cache(Pattern)


@dataclass
class _Search:
    id: str
    wording: str
    pattern: Pattern
    context: _Search | None = None
    hits: dict[tuple[str | None, ...], Hit] = field(default_factory=dict)
    counts: Counter[tuple[str | None, ...]] = field(default_factory=Counter)


class Scanner:
    def __init__(self, ids: Iterable[str], redact: Callable[[str], str] = str) -> None:
        self._redact = redact
        self._searches = [
            _Search(
                id, p.wording, _pattern(p.line), _Search(id, "", _pattern(p.context)) if p.context else None
            )
            for id in ids
            for p in load_card(id).patterns
        ]

    def read(self, block: Block) -> None:
        index = _Index(block)
        for search in self._searches:
            self._search(search, block, index)
            if search.context and not search.context.hits:
                self._search(search.context, block, index, once=True)

    def hits(self) -> list[Hit]:
        """In the order of the log, and for one line in the order of the patterns."""
        found = [
            replace(hit, count=search.counts[key])
            for search in self._searches
            if search.context is None or search.context.hits
            for key, hit in search.hits.items()
        ]
        return sorted(found, key=lambda hit: hit.number)

    def _search(self, search: _Search, block: Block, index: _Index, once: bool = False) -> None:
        for line_shape in index.shapes_holding(search.pattern):
            if once and search.hits:
                return
            place, left = block.own.start - 1, index.repeats[line_shape]
            for look in range(1, min(left, _LOOKS) + 1):
                place = block.shapes.index(line_shape, place + 1)
                weight = 1 if look < _LOOKS else left - look + 1
                for match in _matches_on(search.pattern, block, place):
                    self._record(search, block, place, match, weight)

    def _record(self, search: _Search, block: Block, place: int, match: re.Match[str], weight: int) -> None:
        values = match.groupdict()
        key = tuple(values.values())
        if key not in search.hits:
            if len(search.hits) >= _MOST_HITS:
                return
            text, start, end = block.passage(place, *_KEPT_REACH)
            search.hits[key] = Hit(
                search.id,
                search.wording,
                line=self._quote(match),
                number=block.number(place),
                values={
                    name: self._redact("".join(v.strip().splitlines())) for name, v in values.items() if v
                },
                before=self._redact(text[:start]),
                after=self._redact(text[end:]),
            )
        search.counts[key] += weight

    def _quote(self, match: re.Match[str]) -> str:
        text = match.string
        start, end = text.rfind("\n", 0, match.start() + 1) + 1, text.find("\n", match.end() - 1)
        # Redacted before it is cut, since half a credential would not be recognised.
        line = self._redact(text[start : end if end > start else None])
        skipped = max(0, match.start() - start - 400) if len(line) > _LONGEST_QUOTE else 0
        return " ".join(filter(None, line[skipped : skipped + _LONGEST_QUOTE].splitlines())).strip()


class _Index:
    """The shapes of a block's novel lines as one string, so that a literal is found across a wrap."""

    def __init__(self, block: Block) -> None:
        self._block = block
        self._shapes = [block.shapes[place] for place in block.novel]
        self._text = b"".join(self._shapes)
        self._ends = list(accumulate(map(len, self._shapes)))

    @functools.cached_property
    def repeats(self) -> Counter[bytes]:
        return Counter(self._block.shapes[self._block.own.start : self._block.own.stop])

    def shapes_holding(self, pattern: Pattern) -> list[bytes]:
        found = []
        at = self._text.find(pattern.anchor)
        while at >= 0:
            place = bisect_right(self._ends, at)
            found.append(self._shapes[place])
            at = self._text.find(pattern.anchor, self._ends[place])
        return list(dict.fromkeys(found))


def _matches_on(pattern: Pattern, block: Block, place: int) -> Iterator[re.Match[str]]:
    nearby = b"".join(block.shapes[max(0, place - _MATCH_REACH[0]) : place + _MATCH_REACH[0] + 1])
    if not all(literal in nearby for literal in pattern.literals):
        return
    text, start, end = block.passage(place, *_MATCH_REACH)
    for match in pattern.regex.finditer(text):
        if match.start() >= end:
            break
        if match.end() > start:
            yield match


def matching_lines(output: str, ids: Iterable[str]) -> Iterator[tuple[str, str]]:
    """For each of `ids` that the output shows, in their order, the id and the first line that shows it."""
    if not output:
        return

    wanted = list(ids)
    scanner = Scanner(wanted)
    for block in blocks_of([output.encode("utf-8", "replace")]):
        scanner.read(block)
    hits = scanner.hits()
    for id in wanted:
        if hit := next((hit for hit in hits if hit.id == id), None):
            yield id, hit.line
