"""Plans for JAX applied to real Mac wheels, with the real uv."""

from tests.integration.apply.test_projects import LINUX, MAC, uv_lock
from tests.integration.rigs import jax
from tests.integration.rigs.environments import Environment
from tests.integration.rigs.pythons import python, uv
from tests.support.doctor import check

MACOS = {"MACOSX_DEPLOYMENT_TARGET": "14.4"}
PROJECT = """[project]
name = "ours"
version = "1"
requires-python = ">=3.9,<3.13"
dependencies = ["jax", "jax-metal; sys_platform == 'darwin'"]
"""


def test_fix_then_the_cpu_then_undo_both(tmp_path, fix):
    environment = jax.unpinned().copy(tmp_path / "env")
    before = environment.versions()
    fixed = fix(environment, "--yes", env=MACOS)
    assert (fixed.status, fixed.report["repair"]["cured"]) == (0, ["jax-too-new"])
    pinned = environment.versions()
    assert (pinned["jax"], "tensorflow" in pinned) == ("0.5.0", False)
    assert fix(environment, "--yes").report["repair"]["changed"] is False

    assert fix(environment, "--yes", "--cpu").status == 0
    assert pinned.keys() - environment.versions().keys() == {"jax-metal"}
    for expected in (pinned, before):
        fix(environment, "--yes", "--undo", env=MACOS)
        assert environment.versions() == expected


def test_both_stacks_are_cured_at_once(tmp_path, fix):
    environment = jax.both_unpinned().copy(tmp_path / "env")
    result = fix(environment, "--yes", env=MACOS)
    assert (result.status, result.ids()) == (0, ["activation-dropped"])
    assert set(result.report["repair"]["cured"]) == {"plugin-cannot-load", "jax-too-new"}


def test_mending_jax_gives_tensorflow_no_plugin(tmp_path, fix):
    environment = jax.both_unpinned().copy(tmp_path / "env").uninstall("tensorflow-metal")
    plan = fix(environment, "--dry-run").report["plan"]
    assert plan["install"] == ["tensorflow==2.22.0", "jax==0.5.0", "jaxlib==0.5.0", "jax-metal==0.1.1"]


def test_a_uv_project_keeps_its_jax_for_other_platforms(tmp_path, fix):
    (tmp_path / "pyproject.toml").write_text(PROJECT)
    uv(
        "sync",
        "--python",
        python("3.12"),
        "--python-platform",
        "aarch64-apple-darwin",
        cwd=tmp_path,
        env=MACOS,
    )
    environment = Environment(tmp_path / ".venv", "arm64")
    markers = {"python_full_version": "3.12.1"}
    linux = uv_lock(tmp_path, {**LINUX, **markers})["jax"]
    assert check(environment, cwd=tmp_path).ids() == ["jax-too-new"]
    assert fix(environment, "--yes", env=MACOS, cwd=tmp_path).status == 0
    assert uv_lock(tmp_path, {**MAC, **markers})["jax"] == "==0.5.0"
    assert uv_lock(tmp_path, {**LINUX, **markers})["jax"] == linux != "==0.5.0"
