"""Writes commands so that they paste into the user's shell, whatever the paths hold."""

from __future__ import annotations

import re
import shlex
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar

from tfdoctor.records.machine import Shell

Vet = Callable[[Sequence[str]], Sequence[str]]
_VET: ContextVar[Vet] = ContextVar("vet", default=tuple)


@contextmanager
def vetting(vet: Vet) -> Iterator[None]:
    """Within the block, the words of every command go through `vet`, whichever check or plan writes it."""
    token = _VET.set(vet)
    try:
        yield
    finally:
        _VET.reset(token)


def short_path(shell: Shell, path: str) -> str:
    """Relative where it lies under the current folder. Never a bare word, which a tool might look up."""
    separator = "\\" if shell.dialect == "powershell" else "/"
    folder = shell.folder.rstrip(separator) + separator
    if path == shell.folder:
        return "."
    if folder == separator or not path.startswith(folder):
        return path
    relative = path[len(folder) :]
    return relative if relative.startswith(".") and shell.dialect == "posix" else f".{separator}{relative}"


def command_line(shell: Shell, words: Sequence[str]) -> str:
    words = _VET.get()(words)
    if shell.dialect == "powershell":
        quoted = [_powershell_word(word) for word in words]
        return ("& " if quoted[0] != words[0] else "") + " ".join(quoted)
    return " ".join(map(_posix_word, words))


def set_variable(shell: Shell, name: str, value: str) -> str:
    if shell.dialect == "powershell":
        return f"$env:{name} = {_powershell_literal(value)}"
    return f"export {name}={_posix_word(value)}"


def unset_variable(shell: Shell, name: str) -> str:
    return f"Remove-Item Env:{name}" if shell.dialect == "powershell" else f"unset {name}"


def write_file(shell: Shell, path: str, line: str) -> str:
    if shell.dialect == "powershell":
        return command_line(shell, ("Set-Content", "-LiteralPath", path, "-Value", line))
    path = _VET.get()([path])[0]
    return f"echo {_posix_word(line)} > {_posix_word(path)}"


def _posix_word(word: str) -> str:
    if word == "~" or word.startswith("~/"):  # a redacted report's home folder, for the shell to fill in
        return word[:2] + (_posix_word(word[2:]) if word[2:] else "")
    if word.isprintable():
        return shlex.quote(word)
    # A newline or an escape code must reach the tool, and not act on the terminal on its way.
    return "$'" + "".join(_escaped(character) for character in word) + "'"


def _escaped(character: str) -> str:
    if character.isprintable() and character not in "\\'":
        return character
    return "".join(f"\\x{byte:02x}" for byte in character.encode("utf-8", "surrogateescape"))


def _powershell_word(word: str) -> str:
    if word.startswith(("~\\", "~/")):
        return f"($HOME + {_powershell_literal(word[1:])})"
    if re.fullmatch(r"[\w.=:\\/-]+", word):
        return word
    if re.fullmatch(r"[^\"$`%!\u201c-\u201e]*[^\"$`%!\u201c-\u201e\\]", word):
        return f'"{word}"'  # cmd.exe reads this alike, and knows no single quotes
    return _powershell_literal(word)


def _powershell_literal(word: str) -> str:
    # PowerShell takes curly quotes for quotes too.
    return "'" + re.sub("(['\u2018\u2019\u201a\u201b])", r"\1\1", word) + "'"
