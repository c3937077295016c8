"""Wheels that a project asks for on a system that they are not built for."""

from __future__ import annotations

from tfdoctor.diagnose.outcomes import Fault, Outcomes
from tfdoctor.diagnose.setups.project import MACS, ProjectSetup, Resolver


def misplaced_wheels(setup: ProjectSetup, kind: type[Resolver]) -> Outcomes:
    """A part of each stack's `no-mac-wheel`."""
    machine = setup.platform.machine
    own = {name for stack in setup.stacks if stack.resolver is kind for name in stack.own_packages}
    for entry in (entry for entry in setup.resolved(kind).entries if entry.name in own):
        tag = entry.wheel_platform
        fits = tag.startswith("macosx") and (machine in tag or "universal2" in tag)
        if setup.manifest.is_image:
            yield Fault("project-image", "table", {"package": entry.name}, at=entry)
        elif tag and not fits and entry.role != "constraint":
            evidence = {"package": entry.name, "platform": tag, "macs": MACS[machine]}
            yield Fault("project-wheel", "table", evidence, at=entry)
