"""An environment, a freeze and a log with the same versions get the same causes and the same change."""

from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from packaging.version import Version

import tfdoctor
from tests.support.seeded import seeded
from tests.support.sources import FREEZE, SOURCES, as_environment, as_freeze, as_log
from tests.unit.diagnose.test_projects import apply
from tfdoctor.knowledge.compat import MAC_TENSORFLOWS, PLUGIN, load_compat
from tfdoctor.plan.choose import package_cures
from tfdoctor.stacks.jax import table
from tfdoctor.stacks.jax.found import JAX_PLUGINS
from tfdoctor.stacks.tensorflow.releases import installable

COMPAT = load_compat()
# Real releases on each side of every bound in the table.
AROUND = {
    "numpy": "1.21.6 1.22.4 1.23.5 1.24.3 1.26.4 2.0.2 2.1.3 2.2.6",
    "protobuf": "3.19.6 3.20.3 4.25.8 5.28.0 5.29.5 6.31.1",
    "keras": "2.9.0 2.12.0 2.13.1 2.14.0 2.15.0 3.3.3 3.10.0 3.16.0",
    "ml-dtypes": "0.2.0 0.3.2 0.4.1 0.5.1",
    "scipy": "1.11.4 1.13.1",
    "pyarrow": "21.0.0",
    "tensorflow-probability": "0.23.0 0.25.0",
}


def around(draw, builds, python, *names):
    """Each is in the range that the releases ask for more often than not, as in real environments."""
    versions = {}
    for name in names:
        every = AROUND[name].split()
        ranges = [build.requires(name, python) for build in builds]
        fitting = [each for each in every if all(each in wanted for wanted in ranges if wanted)]
        versions[name] = draw(st.sampled_from(fitting if fitting and draw(st.integers(0, 3)) else every))
    return versions


@st.composite
def tensorflow_sets(draw):
    python = draw(st.sampled_from(["3.9", "3.10", "3.11", "3.12"]))
    builds = [each for name in MAC_TENSORFLOWS for each in installable(COMPAT, name, python, "arm64")]
    tensorflow = draw(st.sampled_from(builds))
    plugin = draw(st.sampled_from([*installable(COMPAT, PLUGIN, python, "arm64"), None]))
    others = draw(st.sets(st.sampled_from(["pyarrow", "tensorflow-probability"])))
    versions = {each.name: str(each.version) for each in (tensorflow, plugin) if each}
    names = ("numpy", "protobuf", "keras", "ml-dtypes", *sorted(others))
    return {**versions, **around(draw, [tensorflow], python, *names)}, python, "15.2"


@st.composite
def jax_sets(draw):
    python, macos = (
        draw(st.sampled_from(["3.10", "3.11", "3.12", "3.13"])),
        draw(st.sampled_from(["13.5", "15.2"])),
    )

    def with_wheels(name):
        builds = table.builds(COMPAT, name)
        return [each for each in builds if python in each.pythons and Version(each.macos) <= Version(macos)]

    jaxlib = draw(st.sampled_from(with_wheels("jaxlib")))
    twins = [each for each in with_wheels("jax") if each.version == jaxlib.version]
    jax = draw(st.sampled_from(twins if twins and draw(st.integers(0, 3)) else with_wheels("jax")))
    plugin = draw(st.sampled_from([*with_wheels(draw(st.sampled_from(JAX_PLUGINS[:2]))), None]))
    versions = {each.name: str(each.version) for each in (jax, jaxlib, plugin) if each}
    return {**versions, **around(draw, [jax, jaxlib], python, "numpy", "ml-dtypes", "scipy")}, python, macos


@seeded(120)
@given(st.one_of(tensorflow_sets(), jax_sets()))
def test_the_three_sources_agree(case):
    environment, freeze = as_environment(*case), as_freeze(*case)
    assert freeze == environment
    assert as_log(*case) == environment
    if freeze.install or freeze.remove:
        fix = next(finding.fix for finding in freeze.report.findings if package_cures(finding))
        apply(Path(FREEZE), fix)
        python = case[1] if "Use Python" not in fix.summary else None
        assert tfdoctor.check(files=FREEZE, python_version=python, macos=case[2]).ok


@pytest.mark.parametrize("source", SOURCES)
def test_pyarrow_beside_tensorflow_2_21_warns_of_the_import_order(source):
    def findings(tensorflow, **others):
        report = source({"tensorflow": tensorflow, "numpy": "2.2.6", **others}, "3.12").report
        return [finding for finding in report.findings if finding.id == "pyarrow-clash"]

    (finding,) = findings("2.21.0", pyarrow="21.0.0")
    assert (finding.severity, finding.fix.commands) == ("warning", ())
    assert "`fit` can hang" in finding.detail
    assert "before pyarrow, and before pandas" in finding.fix.summary
    assert findings("2.21.0") == findings("2.22.0", pyarrow="21.0.0") == []
