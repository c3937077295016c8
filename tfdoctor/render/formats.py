"""A report in the format that was asked for."""

from __future__ import annotations

from tfdoctor.records.report import Report
from tfdoctor.render.terminal import Terminal

FORMATS = ("text", "json", "markdown", "github", "junit")


def render(report: Report, format: str, terminal: Terminal, verbose: bool = False) -> str:
    if format == "json":
        from tfdoctor.render.json import report_json

        return report_json(report)
    if format == "markdown":
        from tfdoctor.render.markdown import report_markdown

        return report_markdown(report, verbose)
    if format == "github":
        from tfdoctor.render.ci import report_github

        return report_github(report)
    if format == "junit":
        from tfdoctor.render.ci import report_junit

        return report_junit(report)
    from tfdoctor.render.text import report_text

    return report_text(report, terminal, verbose)
