"""setuptools' setup.cfg."""

from __future__ import annotations

import configparser
import re
from collections.abc import Collection
from functools import partial

from tfdoctor.gather.projects.collector import Collector
from tfdoctor.gather.projects.limits import MOST_SETUP_CFG_LINES
from tfdoctor.gather.projects.requirements import RequirementsReader
from tfdoctor.gather.projects.source import Source
from tfdoctor.records.project import MAIN, Manifest


def read_setup_cfg(source: Source, agreed: Collection[str]) -> Manifest:
    parser = _parse(source)
    collector = Collector(source, "setup.cfg", agreed)
    for heading in parser.sections():
        for written, value in parser[heading].items():
            key = written.replace("-", "_")
            if heading.lower() == "options.extras_require":
                extra, _, marker = written.partition(":")
                section = f"extra {extra}" if extra else MAIN
                _read_list(collector, _key_line(source, heading, written), value, section, marker)
            elif heading.lower() == "options" and key == "install_requires":
                _read_list(collector, _key_line(source, heading, written), value, MAIN, "")
            elif key in ("python_requires", "requires_python") and heading.lower() in ("options", "metadata"):
                pythons = value.partition("#")[0].strip("\"' ")
                collector.add_python(pythons, _key_line(source, heading, written))
    return collector.manifest()


def _parse(source: Source) -> configparser.ConfigParser:
    if source.text.count("\n") > MOST_SETUP_CFG_LINES:
        source.refuse(None, f"it has more than {MOST_SETUP_CFG_LINES:,} lines, the limit for a setup.cfg")
    parser = configparser.ConfigParser(interpolation=None, strict=False)
    try:
        parser.read_string(source.text)
    except configparser.MissingSectionHeaderError as error:
        source.refuse(error.lineno, "not a valid setup.cfg: this line comes before any [section]")
    except configparser.ParsingError as error:
        line = error.errors[0][0]
        source.refuse(line, "not a valid setup.cfg: expected `key = value`, or an indented line")
    return parser


def _key_line(source: Source, heading: str, key: str) -> int | None:
    return source.line_matching(rf"(?i)^\s*{re.escape(key)}\s*[=:]", source.line_of(f"[{heading}]"))


def _read_list(collector: Collector, start: int | None, value: str, section: str, marker: str) -> None:
    source = collector.source
    if value.strip().startswith("file:"):
        for name in value.strip().removeprefix("file:").split(","):
            RequirementsReader(collector).include(source, name.strip(), start, section=section)
        return
    # On one line, a semicolon parts two requirements, unless a marker's quotes follow it.
    is_one_line = "\n" not in value and not re.search("""["']""", value)
    for item in value.split(";" if is_one_line else "\n"):
        text = re.sub(r"(?:^|\s)#.*", "", item).strip()
        if included := re.fullmatch(r"%\((.+)\)s", text):
            collector.copy_section(f"extra {included[1]}", section)
        elif text:
            locate = partial(source.line_matching, rf"(?:^|[\s=;]){re.escape(text)}\s*(?:$|[#;])", start)
            collector.add_requirement(text, locate, section=section, marker=marker)
