"""The answer to `envs`."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Callable, Iterator

from tfdoctor import __version__
from tfdoctor.records import stack
from tfdoctor.records.survey import Survey, Verdict
from tfdoctor.render.json import SCHEMA, dump
from tfdoctor.render.terminal import Terminal, table

_WIDEST_VERDICT = 24
_MARKS = {"error": "✗", "warning": "!", "ok": "✓", "skipped": "?", "unused": "·"}
_STYLES = {"error": "red", "warning": "yellow", "ok": None, "skipped": "dim", "unused": "dim"}


def render_survey(survey: Survey, format: str, terminal: Terminal, home: str, next_step: str = "") -> str:
    if format == "json":
        return dump({"schema": SCHEMA, "tfdoctor": __version__, "status": survey.status, **vars(survey)})
    if format != "text":
        raise ValueError("format must be text or json")

    def short(path: str) -> str:
        return f"~{path[len(home) :]}" if len(home) > 1 and path.startswith(home + os.sep) else path

    blocks = [_environments(survey, terminal, short), _kernels(survey, terminal, short)]
    blocks.append(
        [*_tally(survey, terminal), *([terminal.verbatim(f"More: {next_step}", "", "dim")] * bool(next_step))]
    )
    return "\n\n".join("\n".join(block) for block in blocks if block) + "\n"


def _environments(survey: Survey, terminal: Terminal, short: Callable[[str], str]) -> list[str]:
    rows = [
        (
            terminal.sign(_MARKS[row.verdict.status]) + "*" * row.default,
            row.verdict.python or "?",
            row.verdict.machine or "?",
            *_versions(row.verdict),
            _brief(row.verdict),
            short(row.path),
        )
        for row in survey.environments
    ]
    heading = ("", "Python", "Arch", "TensorFlow", "Plugin", "JAX", "Verdict", "Environment")
    styles = [_STYLES[row.verdict.status] for row in survey.environments]
    lines = table(heading, rows, terminal, styles) if rows else []
    said = [row for row in survey.environments if _needs_words(row.verdict)]
    notes = [
        line
        for row in said
        for line in terminal.prose(f"{short(row.path)}: {row.verdict.summary}", hang="  ")
    ]
    return [*lines, "", *notes] if notes else lines


def _versions(verdict: Verdict) -> tuple[str, str, str]:
    versions = verdict.versions
    tensorflow = next((version for name, version in versions.items() if name in stack.TENSORFLOWS), "")
    plugins = [
        version if name == stack.PLUGIN else f"{name} {version}"
        for name, version in versions.items()
        if stack.may_be_plugin(name) or name in stack.JAX_PLUGINS
    ]
    jax = versions.get("jax", "")
    return tensorflow, ", ".join(plugins) or "none" * bool(tensorflow or jax), jax


def _needs_words(verdict: Verdict) -> bool:
    """Where neither an id nor a cell says what happened."""
    is_long = verdict.status == "skipped" and len(verdict.summary) > _WIDEST_VERDICT
    return is_long or verdict.findings[:1] == ("environment-unreadable",)


def _brief(verdict: Verdict) -> str:
    if verdict.findings:
        return verdict.findings[0] + (f" +{len(verdict.findings) - 1}" if verdict.findings[1:] else "")
    return "not examined" if _needs_words(verdict) else "ok" if verdict.status == "ok" else verdict.summary


def _kernels(survey: Survey, terminal: Terminal, short: Callable[[str], str]) -> list[str]:
    rows = []
    for row in survey.kernels:
        verdict = row.verdict
        starts = short(row.environment or row.executable or row.file)
        rows.append(
            (
                terminal.sign(_MARKS[verdict.status]),
                row.name,
                _brief(verdict) if row.environment else verdict.summary,
                starts + (f" (sets {', '.join(row.variables)})" if row.variables else ""),
            )
        )
    styles = [_STYLES[row.verdict.status] for row in survey.kernels]
    return table(("", "Kernel", "Verdict", "Starts"), rows, terminal, styles) if rows else []


def _tally(survey: Survey, terminal: Terminal) -> Iterator[str]:
    counts: Counter[str] = Counter(row.verdict.status for row in survey.environments)
    words = {
        "error": "with an error",
        "warning": "with a warning",
        "ok": "ok",
        "skipped": "not examined",
        "unused": "without TensorFlow or JAX",
    }
    parts = [f"{counts[status]} {word}" for status, word in words.items() if counts[status]]
    total, kernels = len(survey.environments), len(survey.kernels)
    sentences = [f"{total} environment{'s' * (total != 1)}{': ' * bool(parts)}{', '.join(parts)}."]
    sentences += [
        f"{kernels or 'No'} Jupyter kernel{'s' * (kernels > 1)}.",
        f"Judged from files, by the table of {survey.table_date}.",
    ]
    sentences += ["* is the one that `tfdoctor check` examines here."] * any(
        r.default for r in survey.environments
    )
    yield from terminal.prose(" ".join(sentences), style="dim")
