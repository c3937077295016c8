"""The report as JSON, schema 1. Keys may be added, never removed or retyped."""

from __future__ import annotations

import json
from typing import Any

from tfdoctor import __version__
from tfdoctor.records.report import Report

SCHEMA = 1


def report_json(report: Report) -> str:
    head = dump(
        {
            "schema": SCHEMA,
            "tfdoctor": __version__,
            "table_date": report.table_date,
            "subject": report.subject,
            "versions": report.versions,
            "status": report.status,
            "findings": report.findings,
            "ignored": report.ignored,
            "passed": report.passed,
            "skipped": report.skipped,
            "probes": report.probes,
            "plan": report.plan,
            "repair": report.repair,
        }
    )
    # A line for each part of the facts. They are long, and an indent would rule out the fast encoder.
    parts = vars(report.facts).items() if report.facts else ()
    lines = ",\n".join(f'    "{name}": {json.dumps(part, default=vars)}' for name, part in parts)
    facts = f"{{\n{lines}\n  }}" if lines else "{}"
    return head.removesuffix("\n}\n") + f',\n  "facts": {facts}\n}}\n'


def dump(document: Any) -> str:
    """ASCII only, so that it survives any encoding of stdout and holds no terminal escape."""
    return json.dumps(document, indent=2, default=vars) + "\n"
