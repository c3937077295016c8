"""What differs between two reports, the most relevant first."""

from __future__ import annotations

import math
from collections.abc import Iterator

from tfdoctor.diagnose.compare.profile import Profile
from tfdoctor.records.comparison import Difference

_ORDER = (
    "findings",
    "probes",
    "packages",
    "machine",
    "python",
    "variables",
    "measurements",
    "other packages",
    "tfdoctor",
)
# Two runs on one machine differ by less than these.
_TIMES, _TIMES_FOR_ERRORS = 1.25, 10.0
_SMALLEST_ERROR, _SMALLEST_FIGURE = 1e-6, 0.01


def differences(first: Profile, second: Profile) -> tuple[Difference, ...]:
    found = [
        *_findings(first, second),
        *_outcomes(first, second),
        *_traits(first, second),
        *_figures(first, second),
    ]
    return tuple(sorted(found, key=lambda difference: _ORDER.index(difference.section)))


def _findings(first: Profile, second: Profile) -> Iterator[Difference]:
    def state(profile: Profile, id: str) -> str:
        if id in profile.raised:
            return profile.raised[id].severity
        return "ignored" if id in profile.ignored else "passed" if id in profile.passed else "not checked"

    states = {id: (state(first, id), state(second, id)) for id in (*first.raised, *second.raised)}
    for id in sorted(states, key=lambda id: "error" not in states[id]):
        if states[id][0] != states[id][1]:
            yield Difference("findings", id, *states[id])


def _outcomes(first: Profile, second: Profile) -> Iterator[Difference]:
    for name, outcome in first.outcomes.items():
        if second.outcomes.get(name, outcome) != outcome:
            yield Difference("probes", name, outcome, second.outcomes[name])


def _traits(first: Profile, second: Profile) -> Iterator[Difference]:
    for trait in sorted({*first.traits, *second.traits}, key=lambda trait: trait.rank):
        values = first.traits.get(trait), second.traits.get(trait)
        if values[0] != values[1] and trait.name != "chip family":
            yield Difference(trait.section, trait.name, *values)


def _figures(first: Profile, second: Profile) -> Iterator[Difference]:
    changes = {}
    for name in first.figures.keys() & second.figures.keys():
        is_error = "error" in name.rpartition("/")[2]
        floor, noise = (_SMALLEST_ERROR, _TIMES_FOR_ERRORS) if is_error else (_SMALLEST_FIGURE, _TIMES)
        low, high = sorted(max(abs(each.figures[name]), floor) for each in (first, second))
        changes[name] = math.log(high / low, noise)
    for name in sorted(changes, key=lambda name: (-changes[name], name)):
        if changes[name] >= 1:
            yield Difference(
                "measurements", name, f"{first.figures[name]:.3g}", f"{second.figures[name]:.3g}"
            )
