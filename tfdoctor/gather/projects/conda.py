"""conda's environment.yml, and pixi's tables, which name the same packages."""

from __future__ import annotations

import re
from collections.abc import Collection
from typing import Any

import yaml
from packaging.markers import InvalidMarker, Marker
from packaging.utils import canonicalize_name

from tfdoctor.gather.projects.collector import Collector
from tfdoctor.gather.projects.limits import DEEPEST, MOST_YAML_NODES
from tfdoctor.gather.projects.requirements import EXPLICIT, RequirementsReader
from tfdoctor.gather.projects.source import Keys, Source, strings, table
from tfdoctor.gather.projects.specifiers import all_of, any_of, from_conda, from_poetry
from tfdoctor.records.project import MAIN, Manifest

_LOADER: Any = getattr(yaml, "CSafeLoader", yaml.SafeLoader)


def read_environment(source: Source, agreed: Collection[str]) -> Manifest:
    """From the nodes, which know their lines, and keep 3.10 as it was written."""
    top = _mapping(_compose(source))
    dependencies = top.get("dependencies")
    if "pip" in top:
        line = source.line_matching(r"(?i)^\s*[\"']?pip[\"']?\s*:")
        source.refuse(
            line, "conda ignores `pip:` at the top level: write it as `- pip:` under `dependencies:`"
        )
    if dependencies is None:
        source.refuse(None, "it has no `dependencies:`, so it is not a conda environment")
    collector = Collector(source, "conda", agreed)
    for node in _items(source, dependencies, "dependencies"):
        if isinstance(node, yaml.ScalarNode):
            _read_package(collector, node)
            continue
        for key, value in _mapping(node).items():
            if key == "pip":
                _read_pip(collector, value)
            elif (selector := re.fullmatch(r"sel\((\w+)\)", key)) and isinstance(value, yaml.ScalarNode):
                collector.add_conda(value.value, _line(value), marker=platform_marker(selector[1]))
            else:
                collector.skip(f"`{key[:40]}:`", _line(node), "conda takes only `pip:` there")
    return collector.manifest()


def _read_package(collector: Collector, node: yaml.ScalarNode) -> None:
    source, text = collector.source, node.value
    # YAML folds the list under it into the same item.
    if re.match(r"(?i)pip(?:[<>=][\w.<>=,*]*)?\s+-\s", text):
        source.refuse(_line(node), "`- pip` needs a colon before its list of packages: write `- pip:`")
    if "://" in text and "::" not in text:
        archive = EXPLICIT.fullmatch(text)
        text = f"{archive[1]}=={archive[2]}" if archive else ""
    if text:
        collector.add_conda(text, _line(node), marker=_selector(source, node))


def _read_pip(collector: Collector, block: yaml.Node) -> None:
    reader = RequirementsReader(collector)
    for node in _items(collector.source, block, "pip"):
        if not isinstance(node, yaml.ScalarNode):
            collector.source.refuse(_line(node), "each item under `pip:` must be one requirement")
        reader.read_line(collector, node.value, _line(node), marker=_selector(collector.source, node))


def _selector(source: Source, node: yaml.Node) -> str:
    """conda-lock's `# [osx]`, and conda-build's `# [not win and arm64]`."""
    line = source.lines[min(_line(node), len(source.lines)) - 1]
    comment = re.search(r"#\s{0,9}\[([\w ()-]{1,200})\]", line)
    parts = []
    negated = [False]  # for each open bracket; a marker has no `not`, so it moves inward
    is_next_negated = False
    for word in re.findall(r"[()]|[\w-]+", comment[1].lower()) if comment else ():
        is_negated, is_next_negated = negated[-1] != is_next_negated, word == "not"
        if word == "(":
            negated.append(is_negated)
        elif word == ")" and negated[1:]:
            negated.pop()
        elif word in ("and", "or"):
            word = "and" if (word == "and") != is_negated else "or"
        elif test := _SELECTORS.get(word):
            word = test.replace("==", "!=").replace(" and ", " or ") if is_negated else test
            word = f"({word})" if " or " in word or " and " in word else word
        elif word != "not":
            return ""  # an ordinary comment
        parts += [] if word == "not" else [word]
    try:
        Marker(marker := " ".join(parts))
    except InvalidMarker:
        return ""
    return marker


def _line(node: yaml.Node) -> int:
    return int(node.start_mark.line) + 1


def _mapping(node: yaml.Node | None) -> dict[str, yaml.Node]:
    pairs = node.value if isinstance(node, yaml.MappingNode) else []
    return {key.value.lower(): value for key, value in pairs if isinstance(key, yaml.ScalarNode)}


