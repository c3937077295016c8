"""Hides what is personal by its shape, in each form that a program may print: homes, disks and addresses."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable, Iterable
from typing import Union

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


Rule = tuple["re.Pattern[str]", Union[str, Callable[["re.Match[str]"], str]]]

_PUBLIC = re.compile(
    r"(?i)(?:[\w-]+\.)*(?:(?:pypi|pythonhosted|python|tensorflow|numpy|scipy|anaconda|conda-forge|llvm|openxla)"
    r"\.org|(?:github|githubusercontent|apple|anaconda|stackoverflow)\.com|keras\.io|(?:jax|protobuf)\.dev"
    r"|(?:jax|numpy)\.readthedocs\.io|developers\.google\.com|astral\.sh)|localhost|127\.0\.0\.1"
)
_PATH_START = rf"(?:(?<![\w.~-])|(?<=\s-[LIF])|{AFTER_ESCAPE})"
_PART = (
    r"(?:(?!%(?:25)?(?:2[Ff]|5[Cc]))(?:[\w.@+%$-]|['\u2019](?=\w)|~(?=\d)|\\u(?!002f)[0-9a-f]{4}|\\ )){1,120}"
)
# Only a separator after it shows that a space belongs to the folder's name.
_FOLDER = rf"(?:{_PART}(?: {_PART}){{1,4}}(?={ONE_SEPARATOR})|{_PART})"
_MAC = r"(?:MacBook|iMac|MBP|MBA|Mac[ -](?:mini|Studio|Pro))"


class _Numbered:
    """Two different things must stay two, or a verdict that compares them would change."""

    def __init__(self, template: str, kept: Callable[[str], object] = lambda name: False) -> None:
        self._template, self._kept = template, kept
        self._numbers: dict[str, int] = {}

    def of(self, name: str) -> str:
        if self._kept(name):
            return name
        return self._template.format(self._numbers.setdefault(name.lower(), len(self._numbers) + 1))

    def __call__(self, match: re.Match[str]) -> str:
        return match[1] + self.of(match[2])


def home_rules(home: str, others: Iterable[str]) -> list[Rule]:
    """A shell reads `~` as its user's home, so a command from the report pastes on the machine itself."""
    marks = {home: "~", **{other: f"/HOME{number}" for number, other in enumerate(others, 1)}}
    # One can lie inside another.
    return [rule for path in sorted(marks, key=len, reverse=True) for rule in _home_rules(path, marks[path])]


def _home_rules(home: str, mark: str) -> list[Rule]:
    parts = [part for part in re.split(r"[/\\]", home) if part]
    has_drive = bool(parts) and parts[0].endswith(":")
    if len(parts) <= has_drive:
        return []
    path = rf"{'' if has_drive else ONE_SEPARATOR}{spelled_path(parts)}(?![\w@~-]|\.\w)"
    rules: list[Rule] = [(re.compile(_PATH_START + path, re.I), mark)]
    return [*rules, (re.compile(path, re.I), "/HOME")] if len(parts) > 1 else rules


def address_rules(known: Iterable[str]) -> list[Rule]:
    server = _Numbered("server{}.example", _PUBLIC.fullmatch)

    def url(match: re.Match[str]) -> str:
        # A private index may keep its token, or its owner's name, in the path.
        rest = match[3] if _PUBLIC.fullmatch(match[2]) else "/" * bool(match[3])
        return f"{match[1]}{server.of(match[2])}{rest}"

    scheme = r"(?<=[a-z0-9])(?<!file)(?::|%3A)(?:\\?/|%2F){2}"
    address = rf"({scheme})(?:[^/\s]{{1,2000}}(?:@|%40))?([\w.-]+|\[[\da-f:]+\])([^\s'\"<>);]*)"
    patterns = [
        r"(\bhost=['\"])([\w.-]+)",
        r"()(?<![\w.])((?:192\.168|172\.(?:1[6-9]|2\d|3[01]))\.\d{1,3}\.\d{1,3})\b",
        r"()(?<![\w.])(10(?:\.\d{1,3}){3})(?=:\d)",  # without a port, it could be a version
        *(rf"({WORD_START})({spelled(host)})(?!\w)" for host in sorted(known, key=len, reverse=True)),
    ]
    email = r"(?<![\w.%+-])[\w.%+-]{1,64}(?:@|%40)(?:[A-Za-z0-9-]{1,63}\.){1,6}[A-Za-z]{2,24}\b"
    servers: list[Rule] = [(re.compile(pattern, re.I), server) for pattern in patterns]
    return [*servers, (re.compile(address, re.I), url), (re.compile(email), "EMAIL")]


def shape_rules() -> list[Rule]:
    person = _Numbered("USER{}", {"Shared", "Public", "linuxbrew"}.__contains__)
    homes = rf"(?:{ONE_SEPARATOR}Users|(?<=:){SEPARATOR}users|{_PATH_START}{ONE_SEPARATOR}home){SEPARATOR}"
    rules: list[tuple[str, str | Callable[[re.Match[str]], str]]] = [
        (rf"({homes})({_FOLDER})", person),
        (rf"({ONE_SEPARATOR}Volumes{SEPARATOR})({_FOLDER})", _Numbered("DISK{}", "Data".__eq__)),
        (rf"(var{SEPARATOR}folders{SEPARATOR})([\w+-]{{2}}{SEPARATOR}[\w+-]+)", _Numbered("xx/TEMP{}")),
        (rf"(pytest-of-)({_PART})", r"\1USER"),
        (rf"({ONE_SEPARATOR}OneDrive(?: - |-))({_FOLDER})", _Numbered("COMPANY{}")),
        (r"(?<![\w-])[\w-]{1,63}-\w{1,63}\.(?:local|lan|localdomain|home|internal)\b(?!\.\w)", "HOST"),
        (
            rf"(?<![\w-])\w[\w-]{{0,62}}(?:-|['\u2019]s ){_MAC}(?: Pro| Air)?[\w-]{{0,40}}(?:\.local\b)?",
            "HOST",
        ),
        (rf"\b{_MAC}(?:-Pro|-Air)?-(?:de|von|van|di|af|do|da)-[\w-]{{1,40}}", "HOST"),
        (
            r"(?i)((?:serial[ _-]?(?:number|no\b)|hardware uuid|udid)[^:=\n]{0,12}[:=] *\"?)[\w-]{6,}",
            r"\1SERIAL",
        ),
        (r"(?i)(?<![\w:])(?:[0-9a-f]{2}:){5}[0-9a-f]{2}(?![\w:])", "SERIAL"),
    ]
    return [(re.compile(pattern), replacement) for pattern, replacement in rules]
