"""`tfdoctor compare`"""

import sys
from enum import Enum
from typing import Annotated

import typer

from tfdoctor.cli import options
from tfdoctor.cli.output import complain, emit
from tfdoctor.render.terminal import Terminal


class SheetFormat(str, Enum):
    text = "text"
    json = "json"
    csv = "csv"


def compare(
    reports: Annotated[
        list[str], typer.Argument(metavar="REPORT...", help="Saved reports, or folders that hold them.")
    ],
    format: Annotated[
        SheetFormat, typer.Option("--format", help="What to print on stdout.")
    ] = SheetFormat.text,
    fail_on: options.FailOnWithoutPolicy = options.FailOn.never,
    ignore: options.Ignore = None,
    verbose: Annotated[bool, typer.Option("--verbose", "-v", help="Shorten no list.")] = False,
) -> None:
    """Why does it work on that Mac, and not on this one?

    For two reports, lists what differs. For a team's, groups the machines by set-up, and names what the
    failing ones share. Each machine is called by its file's name. Needs pandas.
    """
    from tfdoctor.api import compare as api
    from tfdoctor.render.terminal import spinner

    with spinner() as progress:
        comparison = api.compare(reports, ignore=options.split_ids(ignore), progress=progress)
    from tfdoctor.render.comparison import render_comparison

    emit(render_comparison(comparison, format.value, Terminal.of(sys.stdout), verbose), format.value)
    if not (
        format is SheetFormat.text and sys.stdout.isatty()
    ):  # else the last lines on the screen have said it
        for each in comparison.left_out:
            complain(f"left out {each.file}: {each.reason}")
    raise typer.Exit(comparison.exit_status(fail_on.value))
