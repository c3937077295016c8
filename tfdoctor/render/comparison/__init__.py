"""The answer to `compare`."""

from __future__ import annotations

from tfdoctor import __version__
from tfdoctor.model.comparison import Comparison
from tfdoctor.render.comparison.spreadsheet import comparison_csv
from tfdoctor.render.comparison.text import comparison_text
from tfdoctor.render.json import SCHEMA, dump
from tfdoctor.render.terminal import Terminal


def render_comparison(comparison: Comparison, format: str, terminal: Terminal, verbose: bool = False) -> str:
    if format == "json":
        parts = {name: part for name, part in vars(comparison).items() if name != "traits"}
        return dump({"schema": SCHEMA, "tfdoctor": __version__, "status": comparison.status, **parts})
    if format == "csv":
        return comparison_csv(comparison)
    if format != "text":
        raise ValueError("format must be text, json or csv")
    return comparison_text(comparison, terminal, verbose)
