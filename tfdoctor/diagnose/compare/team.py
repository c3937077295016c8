"""The table of a team: machines grouped by set-up, and each failure with what its machines share."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Literal

import pandas as pd

from tfdoctor.diagnose.compare.causes import find_causes
from tfdoctor.diagnose.compare.conditions import Holders
from tfdoctor.diagnose.compare.differences import differences
from tfdoctor.diagnose.compare.profile import Profile, Trait
from tfdoctor.knowledge.ranges import series
from tfdoctor.records import stack
from tfdoctor.records.comparison import Cause, Comparison, Failure, Group, LeftOut, Machine
from tfdoctor.records.report import SEVERITIES

_SETUP_PACKAGES = ("tensorflow", stack.PLUGIN, "jax", *stack.JAX_PLUGINS, "keras", "numpy")


def compare_profiles(profiles: Sequence[Profile], left_out: Sequence[LeftOut], table_date: str) -> Comparison:
    groups = _groups(profiles)
    numbers = {label: group.number for group in groups for label in group.machines}
    main = ("packages", "machine", "python", "variables", "tfdoctor")
    return Comparison(
        table_date,
        tuple(_machine(profile, numbers[profile.label]) for profile in profiles),
        groups,
        tuple(_failures(profiles)),
        differences(*profiles) if len(profiles) == 2 else (),
        tuple(left_out),
        tuple(
            {
                trait.name: each.traits[trait]
                for trait in sorted(each.traits, key=lambda t: t.rank)
                if trait.section in main
            }
            for each in profiles
        ),
    )


def _machine(profile: Profile, group: int) -> Machine:
    errors, warnings = (
        tuple(id for id, raised in profile.raised.items() if raised.severity == severity)
        for severity in ("error", "warning")
    )
    return Machine(profile.label, profile.file, profile.time, profile.status, errors, warnings, group)


def _setup(profile: Profile) -> dict[str, str]:
    """Coarse enough that machines which were set up alike fall together."""
    value = {
        trait.name: value for trait, value in profile.traits.items() if trait.section != "other packages"
    }.get
    return {
        "system": f"{value('system')} {value('macOS', '').partition('.')[0]}".strip(),
        "Python": series(value("Python", "")) + " " + value("Python's CPU", ""),
        **{name: value(name, "") for name in _SETUP_PACKAGES},
    }


def _groups(profiles: Sequence[Profile]) -> tuple[Group, ...]:
    """Those with the most failing machines first, then the largest."""
    setups = [_setup(profile) for profile in profiles]
    table = pd.DataFrame(setups, dtype=object)
    groups = []
    for rows in table.groupby(list(table.columns), sort=False).indices.values():
        members = [profiles[row] for row in rows]
        failing = tuple(member.label for member in members if member.status == "error")
        setup = {name: value for name, value in setups[rows[0]].items() if value}
        groups.append((setup, tuple(member.label for member in members), failing))
    groups.sort(key=lambda group: (-len(group[2]), -len(group[1]), group[1]))
    return tuple(Group(number, *group) for number, group in enumerate(groups, 1))


def _bits(numbers: Iterable[int]) -> int:
    return sum(1 << number for number in numbers)


def _index(profiles: Sequence[Profile]) -> Mapping[Trait, Holders]:
    """Not a column for each trait, which would be quadratic where machines have packages of their own."""
    index: dict[Trait, dict[str, int]] = {}
    for number, profile in enumerate(profiles):
        for trait, value in profile.traits.items():
            holders = index.setdefault(trait, {})
            holders[value] = holders.get(value, 0) | 1 << number
    return index


def _failures(profiles: Sequence[Profile]) -> Iterator[Failure]:
    index = _index(profiles)
    having: dict[tuple[str, str], list[int]] = {}
    for number, profile in enumerate(profiles):
        for id, raised in profile.raised.items():
            having.setdefault((raised.severity, id), []).append(number)
    for severity, id in sorted(having, key=lambda key: (key[0] != SEVERITIES[0], -len(having[key]), key[1])):
        affected = [profiles[number] for number in having[severity, id]]
        raised = affected[0].raised[id]
        # Where a run failed, the table's warnings stand in for it. They would only echo that failure's cause.
        if severity == "warning" and all(p.status == "error" and p.raised[id].is_guess for p in affected):
            continue
        needed = frozenset.intersection(*(profile.raised[id].needs for profile in affected))
        free = [number for number, profile in enumerate(profiles) if _is_free_of(id, profile, needed)]
        about = f"{id} {raised.title}"
        causes = find_causes(index, _bits(having[severity, id]), _bits(free), about) if free else []
        yield Failure(
            id,
            raised.severity,
            raised.title,
            tuple(profile.label for profile in affected),
            unaffected=len(free),
            unchecked=sum(id not in profile.raised for profile in profiles) - len(free),
            verdict=_verdict(causes, len(affected)) if free else "no-contrast",
            causes=tuple(causes),
        )


def _is_free_of(id: str, profile: Profile, needed: frozenset[str]) -> bool:
    """A healthy machine counts even where the check did not apply, if it was examined far enough."""
    if id in profile.raised or id in profile.ignored or not needed <= profile.stages:
        return False
    return id in profile.passed or profile.status != "error"


def _verdict(causes: Sequence[Cause], affected: int) -> Literal["separated", "partly", "nothing-separates"]:
    if not causes:
        return "nothing-separates"
    return "separated" if (causes[0].affected, causes[0].unaffected) == (affected, 0) else "partly"
