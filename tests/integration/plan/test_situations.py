"""Environments in which the obvious plan would fail, loop or do harm."""

import shutil
from dataclasses import replace

import pytest

from tests.integration.rigs import jax, macs
from tests.integration.rigs.environments import new_environment, shared_environment
from tests.support.doctor import check
from tests.support.facts import amend, facts_of, raised
from tfdoctor.api.judging import judge
from tfdoctor.records.facts import Policy
from tfdoctor.records.machine import ProjectRequirement


@pytest.mark.parametrize("state", [{"externally_managed": True}, {"writable": False}])
def test_a_python_that_is_not_the_users_to_change_gets_a_new_environment(state):
    facts = amend(facts_of(macs.unpinned()), interpreter={"kind": "global", **state})
    plan = judge(facts).plan
    for option in (plan, plan.cpu_alternative):
        assert (option.python, option.remove) == ("3.12", ())
        assert facts.manager.spare_prefix in option.commands[-1]


def test_nothing_is_installed_from_a_rosetta_shell():
    report = judge(
        amend(facts_of(macs.uncapped_numpy()), interpreter={"machine": "x86_64", "native_too": True})
    )
    assert (raised(report), report.plan) == (["intel-python", "numpy-mismatch"], None)


def test_a_plugin_in_the_base_python_is_not_doubled(tmp_path):
    environment = new_environment(tmp_path / "env", "3.10", mac="arm64")
    (environment.site / "base.pth").write_text(str(macs.old_plugin().site))
    plan = check(environment).report["plan"]
    assert (plan["python"], plan["cpu_alternative"]["python"]) == ("3.10", "3.10")


def test_an_environment_for_jax_is_not_given_tensorflow(tmp_path):
    environment = jax.pinned().copy(tmp_path / "env")
    (environment.site / "left_behind-1.0.dist-info").mkdir()
    assert check(environment).report["plan"]["install"] == []


def test_an_intel_mac_on_a_python_with_no_tensorflow():
    plan = check(shared_environment("3.13", mac="x86_64")).report["plan"]["cpu_alternative"]
    assert (plan["python"], plan["install"][0]) == ("3.12", "tensorflow==2.16.2")


def with_distributions(facts, change):
    return amend(facts, packages={"distributions": tuple(map(change, facts.packages.distributions))})


def test_condas_tensorflow_makes_way_for_the_wheel():
    facts = with_distributions(
        facts_of(macs.old_plugin()),
        lambda d: replace(d, conda_package="tensorflow-base") if d.name == "tensorflow-macos" else d,
    )
    plan = judge(amend(facts, manager={"tool": "conda"})).plan
    assert f"conda remove -y -p {facts.interpreter.prefix} --force tensorflow-base" in plan.commands
    assert "tensorflow-macos==2.15.0" in plan.install


def test_keras_nightly_goes_with_the_tensorflow_that_brought_it():
    facts = with_distributions(
        facts_of(macs.unpinned()), lambda d: replace(d, name="keras-nightly") if d.name == "keras" else d
    )
    assert judge(facts).plan.remove == ("keras-nightly",)


def test_the_plan_keeps_to_the_teams_versions():
    policy = Policy(versions={"tensorflow": "==2.18.*", "python": "==3.11.*", "numpy": "<2"})
    plan = judge(amend(facts_of(macs.unpinned()), request={"policy": policy})).plan
    assert (plan.python, plan.install) == (
        "3.11",
        ("tensorflow==2.18.1", "tensorflow-metal==1.2.0", "setuptools<82", "numpy<2"),
    )


def test_a_pin_in_a_project_keeps_its_extras():
    requirements = (ProjectRequirement("tensorflow[and-cuda]>=2"),)
    manager = {"tool": "uv-project", "project": "/project", "project_requirements": requirements}
    commands = judge(amend(facts_of(macs.unpinned()), manager=manager)).plan.commands
    assert "'tensorflow[and-cuda]==2.19.1; sys_platform == " in commands[1]


def test_another_projects_poetry_environment_is_not_ours(tmp_path):
    environment = new_environment(tmp_path / "pypoetry/virtualenvs/other-AbCdEfGh-py3.11", "3.11")
    for name in ("pyproject.toml", "poetry.lock"):
        (tmp_path / name).touch()
    assert check(environment, cwd=tmp_path).report["facts"]["manager"]["project"] is None
    shutil.move(environment.root, tmp_path / ".venv")
    assert check(replace(environment, root=tmp_path / ".venv")).report["facts"]["manager"]["tool"] == "poetry"
