"""The report as Markdown, for an issue, a pull request or a job summary."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from tfdoctor.records.facts import Facts
from tfdoctor.records.report import Finding, Report
from tfdoctor.render import words
from tfdoctor.render.terminal import as_text

_SPAN = re.compile(r"(`[^`]+`)")
_SPECIAL = re.compile(r"[\\`*_\[\]<>|~&#$!]|^[-+=]|(?<=^\d)\.")


def report_markdown(report: Report, verbose: bool = False) -> str:
    blocks = [f"## tfdoctor: {words.tally(report)}", *map(_prose, words.heading(report))]
    if report.probes:
        rows = (
            f"| {_plain(p.id)} | {p.outcome} | {p.seconds:.1f} | {_plain(p.note)} |" for p in report.probes
        )
        blocks.append("\n".join(["| Probe | Outcome | Seconds | Note |", "|---|---|--:|---|", *rows]))
    for finding in report.findings:
        blocks += _finding(finding, report)
    if report.status == "ok":
        blocks.append(_prose(report.all_clear))
    for sentence, commands in words.steps(report):
        blocks += [_prose(sentence), _fenced(commands)]
    if report.facts and report.facts.origin.redacted:
        blocks += _setup(report.facts)
    blocks += _details(report, verbose)
    return "\n\n".join(filter(None, blocks)) + "\n"


def _finding(finding: Finding, report: Report) -> Iterator[str]:
    yield f"### {finding.severity.capitalize()}: {_prose(finding.title)} (`{finding.id}`)"
    yield _prose(finding.detail)
    if finding.location:
        yield f"At {_plain(words.place(finding))}"
    yield _fenced(words.quoted(finding))
    if words.has_own_fix(finding, report):
        yield _prose(finding.fix.summary)
        yield _fenced(words.fix_lines(finding))


def _setup(facts: Facts) -> Iterator[str]:
    rows = (f"| {_plain(name)} | {_plain(value)} |" for name, value in setup_rows(facts))
    yield "\n".join(["| Set-up | |", "|---|---|", *rows])
    if packages := [as_text(line) for line in package_lines(facts)]:
        yield from ("<details><summary>Packages</summary>", _fenced(packages), "</details>")


def _details(report: Report, verbose: bool) -> list[str]:
    lines = [f"- Ignored: `{finding.id}`" for finding in report.ignored]
    lines += [f"- Skipped `{each.id}`: {_prose(each.reason)}" for each in report.skipped]
    lines += [f"- Passed: {', '.join(report.passed)}"] if report.passed else []
    opening = f"<details{' open' * verbose}><summary>What was checked</summary>"
    return [opening, "\n".join(lines), "</details>"] if lines else []


def _plain(text: str) -> str:
    # A backslash does not stop GitHub from turning @name into a mention.
    return _SPECIAL.sub(r"\\\g<0>", as_text(text).strip()).replace("@", "@\u2060")


def _prose(text: str) -> str:
    """Code spans stay, since nothing in one is markup."""
    parts = _SPAN.split(as_text(text))
    return "".join(part if index % 2 else _keeping_spaces(part) for index, part in enumerate(parts)).strip()


def _keeping_spaces(text: str) -> str:
    return " " * text.startswith(" ") + _plain(text) + " " * (text.endswith(" ") and not text.isspace())


def _fenced(lines: Sequence[str]) -> str:
    if not lines:
        return ""
    fence = "`" * max(3, *(len(run) + 1 for run in re.findall("`*", "\n".join(lines))))
    return "\n".join([f"{fence}text", *lines, fence])


def setup_rows(facts: Facts) -> Iterator[tuple[str, str]]:
    host, python, origin = facts.host, facts.interpreter, facts.origin
    system = ["macOS" if host.system == "Darwin" else host.system, host.macos]
    system += [host.macos_build and f"({host.macos_build})", "(assumed)" * host.assumed]
    yield "System", " ".join(filter(None, system))
    machine = [host.chip, host.machine, host.model, f"{host.memory / 2**30:.0f} GB" if host.memory else None]
    machine += ["container" if host.container else "virtual machine" * host.virtual_machine]
    yield "Machine", ", ".join(filter(None, machine))
    yield "Python", f"{python.version}, {python.machine}, {python.kind}, managed by {facts.manager.tool}"
    yield from facts.shell.variables.items()
    if origin.tfdoctor:
        yield (
            "Gathered",
            f"{origin.time} by tfdoctor {origin.tfdoctor}, with the table of {origin.table_date}",
        )


def package_lines(facts: Facts) -> list[str]:
    return sorted(f"{each.name}=={each.version}" for each in facts.packages.distributions)
