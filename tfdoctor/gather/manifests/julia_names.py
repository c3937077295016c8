"""Tells Julia's files from others, without the cost of reading them."""

from __future__ import annotations

import re
from collections.abc import Collection
from typing import Any

from tfdoctor.gather.manifests.source import listed, table

PROJECTS = ("JuliaProject.toml", "Project.toml")  # the first wins
MANIFEST = re.compile(r"(?:Julia)?Manifest(?:-v(\d{1,3}\.\d{1,3}))?\.toml")
NOTEBOOK_HEADING = "### A Pluto.jl notebook ###"


def manifests_among(names: Collection[str]) -> list[str]:
    """Those that some Julia would use: one whose name starts with Julia hides its plain twin."""
    return [name for name in names if MANIFEST.fullmatch(name) and f"Julia{name}" not in names]


def files_among(names: Collection[str]) -> list[str]:
    """A project speaks for its manifests."""
    return [name for name in PROJECTS if name in names][:1] or manifests_among(names)


def has_julia_name(name: str) -> bool:
    return name in PROJECTS or bool(MANIFEST.fullmatch(name))


def has_julia_content(document: dict[str, Any]) -> bool:
    first_format = (table(entry) for value in document.values() for entry in listed(value)[:1])
    return bool(document.keys() & {"julia_version", "manifest_format", "deps"}) or any(
        {"uuid", "git-tree-sha1"} <= entry.keys() for entry in first_format
    )
