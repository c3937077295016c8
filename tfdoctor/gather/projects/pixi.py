"""pixi.toml, and the same tables under [tool.pixi]."""

from __future__ import annotations

from collections.abc import Collection
from typing import Any

from packaging.utils import canonicalize_name

from tfdoctor.gather.projects.collector import Collector
from tfdoctor.gather.projects.source import Source, strings, table
from tfdoctor.gather.projects.specifiers import all_of, any_of, from_conda, from_poetry
from tfdoctor.records.project import MAIN, Manifest

_SYSTEMS = {
    "osx": "sys_platform == 'darwin'",
    "macos": "sys_platform == 'darwin'",
    "linux": "sys_platform == 'linux'",
    "win": "sys_platform == 'win32'",
    "unix": "os_name == 'posix'",
}


def platform_marker(platform: str) -> str:
    """For one of conda's platforms, such as osx-arm64, or a family of them."""
    system, _, cpu = platform.partition("-")
    machine = {"osx-arm64": "arm64", "osx-64": "x86_64"}.get(platform) if cpu else None
    return all_of(
        _SYSTEMS.get(system, "sys_platform == 'other'"), f"platform_machine == '{machine}'" if machine else ""
    )


def read_pixi(source: Source, document: dict[str, Any], agreed: Collection[str]) -> Manifest:
    collector = Collector(source, "pixi", agreed)
    platforms = collect_pixi(collector, document)
    return collector.manifest(platforms=platforms)


def collect_pixi(collector: Collector, document: dict[str, Any], *root: str) -> tuple[str, ...]:
    """Returns the workspace's platforms, as markers."""
    pixi = table(document, *root)
    _read_feature(collector, document, root, MAIN)
    for name in table(pixi, "feature"):
        _read_feature(collector, document, (*root, "feature", name), f"feature {name}")
    used: set[str] = set()
    for name, environment in table(pixi, "environments").items():
        features = environment.get("features") if isinstance(environment, dict) else environment
        for feature in strings(features):
            for kind in ("feature", "extra", "group"):
                collector.copy_section(
                    f"{kind} {feature}", MAIN if name == "default" else f"environment {name}"
                )
        used.update(f"feature {feature}" for feature in strings(features))
    # A feature is installed only as a part of an environment.
    collector.entries = [e for e in collector.entries if e.section not in used]
    workspace = table(pixi, "workspace") or table(pixi, "project")
    return tuple(map(platform_marker, strings(workspace.get("platforms"))))


def _read_feature(
    collector: Collector, document: dict[str, Any], keys: tuple[str, ...], section: str
) -> None:
    feature = table(document, *keys)
    where = any_of(*map(platform_marker, strings(feature.get("platforms"))))
    _read_tables(collector, document, keys, section=section, marker=where)
    for target in table(feature, "target"):
        marker = all_of(where, platform_marker(target))
        _read_tables(
            collector, document, (*keys, "target", target), section=section, marker=marker, role="replacement"
        )


def _read_tables(
    collector: Collector, document: dict[str, Any], keys: tuple[str, ...], **fields: Any
) -> None:
    for key in ("dependencies", "pypi-dependencies"):
        for name, value in table(document, *keys, key).items():
            details = value if isinstance(value, dict) else {"version": value}
            version = str(details.get("version", "*"))
            if not collector.wants(canonicalize_name(name)):
                collector.pass_over(version)
                continue
            is_conda, is_direct = key == "dependencies", bool(details.keys() & {"git", "path", "url"})
            collector.add(
                name,
                version,
                collector.source.line_of_key(*keys, key, name),
                from_conda if is_conda else from_poetry,
                origin="direct" if is_direct else "conda" if is_conda else "index",
                extras=tuple(strings(details.get("extras"))),
                syntax="pixi",
                **fields,
            )
