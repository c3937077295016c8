"""The Pkg calls that bring NNlib and Metal.jl up to date, as one command for a shell."""

from __future__ import annotations

import os
from collections.abc import Sequence
from dataclasses import replace

from packaging.version import Version

from tfdoctor.diagnose.manifests.answers import Judgement
from tfdoctor.diagnose.manifests.julia import CHECKS, behind, holding_back
from tfdoctor.knowledge.julia import load_julia
from tfdoctor.records.julia import FLUX, JULIA, METAL, Environment
from tfdoctor.records.machine import Shell
from tfdoctor.records.report import Finding, Fix, Plan
from tfdoctor.render.shell import command_line

# Pkg.update() says nothing of a package that it could not move.
_UPDATE = ("Pkg.update()", "Pkg.status(outdated=true, mode=PKGMODE_MANIFEST)")
_THEN = "The list at the end shows anything that another package still holds back"


def update_command(folder: str = os.curdir, first: Sequence[str] = ()) -> tuple[str, ...]:
    return _pkg(folder, [*first, *_UPDATE])


def _pkg(folder: str, calls: Sequence[str]) -> tuple[str, ...]:
    # Julia gives a meaning of its own to a leading @ or ~.
    path = os.path.join(os.curdir, folder) if folder.startswith(("@", "~")) else folder
    project = "--project" if folder == os.curdir else f"--project={path}"
    return ("julia", project, "-e", "; ".join(["using Pkg", *calls]))


def with_commands(judgement: Judgement, environment: Environment) -> Judgement:
    """One update cures both faults, unless the macOS is too old for it."""
    if any("macos" in finding.evidence for finding in judgement.findings):
        return judgement
    findings = (
        replace(finding, fix=_update_fix(environment)) if finding.id in judgement.ids else finding
        for finding in judgement.findings
    )
    return replace(judgement, findings=tuple(findings))


def with_metal(judgement: Judgement, environment: Environment) -> Judgement:
    """Pluto adds a package itself, once a cell uses it."""
    commands = () if environment.notebook else (_line(_pkg(environment.folder, [f'Pkg.add("{METAL}")'])),)
    findings = (replace(each, fix=replace(each.fix, commands=commands)) for each in judgement.findings)
    return replace(judgement, findings=tuple(findings))


def shared_plan(findings: Sequence[Finding]) -> Plan | None:
    """So that a report shows the one update once."""
    cured = [finding for finding in findings if finding.id in CHECKS]
    fixes = {finding.fix for finding in cured}
    if len(fixes) != 1 or not (fix := fixes.pop()).commands:
        return None
    return Plan(fix.summary.rstrip("."), fix.commands, cures=tuple(dict.fromkeys(each.id for each in cured)))


def _update_fix(environment: Environment) -> Fix:
    table = load_julia()
    if environment.notebook:
        call = "import Pluto; Pluto.update_notebook_environment(ARGS[1])"
        words = ("julia", "-e", call, os.path.join(os.curdir, environment.notebook))
        return Fix(f"Close the notebook, and update its packages{_julia(environment)}.", (_line(words),))
    stuck = [each for each in behind(environment, table.convolution) if each.is_pinned or each.is_tracked]
    # Freeing a package that is both only lifts the pin.
    frees = [f'Pkg.free("{each.name}")' for each in stuck for _ in range(each.is_pinned + each.is_tracked)]
    holders = holding_back(environment, table.convolution)
    # Each would print an error, as the manifest does not fit the new bound until the update.
    bounds = [f'Pkg.compat("{each.name}", "{table.bounds[each.name]}", io=devnull)' for each in holders]
    steps = [f"let {' and '.join(each.name for each in stuck)} follow the registry"] if stuck else []
    steps += ["raise [compat]"] if holders else []
    lead = ", ".join(steps) + " and " * bool(steps) + f"update Julia's packages{_julia(environment)}"
    command = _line(update_command(environment.folder, [*frees, *bounds]))
    flux = f"Flux {table.bounds[FLUX]} may need changes to your training code. "
    caveat = flux if any(each.name == FLUX for each in holders) else ""
    return Fix(f"{lead[0].upper()}{lead[1:]}. {caveat}{_THEN}.", (command,))


def _julia(environment: Environment) -> str:
    oldest = load_julia().convolution[JULIA]
    used = environment.only_for_julia or environment.julia
    is_old = used is not None and Version(used) < oldest
    if is_old or any(entry.name == JULIA for entry in holding_back(environment, {JULIA: oldest})):
        return f", with Julia {oldest} or later"
    return f", with Julia {environment.only_for_julia}" if environment.only_for_julia else ""


def _line(words: Sequence[str]) -> str:
    return command_line(Shell(), words)
