"""A saved report, from its file to its facts. Whatever is wrong with it is said in one line."""

from __future__ import annotations

import json
import re
import sys
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from tfdoctor import __version__
from tfdoctor.gather.saved.loader import Misfit, load_record
from tfdoctor.knowledge.cards import card_ids
from tfdoctor.records.errors import UnusableReport
from tfdoctor.records.facts import FACTS_VERSION, Facts, Saved, is_report
from tfdoctor.records.machine import is_name
from tfdoctor.render.json import SCHEMA

LARGEST_MB = 32
_LARGEST = LARGEST_MB * 1024 * 1024


def read_saved(path: str) -> Saved:
    """`-` is standard input."""
    name = "standard input" if path == "-" else path
    try:
        if path == "-":
            data = sys.stdin.buffer.read(_LARGEST + 1) if sys.stdin else b""
        else:
            with open(path, "rb") as file:
                data = file.read(_LARGEST + 1)
    except OSError as error:
        raise UnusableReport(name, f"it can't be read ({error.strerror})") from error
    if len(data) > _LARGEST:
        raise UnusableReport(name, f"it is larger than {LARGEST_MB} MB, the limit for a report")
    text = data.decode(json.detect_encoding(data), "replace").strip()
    if text.startswith("```"):  # copied from an issue, with the fences around it
        text = text.partition("\n")[2].rstrip("`")
    return load_saved(name, _parsed(name, text))


def _parsed(name: str, text: str) -> object:
    if not text:
        raise UnusableReport(name, "it is empty")
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        if text.startswith("{"):
            reason = f"it is cut short or damaged at line {error.lineno} ({error.msg})"
        else:
            reason = "it is not JSON: save one with `tfdoctor report --output FILE.json`"
    except ValueError:
        reason = "it holds a number that is too long"
    except RecursionError:
        reason = "it is nested too deeply"
    raise UnusableReport(name, reason)


def load_saved(name: str, document: Any) -> Saved:
    if not is_report(document):
        raise UnusableReport(name, "this JSON is not a report of tfdoctor's")
    _refuse_newer(name, "schema", document["schema"], SCHEMA)
    if "facts" not in document:
        raise UnusableReport(name, "it has no facts: save a report with `tfdoctor report --output FILE`")
    if document["facts"] == {}:
        raise UnusableReport(
            name,
            "it is about a log or project files, and holds no facts to judge again: "
            "give that log to `tfdoctor explain`, or those files to `tfdoctor check`",
        )
    if isinstance(document["facts"], dict):
        _refuse_newer(name, "facts version", document["facts"].get("version", 1), FACTS_VERSION)
    try:
        facts = load_facts(document["facts"])
    except Misfit as misfit:
        place = ".".join(["facts", *misfit.place[:8]])
        raise UnusableReport(name, f"it is damaged: {place} {misfit}") from None
    return Saved(name, facts, _ids(document.get("findings")), _ids(document.get("ignored")))


def _refuse_newer(name: str, what: str, version: object, newest: int) -> None:
    if type(version) is not int or not 1 <= version < 10**6:
        raise UnusableReport(name, f"it is damaged: its {what} is no version number")
    if version > newest:
        reason = f"it has {what} {version}, and tfdoctor {__version__} reads up to {newest}: upgrade tfdoctor"
        raise UnusableReport(name, reason)


def _ids(findings: object) -> tuple[str, ...]:
    listed = findings if isinstance(findings, list) else []
    ids = [each.get("id") for each in listed if isinstance(each, dict)]
    return tuple(id for id in card_ids() if id in ids)


_LAUNCHERS = ((), ("/usr/bin/arch", "-arm64"))
_CONDAS = ("conda", "mamba", "micromamba")
# Only the commands for a project read these, and are right without them.
_OPTIONAL = {"Manager.installed_extras", "Manager.installed_groups", "Manager.holds_project"}


def load_facts(saved: object) -> Facts:
    """Raises Misfit, which names the place, for facts that tfdoctor can't have written."""
    facts, lacks = load_record(Facts, saved)
    if place := next(_foreign_commands(facts), None):
        raise Misfit(f"hold {place} that tfdoctor never writes")
    lacks = {*lacks, *facts.origin.lacks} - _OPTIONAL
    return replace(facts, origin=replace(facts.origin, lacks=tuple(sorted(lacks))))


def _foreign_commands(facts: Facts) -> Iterator[str]:
    """Quoting keeps a word one word. It does not stop a report from naming a program, or an option."""
    if facts.interpreter.launcher not in _LAUNCHERS:
        yield "a launcher"
    if facts.manager.conda_program not in _CONDAS:
        yield "a conda program"
    packages, policy = facts.packages, facts.request.policy
    names = [*policy.versions, *(plugin.owner or "" for plugin in packages.plugins)]
    names += [owner for overlap in packages.overlaps for owner in overlap.owners]
    names += [name for d in packages.distributions for name in (d.name, d.conda_package) if name]
    if any(re.search(r"^-|[/\\:@]", name) for name in names):
        yield "a package's name"
    sections = [name for each in facts.manager.project_requirements for name in (each.group, each.extra)]
    sections += [*facts.manager.installed_extras, *facts.manager.installed_groups]
    if not all(map(is_name, filter(None, sections))):
        yield "a group's name"
    if facts.interpreter.version.startswith("-"):
        yield "a version"
    paths = [facts.interpreter.executable, facts.interpreter.prefix, facts.manager.spare_prefix]
    paths += [facts.manager.project or "", *facts.shell.pythons.values()]
    paths += [*(each.path for each in packages.plugins), *(each.folder for each in packages.distributions)]
    paths += [facts.interpreter.site_packages or "", *(each.python for each in facts.shell.commands)]
    if any(path.startswith("-") for path in paths):
        yield "a path"
