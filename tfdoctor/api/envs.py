"""`envs`: every Python environment and Jupyter kernel here, each with its verdict."""

from __future__ import annotations

import itertools
import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from tfdoctor.api.arguments import StrPath, check_timeout, ids_to_ignore, paths_in
from tfdoctor.api.envs_helpers import Answer, Order, ask_helpers
from tfdoctor.gather.environment import layout
from tfdoctor.gather.environment.host import gather_host
from tfdoctor.gather.environment.kernels import Kernel, find_kernels
from tfdoctor.gather.environment.notebooks import default_python, jupyter_python, points_nowhere
from tfdoctor.gather.environment.shell import DIALECT
from tfdoctor.gather.environment.survey import Candidates, find_candidates, identity
from tfdoctor.gather.policy import find_policy
from tfdoctor.knowledge.compat import load_compat
from tfdoctor.records import survey as records
from tfdoctor.records.facts import Policy, Request
from tfdoctor.records.machine import Shell
from tfdoctor.records.survey import EnvironmentRow, KernelRow, Verdict
from tfdoctor.render.shell import command_line, short_path
from tfdoctor.render.survey import render_survey
from tfdoctor.render.terminal import Terminal
from tfdoctor.stacks import version_columns

_WORST_FIRST = ("error", "warning", "ok", "skipped", "unused")


class Survey(records.Survey):
    def render(self, format: str = "text") -> str:
        """As `--format` prints it."""
        return render_survey(self, version_columns, format, Terminal(), os.path.expanduser("~"))

    def __str__(self) -> str:
        return self.render().rstrip()

    __repr__ = __str__


def envs(
    folders: StrPath | Iterable[StrPath] = (),
    *,
    platform: str | None = None,
    macos: str | None = None,
    ignore: Iterable[str] = (),
    timeout: float | None = None,
    progress: Callable[[str], None] = lambda doing: None,
) -> Survey:
    """Looks in the tools' own places, in the current folder and in `folders`. Imports nothing that it finds.

    Raises DoctorError where the command would print one line and exit with 2.
    """
    ignored = ids_to_ignore(ignore)
    check_timeout(timeout)
    progress("looking for environments")
    candidates = find_candidates(paths_in(folders))
    kernels = find_kernels(jupyter_python(), candidates.pythons)
    started = [
        (each.python, each.variables) for each in kernels if each.python and not points_nowhere(each.python)
    ]
    for python, _ in started:
        candidates.add(python, "kernel")
    # The team's versions and device are for one project, and these environments belong to many.
    team = find_policy()
    policy = Policy(ignore=(*team.ignore, *ignored), workarounds=team.workarounds)
    order = Order((), gather_host(platform, macos), Request(static=True, policy=policy), timeout)
    jobs = [*((python, {}) for python in candidates.pythons), *(job for job in started if job[1])]
    done = itertools.count(1)
    answers = ask_helpers(order, jobs, lambda: progress(f"examined {next(done)} of {len(jobs)}"))
    rows = _environment_rows(candidates, answers)
    own_answers = iter(answers[len(candidates.pythons) :])
    kernel_rows = [_kernel_row(kernel, rows, own_answers) for kernel in kernels]
    return Survey(_ranked(rows), tuple(kernel_rows), load_compat().measured)


def next_step(survey: Survey, platform: str | None, macos: str | None) -> str:
    """The command that says more of the worst environment, and gives its cure."""
    troubled = [row for row in survey.environments if row.verdict.status in ("error", "warning")]
    if not troubled:
        return ""
    shell = Shell(os.getcwd(), dialect=DIALECT)
    path = next((row for row in troubled if row.default), troubled[0]).path
    mac = [*(["--platform", platform] if platform else []), *(["--macos", macos] if macos else [])]
    return command_line(shell, ["tfdoctor", "check", "--python", short_path(shell, path), *mac])


def _environment_rows(candidates: Candidates, answers: Sequence[Answer]) -> dict[str, EnvironmentRow]:
    """By identity. Two share a row where they prove to be one, as a wrapper and its Python do."""
    default = default_python()
    chosen = identity(default) if default else None
    rows: dict[object, EnvironmentRow] = {}
    keys: dict[str, object] = {}
    for (known_as, candidate), answer in zip(candidates.by_identity.items(), answers):
        verdict, executable = answer.verdict, answer.executable or answer.python
        prefix = answer.prefix or str(layout.prefix_of(candidate.python))
        key = keys[known_as] = (
            (os.path.realpath(prefix), verdict.python, verdict.machine) if answer.prefix else known_as
        )
        path = prefix if answer.prefix and not answer.is_global else executable
        row = rows.get(key) or EnvironmentRow(path, executable, (), False, verdict)
        found_by = tuple(dict.fromkeys((*row.found_by, *candidate.found_by)))
        rows[key] = replace(row, found_by=found_by, default=row.default or known_as == chosen)
    return {known_as: rows[key] for known_as, key in keys.items()}


def _ranked(rows: Mapping[str, EnvironmentRow]) -> tuple[EnvironmentRow, ...]:
    distinct = {id(row): row for row in rows.values()}.values()
    return tuple(sorted(distinct, key=lambda row: (_WORST_FIRST.index(row.verdict.status), row.path)))


def _kernel_row(
    kernel: Kernel, rows: Mapping[str, EnvironmentRow], own_answers: Iterator[Answer]
) -> KernelRow:
    """`own_answers` are those for the kernels that set variables, in order."""
    row = None
    if kernel.python is None:
        verdict = Verdict("error" if kernel.is_damaged else "skipped", kernel.obstacle)
    elif points_nowhere(kernel.python):
        verdict = Verdict("error", "points nowhere: its Python is gone", ("wrong-interpreter",))
    else:
        row = rows[identity(kernel.python)]
        verdict = next(own_answers).verdict if kernel.variables else row.verdict
    python = str(kernel.python) if kernel.python else None
    environment, variables = row.path if row else None, tuple(kernel.variables)
    return KernelRow(kernel.name, kernel.display_name, kernel.file, python, environment, variables, verdict)
