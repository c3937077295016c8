"""Does the setup keep to the versions that the team agreed on?"""

from __future__ import annotations

import os
from typing import Any

from tfdoctor.diagnose.outcomes import Fault, Outcomes, Skip
from tfdoctor.diagnose.registry import check
from tfdoctor.diagnose.setups import Package, Setup
from tfdoctor.diagnose.setups.environment import EnvironmentSetup
from tfdoctor.diagnose.setups.project import ProjectSetup
from tfdoctor.knowledge.ranges import parse_version
from tfdoctor.records.cures import NewEnvironment, Require, Restate
from tfdoctor.records.project import PYTHON

_NOTHING_TO_HOLD = ("tensorflow-missing", "tensorflow-files-missing", "no-mac-wheel")


@check("team-version-mismatch", after=_NOTHING_TO_HOLD, before_install=True)
def team_version_mismatch(setup: Setup) -> Outcomes:
    policy = setup.request.policy
    found = {name: _found(setup, name) for name in policy.versions if _applies(setup, name)}
    if not found:
        yield Skip(
            "none of the agreed versions applies here" if policy.versions else "no team policy names versions"
        )
    wrong = {
        name: each for name, each in found.items() if each is None or not each.may_be(setup.agreed(name))
    }
    asked = {name: f"{name}{policy.versions[name]}" for name in wrong}
    shown = {name: each.shown if each else "none" for name, each in wrong.items()}
    evidence: dict[str, Any] = {"policy": os.path.basename(policy.file or "The team's policy")}
    if isinstance(setup, ProjectSetup):  # each has a line of its own to point at
        for name, package in wrong.items():
            cure = Restate(name, policy.versions[name]) if name == PYTHON else Require(name)
            own = {"package": name, "agreed": asked[name], "found": shown[name]}
            yield Fault("project", "table", {**evidence, **own}, cure, at=package.entry if package else None)
    elif wrong:
        evidence["differences"] = [f"{asked[name]} (found {shown[name]})" for name in wrong]
        evidence["install"] = [asked[name] for name in wrong if name != PYTHON]
        evidence.update({PYTHON: policy.versions[PYTHON]} if PYTHON in wrong else {})
        cures = tuple(NewEnvironment() if name == PYTHON else Require(name) for name in wrong)
        yield Fault("installed", "files", evidence, cures)


def _applies(setup: Setup, name: str) -> bool:
    """One policy serves the team's Macs and its Linux machines."""
    if setup.request.before_install:
        return name == PYTHON
    if _found(setup, name) or not isinstance(setup, EnvironmentSetup):
        return _found(setup, name) is not None
    if any(stack.is_plugin(name) for stack in setup.known_stacks):
        return setup.on_mac and not setup.chose_cpu
    return setup.on_mac or not any(name in stack.mac_only for stack in setup.known_stacks)


def _found(setup: Setup, name: str) -> Package | None:
    """A stack's name stands for whichever distribution holds its code."""
    if name == PYTHON and setup.interpreter:
        return Package(name, parse_version(setup.interpreter.version))
    return setup.provider(name) if name in (each.name for each in setup.stacks) else setup.packages.get(name)
