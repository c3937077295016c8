"""`check FILE... --resolve`: judges what uv would give a Mac, indirect requirements included."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from tfdoctor.apply.commands import CommandError
from tfdoctor.apply.compiling import NoSolution, Pins, Uv, read_whole
from tfdoctor.diagnose.outcomes import Fault, to_finding
from tfdoctor.diagnose.projects import ProjectVerdict
from tfdoctor.diagnose.setups.selection import Install
from tfdoctor.gather.projects.indexes import indexes_of
from tfdoctor.gather.projects.specifiers import all_of
from tfdoctor.knowledge.ranges import series
from tfdoctor.records.errors import DoctorError
from tfdoctor.records.project import PYTHON, Entry, Manifest
from tfdoctor.stacks import PLUGINS, STACKS, is_judged

Judge = Callable[[Sequence[Manifest]], list[ProjectVerdict]]
_DECISIVE = {*PLUGINS, *(name for stack in STACKS for name in stack.own_packages)}


def as_resolved(verdict: ProjectVerdict, judge: Judge, uv: Uv) -> list[ProjectVerdict]:
    """A lock or a list is resolved already. Where uv finds no solution, the offline verdict says why."""
    setup, manifest = verdict.setup, verdict.setup.manifest
    if manifest.kind != "requirements" or manifest.is_image:
        return [verdict]
    if manifest.file == "standard input":
        raise DoctorError(
            "--resolve reads a file twice, so it can't take standard input: save the text first"
        )
    whole = Install(read_whole(manifest.file), setup.install.sections)
    apart = indexes_of(manifest).apart
    unasked = {e.name for e in whole.entries(setup.platform) if e.name in apart or e.origin == "direct"}
    if own := sorted(unasked & apart & _DECISIVE):
        raise DoctorError(
            f"uv can't be asked about {manifest.file}, which takes {own[0]} from an index of its own: "
            "lock the project with its own tool, then run `tfdoctor check` on the lock"
        )
    solutions, failures = {}, {}
    for python in verdict.pythons or [setup.python]:
        try:
            solutions[python] = uv.resolved(whole, setup.platform._replace(python=python))
        except NoSolution as error:
            failures[python] = str(error)
        except CommandError as error:
            raise DoctorError(f"uv could not resolve {manifest.file}: {error}") from error
    explained = [each for each in verdict.ledger.findings if each.evidence.get("only_some_pythons")]
    if not solutions and verdict.ledger.first_error():
        return [verdict]
    verdicts = judge([_lock(verdict, solutions, unasked)]) if solutions else [verdict]
    ledger = verdicts[0].ledger
    for finding in explained if solutions and failures else ():
        ledger.record(finding.id, *(ledger.raised(finding.id) or [finding]))
    known = {python for each in explained for python in each.evidence["pythons"]}
    if pythons := [python for python in failures if python not in known]:
        evidence = {"pythons": pythons, "reason": failures[pythons[-1]], "file": manifest.file}
        doubt = "It does on the project's other Pythons." if solutions else ""
        ledger.add(to_finding("dependency-conflict", Fault("unresolved", "observed", evidence, doubt=doubt)))
    return [replace(each, pythons=each.pythons if verdict.pythons else ()) for each in verdicts]


def _lock(verdict: ProjectVerdict, solutions: dict[str, Pins], unasked: set[str]) -> Manifest:
    setup, manifest = verdict.setup, verdict.setup.manifest
    pythons = Entry(PYTHON, tuple(f"=={python}.*" for python in solutions), file=manifest.file)
    entries = [entry for python, pins in solutions.items() for entry in _entries(verdict, python, pins)]
    gap = f"the requirements of {', '.join(sorted(unasked))}: uv is asked only about the shared indexes"
    return replace(
        manifest,
        entries=(pythons, *entries),
        kind="lock",
        source=manifest,
        default_sections=setup.install.sections[1:],
        unread=(*manifest.unread, *([gap] if unasked else [])),
    )


def _entries(verdict: ProjectVerdict, python: str, pins: Pins) -> Iterator[Entry]:
    """Each points to the line that asks for it, if there is one."""
    setup = verdict.setup
    own = {each.name: each for each in setup.install.entries(setup.platform._replace(python=python))}
    here = f"python_version == '{series(python)}'"
    for name, version in pins.items():
        if is_judged(name) or name in setup.request.policy.versions:
            entry = own.get(name, Entry(name, file=setup.manifest.file, marker="sys_platform == 'darwin'"))
            marker = all_of(here, entry.marker if name in PLUGINS else "")
            yield Entry(
                name, (f"=={version}",), marker, file=entry.file, line=entry.line, syntax=entry.syntax
            )
    # uv was not asked for these.
    for entry in own.values():
        if entry.origin != "index" and entry.name not in (*pins, PYTHON):
            yield replace(entry, marker=all_of(here, entry.marker), section="")
