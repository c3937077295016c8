import pytest
from packaging.version import Version

from tfdoctor.knowledge.compat import load_compat
from tfdoctor.stacks.jax import table as jax_table
from tfdoctor.stacks.jax.found import JAX_PLUGINS
from tfdoctor.stacks.jax.table import best_trio, requirements, successors

COMPAT = load_compat()


def versions(*texts):
    return [text and Version(text) for text in texts]


@pytest.mark.parametrize(
    ("plugin", "version", "jax", "jaxlib", "expected"),
    [
        ("jax-metal", "0.1.1", "0.5.0", "0.5.0", None),
        ("jax-metal", "0.1.1", "0.5.1", "0.5.1", "always"),
        ("jax-metal", "0.1.1", "0.5.2", None, "always"),
        ("jax-metal", "0.1.1", "99.0", None, "always"),
        ("jax-metal", "0.1.1", None, "0.5.1.dev20250201", "always"),
        ("jax-metal", "0.1.0", "0.4.26", "0.4.26", None),
        ("jax-metal", "0.1.0", "0.4.31", "0.4.31", "without-variable"),
        ("jax-metal", "0.1.0", "0.4.33", "0.4.33", "always"),
        ("jax-metal", "0.0.6", "0.4.26", "0.4.23", None),
        ("jax-metal", "0.2.0", "0.12.1", "0.12.1", None),
        ("jax-mps", "0.11.1", "0.11.2", "0.11.2", None),
        ("jax-mps", "0.11.1", "0.10.2", "0.10.2", None),
        ("metaljax", "0.11.9", "0.12.0", None, "always"),
    ],
)
def test_too_new(plugin, version, jax, jaxlib, expected):
    assert jax_table.too_new(COMPAT, plugin, *versions(version, jax, jaxlib)) == expected


@pytest.mark.parametrize(
    ("jax", "jaxlib", "expected"),
    [
        ("0.4.26", "0.4.20", None),
        ("0.4.26", "0.4.19", "older"),
        ("0.4.26", "0.4.26+cuda12.cudnn89", None),
        ("0.5.2", "0.5.1", None),
        ("0.6.0.dev1", "0.6.0", None),
        ("0.9.0", "0.9.0.1", "newer"),
    ],
)
def test_the_halves_are_held_to_jaxs_own_rule(jax, jaxlib, expected):
    assert jax_table.mismatch(COMPAT, *versions(jax, jaxlib)) == expected


@pytest.mark.parametrize(
    ("python", "machine", "macos", "expected"),
    [
        ("3.13", "arm64", "14.4", "jax==0.5.0 jaxlib==0.5.0 jax-metal==0.1.1"),
        ("3.9", "arm64", None, "jax==0.4.26 jaxlib==0.4.26 jax-metal==0.1.0"),
        ("3.12", "x86_64", None, "jax==0.4.38 jaxlib==0.4.38 jax-metal==0.1.1"),
        ("3.11", "arm64", "14.3", "jax==0.4.20 jaxlib==0.4.20 jax-metal==0.0.5 numpy<2 scipy<1.13"),
        ("3.11", "arm64", "13.6", None),
        ("3.14", "arm64", None, None),
    ],
)
def test_the_pin(python, machine, macos, expected):
    trio = best_trio(COMPAT, python, machine, *versions(macos))
    assert (trio and " ".join(requirements(COMPAT, trio))) == expected


def test_a_successor_needs_a_wheel_for_the_python_and_the_cpu():
    def names(python, machine="arm64"):
        return {trio.plugin.name for trio in successors(COMPAT, python, machine)}

    assert names("3.10") == names("3.13", "x86_64") == set()
    assert (names("3.11"), names("3.13")) == ({"jax-mps"}, {"jax-mps", "metaljax", "applejax"})


def test_every_plugin_is_described_and_every_jax_metal_has_its_limits():
    assert set(jax_table.plugins(COMPAT)) == set(JAX_PLUGINS)
    assert all(jax_table.limit(COMPAT, build.version) for build in jax_table.builds(COMPAT, "jax-metal"))
