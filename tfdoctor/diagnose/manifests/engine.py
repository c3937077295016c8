"""Judges one stack in each way to install a project, for each Python that the project allows."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Generic, TypeVar

from packaging.specifiers import SpecifierSet
from packaging.version import Version

from tfdoctor.diagnose.manifests.answers import NO_WHEEL, Answers, Placed
from tfdoctor.diagnose.manifests.resolver import Resolver
from tfdoctor.diagnose.manifests.selection import (
    Install,
    Place,
    holds,
    installs_of,
    python_demand,
    pythons_in,
)
from tfdoctor.diagnose.outcomes import Ledger, Skip, contained, to_finding
from tfdoctor.knowledge.compat import load_compat
from tfdoctor.knowledge.ranges import intersect, parse_version
from tfdoctor.records.facts import Request
from tfdoctor.records.machine import Host
from tfdoctor.records.project import PYTHON, Manifest
from tfdoctor.records.report import Finding, Location, Skipped

R = TypeVar("R", bound=Resolver)
# An id, its check, and the errors that it would only repeat or that a cure would make moot.
Check = tuple[str, Callable[[R, Request], Answers], tuple[str, ...]]
# A pair that can't work is the fault of its own ranges: an old Python that escapes it is no excuse.
_BAD_PAIRS = ("plugin-cannot-load", "jax-too-new")


@dataclass(frozen=True)
class Trial(Generic[R]):
    """The checks' answers for one Python."""

    resolution: R
    faults: tuple[tuple[str, Placed], ...]
    errors: frozenset[str]
    skipped: tuple[Skipped, ...]
    crashes: tuple[Finding, ...]


@dataclass(frozen=True)
class Verdict(Generic[R]):
    resolution: R  # for the Python that speaks for the range
    pythons: tuple[str, ...]  # all that were tried; none where the Python was assumed
    findings: tuple[Finding, ...]
    skipped: tuple[Skipped, ...]


def why_passed_over(manifest: Manifest, mac: Host) -> str | None:
    places = [Place(f"3.{minor}", mac.machine) for minor in range(8, 16)]
    if manifest.platforms and not any(
        holds(marker, place) for marker in manifest.platforms for place in places
    ):
        return "its list of platforms leaves this Mac out"
    return manifest.passed_over


def judge_manifest(
    manifest: Manifest,
    kind: type[R],
    checks: Sequence[Check[R]],
    request: Request,
    mac: Host,
    python: str | None,
) -> Iterator[Verdict[R]]:
    compat = load_compat()
    known = kind.known_pythons(compat, mac.machine)
    places = [Place(each, mac.machine) for each in known]
    for install in installs_of(manifest, places, kind.FRAMEWORKS, kind.PLUGINS):
        named = [python] if python else _named_pythons(install, request, mac, known)
        resolutions = [
            kind(install, Place(each, mac.machine), parse_version(mac.macos), compat)
            for each in named or known
        ]
        # A Python on which markers leave the stack out says nothing of those on which they don't.
        resolutions = (
            [each for each in resolutions if each.wants_plugin]
            or [each for each in resolutions if each.wants_framework]
            or resolutions
        )
        tried = resolutions if named else [max(reversed(resolutions), key=lambda each: each.support)]
        yield _verdict([_try(each, checks, request) for each in tried], is_named=bool(named))


def _named_pythons(install: Install, request: Request, mac: Host, known: Sequence[str]) -> list[str]:
    demand = python_demand(install, mac.machine)
    agreed = request.policy.versions.get(PYTHON)
    if agreed is None and all(not each for each in demand.ranges):
        return []
    allowed = pythons_in(demand)
    allowed = [
        p for p in allowed if intersect(SpecifierSet(agreed or ""), SpecifierSet(f"=={p}.*"))
    ] or allowed
    # Nobody expects a range to be tried on Pythons that are long gone, or yet to come.
    if current := [python for python in allowed if python in known]:
        return current
    return allowed[:1] if allowed and Version(allowed[0]) > Version(known[-1]) else allowed[-1:]


