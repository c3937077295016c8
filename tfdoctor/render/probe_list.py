"""The answer to `probe --list`."""

from __future__ import annotations

from collections.abc import Sequence

from tfdoctor.knowledge.probes import PROBES, STACK_NAMES, Probe
from tfdoctor.records.errors import DoctorError
from tfdoctor.render.json import SCHEMA, dump
from tfdoctor.render.terminal import Terminal


def probe_list(ids: Sequence[str], format: str, terminal: Terminal) -> str:
    probes = [PROBES[id] for id in ids]
    if format == "json":
        return dump({"schema": SCHEMA, "probes": probes})
    if format == "markdown":
        return "\n".join(
            ["| Probe | For | What it runs | Raises |", "|---|---|---|---|", *map(_row, probes), ""]
        )
    if format != "text":
        raise DoctorError(f"--list has no results to give as {format}: use --format text, json or markdown")
    width = max(len(probe.id) for probe in probes) + 2
    lines = []
    for probe in probes:
        lines += terminal.prose(probe.about, probe.id.ljust(width), hang=" " * width)
        lines += terminal.prose(f"Raises {', '.join(probe.raises)}", " " * width, "dim")
    return "\n".join(lines) + "\n"


def _row(probe: Probe) -> str:
    return f"| `{probe.id}` | {STACK_NAMES[probe.stack]} | {probe.about} | {', '.join(probe.raises)} |"
