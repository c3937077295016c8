"""`tfdoctor compat`"""

from enum import Enum
from typing import Annotated

import typer

from tfdoctor.cli.output import emit


class TableFormat(str, Enum):
    text = "text"
    json = "json"
    markdown = "markdown"


def compat(
    format: Annotated[
        TableFormat, typer.Option("--format", help="What to print on stdout.")
    ] = TableFormat.text,
) -> None:
    """Which TensorFlow, plugin and Python go together."""
    from tfdoctor.knowledge.compat import load_compat
    from tfdoctor.render.compat import compat_json, compat_markdown, compat_text
    from tfdoctor.render.json import dump

    table = load_compat()
    if format is TableFormat.json:
        emit(dump(compat_json(table)))
    else:
        emit(compat_markdown(table) if format is TableFormat.markdown else compat_text(table), format.value)
