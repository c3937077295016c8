"""The entries of Julia's [compat], as Pkg's `semver_spec` reads them."""

from __future__ import annotations

import re

_VERSION = r"v?([0-9]{1,9}(?:\.[0-9]{1,9}){0,2})"
_SINGLE = re.compile(rf"([~^]?|(?:>=|≥|=|<)\s*v?){_VERSION}")
_HYPHEN = re.compile(rf"{_VERSION}\s+-\s+{_VERSION}")


def from_julia(text: str) -> tuple[str, ...]:
    """Standard specifiers, of which any one will do: Julia's comma means "or". Raises ValueError."""
    return tuple(dict.fromkeys(_range(part.strip()) for part in text.split(",")))


def _range(text: str) -> str:
    if hyphen := _HYPHEN.fullmatch(text):
        return f">={hyphen[1]},<{_past(_numbers(hyphen[2]))}"
    single = _SINGLE.fullmatch(text)
    if single is None or _numbers(single[2]) == [0, 0, 0]:
        raise ValueError(text)
    operator, version, numbers = single[1].rstrip("v").strip(), single[2], _numbers(single[2])
    if operator == "<" and not any(numbers):
        raise ValueError(text)
    if operator == "~":
        return f">={version},<{_past(numbers[:2])}"
    if operator in ("", "^"):
        leading = next((index for index, number in enumerate(numbers) if number), len(numbers))
        return f">={version},<{_past(numbers[: leading + 1])}"
    return {"=": "==", "≥": ">="}.get(operator, operator) + version


def _numbers(version: str) -> list[int]:
    return [int(number) for number in version.split(".")]


def _past(numbers: list[int]) -> str:
    """The first version that does not start with these."""
    return ".".join(map(str, [*numbers[:-1], numbers[-1] + 1]))
