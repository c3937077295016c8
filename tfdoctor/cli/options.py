"""The options, which mean the same in every command that takes them."""

from enum import Enum
from typing import Annotated, Optional

import typer


class Format(str, Enum):
    text = "text"
    json = "json"
    markdown = "markdown"
    github = "github"
    junit = "junit"


class FailOn(str, Enum):
    error = "error"
    warning = "warning"
    never = "never"


def check_ids() -> tuple[str, ...]:
    """For the shell's completion."""
    from tfdoctor.knowledge.cards import card_ids

    return card_ids()


Python = Annotated[
    Optional[str],
    typer.Option(
        "--python",
        metavar="PATH",
        help="An interpreter or an environment's folder. Default: the active one, .venv, or python3.",
    ),
]
Kernel = Annotated[
    Optional[str], typer.Option("--kernel", metavar="NAME", help="Examine what this Jupyter kernel runs.")
]
Static = Annotated[bool, typer.Option("--static", help="Import nothing: read versions, files and binaries.")]
Gpu = Annotated[bool, typer.Option("--gpu", help="Require a GPU: having none is an error.")]
Cpu = Annotated[bool, typer.Option("--cpu", help="The CPU is enough, whatever the team's policy says.")]
Only = Annotated[
    Optional[list[str]],
    typer.Option("--only", metavar="ID", help="Run only this probe. Repeat it, or list ids with commas."),
]
Platform = Annotated[
    Optional[str],
    typer.Option(
        "--platform",
        metavar="MAC",
        autocompletion=lambda: ["macos-arm64", "macos-x86_64"],
        help="Judge as on macos-arm64 or macos-x86_64, from any machine. Implies --static.",
    ),
]
Macos = Annotated[
    Optional[str],
    typer.Option(
        "--macos", metavar="VERSION", help="Judge as on this macOS, such as 14.4. Implies --static."
    ),
]
FormatOption = Annotated[Format, typer.Option("--format", help="What to print on stdout.")]
FailOnOption = Annotated[
    Optional[FailOn],
    typer.Option(
        "--fail-on", help="The least severity that gives exit status 1. Default: the team's policy, or error."
    ),
]
FailOnWithoutPolicy = Annotated[
    FailOn, typer.Option("--fail-on", help="The least severity that gives exit status 1.")
]
Ignore = Annotated[
    Optional[list[str]],
    typer.Option(
        "--ignore",
        metavar="ID",
        autocompletion=check_ids,
        help="Silence a check. Repeat it, or list ids with commas.",
    ),
]
Timeout = Annotated[
    Optional[float],
    typer.Option("--timeout", metavar="SECONDS", help="The deadline for each step in a child. Default: 120."),
]
Verbose = Annotated[bool, typer.Option("--verbose", "-v", help="Also list what passed and what was skipped.")]


def split_ids(values: Optional[list[str]]) -> list[str]:
    return [id.strip() for value in values or () for id in value.split(",") if id.strip()]
