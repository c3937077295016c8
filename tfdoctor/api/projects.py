"""`check FILE...`: what a Mac would get from a project's files."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from tfdoctor.api.display import Report
from tfdoctor.api.judging import ALL_IGNORED
from tfdoctor.diagnose.outcomes import Ledger
from tfdoctor.diagnose.projects import ProjectVerdict, judge_manifest, why_passed_over
from tfdoctor.diagnose.runner import run_checks
from tfdoctor.diagnose.setups.project import ProjectSetup
from tfdoctor.gather.projects.folders import gather_manifests
from tfdoctor.knowledge.compat import load_compat
from tfdoctor.plan.edits import with_edits
from tfdoctor.records.errors import DoctorError
from tfdoctor.records.facts import Request
from tfdoctor.records.machine import Host
from tfdoctor.records.project import Manifest
from tfdoctor.records.report import INTERNAL_ERROR, SEVERITIES, Finding, Skipped
from tfdoctor.stacks import STACKS
from tfdoctor.stacks.julia import JULIA_STACK
from tfdoctor.stacks.julia.checks import JuliaSetup, shared_plan, why_not_judged

_MACS = {"arm64": "an Apple-silicon Mac", "x86_64": "an Intel Mac"}


@dataclass(frozen=True)
class _Install:
    """One stack, in one way to install one file."""

    title: str
    versions: Mapping[str, str]
    all_clear: str | None  # None where the files don't tell which releases a Mac gets
    pythons: str = ""


def check_files(
    paths: Sequence[str],
    request: Request,
    mac: Host,
    python: str | None,
    with_siblings: bool,
    ignore: frozenset[str],
) -> Report:
    if python is not None and not re.fullmatch(r"[23]\.\d{1,2}(\.\d+)?", str(python)):
        raise DoctorError(f"--python-version takes a version such as 3.12, not '{python}'")
    policy = replace(request.policy, ignore=(*request.policy.ignore, *ignore))
    request = replace(request, policy=policy)
    manifests, projects = gather_manifests(paths, policy.versions, with_siblings)
    left_out = {each.file: why for each in manifests if (why := why_passed_over(each, mac))}
    manifests = [each for each in manifests if each.file not in left_out]
    verdicts = [
        each for manifest in manifests for each in judge_manifest(manifest, STACKS, request, mac, python)
    ]
    installs = [install for verdict in verdicts for install in _installs(verdict)]
    found = [finding for verdict in verdicts for finding in with_edits(verdict)]
    ledgers = [verdict.ledger for verdict in verdicts]
    for setup in [JuliaSetup(project, mac, request, is_alone=not installs) for project in projects]:
        ledgers.append(ledger := Ledger())
        run_checks(setup, [(JULIA_STACK, check) for check in JULIA_STACK.checks], ledger)
        found += ledger.findings
        installs += [] if why_not_judged(setup) else [_Install(JULIA_STACK.title, *setup.summary)]
    files = list(dict.fromkeys([*(each.file for each in manifests), *(each.file for each in projects)]))
    # Two files or two extras may give a stack two sets of versions.
    single = installs if len({each.title for each in installs}) == len(installs) else []
    found = _distinct(found)
    findings = tuple(finding for finding in found if finding.id not in policy.ignore)
    passed, skipped = _quiet_checks(ledgers or [_nothing_judged(left_out)], found)
    return Report(
        findings=findings,
        ignored=tuple(finding for finding in found if finding.id in policy.ignore),
        passed=passed,
        skipped=skipped,
        plan=shared_plan(findings),
        table_date=load_compat().measured,
        subject=" ".join([*_subject(files, single, mac), *_omissions(manifests, left_out)]),
        versions={name: version for each in single for name, version in each.versions.items()},
        all_clear=_all_clear(installs, len(findings) < len(found)) if files else "",
        fail_on=policy.fail_on,
        policy_file=policy.file,
    )


def _installs(verdict: ProjectVerdict) -> Iterator[_Install]:
    setup, ledger, named = verdict.setup, verdict.ledger, verdict.pythons
    pythons = f"Python {setup.python} (assumed; --python-version picks another)"
    if named:
        pythons = f"Python {named[0]}" + (f" to {named[-1]}" if named[1:] else "")
    for stack in setup.judged_stacks:
        resolver = setup.resolved(stack.resolver)
        versions = resolver.versions([finding.id for finding in ledger.findings])
        yield _Install(
            stack.title, versions, resolver.all_clear([each.id for each in ledger.skipped]), pythons
        )


def _nothing_judged(left_out: dict[str, str]) -> Ledger:
    ledger = Ledger()
    for check in (each for each in STACKS[0].checks if issubclass(ProjectSetup, each.on)):
        ledger.skip(check.id, next(iter(left_out.values()), "no file names any package"))
    return ledger


def _distinct(findings: Iterable[Finding]) -> list[Finding]:
    """Worst first. Two extras, or two files, can lead to the same line."""
    first: dict[object, Finding] = {}
    for finding in sorted(findings, key=lambda finding: SEVERITIES.index(finding.severity)):
        first.setdefault((finding.id, finding.location, finding.title), finding)
    return list(first.values())


def _quiet_checks(ledgers: list[Ledger], found: list[Finding]) -> tuple[tuple[str, ...], tuple[Skipped, ...]]:
    """Those that passed, and those that could not run on any file."""
    raised = {finding.id for finding in found}
    crashed = {finding.evidence["check"] for finding in found if finding.id == INTERNAL_ERROR}
    passed = dict.fromkeys(id for ledger in ledgers for id in ledger.passed if id not in raised | crashed)
    skipped: dict[str, Skipped] = {}
    for each in (each for ledger in ledgers for each in ledger.skipped if each.id not in (*raised, *passed)):
        skipped.setdefault(each.id, each)
    return tuple(passed), tuple(skipped.values())


def _subject(files: list[str], single: list[_Install], mac: Host) -> list[str]:
    pythons = {each.pythons for each in single if each.pythons}
    python = f" with {pythons.pop()}" if len(pythons) == 1 else ""
    return [f"{', '.join(files)}, for {_MACS[mac.machine]}{python}."] if files else []


def _omissions(manifests: list[Manifest], left_out: dict[str, str]) -> Iterable[str]:
    for why in dict.fromkeys(left_out.values()):
        first, *more = [file for file, reason in left_out.items() if reason == why]
        yield f"Skipped {first}{f' and {len(more)} like it' if more else ''}: {why}."
    for each in manifests:
        yield from (f"Skipped {part}." for part in each.unread[:3])
        yield from [f"Skipped {len(each.unread) - 3} more in {each.file}."] if each.unread[3:] else []


def _all_clear(installs: list[_Install], has_ignored: bool) -> str:
    if has_ignored:
        return ALL_IGNORED
    if not installs:
        return "There is nothing to judge: a Mac gets no TensorFlow, no JAX, and no NNlib with Metal.jl."
    if unsettled := next((each.title for each in installs if each.all_clear is None), None):
        return f"Nothing is known to be wrong, but the files don't settle which {unsettled} a Mac gets."
    # Prefer the install that includes a GPU plugin.
    by_stack = {
        each.title: each.all_clear or "" for each in sorted(installs, key=lambda each: len(each.versions))
    }
    return " ".join([*by_stack.values(), "Nothing was run."])
