"""Which system a heading, a sentence, a comment or a shell's test is about."""

from __future__ import annotations

import re
from typing import Literal, Optional

# "all" is a Mac among others. "intel" and "other" are not for Apple silicon. None: it does not say.
System = Optional[Literal["mac", "all", "intel", "other"]]

_MAC = r"(?:mac|macs|mac ?os ?x?|macbooks?|os ?x|darwin\d*|apple|metal)"
_SILICON = r"(?:(?:apple )?silicon|m[1-5]|m series|arm64|arm)"
_NOT = r"\b(?:non|not|except|without|other than|unless)(?: (?:on|for|a|an|using|you|are|have|use|running))* "
_INTEL = re.compile(rf"\b(?:intel|x86(?: 64)?)\b|{_NOT}{_SILICON}\b")
_OTHER = re.compile(
    r"\b(?:linux|ubuntu|debian|windows|win32|msys|mingw\d*|cygwin|wsl2?|cuda|nvidia|rocm|colab|kaggle|docker"
    r"|jetson|raspberry|tpu|other (?:systems?|platforms?|os|operating)|everyone else)\b"
)


def system_of(label: str) -> System:
    text = " ".join(re.findall(r"[a-z0-9]+", label[-400:].lower()))
    if re.search(rf"{_NOT}{_MAC}\b", text):
        return "other"
    affirmed = re.sub(rf"{_NOT}(?:{_SILICON}|intel)\b", "", text)
    is_silicon = re.search(rf"\b{_SILICON}\b", affirmed)
    is_mac = re.search(rf"\b{_MAC}\b", text)
    is_other = _OTHER.search(re.sub(rf"(?:{_NOT}|\bno ){_OTHER.pattern}", "", text))
    if _INTEL.search(re.sub(rf"{_NOT}intel\b", "", text)):
        return "all" if is_silicon else "intel"
    if is_mac or (is_silicon and not is_other):
        return "all" if is_other else "mac"
    return "other" if is_other else None


def system_tested(condition: str) -> System:
    """Of a test in code, such as `[ "$(uname)" != Darwin ]`."""
    system = system_of(re.sub(r"\bnot\b", "", condition))
    if not re.search(r"!=|(?:^|\s)(?:!|not)\s", condition) or system is None:
        return system
    return "other" if system in ("mac", "all") else None


def is_for_others(system: System) -> bool:
    return system in ("intel", "other")
