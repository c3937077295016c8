"""`tfdoctor envs`"""

import os
import sys
from enum import Enum
from typing import Annotated, Optional

import typer

from tfdoctor.cli import options
from tfdoctor.cli.output import emit
from tfdoctor.render.terminal import Terminal


class ListFormat(str, Enum):
    text = "text"
    json = "json"


def envs(
    folders: Annotated[
        Optional[list[str]],
        typer.Argument(metavar="[FOLDER...]", help="More folders to look in, such as that of your projects."),
    ] = None,
    platform: options.Platform = None,
    macos: options.Macos = None,
    format: Annotated[
        ListFormat, typer.Option("--format", help="What to print on stdout.")
    ] = ListFormat.text,
    fail_on: options.FailOnWithoutPolicy = options.FailOn.never,
    ignore: options.Ignore = None,
    timeout: Annotated[
        Optional[float],
        typer.Option(
            "--timeout", metavar="SECONDS", help="The time that each Python has to start. Default: 15."
        ),
    ] = None,
) -> None:
    """Which Python here is the wrong one?

    Finds this machine's environments and Jupyter kernels, and gives each a verdict from its files.
    Imports nothing from them, and changes nothing.
    """
    from tfdoctor.api import envs as api
    from tfdoctor.render.survey import render_survey
    from tfdoctor.render.terminal import spinner

    with spinner() as progress:
        survey = api.envs(
            folders or (),
            platform=platform,
            macos=macos,
            ignore=options.split_ids(ignore),
            timeout=timeout,
            progress=progress,
        )
    next_step = api.next_step(survey, platform, macos)
    emit(render_survey(survey, format.value, Terminal.of(sys.stdout), os.path.expanduser("~"), next_step))
    raise typer.Exit(survey.exit_status(fail_on.value))