def _try(resolution: R, checks: Sequence[Check[R]], request: Request) -> Trial[R]:
    faults: list[tuple[str, Placed]] = []
    errors: list[str] = []
    ledger = Ledger()
    for id, check, after in checks:
        cause = next((error for error in errors if error in after), None)
        with contained(id, ledger):
            for answer in [Skip(f"{cause} comes first")] if cause else check(resolution, request):
                if isinstance(answer, Skip):
                    ledger.skip(id, answer.reason)
                    continue
                if to_finding(id, answer.fault).severity == "error" and not answer.is_doubtful:
                    errors.append(id)
                faults.append((id, answer))
    counted = frozenset(errors).difference(request.policy.ignore)
    return Trial(resolution, tuple(faults), counted, tuple(ledger.skipped), tuple(ledger.findings))


def _unsuitability(trial: Trial[R]) -> tuple[int, ...]:
    lacks_wheels, others = trial.errors.intersection(NO_WHEEL), trial.errors.difference(_BAD_PAIRS)
    return len(lacks_wheels), not trial.resolution.could_work, len(others)


def _verdict(trials: Sequence[Trial[R]], is_named: bool) -> Verdict[R]:
    """A range of Pythons is an error only where none of them works."""
    best = min(reversed(trials), key=_unsuitability)
    findings = [_finding(id, placed, best.resolution) for id, placed in best.faults]
    elsewhere: dict[str, list[tuple[Trial[R], Placed]]] = {}
    for trial in trials:
        for id, placed in trial.faults:
            if id in trial.errors and id not in {finding.id for finding in findings}:
                elsewhere.setdefault(id, []).append((trial, placed))
    for id, cases in elsewhere.items():
        trial, placed = cases[-1]
        pythons = list(dict.fromkeys(each.resolution.python for each, _ in cases))
        fault = replace(
            placed.fault, evidence={**placed.fault.evidence, "pythons": pythons, "only_some_pythons": True}
        )
        finding = _finding(id, replace(placed, fault=fault), trial.resolution)
        note = (
            "The project allows other Pythons too."
            if id in NO_WHEEL
            else f"That is on Python {', '.join(pythons)}, and not on {best.resolution.python}."
        )
        findings.append(replace(finding, severity="warning", detail=f"{finding.detail} {note}"))
    findings += [crash for trial in trials for crash in trial.crashes]
    raised = {finding.id for finding in findings}
    pythons_tried = tuple(trial.resolution.python for trial in trials) if is_named else ()
    return Verdict(
        best.resolution, pythons_tried, tuple(findings), tuple(s for s in best.skipped if s.id not in raised)
    )


def _finding(id: str, placed: Placed, resolution: Resolver) -> Finding:
    finding = to_finding(id, placed.fault)
    chosen = resolution.install.chosen
    notes = [finding.detail, *_open_ranges(id, resolution)]
    notes += [f"This is with the {chosen.replace(' ', ' `', 1)}` on."] if chosen else []
    notes += ["One of the other pins here may hold it back."] if placed.is_doubtful else []
    # Nobody has to install an extra that holds TensorFlow or JAX alone.
    is_optional = chosen is not None and not resolution.wants_plugin
    is_milder = finding.severity == "error" and (placed.is_doubtful or is_optional)
    return replace(
        finding,
        severity="warning" if is_milder else finding.severity,
        detail=" ".join(notes),
        evidence={**finding.evidence, "python": resolution.python, "section": chosen},
        location=Location(placed.entry.file, placed.entry.line),
    )


def _open_ranges(id: str, resolution: Resolver) -> list[str]:
    picks = [] if id in NO_WHEEL else resolution.open_picks(id)
    lead = "The ranges are open" if len(picks) > 1 else "The range is open"
    return [f"{lead}, so an installer picks {' and '.join(picks)} today."] if picks else []
