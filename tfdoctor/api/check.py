"""`check`: read an environment, then import and try the GPU in a child."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import TYPE_CHECKING

from tfdoctor.api.arguments import (
    StrPath,
    check_timeout,
    ids_to_ignore,
    paths_in,
    with_callers_workarounds,
    with_policy,
)
from tfdoctor.api.display import Report
from tfdoctor.api.judging import Progress, build_report, examine
from tfdoctor.gather.environment.facts import gather_environment
from tfdoctor.gather.environment.host import gather_host
from tfdoctor.records.errors import DoctorError, MissingFact, SavedReportFound
from tfdoctor.records.facts import Facts, Request
from tfdoctor.records.machine import Host

if TYPE_CHECKING:
    from tfdoctor.api.projects import FileJudge


def check(
    python: str | os.PathLike[str] | None = sys.executable,
    *,
    files: StrPath | Iterable[StrPath] = (),
    kernel: str | None = None,
    python_version: str | None = None,
    with_siblings: bool = False,
    resolve: bool = False,
    static: bool = False,
    gpu: bool = False,
    cpu: bool = False,
    before_install: bool = False,
    platform: str | None = None,
    macos: str | None = None,
    ignore: Iterable[str] = (),
    timeout: float | None = None,
    progress: Progress = lambda doing: None,
) -> Report:
    """Examines an environment. With `python=None`, it chooses one as the command does.

    With `kernel`, it examines what that Jupyter kernel runs. With `files`, it runs nothing: it judges those
    project files or folders for a Mac, or one saved report again. `resolve` asks uv, over the network.
    Raises DoctorError where the command would print one line and exit with 2.
    """
    ignored = ids_to_ignore(ignore)
    check_timeout(timeout)
    paths = paths_in(files)
    if paths:
        if before_install or kernel is not None:
            option = "--before-install" if before_install else "--kernel"
            raise DoctorError(f"{option} judges this machine, so it takes no file")
        judge = file_judge(paths, Request(True, gpu, cpu), ignored, platform, macos, python_version)
        try:
            report = replace(judge, with_siblings=with_siblings, resolve=resolve).report(paths)
        except SavedReportFound as found:
            if len(paths) > 1 or os.path.isdir(paths[0]):
                raise
            if platform or macos or python_version:
                raise DoctorError(
                    f"{found.name} is a saved report, which names its own machine: "
                    "leave out --platform, --macos and --python-version"
                ) from None
            return replace(_check_saved(found, gpu, cpu, ignored), fail_on=judge.request.policy.fail_on)
        edits = (each.fix.edit for each in report.findings if each.severity != "info")
        return replace(report, fix_command=judge.fix_command(edit.file for edit in edits if edit))
    if python_version or with_siblings or resolve:
        option = "--python-version" if python_version else "--resolve" if resolve else "--with-siblings"
        raise DoctorError(f"{option} is for project files: name one, or a folder, as in `tfdoctor check .`")
    progress("reading the environment")
    host = gather_host(platform, macos)
    request = with_policy(Request(static or host.assumed, gpu, cpu, before_install))
    request = request if kernel else with_callers_workarounds(request, python)
    with examined(python, kernel, host, request, timeout) as (facts, subject):
        setup, ledger = examine(facts, timeout, progress)
        report = replace(build_report(setup, ledger, ignored), subject=subject)
    if report.plan is None:
        return report
    from tfdoctor.plan.recipes import adds_plugin, can_apply

    if not can_apply(setup, report.plan):
        return report
    named = setup.path(facts.interpreter.executable) if kernel else python and os.fspath(python)
    values = {
        "--python": named,
        "--platform": platform,
        "--macos": macos,
        "--ignore": ",".join(sorted(ignored)),
    }
    flags = {"--static": static, "--cpu": cpu, "--gpu": gpu or adds_plugin(setup, report.plan)}
    options = [word for flag, value in values.items() if value for word in (flag, value)]
    return replace(report, fix_command=setup.command("tfdoctor", "fix", *options, *filter(flags.get, flags)))


def file_judge(
    paths: Sequence[str],
    request: Request,
    ignored: frozenset[str],
    platform: str | None,
    macos: str | None,
    python_version: str | None,
) -> FileJudge:
    # Imported late, here and below: together these would slow the start of a plain check by half.
    from tfdoctor.api.projects import FileJudge

    request = with_policy(request, near=paths[0])
    request = replace(request, policy=replace(request.policy, ignore=(*request.policy.ignore, *ignored)))
    return FileJudge(request, gather_host(platform or "macos-arm64", macos), python_version)


def _check_saved(found: SavedReportFound, gpu: bool, cpu: bool, ignored: frozenset[str]) -> Report:
    from tfdoctor.api.saved import judge_saved
    from tfdoctor.gather.saved.reports import load_saved

    saved = load_saved(found.name, found.document)
    if gpu or cpu:
        request = replace(saved.facts.request, gpu=gpu, cpu=cpu)
        saved = saved._replace(facts=replace(saved.facts, request=request))
    report = judge_saved(saved, ignored)
    needed = ("gpu-not-found", "plugin-cannot-load")
    lacks = [
        each.reason
        for each in report.skipped
        if each.id in needed and each.reason.startswith(MissingFact.LEAD)
    ]
    if gpu and lacks and report.ok:
        raise DoctorError(
            f"--gpu can't be answered: {lacks[0]}. Save the report again with `tfdoctor report`"
        )
    return report


@contextmanager
def examined(
    python: StrPath | None, kernel: str | None, host: Host, request: Request, timeout: float | None
) -> Iterator[tuple[Facts, str]]:
    """The static facts, and a sentence on the kernel, whose variables stay set within the block."""
    if kernel is None:
        yield gather_environment(python, host, request, timeout), ""
        return
    from tfdoctor.gather.environment.notebooks import kernel_named, with_variables

    if python not in (None, sys.executable):
        raise DoctorError("give either --kernel or --python: a kernel names its own Python")
    found, choice = kernel_named(kernel)
    with with_variables(found.variables):
        facts = gather_environment(choice, host, request, timeout)
        # A notebook uses neither this shell's `python` nor another kernel.
        facts = replace(facts, shell=replace(facts.shell, active=False, kernels=()))
        sets = f", which sets {', '.join(found.variables)}" if found.variables else ""
        yield facts, f'The Jupyter kernel "{found.name}" ({found.file}){sets}.'
