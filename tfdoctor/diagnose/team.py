"""Does the environment keep to the team's policy?"""

from __future__ import annotations

import os
from typing import Any

from packaging.specifiers import SpecifierSet
from packaging.version import Version

from tfdoctor.diagnose import gpu
from tfdoctor.diagnose.case import Case
from tfdoctor.diagnose.outcomes import Fault, Outcomes, Skip
from tfdoctor.knowledge.ranges import allows, parse_version
from tfdoctor.knowledge.workarounds import WORKAROUNDS
from tfdoctor.records import stack
from tfdoctor.records.facts import Policy

NO_VERSIONS = Skip("no team policy names versions")
UNVERIFIED = Skip("the team's code applies a workaround, and only a run can confirm that it helps")


def policy_name(policy: Policy) -> str:
    return os.path.basename(policy.file or "The team's policy")


def turns_rewriter_off(policy: Policy) -> bool:
    return not WORKAROUNDS.keys().isdisjoint(policy.workarounds)


def version_mismatch(case: Case) -> Outcomes:
    request = case.facts.request
    agreed = {name: wanted for name, wanted in request.policy.versions.items() if _applies(case, name)}
    if not agreed:
        yield Skip("none of the agreed versions applies here") if request.policy.versions else NO_VERSIONS
        return
    found = {name: _version(case, name) for name in agreed}
    wrong = [
        name
        for name, version in found.items()
        if version is None or not allows(SpecifierSet(agreed[name]), version)
    ]
    if wrong:
        evidence: dict[str, Any] = {
            "policy": policy_name(request.policy),
            "differences": [f"{name}{agreed[name]} (found {found[name] or 'none'})" for name in wrong],
            "install": [f"{name}{agreed[name]}" for name in wrong if name != "python"],
        }
        if "python" in wrong:
            evidence["python"] = agreed["python"]
        yield Fault("installed", "files", evidence)


def _applies(case: Case, name: str) -> bool:
    """One policy serves the team's Macs and its Linux machines."""
    if case.facts.request.before_install:
        return name == "python"
    if name in case.installed:
        return True
    if stack.may_be_plugin(name) or name in stack.JAX_PLUGINS:
        return case.on_mac and not case.chose_cpu
    return case.on_mac or name != "tensorflow-macos"


def _version(case: Case, name: str) -> Version | None:
    if name == "python":
        return parse_version(case.facts.interpreter.version)
    return case.tensorflow_version if name == "tensorflow" else case.version(name)


def activation_dropped(case: Case) -> Outcomes:
    """Every run has the team's workarounds applied, so only a guess from versions needs holding back."""
    for outcome in gpu.activation_dropped(case):
        is_guess = isinstance(outcome, Fault) and outcome.basis == "table"
        yield UNVERIFIED if is_guess and turns_rewriter_off(case.facts.request.policy) else outcome
