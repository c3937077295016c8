"""Lets an examined environment decide among the causes that a log leaves open."""

from __future__ import annotations

from dataclasses import replace

from tfdoctor.knowledge.ranges import series
from tfdoctor.records.facts import Facts
from tfdoctor.records.log import Clues
from tfdoctor.records.report import Finding, Report

_SYSTEMS = {"Darwin": "mac", "Windows": "windows"}
_INSTALLERS = {"uv", "uv-project", "poetry", "conda", "micromamba"}


def with_environment(clues: Clues, facts: Facts) -> Clues:
    """Fills in what the log does not say. Where it does say, it is the record of what happened."""
    installed = {d.name: d.version for d in reversed(facts.packages.distributions)}
    signs = {*(clues.signs - _INSTALLERS), facts.manager.tool}
    if facts.manager.conda_program == "micromamba":
        signs.add("micromamba")
    is_mac = facts.host.system == "Darwin"
    return replace(
        clues,
        signs=frozenset({*signs, _SYSTEMS.get(facts.host.system, "linux")}),
        versions={**installed, **clues.versions},
        python=clues.python or series(facts.interpreter.version),
        machine=clues.machine or (facts.interpreter.machine if is_mac else None),
    )


def settled(finding: Finding, environment: Report) -> Finding | None:
    """The environment's own finding for this message, with the log's line as its evidence."""
    present = {other.id: other for other in reversed(environment.findings) if other.severity != "info"}
    causes = finding.evidence.get("causes", ())
    # "Not installed" is true of the environment even when it is only the effect of one of the causes.
    cause = next((present[id] for id in (*causes, finding.id) if id in present), None)
    if cause is None:
        return None
    evidence = {**finding.evidence, **cause.evidence, "line": finding.evidence["line"], "causes": [cause.id]}
    severity = "error" if finding.severity == "error" else cause.severity
    return replace(cause, severity=severity, basis="observed", evidence=evidence, location=finding.location)


def unsettled(finding: Finding, environment: Report) -> Finding:
    """Says what the environment rules out, for a finding that it does not bear out."""
    causes = finding.evidence.get("causes", ())
    if finding.id == "wrong-interpreter" or finding.severity == "info":
        return finding
    if ruled_out := [id for id in (*causes, finding.id) if id in environment.passed]:
        note = (
            f"That environment's files show no sign of {' or '.join(ruled_out)}: the log may be from another."
        )
        evidence = {**finding.evidence, "ruled_out": ruled_out}
        return replace(finding, detail=f"{finding.detail} {note}", evidence=evidence)
    return finding
