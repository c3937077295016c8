"""What a terminal can show, and text made safe for it."""

from __future__ import annotations

import os
import re
import shutil
import sys
import textwrap
from collections.abc import Iterable
from typing import TextIO

from tfdoctor.model.frozen import frozen

_CODES = {
    "bold": "1",
    "dim": "2",
    "red": "1;31",
    "green": "1;32",
    "yellow": "1;33",
    "blue": "1;34",
    "cyan": "36",
}
_ESCAPE_SEQUENCE = re.compile(r"\x1b\[[0-?]*[ -/]*[@-~]")
_PLAIN_SIGNS = str.maketrans({"✗": "x", "✓": "+", "·": "-", "│": "|", "•": "*"})
_WIDEST = 100
_COMMAND = re.compile(r"`[^`]+`")
_GLUE = "\0"  # as_text leaves none


def as_text(text: str) -> str:
    """One line in which nothing acts on a terminal, since paths and programs' output can hold anything."""
    text = _ESCAPE_SEQUENCE.sub("", text).replace("\t", "  ")
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in text)


def _takes_escapes(stream: TextIO) -> bool:
    """A Windows console prints them as they are, until it is asked not to."""
    if sys.platform != "win32":
        return True
    import ctypes
    import msvcrt

    kernel, virtual_terminal = ctypes.WinDLL("kernel32"), 0x4
    handle, mode = ctypes.c_void_p(msvcrt.get_osfhandle(stream.fileno())), ctypes.c_ulong()
    return bool(
        kernel.GetConsoleMode(handle, ctypes.byref(mode))
        and kernel.SetConsoleMode(handle, mode.value | virtual_terminal)
    )


@frozen
class Terminal:
    width: int = 80
    colour: bool = False
    unicode: bool = True

    @classmethod
    def of(cls, stream: TextIO) -> Terminal:
        shows_colour = stream.isatty() and os.environ.get("TERM") != "dumb" and _takes_escapes(stream)
        return cls(
            width=max(20, min(shutil.get_terminal_size().columns, _WIDEST)),
            colour=not os.environ.get("NO_COLOR") and (shows_colour or bool(os.environ.get("FORCE_COLOR"))),
            unicode="utf" in (stream.encoding or "").lower(),
        )

    def sign(self, sign: str) -> str:
        return sign if self.unicode else sign.translate(_PLAIN_SIGNS)

    def paint(self, text: str, style: str | None) -> str:
        return f"\x1b[{_CODES[style]}m{text}\x1b[0m" if self.colour and style else text

    def prose(
        self, text: str, indent: str = "", style: str | None = None, hang: str | None = None
    ) -> list[str]:
        """Wrapped between words only: a path, a symbol or a `command` must stay whole, to be copied."""
        lines = textwrap.wrap(
            _COMMAND.sub(lambda command: command[0].replace(" ", _GLUE), as_text(text)),
            self.width,
            initial_indent=indent,
            subsequent_indent=indent if hang is None else hang,
            break_long_words=False,
            break_on_hyphens=False,
        )
        return [self.paint(line.replace(_GLUE, " "), style) for line in lines]

    def listing(self, items: Iterable[str], style: str | None = None) -> list[str]:
        """Wrapped between the items, unless one is too long for a line."""
        dot, lines = self.sign(" ·"), [""]
        for item in map(as_text, items):
            if lines[-1] and len(f"{lines[-1]} {item}{dot}") > self.width:
                lines.append("")
            lines[-1] = f"{lines[-1]} {item}{dot}".lstrip()
        lines[-1] = lines[-1].removesuffix(dot)
        return [part for line in lines for part in self.prose(line, style=style)]

    def verbatim(self, text: str, indent: str, style: str | None = None) -> str:
        return indent + self.paint(as_text(text), style)