def _items(source: Source, node: yaml.Node, key: str) -> list[yaml.Node]:
    if isinstance(node, yaml.SequenceNode):
        return list(node.value)
    if node.value:
        source.refuse(_line(node), f"`{key}:` must be a list, with `- ` before each package")
    return []


def _compose(source: Source) -> yaml.Node | None:
    # YAML forbids tabs as indentation, but their meaning is plain.
    text = re.sub(r"(?m)^[ \t-]*\t", lambda indent: indent[0].expandtabs(4), source.text)
    try:
        _refuse_if_huge(source, text)
        node: yaml.Node | None = yaml.compose(text, Loader=_LOADER)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else None
        source.refuse(line, f"not valid YAML: {error.problem}")
    except yaml.YAMLError as error:
        source.refuse(None, f"not valid YAML: {str(error).splitlines()[0]}")
    return node


def _refuse_if_huge(source: Source, text: str) -> None:
    """Counts what the aliases stand for without building it."""
    sizes: dict[str | None, int] = {}
    opened: list[tuple[str | None, int]] = []
    total = 0
    for event in yaml.parse(text, Loader=_LOADER):
        total += sizes.get(event.anchor, 1) if isinstance(event, yaml.AliasEvent) else 1
        if isinstance(event, yaml.CollectionStartEvent):
            opened.append((event.anchor, total))
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, before = opened.pop()
            sizes[anchor] = total - before
        line = event.start_mark.line + 1 if event.start_mark else None
        if total > MOST_YAML_NODES:
            source.refuse(line, f"with its aliases, it holds over {MOST_YAML_NODES:,} items")
        if len(opened) > DEEPEST:
            source.refuse(line, "it is nested too deeply")


_SYSTEMS = {
    "osx": "sys_platform == 'darwin'",
    "macos": "sys_platform == 'darwin'",
    "linux": "sys_platform == 'linux'",
    "win": "sys_platform == 'win32'",
    "unix": "os_name == 'posix'",
}


def platform_marker(platform: str) -> str:
    """For one of conda's platforms, such as osx-arm64, or a family of them."""
    system = _SYSTEMS.get(platform.partition("-")[0], "sys_platform == 'other'")
    machine = {"osx-arm64": "arm64", "osx-64": "x86_64"}.get(platform)
    return f"{system} and platform_machine == '{machine}'" if machine else system


_SELECTORS = {
    **_SYSTEMS,
    **{f"{system}64": _SYSTEMS[system] for system in ("linux", "win", "osx")},
    **{each: platform_marker(each) for each in ("osx-arm64", "osx-64", "linux-64", "win-64")},
    **{machine: f"platform_machine == '{machine}'" for machine in ("arm64", "aarch64", "x86_64", "ppc64le")},
    "x86": "platform_machine == 'x86_64'",
}


def read_pixi(source: Source, document: dict[str, Any], agreed: Collection[str]) -> Manifest:
    collector = Collector(source, "pixi", agreed)
    return collector.manifest(platforms=collect_pixi(collector, document))


def collect_pixi(collector: Collector, document: dict[str, Any], *root: str) -> tuple[str, ...]:
    """Returns the workspace's platforms, as markers."""
    pixi = table(document, *root)
    _read_feature(collector, document, root, MAIN)
    for name in table(pixi, "feature"):
        _read_feature(collector, document, (*root, "feature", name), f"feature {name}")
    used: set[str] = set()
    for name, environment in table(pixi, "environments").items():
        features = environment.get("features") if isinstance(environment, dict) else environment
        section = MAIN if name == "default" else f"environment {name}"
        for feature in strings(features):
            for kind in ("feature", "extra", "group"):
                collector.copy_section(f"{kind} {feature}", section)
        used.update(f"feature {feature}" for feature in strings(features))
    # A feature is installed only as a part of an environment.
    collector.entries = [e for e in collector.entries if e.section not in used]
    workspace = table(pixi, "workspace") or table(pixi, "project")
    return tuple(map(platform_marker, strings(workspace.get("platforms"))))


def _read_feature(collector: Collector, document: dict[str, Any], keys: Keys, section: str) -> None:
    feature = table(document, *keys)
    where = any_of(*map(platform_marker, strings(feature.get("platforms"))))
    _read_tables(collector, document, keys, section=section, marker=where)
    for target in table(feature, "target"):
        marker, target_keys = all_of(where, platform_marker(target)), (*keys, "target", target)
        _read_tables(collector, document, target_keys, section=section, marker=marker, role="replacement")


def _read_tables(collector: Collector, document: dict[str, Any], keys: Keys, **fields: Any) -> None:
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
