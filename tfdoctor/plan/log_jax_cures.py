"""The cures for a log's findings about JAX, with their versions from the table."""

from __future__ import annotations

from dataclasses import replace

from tfdoctor.knowledge import compat_jax
from tfdoctor.knowledge.compat_jax_choice import Trio, best_trio, pythons, requirements, successors
from tfdoctor.plan.log_installers import Cure
from tfdoctor.plan.log_versions import Versions
from tfdoctor.records.report import Finding
from tfdoctor.records.stack import JAX_METAL


def _machine(versions: Versions) -> str:
    return versions.clues.machine or "arm64"


def _newest_pin(versions: Versions) -> tuple[str, Trio]:
    """The newest Python that has one, and its pin."""
    pins = (
        (python, best_trio(versions.compat, python, "arm64")) for python in pythons(versions.compat, "arm64")
    )
    return [(python, pin) for python, pin in pins if pin][-1]


def in_new_environment(versions: Versions) -> Cure:
    python, pin = _newest_pin(versions)
    summary = f"Make a new Python {python} environment for Apple silicon"
    return Cure(summary, requirements(versions.compat, pin), python=python)


def pin_for_metal(finding: Finding, versions: Versions) -> Cure:
    python = versions.clues.python
    pin = best_trio(versions.compat, python, _machine(versions)) if python else _newest_pin(versions)[1]
    if pin is None:
        cure = in_new_environment(versions)
        return replace(cure, summary=f"{cure.summary}, with the newest JAX that jax-metal works with")
    return Cure("Install the newest JAX that jax-metal works with", requirements(versions.compat, pin))


def successor(versions: Versions) -> Cure | None:
    """Only where the log names its Python, since that decides which one installs."""
    python = versions.clues.python
    trio = next(iter(successors(versions.compat, python, _machine(versions))), None) if python else None
    if trio is None or trio.plugin is None:
        return None
    summary = f"Replace jax-metal with {trio.plugin.name}, a maintained successor from the community"
    return Cure(summary, requirements(versions.compat, trio), remove=(JAX_METAL,))


def matching_halves(finding: Finding, versions: Versions) -> Cure:
    if versions.clues.shows("jax-metal"):
        return pin_for_metal(finding, versions)
    on_index = {str(build.version) for build in compat_jax.builds(versions.compat, "jaxlib")}
    if (wanted := finding.evidence.get("wanted")) in on_index:
        return Cure("Install one version of both", (f"jax=={wanted}", f"jaxlib=={wanted}"))
    return Cure("Upgrade both together", ("jax", "jaxlib"), options=("--upgrade",))


def older_scipy(versions: Versions) -> Cure:
    works = next(bound.works for bound in compat_jax.bounds(versions.compat) if bound.package == "scipy")
    # That SciPy needs NumPy 1, and with jax named, ml-dtypes moves back too.
    return Cure("Install a SciPy that fits", (f"scipy{works}", "jax"))


def past_windows_fault(finding: Finding, versions: Versions) -> Cure:
    fixed = compat_jax.faults(versions.compat)[finding.id].fixed_in
    return Cure("Upgrade both halves of JAX", (f"jax>={fixed}", f"jaxlib>={fixed}"), options=("--upgrade",))
