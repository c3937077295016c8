"""Writes to stdout and stderr, which may be closed, full or unable to encode a path."""

from __future__ import annotations

import io
import os
import sys
from contextlib import suppress
from dataclasses import replace
from typing import NoReturn

import typer

from tfdoctor.cli.options import FailOn, Format
from tfdoctor.records.errors import DoctorError
from tfdoctor.records.report import Report
from tfdoctor.render.formats import render
from tfdoctor.render.terminal import Terminal, as_text


def finish(report: Report, format: Format, fail_on: FailOn | None, verbose: bool) -> NoReturn:
    if fail_on:
        report = replace(report, fail_on=fail_on.value)
    emit(render(report, format.value, Terminal.of(sys.stdout), verbose), format.value)
    raise typer.Exit(report.exit_status())


def emit(document: str, format: str = "text") -> None:
    """Text for a person is in the locale's encoding. A file format is UTF-8, even on Windows."""
    try:
        if format != "text" and isinstance(sys.stdout, io.TextIOWrapper) and not sys.stdout.isatty():
            sys.stdout.reconfigure(encoding="utf-8")
        encoding = sys.stdout.encoding or "utf-8"
        sys.stdout.write(document.encode(encoding, "backslashreplace").decode(encoding))
        sys.stdout.flush()
    except OSError as error:
        # Python would try the flush again as it exits, and print a traceback.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if not isinstance(error, BrokenPipeError):  # `| head` has read all that it wants
            raise DoctorError(f"can't write the report: {error.strerror}") from error


def complain(message: str) -> None:
    if sys.stderr is None:  # print would take stdout instead
        return
    with suppress(OSError):
        print(f"tfdoctor: {as_text(message)}", file=sys.stderr)
