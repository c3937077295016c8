"""Which interpreter is examined when none is named, and who manages it."""

import os
import subprocess

import pytest

from tests.integration.rigs.conda import conda_environment
from tests.integration.rigs.environments import Environment, new_environment, shared_environment
from tests.integration.rigs.pythons import python
from tests.support.doctor import check, tfdoctor


def examined(*args, cwd=None, **env):
    return tfdoctor("check", "--static", "--format", "json", *args, env=env, cwd=cwd).report["facts"][
        "interpreter"
    ]


def test_the_order_of_preference(tmp_path):
    active, conda = shared_environment("3.8"), conda_environment(None, "python=3.11", "numpy=2.0")
    nearest = new_environment(tmp_path / ".venv", "3.11")
    (tmp_path / "src").mkdir()
    on_path = shared_environment("3.11")
    env = {
        "VIRTUAL_ENV": str(active.root),
        "CONDA_PREFIX": str(conda.root),
        "PATH": str(on_path.root / "bin"),
    }
    assert examined(cwd=tmp_path / "src", **env)["prefix"] == str(active.root)
    del env["VIRTUAL_ENV"]
    assert examined(cwd=tmp_path / "src", **env)["prefix"] == str(conda.root)
    env["CONDA_DEFAULT_ENV"] = "base"
    assert examined(cwd=tmp_path / "src", **env)["prefix"] == str(nearest.root)
    assert examined(**env)["prefix"] == str(on_path.root)


@pytest.mark.parametrize("mark", ["pipx_metadata.json", "uv-receipt.toml"])
def test_a_tool_environment_on_path_is_passed_over(tmp_path, mark):
    tool = new_environment(tmp_path / "tool", "3.11")
    (tool.root / mark).touch()
    path = os.pathsep.join([str(tool.root / "bin"), str(shared_environment("3.11").root / "bin")])
    assert examined(PATH=path)["prefix"] == str(shared_environment("3.11").root)
    assert "found no Python" in tfdoctor("check", env={"PATH": str(tool.root / "bin")}).refusal


def test_a_global_python_by_its_path_its_name_and_a_shim(tmp_path):
    (tmp_path / "python3").write_text(f'#!/bin/sh\nexec {python("3.12")} "$@"\n')
    (tmp_path / "python3").chmod(0o755)
    for target in (python("3.12"), "python3"):
        interpreter = examined("--python", target, PATH=str(tmp_path))
        assert (interpreter["executable"], interpreter["version"][:4]) == (str(python("3.12")), "3.12")
        assert interpreter["kind"] != "venv"


def test_a_venv_without_pip_is_given_one(tmp_path):
    subprocess.run([python("3.11"), "-m", "venv", "--without-pip", tmp_path / ".venv"], check=True)
    commands = check(Environment(tmp_path / ".venv"), cwd=tmp_path, env={"PATH": ""}).report["plan"][
        "commands"
    ]
    assert commands == [".venv/bin/python -m ensurepip", ".venv/bin/python -m pip install tensorflow"]


def test_variables_go_in_by_allow_list_and_without_credentials():
    env = {"KERAS_BACKEND": "jax", "AWS_PROFILE": "ours", "PYTHONPATH": "https://me:hunter2@index.example"}
    variables = check(shared_environment("3.11"), env=env).report["facts"]["shell"]["variables"]
    assert (variables["KERAS_BACKEND"], variables["PYTHONPATH"]) == ("jax", "https://****@index.example")
    assert "AWS_PROFILE" not in variables
