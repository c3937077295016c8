"""Loads the data files: YAML at the top of a checkout, and JSON built from it in a wheel."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Any

_PACKAGE = Path(__file__).resolve().parent.parent
_IS_INSTALLED = (_PACKAGE / "data").is_dir()
_FOLDER, _SUFFIX = (_PACKAGE / "data", ".json") if _IS_INSTALLED else (_PACKAGE.parent, ".yaml")


class KnowledgeError(Exception):
    """A data file that ships with tfdoctor is not as the code expects."""


def data_names(folder: str) -> list[str]:
    return sorted(path.stem for path in (_FOLDER / folder).glob(f"*{_SUFFIX}"))


def load_data(name: str) -> Any:
    """`name` has no suffix, as in "compat" or "checks/hang"."""
    try:
        text = (_FOLDER / f"{name}{_SUFFIX}").read_text("utf-8")
        return json.loads(text) if _IS_INSTALLED else parse_yaml(text)
    except (OSError, ValueError) as error:
        raise KnowledgeError(f"{name}.yaml can't be read: {error}") from error


def parse_yaml(text: str) -> Any:
    import yaml

    try:
        return yaml.load(text, Loader=getattr(yaml, "CSafeLoader", yaml.SafeLoader))
    except yaml.YAMLError as error:
        raise ValueError(" ".join(str(error).split())) from None
