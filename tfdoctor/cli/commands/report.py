"""`tfdoctor report`"""

from typing import Annotated, Optional

import typer

from tfdoctor.cli import options
from tfdoctor.cli.output import complain, finish


def report(
    output: Annotated[
        Optional[str], typer.Option("--output", "-o", metavar="FILE", help="Save it here. Default: print it.")
    ] = None,
    probe: Annotated[bool, typer.Option("--probe", help="Run the probes too. Takes about a minute.")] = False,
    only: options.Only = None,
    python: options.Python = None,
    kernel: options.Kernel = None,
    static: options.Static = False,
    gpu: options.Gpu = False,
    cpu: options.Cpu = False,
    platform: options.Platform = None,
    macos: options.Macos = None,
    format: Annotated[
        Optional[options.Format],
        typer.Option("--format", help="Default: json, or markdown for a FILE that ends in .md."),
    ] = None,
    fail_on: options.FailOnWithoutPolicy = options.FailOn.never,
    ignore: options.Ignore = None,
    timeout: options.Timeout = None,
) -> None:
    """Save a report that is safe to post.

    It holds what `check` finds, and the facts behind it, with no user name, host name, home path or
    credential. Anyone can judge it again with `tfdoctor check FILE`, or compare it with others.
    """
    from tfdoctor.api import report as api
    from tfdoctor.render.terminal import spinner
    from tfdoctor.render.words import tally

    file = None if output == "-" else output
    with spinner() as progress:
        result = api.report(
            python,
            output=file,
            format=format.value if format else None,
            probe=probe,
            only=options.split_ids(only),
            kernel=kernel,
            static=static,
            gpu=gpu,
            cpu=cpu,
            platform=platform,
            macos=macos,
            ignore=options.split_ids(ignore),
            timeout=timeout,
            fail_on=fail_on.value,
            progress=progress,
        )
    if file is None:
        finish(result, format or options.Format.json, fail_on, verbose=False)
    complain(f"saved {file} ({tally(result)})")
    raise typer.Exit(result.exit_status())
