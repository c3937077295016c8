"""`tfdoctor fix`"""

import signal
import sys
from contextlib import ExitStack
from typing import TYPE_CHECKING, Annotated

import typer

from tfdoctor.cli import options
from tfdoctor.cli.output import complain, finish
from tfdoctor.records.errors import Interrupted

if TYPE_CHECKING:
    from tfdoctor.records.report import Report


def fix(
    python: options.Python = None,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Apply the plan without asking.")] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only print the plan.")] = False,
    undo: Annotated[bool, typer.Option("--undo", help="Take back the last fix of this environment.")] = False,
    gpu: Annotated[
        bool, typer.Option("--gpu", help="Require the GPU, and add the plugin if it is missing.")
    ] = False,
    cpu: Annotated[
        bool, typer.Option("--cpu", help="Use the CPU: remove the plugin, and remember that.")
    ] = False,
    static: options.Static = False,
    platform: options.Platform = None,
    macos: options.Macos = None,
    format: options.FormatOption = options.Format.text,
    fail_on: options.FailOnOption = None,
    ignore: options.Ignore = None,
    timeout: options.Timeout = None,
    verbose: options.Verbose = False,
) -> None:
    """Apply the plan that `check` prints, then check again.

    Shows the plan and asks first. Restores the environment if the installer fails.
    """
    from tfdoctor.api import fix as api
    from tfdoctor.render.terminal import spinner

    # A CI job that is cancelled gets its environment restored too.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with ExitStack() as spinning:
        show = spinning.enter_context(spinner())

        def confirm(proposal: "Report") -> bool:
            nonlocal show
            spinning.close()
            if dry_run:
                finish(proposal, format, fail_on, verbose)
            if not (yes or proposal.repair):  # nobody is asked about a plan that will be refused
                _ask(proposal, verbose)
            show = spinning.enter_context(spinner())
            return True

        try:
            report = api.fix(
                python,
                confirm=confirm,
                gpu=gpu,
                cpu=cpu,
                undo=undo,
                static=static,
                platform=platform,
                macos=macos,
                ignore=options.split_ids(ignore),
                timeout=timeout,
                progress=lambda doing: show(doing),
            )
        except Interrupted as interruption:
            spinning.close()
            complain(str(interruption))
            raise
    finish(report, format, fail_on, verbose)


def _ask(proposal: "Report", verbose: bool) -> None:
    """On stderr, so that stdout holds the closing report and nothing else."""
    from tfdoctor.records.errors import DoctorError
    from tfdoctor.render.terminal import Terminal
    from tfdoctor.render.text import report_text

    if not (sys.stdin and sys.stdin.isatty()):
        raise DoctorError(
            "there is no terminal to ask in: see the plan with --dry-run, and apply it with --yes"
        )
    sys.stderr.write(report_text(proposal, Terminal.of(sys.stderr), verbose))
    if not typer.confirm("\nGo ahead?", err=True):
        complain("nothing was changed")
        raise typer.Exit(proposal.exit_status())
