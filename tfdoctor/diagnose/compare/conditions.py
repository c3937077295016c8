"""What can be said of some machines and not of others. A set of machines is an int, with one bit for each."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from tfdoctor.diagnose.compare.profile import Trait
from tfdoctor.knowledge.ranges import parse_version
from tfdoctor.records.comparison import Condition, Relation

Holders = Mapping[str, int]  # the machines with each value of one trait


class Claim(NamedTuple):
    trait: Trait
    condition: Condition
    affected: int  # the machines with the finding for which it holds
    unaffected: int  # those without it, for which it holds or may hold


def count(machines: int) -> int:
    return bin(machines).count("1")


def claims_about(trait: Trait, holders: Holders, affected: int, unaffected: int) -> Iterator[Claim]:
    """Those that set some machines apart. Of two that hold for the same machines, only the plainer one."""
    known = sum(holders.values())
    unknown = 0 if trait.may_be_absent else unaffected & ~known
    seen = {(affected, unaffected)}
    for relation, values, machines in _statements(trait, holders, known, affected):
        split = machines & affected, machines & unaffected | unknown
        if split[0] and split not in seen:
            seen.add(split)
            yield Claim(trait, Condition(trait.name, relation, values), *split)


def _statements(
    trait: Trait, holders: Holders, known: int, affected: int
) -> Iterator[tuple[Relation, tuple[str, ...], int]]:
    if trait.may_be_absent:
        yield "absent", (), ~known
    met = {value: machines for value, machines in holders.items() if machines & affected}
    # "pyarrow is installed" says more than its version does. A variable's one value says more than "is set".
    if trait.may_be_absent and trait.is_ordered:
        yield "present", (), known
    for value, machines in met.items():
        yield "is", (value,), machines
    if trait.may_be_absent:
        yield "present", (), known
    if trait.is_ordered:
        yield from _ranges(holders, met)


def _ranges(holders: Holders, met: Holders) -> Iterator[tuple[Relation, tuple[str, ...], int]]:
    versions = sorted((version, value) for value in holders if (version := parse_version(value)) is not None)
    everyone, below = sum(holders[value] for _, value in versions), 0
    edges = []
    for _, value in versions:
        if value in met:
            edges.append((value, everyone & ~below, below | holders[value]))
        below |= holders[value]
    for value, upwards, downwards in edges:
        yield "from", (value,), upwards
        yield "up to", (value,), downwards
    if edges:
        yield "between", (edges[0][0], edges[-1][0]), edges[0][1] & edges[-1][2]


def in_words(claim: Claim) -> str:
    name, values = claim.trait.name, claim.condition.values
    verb = "set" if claim.trait.section == "variables" else "installed"
    template = {
        "is": "{name} is {0}",
        "from": "{name} is {0} or above",
        "up to": "{name} is {0} or below",
        "between": "{name} is from {0} to {1}",
        "present": "{name} is {verb}",
        "absent": "{name} is not {verb}",
    }[claim.condition.relation]
    return template.format(*values, name=name, verb=verb)
