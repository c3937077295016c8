"""The real environments with JAX that many tests share."""

from dataclasses import replace

from tests.integration.rigs.environments import mac_environment
from tests.support.facts import amend


def unpinned(python="3.12"):
    """What `pip install jax-metal` gives."""
    return mac_environment(python, "jax-metal")


def pinned():
    return mac_environment("3.11", "jax==0.5.0", "jaxlib==0.5.0", "jax-metal==0.1.1")


def successor():
    return mac_environment("3.13", "jax-mps==0.11.1")


def both_unpinned():
    return mac_environment("3.12", "tensorflow==2.22.0", "tensorflow-metal==1.2.0", "jax-metal")


def with_versions(facts, **versions):
    """Other version numbers, for releases that the index no longer has or that only a number sets apart."""

    def change(distribution):
        version = versions.get(distribution.name.replace("-", "_"))
        # What the real release requires is not true of the other.
        return replace(distribution, version=version, requires=()) if version else distribution

    return amend(facts, packages={"distributions": tuple(map(change, facts.packages.distributions))})
