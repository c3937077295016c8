"""Plans for JAX, each put to the real resolver."""

import shutil

import pytest
from packaging.requirements import Requirement

from tests.integration.rigs import jax
from tests.integration.rigs.environments import UV_PLATFORMS, mac_environment
from tests.integration.rigs.jax import with_versions
from tests.integration.rigs.pythons import uv
from tests.support.facts import amend, facts_of, raised
from tfdoctor.api.check import check
from tfdoctor.api.judging import judge
from tfdoctor.gather.environment.project import stack_requirements
from tfdoctor.records.facts import Policy


def resolved(plan, python, machine="arm64", macos="15.0"):
    options = ["--python-version", plan.python or python, "--python-platform", UV_PLATFORMS[machine]]
    options += ["--only-binary", ":all:", "--no-header", "--no-annotate"]
    env = {"MACOSX_DEPLOYMENT_TARGET": macos}
    lines = uv("pip", "compile", "-", *options, input="\n".join(plan.install), env=env).splitlines()
    return {each.name: str(each.specifier)[2:] for each in map(Requirement, lines)}


@pytest.fixture(scope="module")
def unpinned():
    return facts_of(jax.unpinned())


@pytest.mark.parametrize(
    ("python", "machine", "macos", "plugin", "has_successor"),
    [
        ("3.9", "arm64", "15.0", "jax-metal", False),
        ("3.10", "arm64", "15.0", "jax-metal", False),
        ("3.11", "arm64", "14.2", "jax-metal", True),
        ("3.13", "arm64", "15.0", "jax-metal", True),
        ("3.14", "arm64", "15.0", "jax-mps", False),
        ("3.12", "x86_64", "15.0", "jax-metal", False),
    ],
)
def test_each_way_to_the_gpu_resolves(unpinned, python, machine, macos, plugin, has_successor):
    facts = amend(unpinned, interpreter={"version": python}, host={"machine": machine, "macos": macos})
    plan = judge(facts, ignore=["wrong-architecture"]).plan
    assert plugin in resolved(plan, python, machine, macos)
    assert (plan.python, plan.successor is not None) == (None, has_successor)
    assert plan.remove == (() if plugin == "jax-metal" else ("jax-metal",))
    if has_successor:
        assert "jax-mps" in resolved(plan.successor, python, machine, macos)


def test_both_broken_stacks_get_one_plan():
    report = judge(facts_of(jax.both_unpinned()))
    assert raised(report, "error") == ["plugin-cannot-load", "jax-too-new"]
    assert len(report.plan.commands) == 1
    versions = resolved(report.plan, "3.12")
    assert (versions["tensorflow"], versions["jax"]) == ("2.19.1", "0.5.0")
    assert resolved(report.plan.successor, "3.12")["tensorflow"] == "2.19.1"
    assert report.plan.cpu_alternative.remove == ("tensorflow-metal", "jax-metal")


def test_a_sound_tensorflow_stays_and_its_ml_dtypes_holds_jax_back(tmp_path):
    environment = mac_environment("3.11", "tensorflow==2.16.2", "tensorflow-metal==1.2.0", "keras<3.16")
    newer = ["jax==0.6.2", "jaxlib==0.6.2", "jax-metal", "scipy<1.16"]
    plan = judge(facts_of(environment.copy(tmp_path / "env").install("--no-deps", *newer))).plan
    versions = resolved(plan, "3.11")
    assert (versions["tensorflow"], versions["jax"], versions["ml-dtypes"]) == ("2.16.2", "0.4.34", "0.3.2")
    assert plan.successor is None
    assert plan.cpu_alternative.remove == ("jax-metal",)
    assert resolved(plan.cpu_alternative, "3.11")["ml-dtypes"] == "0.3.2"


@pytest.fixture(scope="module")
def with_flax(tmp_path_factory):
    environment = jax.unpinned().copy(tmp_path_factory.mktemp("flax") / "env")
    return facts_of(environment.install("--no-deps", "flax==0.11.0"))


def test_a_library_goes_back_with_jax(with_flax):
    plan = judge(with_flax).plan
    assert (plan.install[-1], plan.breaks) == ("flax<0.11.0", ())
    assert resolved(plan, "3.12")["flax"].startswith("0.10.")
    assert not any("flax" in each for each in plan.successor.install)


def test_a_projects_own_floor_for_a_library_stays_for_other_platforms(with_flax):
    asked = stack_requirements({"project": {"dependencies": ["jax-metal", "flax>=0.11"]}})
    manager = {"tool": "uv-project", "project": with_flax.shell.folder, "project_requirements": asked}
    (add,) = (each for each in judge(amend(with_flax, manager=manager)).plan.commands if " add " in each)
    assert "flax>=0.11; sys_platform !=" in add
    assert "flax<0.11.0; sys_platform ==" in add


def test_a_library_that_the_team_holds_is_only_named(with_flax):
    plan = judge(amend(with_flax, request={"policy": Policy(versions={"flax": ">=0.11"})})).plan
    assert (len(plan.install), plan.breaks) == (3, ("flax 0.11.0 needs jax>=0.6.0",))


def test_a_library_that_a_pin_by_hand_left_ahead_of_jax(with_flax):
    report = judge(with_versions(with_flax, jax="0.5.0", jaxlib="0.5.0"))
    assert raised(report) == raised(report, "warning") == ["dependency-conflict"]
    assert report.plan.install == ("jax==0.5.0", "jaxlib==0.5.0", "jax-metal==0.1.1", "flax<0.11.0")


def test_a_damaged_half_is_said_to_be_installed_again(tmp_path):
    environment = jax.pinned().copy(tmp_path / "env")
    shutil.rmtree(next(environment.root.glob("lib/*/site-packages/jaxlib")))
    assert judge(facts_of(environment)).plan.summary.endswith(", and install jaxlib again")


def test_the_teams_versions_are_kept_to(unpinned):
    plan = judge(amend(unpinned, request={"policy": Policy(versions={"jax": "<0.5"})})).plan
    assert plan.install[0] == "jax==0.4.38"


def test_a_jaxlib_that_a_cuda_plugin_fits_stays(unpinned):
    facts = with_versions(unpinned, jax="0.4.30", jaxlib="0.4.35")
    facts = amend(facts, host={"system": "Linux"})
    others = tuple(d for d in facts.packages.distributions if d.name != "jax-metal")
    cuda = type(others[0])("jax-cuda12-plugin", "0.4.35", others[0].folder, "cuda.dist-info")
    plans = [judge(amend(facts, packages={"distributions": each})).plan for each in (others, (*others, cuda))]
    assert [plan.install[1] for plan in plans] == ["jaxlib==0.4.30", "jaxlib==0.4.35"]


def test_a_python_that_is_not_the_users_to_change_gets_a_new_environment(unpinned):
    plan = judge(amend(unpinned, interpreter={"kind": "global", "externally_managed": True})).plan
    for option in (plan, plan.successor, plan.cpu_alternative):
        assert (option.python, option.remove) == ("3.12", ())
        assert "tensorflow" not in resolved(option, "3.12")


def test_mac_wheels_on_linux_are_not_installed_there_again():
    plan = check(jax.pinned().root, static=True).plan
    assert (plan.python, plan.install) == ("3.11", ("jax==0.5.0", "jaxlib==0.5.0"))
