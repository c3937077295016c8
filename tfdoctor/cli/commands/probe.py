"""`tfdoctor probe`"""

import re
import sys
from typing import Annotated, Optional

import typer

from tfdoctor.cli import options
from tfdoctor.cli.output import complain, emit, finish
from tfdoctor.records.errors import DoctorError

_UNITS = {"K": 2**10, "M": 2**20, "G": 2**30, "T": 2**40}


def probe(
    python: options.Python = None,
    gpu: options.Gpu = False,
    only: options.Only = None,
    list_them: Annotated[bool, typer.Option("--list", help="Name the probes, and run none.")] = False,
    thorough: Annotated[
        bool, typer.Option("--thorough", help="Run the long versions: sequences of 1000, and more steps.")
    ] = False,
    model: Annotated[
        Optional[str],
        typer.Option(
            "--model",
            metavar="FILE",
            help="Probe your own model: a .keras or .h5 file, or package.module:function.",
        ),
    ] = None,
    inputs: Annotated[
        Optional[str],
        typer.Option(
            "--inputs", metavar="FILE", help="A batch for --model, as .npz. Default: made-up inputs."
        ),
    ] = None,
    trust_model: Annotated[
        bool, typer.Option("--trust-model", help="Let the model's file run code, as a Lambda layer does.")
    ] = False,
    reproducer: Annotated[
        Optional[str],
        typer.Option(
            "--reproducer", metavar="FILE", help="Write a script that shows the fault, for a bug report."
        ),
    ] = None,
    memory_cap: Annotated[
        Optional[str],
        typer.Option(
            "--memory-cap", metavar="SIZE", help="Stop a child that takes more, such as 8GB or 500MB."
        ),
    ] = None,
    format: options.FormatOption = options.Format.text,
    fail_on: options.FailOnOption = None,
    ignore: options.Ignore = None,
    timeout: options.Timeout = None,
    verbose: options.Verbose = False,
) -> None:
    """Can this GPU's numbers be trusted?

    Runs small workloads on the GPU in child processes, compares them with TensorFlow without the plugin
    (for JAX, with NumPy and the CPU), and tries the known cures on whatever fails. With --model, does that
    for your own Keras model, and names the layer that goes wrong. Takes about a minute. Changes nothing.
    """
    from tfdoctor.api import probe as api
    from tfdoctor.render.terminal import spinner

    if list_them:
        from tfdoctor.render.probe_list import probe_list
        from tfdoctor.render.terminal import Terminal

        ids = api.probe_ids(options.split_ids(only))
        emit(probe_list(ids, format.value, Terminal.of(sys.stdout)), format.value)
        return
    with spinner() as progress:
        report = api.probe(
            python,
            gpu=gpu,
            only=options.split_ids(only),
            thorough=thorough,
            model=model,
            inputs=inputs,
            trust_model=trust_model,
            reproducer=reproducer,
            memory_cap=None if memory_cap is None else _size_in_bytes(memory_cap),
            ignore=options.split_ids(ignore),
            timeout=timeout,
            progress=progress,
        )
    if reproducer is not None and not any("reproducer" in finding.evidence for finding in report.findings):
        why = "nothing failed" if report.status == "ok" else "no script can show what failed"
        complain(f"{why}, so {reproducer} was not written")
    finish(report, format, fail_on, verbose)


def _size_in_bytes(text: str) -> int:
    match = re.fullmatch(r"(\d{1,9}(?:\.\d+)?) ?([KMGT])(?:I?B)?", text.strip().upper())
    if not match or not (size := int(float(match[1]) * _UNITS[match[2]])):
        raise DoctorError(f"--memory-cap takes a size with its unit, such as 8GB or 500MB, and not '{text}'")
    return size
