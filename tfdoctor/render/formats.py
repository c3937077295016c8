"""A report in the format that was asked for."""

from __future__ import annotations

from tfdoctor.records.report import Report
from tfdoctor.render.json import report_json
from tfdoctor.render.terminal import Terminal
from tfdoctor.render.text import report_text

FORMATS = ("text", "json", "markdown", "github", "junit")


def render(report: Report, format: str, terminal: Terminal, verbose: bool = False) -> str:
    if format in ("text", "json"):
        return report_json(report) if format == "json" else report_text(report, terminal, verbose)
    from tfdoctor.render import ci, documents

    if format == "markdown":
        return documents.report_markdown(report, verbose)
    return ci.report_github(report) if format == "github" else ci.report_junit(report)
