"""`check FILE...`: what a Mac would get from a project's files."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

from tfdoctor.api.display import Report
from tfdoctor.api.project_stacks import Judged, judge_julia, judge_python, require_julia_gpu
from tfdoctor.diagnose.manifests.answers import Judgement
from tfdoctor.diagnose.manifests.engine import why_passed_over
from tfdoctor.diagnose.manifests.tensorflow import CHECKS
from tfdoctor.gather.projects.folders import gather_manifests
from tfdoctor.knowledge.compat import load_compat
from tfdoctor.records.errors import DoctorError
from tfdoctor.records.facts import Request
from tfdoctor.records.machine import Host
from tfdoctor.records.project import Manifest
from tfdoctor.records.report import INTERNAL_ERROR, SEVERITIES, Finding, Plan, Skipped

_MACS = {"arm64": "an Apple-silicon Mac", "x86_64": "an Intel Mac"}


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
    manifests, environments = gather_manifests(paths, policy.versions, with_siblings)
    left_out = {each.file: why for each in manifests if (why := why_passed_over(each, mac))}
    manifests = [each for each in manifests if each.file not in left_out]
    judged = [each for manifest in manifests for each in judge_python(manifest, request, mac, python)]
    if request.gpu:
        is_alone = not any(each.stack for each in judged)
        judged += [require_julia_gpu(environment, mac, is_alone) for environment in environments]
    judged += [judge_julia(environment, mac) for environment in environments]
    files = list(dict.fromkeys([*(each.file for each in manifests), *(each.file for each in environments)]))
    relevant = [each for each in judged if each.stack]
    # Two files or two extras may give a stack two sets of versions.
    single = relevant if len({each.stack for each in relevant}) == len(relevant) else []
    judgements = [each.judgement for each in judged] or [_nothing_judged(left_out)]
    found = _distinct(finding for each in judgements for finding in each.findings)
    findings = tuple(finding for finding in found if finding.id not in policy.ignore)
    passed, skipped = _quiet_checks(judgements, found)
    return Report(
        findings=findings,
        ignored=tuple(finding for finding in found if finding.id in policy.ignore),
        passed=passed,
        skipped=skipped,
        plan=_julia_plan(findings) if environments else None,
        table_date=load_compat().measured,
        subject=" ".join([*_subject(files, single, mac), *_omissions(manifests, left_out)]),
        versions={name: version for each in single for name, version in each.versions.items()},
        all_clear=_all_clear(relevant, len(findings) < len(found)) if files else "",
        fail_on=policy.fail_on,
        policy_file=policy.file,
    )


def _julia_plan(findings: Sequence[Finding]) -> Plan | None:
    from tfdoctor.plan.julia import shared_plan

    return shared_plan(findings)


def _nothing_judged(left_out: dict[str, str]) -> Judgement:
    ids, why = tuple(id for id, _, _ in CHECKS), next(iter(left_out.values()), "no file names any package")
    return Judgement(ids, (), tuple(Skipped(id, why) for id in ids))


def _distinct(findings: Iterable[Finding]) -> list[Finding]:
    """Worst first. Two extras, or two files, can lead to the same line."""
    first: dict[object, Finding] = {}
    for finding in sorted(findings, key=lambda finding: SEVERITIES.index(finding.severity)):
        first.setdefault((finding.id, finding.location, finding.title), finding)
    return list(first.values())


def _quiet_checks(
    judgements: list[Judgement], found: list[Finding]
) -> tuple[tuple[str, ...], tuple[Skipped, ...]]:
    """Those that passed, and those that could not run on any file."""
    skips: dict[str, list[Skipped | None]] = {}
    for judgement in judgements:
        by_id = {each.id: each for each in judgement.skipped}
        for id in judgement.ids:
            skips.setdefault(id, []).append(by_id.get(id))
    raised = {finding.id for finding in found}
    crashed = {finding.evidence["check"] for finding in found if finding.id == INTERNAL_ERROR}
    quiet = {id: each for id, each in skips.items() if id not in raised}
    skipped = [next(filter(None, each)) for id, each in quiet.items() if all(each) or id in crashed]
    return tuple(id for id, each in quiet.items() if not all(each) and id not in crashed), tuple(skipped)


def _subject(files: list[str], single: list[Judged], mac: Host) -> list[str]:
    pythons = {each.pythons for each in single if each.pythons}
    python = f" with {pythons.pop()}" if len(pythons) == 1 else ""
    return [f"{', '.join(files)}, for {_MACS[mac.machine]}{python}."] if files else []


def _omissions(manifests: list[Manifest], left_out: dict[str, str]) -> Iterable[str]:
    for why in dict.fromkeys(left_out.values()):
        first, *more = [file for file, reason in left_out.items() if reason == why]
        yield f"Skipped {first}{f' and {len(more)} like it' if more else ''}: {why}."
    for place in (place for each in manifests for place in each.unread):
        yield f"Skipped the include at {place}: it is not on this disk."


def _all_clear(relevant: list[Judged], has_ignored: bool) -> str:
    if has_ignored:
        return "Nothing is wrong but what you chose to ignore."
    if not relevant:
        return "There is nothing to judge: a Mac gets no TensorFlow, no JAX, and no NNlib with Metal.jl."
    if unsettled := next((each.stack for each in relevant if not each.is_settled), None):
        return f"Nothing is known to be wrong, but the files don't settle which {unsettled} a Mac gets."
    # Of two ways to install a stack, the one with a plugin speaks.
    by_stack = {each.stack: each.all_clear for each in sorted(relevant, key=lambda each: len(each.versions))}
    return " ".join([*by_stack.values(), "Nothing was run."])
