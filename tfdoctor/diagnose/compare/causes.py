"""What the machines with a finding share, and how sure that is."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations

from tfdoctor.diagnose.compare.conditions import Claim, Holders, claims_about, count, in_words
from tfdoctor.diagnose.compare.profile import Trait
from tfdoctor.records.comparison import Cause

# Luck alone would give so good a fit to some fact in more than this share of teams.
CHANCE = 0.05
MOST_CAUSES = 5
_MOST_PARTS = 3
_MOST_PAIRED = 100


def find_causes(index: Mapping[Trait, Holders], affected: int, unaffected: int, about: str) -> list[Cause]:
    """One fact that separates, else two together, else several parts. Facts named in `about` come first."""
    words = set(re.findall(r"[a-z]+", about.lower()))
    claims = [claim for trait in index for claim in claims_about(trait, index[trait], affected, unaffected)]
    claims.sort(key=lambda claim: (claim.trait.name.lower() not in words, claim.trait.rank))
    search = _Search(claims, affected, unaffected, _tries(index, affected | unaffected))
    if singles := list(search.singles()):
        return singles[:MOST_CAUSES]
    pairs = list(search.pairs())
    sure = [pair for pair in pairs if not pair.may_be_chance]
    return (sure or [*search.parts(), *pairs[:1]])[:MOST_CAUSES]


def _tries(index: Mapping[Trait, Holders], machines: int) -> int:
    """How many different sets of machines the facts pick out: each is one more ticket in the lottery."""
    sets = {holding & machines for holders in index.values() for holding in holders.values()}
    return max(len(sets - {0, machines}), 1)


def _luck(hits: int, false_hits: int, affected: int, unaffected: int) -> float:
    """Fisher's exact test: the chance that so many machines, drawn blindly, hold so many of the affected."""

    def log_choose(n: int, k: int) -> float:
        return math.lgamma(n + 1) - math.lgamma(k + 1) - math.lgamma(n - k + 1)

    drawn = hits + false_hits
    ways = log_choose(affected + unaffected, drawn)
    if hits * unaffected <= false_hits * affected:
        return 1.0
    return sum(
        math.exp(log_choose(affected, k) + log_choose(unaffected, drawn - k) - ways)
        for k in range(hits, min(affected, drawn) + 1)
    )


class _Search:
    def __init__(self, claims: Sequence[Claim], affected: int, unaffected: int, tries: int) -> None:
        self._claims, self._affected, self._unaffected, self._tries = claims, affected, unaffected, tries
        self._shared = [claim for claim in claims if claim.affected == affected]

    def singles(self) -> Iterator[Cause]:
        separating: dict[Trait, Claim] = {}
        for claim in self._shared:
            if not claim.unaffected:
                separating.setdefault(claim.trait, claim)
        for claim in separating.values():
            yield self._cause([claim], self._luck_of(claim, self._affected))

    def pairs(self) -> Iterator[Cause]:
        """Each half must earn its place: any fact at all can shut out one stray healthy machine."""
        distinct: dict[int, Claim] = {}
        for claim in self._shared:
            distinct.setdefault(claim.unaffected, claim)
        narrowest = set(sorted(distinct, key=count)[:_MOST_PAIRED])
        seen = set()
        for first, second in combinations([distinct[key] for key in distinct if key in narrowest], 2):
            traits = frozenset((first.trait, second.trait))
            if not first.unaffected & second.unaffected and len(traits) == 2 and traits not in seen:
                seen.add(traits)
                size, fewest = count(self._affected), min(count(first.unaffected), count(second.unaffected))
                yield self._cause([first, second], _luck(size, 0, size, fewest))

    def parts(self) -> Iterator[Cause]:
        """The best fit, then the best for the machines that it leaves unexplained."""
        rest = self._affected
        for _ in range(_MOST_PARTS):
            scored = [
                (self._luck_of(claim, rest), claim)
                for claim in self._claims
                if count(claim.affected & rest) > 1
            ]
            if not scored:
                return
            luck, best = min(scored, key=lambda pair: pair[0])
            is_second_cause = rest != self._affected and not best.unaffected
            if luck * self._tries > CHANCE and not is_second_cause:
                return
            yield self._cause([best], luck)
            rest &= ~best.affected

    def _luck_of(self, claim: Claim, among: int) -> float:
        return _luck(
            count(claim.affected & among), count(claim.unaffected), count(among), count(self._unaffected)
        )

    def _cause(self, claims: Sequence[Claim], luck: float) -> Cause:
        return Cause(
            " and ".join(map(in_words, claims)),
            tuple(claim.condition for claim in claims),
            count(claims[0].affected & claims[-1].affected),
            count(claims[0].unaffected & claims[-1].unaffected),
            may_be_chance=luck * self._tries > CHANCE,
        )
