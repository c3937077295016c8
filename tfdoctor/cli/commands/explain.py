"""`tfdoctor explain`"""

import os
import sys
from pathlib import Path
from typing import Annotated, NoReturn, Optional

import typer

from tfdoctor.cli import options
from tfdoctor.cli.output import emit, finish
from tfdoctor.records.errors import DoctorError
from tfdoctor.render.terminal import Terminal


def explain(
    source: Annotated[
        Optional[str],
        typer.Argument(
            metavar="[FILE|-|ID]",
            autocompletion=options.check_ids,
            help="A log, a notebook or a crash report; - or nothing for standard input; or a check's id.",
        ),
    ] = None,
    python: Annotated[
        Optional[str],
        typer.Option(
            "--python", metavar="PATH", help="The environment that wrote the log, to settle the cause."
        ),
    ] = None,
    platform: options.Platform = None,
    macos: options.Macos = None,
    format: options.FormatOption = options.Format.text,
    fail_on: Annotated[
        Optional[options.FailOn],
        typer.Option(
            "--fail-on", help="The least severity that gives exit status 1. Default: error; never for an id."
        ),
    ] = None,
    ignore: options.Ignore = None,
    timeout: options.Timeout = None,
    verbose: options.Verbose = False,
) -> None:
    """What does this error mean, and what cures it?

    Give it a log, or pipe one in: python train.py 2>&1 | tfdoctor explain

    Given a check's id, it prints that check's card.
    """
    from tfdoctor.api import explain as api
    from tfdoctor.api.arguments import ids_to_ignore
    from tfdoctor.gather.policy import find_policy
    from tfdoctor.knowledge.cards import card_ids

    ignored = ids_to_ignore(options.split_ids(ignore))
    if source and source in card_ids() and not os.path.isfile(source):
        _print_card(source, format, fail_on or options.FailOn.never)
    is_piped = source in (None, "-")
    if is_piped and (sys.stdin is None or (source is None and sys.stdin.isatty())):
        raise DoctorError("give a log file or a check's id, or pipe a log in: pbpaste | tfdoctor explain")
    policy = find_policy()
    report = api.explain(
        sys.stdin.buffer if is_piped else Path(source or ""),
        name="standard input" if is_piped else None,
        python=python,
        platform=platform,
        macos=macos,
        ignore=ignored.union(policy.ignore),
        timeout=timeout,
    )
    finish(report, format, fail_on or options.FailOn(policy.fail_on), verbose)


def _print_card(id: str, format: options.Format, fail_on: options.FailOn) -> NoReturn:
    from tfdoctor.api.explain import explain_id
    from tfdoctor.knowledge.cards import load_card
    from tfdoctor.render.formats import render
    from tfdoctor.render.text import card_text

    report, terminal = explain_id(id), Terminal.of(sys.stdout)
    is_text = format is options.Format.text
    emit(
        card_text(load_card(id), terminal) if is_text else render(report, format.value, terminal),
        format.value,
    )
    # Reading the card of internal-error is not itself an internal error.
    raise typer.Exit(0 if fail_on is options.FailOn.never else min(report.exit_status(fail_on.value), 1))
