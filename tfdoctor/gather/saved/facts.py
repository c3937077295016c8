"""The facts of a saved report."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace

from tfdoctor.gather.saved.records import Misfit, load_record
from tfdoctor.model.facts import Facts

_LAUNCHERS = ((), ("/usr/bin/arch", "-arm64"))
_CONDAS = ("conda", "mamba", "micromamba")
_FILE_NAME = re.compile(r"(?<![^/\\])[^/\\]*\Z")
_PYTHON_NAME = re.compile(r"(?i)(?:\w+-)?(?:python|pypy|graalpy)[\w.-]*")


def load_facts(saved: object) -> Facts:
    """Raises Misfit, which names the place, for facts that tfdoctor can't have written."""
    facts, lacks = load_record(Facts, saved)
    if place := next(_foreign_commands(facts), None):
        raise Misfit(f"hold {place} that tfdoctor never writes")
    pythons = {version: _as_python(path) for version, path in facts.shell.pythons.items()}
    return replace(
        facts,
        interpreter=replace(facts.interpreter, executable=_as_python(facts.interpreter.executable)),
        shell=replace(facts.shell, pythons=pythons),
        origin=replace(facts.origin, lacks=tuple(sorted({*lacks, *facts.origin.lacks}))),
    )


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
    paths = [facts.interpreter.executable, facts.interpreter.prefix, facts.manager.spare_prefix]
    paths += [facts.manager.project or "", *facts.shell.pythons.values()]
    paths += [*(each.path for each in packages.plugins), *(each.folder for each in packages.distributions)]
    if any(path.startswith("-") for path in paths):
        yield "a path"


def _as_python(path: str) -> str:
    """A printed command starts with this program, so it is a Python by name, whatever the report says."""
    return _FILE_NAME.sub(
        lambda name: name[0] if _PYTHON_NAME.fullmatch(name[0]) else "python", path, count=1
    )
