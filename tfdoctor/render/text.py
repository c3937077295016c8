"""A report or a check's card for a person: the verdict on one screen, with commands that paste."""

from __future__ import annotations

from collections.abc import Iterator

from tfdoctor.knowledge.cards import Card
from tfdoctor.records.report import Finding, Plan, Repair, Report
from tfdoctor.render import words
from tfdoctor.render.terminal import Terminal

_MARKS = {"error": ("✗", "red"), "warning": ("!", "yellow"), "info": ("•", "blue")}
_BASES = {
    "observed": "seen here",
    "files": "read from the files on disk",
    "table": "expected from the compatibility table",
}


def report_text(report: Report, terminal: Terminal, verbose: bool = False) -> str:
    blocks = [list(_repair(report.repair, terminal))] if report.repair else []
    blocks.append(_heading(report, terminal))
    if report.probes:
        from tfdoctor.render.probes import probe_lines

        blocks.append(probe_lines(report, terminal, verbose))
    blocks += [list(_finding(finding, report, terminal, verbose)) for finding in report.findings]
    if report.status == "ok" and report.all_clear and not report.passed:
        blocks.append(terminal.prose(report.all_clear))  # nothing was checked, so this is no clean bill
    elif report.status == "ok" and report.all_clear:
        blocks.append(terminal.prose(f"{terminal.sign('✓')} {report.all_clear}", style="green", hang="  "))
    if report.plan:
        blocks.append(list(_plan(report.plan, terminal)))
    if verbose:
        blocks.append(list(_details(report, terminal)))
    blocks.append(terminal.listing(_tally(report, verbose), "dim"))
    if report.status != "ok":
        blocks[-1].append(terminal.verbatim(f"More: tfdoctor explain {report.findings[0].id}", "", "dim"))
    return "\n\n".join("\n".join(block) for block in blocks if block) + "\n"


def _shorten(report: Report, text: str) -> str:
    home = report.facts.shell.home if report.facts else ""
    return text.replace(f" {home}/", " ~/") if len(home) > 1 else text


def _heading(report: Report, terminal: Terminal) -> list[str]:
    dot = terminal.sign(" · ")
    versions = dot.join(words.versions(report))
    examined = _shorten(report, dot.join(words.environment(report.facts))) if report.facts else ""
    lines = [line for text in (report.subject, examined) for line in terminal.prose(text, style="bold")]
    return [*lines, *terminal.prose(versions)]


def _finding(finding: Finding, report: Report, terminal: Terminal, verbose: bool) -> Iterator[str]:
    mark, colour = _MARKS[finding.severity]
    yield from terminal.prose(
        f"{terminal.sign(mark)} {finding.title}  [{finding.id}]", style=colour, hang="  "
    )
    yield from terminal.prose(_shorten(report, f" {finding.detail}")[1:], "  ")
    if finding.location:
        yield terminal.verbatim(f"at {words.place(finding)}", "  ", "dim")
    for line in _quoted(finding, verbose):
        yield terminal.verbatim(line, terminal.sign("  │ "), "dim")
    if verbose:
        yield from terminal.prose(f"How it is known: {_BASES[finding.basis]}.", "  ", "dim")
    fix = finding.fix
    if (report.plan and finding.id in report.plan.cures) or (finding.severity == "info" and not verbose):
        return
    lines = words.fix_lines(finding)
    yield from terminal.prose(fix.summary.rstrip(".") + ":" if lines else fix.summary, "  ")
    yield from (terminal.verbatim(line, "    ", "cyan") if line else "" for line in lines)


def _quoted(finding: Finding, verbose: bool) -> list[str]:
    whole = finding.evidence.get("output") if verbose else None
    return str(whole).splitlines() if whole else words.quoted(finding)


def _plan(plan: Plan, terminal: Terminal) -> Iterator[str]:
    yield from _steps(plan, plan.summary + (":" if plan.commands else "."), terminal)
    for other in filter(None, (plan.successor, plan.cpu_alternative)):
        yield from _steps(other, f"Or {other.summary[0].lower()}{other.summary[1:]}:", terminal)


def _steps(plan: Plan, lead: str, terminal: Terminal) -> Iterator[str]:
    yield from terminal.prose(lead, style="bold")
    yield from (terminal.verbatim(command, "  ", "cyan") for command in plan.commands)
    if plan.breaks:
        yield from terminal.prose(f"This leaves unmet: {'; '.join(plan.breaks)}.")
    yield from terminal.prose(" ".join(plan.notes))


def _repair(repair: Repair, terminal: Terminal) -> Iterator[str]:
    if repair.commands:
        yield from terminal.prose("Ran:", style="bold")
        yield from (terminal.verbatim(command, "  ") for command in repair.commands)
    if repair.cured:
        yield from terminal.prose(
            f"{terminal.sign('✓')} Cured: {', '.join(repair.cured)}", style="green", hang="  "
        )
    yield from (line for note in repair.notes for line in terminal.prose(note))


def _details(report: Report, terminal: Terminal) -> Iterator[str]:
    if report.facts:
        python = report.facts.interpreter
        yield from terminal.prose(f"Examined: {python.executable} (from {python.chosen_by})", hang="  ")
    if report.policy_file:
        yield from terminal.prose(f"Policy: {report.policy_file}", hang="  ")
    if report.ignored:
        yield from terminal.prose(
            f"Ignored: {', '.join(finding.id for finding in report.ignored)}", hang="  "
        )
    yield from terminal.prose(f"Passed: {', '.join(report.passed) or 'none'}", hang="  ")
    for reason in dict.fromkeys(skipped.reason for skipped in report.skipped):
        ids = ", ".join(skipped.id for skipped in report.skipped if skipped.reason == reason)
        yield from terminal.prose(f"Skipped ({reason}): {ids}", hang="  ")


def _tally(report: Report, verbose: bool) -> list[str]:
    parts = words.counts(report)
    if report.skipped and not verbose:
        parts[-1] += " (-v lists them)"
    return [*parts, words.table(report)]


_MEANINGS = {
    "error": "Usually an error: it won't run, or gives wrong numbers.",
    "warning": "Usually a warning: a known limit or risk.",
    "info": "A note: it needs no action.",
}


def card_text(card: Card, terminal: Terminal) -> str:
    blocks = [
        [
            *terminal.prose(f"{card.title}  [{card.id}]", style="bold"),
            *terminal.prose(_MEANINGS[card.severity], style="dim"),
        ],
        terminal.prose(card.about),
        [*terminal.prose("What to do:", style="bold"), *terminal.prose(card.fix, "  ")],
    ]
    if card.sources:
        sources = [terminal.verbatim(source, "  ") for source in card.sources]
        blocks.append([*terminal.prose("Sources:", style="bold"), *sources])
    return "\n\n".join("\n".join(block) for block in blocks) + "\n"
