"""Poetry's and conda's version ranges, as standard specifiers of which any one will do."""

from __future__ import annotations

import re
from collections.abc import Callable

from packaging.specifiers import SpecifierSet

_CLAUSE = re.compile(r"\s*(~=|===|[<>=!]=|[<>=^~]?)\s*v?([\w.*+!-]+)\s*,?")


def _specifier(text: str, translate: Callable[[str, str], str]) -> str:
    """`translate` turns an operator and a version into a standard clause. Raises ValueError."""
    text = text.strip().strip("()")
    if _CLAUSE.sub("", text).strip():
        raise ValueError(text)
    clauses = [translate(sign, version) for sign, version in _CLAUSE.findall(text) if version.strip(".*")]
    # Old tools took ">=3.6.*", which the standard forbids.
    specifier = re.sub(r"([<>]=?[\d.]*\d)\.?\*", r"\1", ",".join(clauses))
    SpecifierSet(specifier)
    return specifier


def from_poetry(text: str) -> tuple[str, ...]:
    """Also reads a standard specifier, or a bare version. Raises ValueError."""
    return tuple(_specifier(part, _poetry_clause) for part in re.split(r"\|\|?", text))


def _poetry_clause(operator: str, version: str) -> str:
    version = re.sub(r"(\.[*xX])+$", ".*", version)
    if operator not in ("^", "~"):
        return f"{'==' if operator in ('', '=') else operator}{version}"
    release = re.match(r"\d+(\.\d+){0,2}", version)
    if release is None:
        raise ValueError(version)
    parts = [int(part) for part in release[0].split(".")]
    leading = next((index for index, part in enumerate(parts) if part), len(parts) - 1)
    raised = leading if operator == "^" else min(1, len(parts) - 1)
    return f">={version},<{'.'.join(map(str, [*parts[:raised], parts[raised] + 1]))}"


def from_conda(text: str) -> tuple[str, ...]:
    """What follows the name, as in "=3.10", ">=2.9,<2.11" or " 1.23.2 py38_0". Raises ValueError."""
    text = re.sub(r"\s*([,|])\s*", r"\1", re.sub(r"([<>=])\s+", r"\1", text.strip()))
    version = re.split(r"\s|(?<=[\w*])=", text)[0]  # the rest names a build
    return tuple(_specifier(part, _conda_clause) for part in version.split("|"))


def _conda_clause(operator: str, version: str) -> str:
    stem = version.rstrip(".*")
    is_series = stem != version or operator in ("", "=")
    if operator not in ("", "=", "==", "!="):
        return f"{operator}{stem}"
    ending = ".*" if is_series and re.fullmatch(r"\d+(\.\d+)?", stem) else ""
    return f"{'!=' if operator == '!=' else '=='}{stem}{ending}"


def python_marker(ranges: tuple[str, ...]) -> str:
    return any_of(*map(_python_marker, ranges))


def _python_marker(specifier: str) -> str:
    whole_series = SpecifierSet(re.sub(r"([=!]=\d+\.\d+)(?=,|$)", r"\1.*", specifier))
    return all_of(*(f"python_full_version {each.operator} '{each.version}'" for each in whole_series))


def all_of(*markers: str) -> str:
    parts = [marker for marker in markers if marker]
    return " and ".join(f"({part})" if len(parts) > 1 and " or " in part else part for part in parts)


def any_of(*markers: str) -> str:
    return " or ".join(markers) if all(markers) else ""
