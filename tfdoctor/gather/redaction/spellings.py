"""Regular expressions for a name or a path in each form that a program may print it in."""

from __future__ import annotations

import re
import unicodedata

ONE_SEPARATOR = r"(?:\\?/|\\{1,4}(?!u002f)|%(?:25)?(?:2[Ff]|5[Cc])|\\u002f)"
SEPARATOR = rf"(?:{ONE_SEPARATOR}{{1,2}})"
# An escape ends in a letter or a digit, yet what follows it starts a word.
AFTER_ESCAPE = (
    r"(?<=%[0-9a-fA-F]{2})|(?<=%25[0-9a-fA-F]{2})|(?<=\\[nrt])|(?<=\\u[0-9a-fA-F]{4})"
    r"|(?<=\x1b\[m)|(?<=\[\dm)|(?<=[\[;]\d\dm)|(?<=;\dm)"
)
WORD_START = rf"(?:(?<![^\W_])|{AFTER_ESCAPE})"
WORD_END = r"(?![^\W\d_])"


def spelled(text: str) -> str:
    """As it is, URL-quoted, or escaped by JSON, Python, C or a shell; with its accents in either form."""
    composed, apart = (unicodedata.normalize(form, text) for form in ("NFC", "NFD"))
    bare = "".join(character for character in apart if not unicodedata.combining(character))
    forms = dict.fromkeys(filter(None, [text, composed, apart, bare]))
    return "(?:" + "|".join("".join(map(_character, form)) for form in forms) + ")"


def spelled_path(parts: list[str]) -> str:
    return SEPARATOR.join(map(spelled, parts))


def _character(character: str) -> str:
    if character.isascii() and character.isalnum():
        return character
    forms = [re.escape(character)]
    for each in dict.fromkeys(c for c in (character, character.lower(), character.upper()) if len(c) == 1):
        data = each.encode("utf-8", "surrogatepass")
        units = each.encode("utf-16-be", "surrogatepass").hex()
        forms += [
            "".join(f"%(?:25)?{byte:02x}" for byte in data),
            "".join(rf"\\{{1,2}}x{byte:02x}" for byte in data),
            "".join(rf"\\{{1,2}}{byte:03o}" for byte in data),
            "".join(rf"\\{{1,2}}u{units[at : at + 4]}" for at in range(0, len(units), 4)),
            rf"\\{{1,2}}x{ord(each):02x}",
        ]
    if character in " .-_":  # a kernel, a wheel or a folder is named with whichever it allows
        forms += [r"[ .+_-]", r"\\ "]
    elif character.isascii():
        forms.append(rf"\\{re.escape(character)}")
    return f"(?:{'|'.join(dict.fromkeys(forms))})"
