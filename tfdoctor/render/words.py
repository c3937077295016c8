"""The pieces of a report that every document format says in the same words."""

from __future__ import annotations

from collections.abc import Iterator

from tfdoctor.model.report import Finding, Plan, Report
from tfdoctor.render.terminal import as_text


def heading(report: Report) -> list[str]:
    parts = [report.subject] if report.subject else []
    if report.facts:
        python, host = report.facts.interpreter, report.facts.host
        system = " ".join(filter(None, ["macOS", host.macos])) if host.system == "Darwin" else host.system
        parts.append(f"Python {python.version} ({python.machine}) at {python.executable}, on {system}")
    versions = ", ".join(f"{name} {version}" for name, version in report.versions.items())
    return [as_text(part) for part in (*parts, versions) if part]


def tally(report: Report) -> str:
    counts = {word: sum(f.severity == word for f in report.findings) for word in ("error", "warning")}
    parts = [f"{count} {word}{'s' * (count > 1)}" for word, count in counts.items() if count]
    others = {"ignored": report.ignored, "passed": report.passed, "skipped": report.skipped}
    parts += [f"{len(items)} {word}" for word, items in others.items() if items]
    return ", ".join(parts) or "nothing found"


def place(finding: Finding) -> str:
    location = finding.location
    return as_text(location.file + (f":{location.line}" if location.line else "")) if location else ""


def quoted(finding: Finding) -> list[str]:
    """The end of what the failed program said."""
    evidence = finding.evidence
    text = str(evidence.get("line") or evidence.get("error") or evidence.get("output") or "")
    return [as_text(line)[:300] for line in text.splitlines() if line.strip()][-6:]


def fix_lines(finding: Finding) -> list[str]:
    code, commands = (finding.fix.code or "").splitlines(), finding.fix.commands
    return [as_text(line) for line in ([*code, *commands] if finding.location else [*commands, *code])]


def has_own_fix(finding: Finding, report: Report) -> bool:
    return finding.severity != "info" and not (report.plan and finding.id in report.plan.cures)


def described(finding: Finding) -> str:
    """As plain lines, for a reader who sees this finding alone."""
    lines = [
        as_text(finding.detail),
        *(f"> {line}" for line in quoted(finding)),
        as_text(finding.fix.summary),
    ]
    return "\n".join([*lines, *(f"    {line}" for line in fix_lines(finding))])


def steps(report: Report) -> Iterator[tuple[str, list[str]]]:
    """What `fix` did and what is left to do: each a sentence, with its commands."""
    if repair := report.repair:
        if repair.commands:
            yield "Ran:", [as_text(command) for command in repair.commands]
        if repair.cured:
            yield f"Cured: {', '.join(repair.cured)}.", []
        yield from ((as_text(note), []) for note in repair.notes)
    if report.plan:
        yield from _plan(report.plan, "")
        for other in filter(None, (report.plan.successor, report.plan.cpu_alternative)):
            yield from _plan(other, "Or: ")


def _plan(plan: Plan, lead: str) -> Iterator[tuple[str, list[str]]]:
    yield as_text(f"{lead}{plan.summary}{':' if plan.commands else '.'}"), list(map(as_text, plan.commands))
    if plan.breaks:
        yield as_text(f"This leaves unmet: {'; '.join(plan.breaks)}."), []
    if plan.notes:
        yield as_text(" ".join(plan.notes)), []
