"""The report in a notebook's cell. It sets no background, so it suits light and dark themes."""

from __future__ import annotations

import html
import re
from collections.abc import Iterator, Sequence

from tfdoctor.records.report import Finding, Report
from tfdoctor.render import words
from tfdoctor.render.terminal import as_text

_COLOURS = {"error": "#d1242f", "warning": "#bf8700", "info": "#0969da"}
# Without these classes, Jupyter typesets whatever lies between two dollar signs.
_OPENING = '<div class="tfdoctor tex2jax_ignore mathjax_ignore">'


def report_html(report: Report) -> str:
    parts = [_OPENING, f"<p><b>tfdoctor: {words.tally(report)}</b></p>", *map(_prose, words.heading(report))]
    if report.probes:
        rows = [(p.id, p.outcome, f"{p.seconds:.1f} s", p.note) for p in report.probes]
        cells = ("".join(f'<td style="text-align:left">{_text(cell)}</td>' for cell in row) for row in rows)
        parts += ["<table>", *(f"<tr>{row}</tr>" for row in cells), "</table>"]
    for finding in report.findings:
        parts += _finding(finding, report)
    if report.status == "ok":
        parts.append(_prose(report.all_clear))
    for sentence, commands in words.steps(report):
        parts += [_prose(sentence), _block(commands)]
    if report.skipped:
        items = "".join(f"<li>{each.id}: {_text(each.reason)}</li>" for each in report.skipped)
        parts.append(f"<details><summary>What was skipped</summary><ul>{items}</ul></details>")
    return "\n".join([*filter(None, parts), "</div>"])


def _finding(finding: Finding, report: Report) -> Iterator[str]:
    yield f'<div style="border-left:4px solid {_COLOURS[finding.severity]};padding-left:1em;margin:1em 0">'
    yield f"<p><b>{finding.severity.capitalize()}: {_text(finding.title)}</b> <code>{finding.id}</code></p>"
    yield _prose(finding.detail)
    if finding.location:
        yield f"<p>At <code>{_text(words.place(finding))}</code></p>"
    yield _block(words.quoted(finding))
    if words.has_own_fix(finding, report):
        yield _prose(finding.fix.summary)
        yield _block(words.fix_lines(finding))
    yield "</div>"


def _text(text: str) -> str:
    return html.escape(as_text(text))


def _prose(text: str) -> str:
    return "<p>" + re.sub("`([^`]+)`", r"<code>\1</code>", _text(text)) + "</p>" if text else ""


def _block(lines: Sequence[str]) -> str:
    return "<pre>" + "\n".join(map(_text, lines)) + "</pre>" if lines else ""
