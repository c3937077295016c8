"""`tfdoctor check`"""

from typing import Annotated, Optional

import typer

from tfdoctor.cli import options
from tfdoctor.cli.output import finish
from tfdoctor.records.errors import DoctorError


def check(
    files: Annotated[
        Optional[list[str]],
        typer.Argument(
            metavar="[FILE...]",
            help="Project files or folders to judge for a Mac, or a saved report. - is standard input.",
        ),
    ] = None,
    python: options.Python = None,
    kernel: options.Kernel = None,
    static: options.Static = False,
    gpu: options.Gpu = False,
    cpu: options.Cpu = False,
    before_install: Annotated[
        bool,
        typer.Option(
            "--before-install", help="Judge only the machine and its Python, and say what to install."
        ),
    ] = False,
    platform: options.Platform = None,
    macos: options.Macos = None,
    python_version: Annotated[
        Optional[str],
        typer.Option("--python-version", metavar="3.12", help="Judge project files for this Python."),
    ] = None,
    with_siblings: Annotated[
        bool, typer.Option("--with-siblings", help="Judge each file as part of its folder, as a hook should.")
    ] = False,
    format: options.FormatOption = options.Format.text,
    fail_on: options.FailOnOption = None,
    ignore: options.Ignore = None,
    timeout: options.Timeout = None,
    verbose: options.Verbose = False,
) -> None:
    """Will TensorFlow start here, and use the GPU?

    Reads the environment's versions, files and binaries, then imports TensorFlow and tries the GPU in a
    child process. Changes nothing.

    Given requirements, a lock or a project's folder, it says what a Mac would get from them, on any system.
    Given a saved report, it judges that again.
    """
    from tfdoctor.api import check as api
    from tfdoctor.render.terminal import spinner

    if files and python:
        raise DoctorError("give either project files or --python; for files, --python-version picks a Python")
    with spinner() as progress:
        report = api.check(
            python,
            files=files or (),
            kernel=kernel,
            python_version=python_version,
            with_siblings=with_siblings,
            static=static,
            gpu=gpu,
            cpu=cpu,
            before_install=before_install,
            platform=platform,
            macos=macos,
            ignore=options.split_ids(ignore),
            timeout=timeout,
            progress=progress,
        )
    finish(report, format, fail_on, verbose)
