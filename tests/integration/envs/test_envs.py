"""`envs`, in a home folder of its own."""

import os
import shutil
import signal
import subprocess
import sys
import time
from contextlib import suppress

import psutil
import pytest

from tests.integration.envs.homes import conda, register, script, with_ipykernel
from tests.integration.rigs import jax, macs
from tests.integration.rigs.environments import new_environment
from tests.integration.rigs.pythons import python
from tests.support.doctor import COMMAND, heed_ctrl_c, tfdoctor, variables
from tfdoctor.api.check import check
from tfdoctor.api.envs import Survey, envs
from tfdoctor.gather.environment import locate
from tfdoctor.gather.environment.survey import find_candidates
from tfdoctor.gather.files import read_text
from tfdoctor.records.survey import EnvironmentRow, Verdict
from tfdoctor.render.terminal import Terminal, table
from tfdoctor.stacks.jax.found import JAX_PLUGINS


def test_each_environment_and_kernel_once_and_a_bad_one_costs_one_row(home):
    project, base = home / "project", python("3.11")
    own = new_environment(project / ".venv", "3.11")
    (project / "alias").symlink_to(own.root)
    hanging = new_environment(home / ".virtualenvs" / "hanging", "3.11")
    (hanging.site / "sitecustomize.py").write_text("import time; time.sleep(600)")
    deleted = new_environment(home / "Library/Caches/pypoetry/virtualenvs/app-abc-py3.11", "3.11")
    for link in deleted.root.glob("bin/python*"):
        link.unlink()
    new_environment(home / "Documents" / "deep" / ".venv", "3.11")
    (home / ".conda").mkdir()
    (home / ".conda" / "environments.txt").write_text(f"{conda().root}\n{conda().root}/\n{home}/removed\n")
    (home / ".pyenv" / "versions").mkdir(parents=True)
    (home / ".pyenv" / "versions" / "3.11").symlink_to(base.parent.parent)
    script(home / ".pyenv" / "shims" / "python", f": > {home}/shim-was-run")
    script(home / "bin" / "python3", f'exec {base} "$@"')
    (home / "bin" / "python3.11").symlink_to(base)
    register(with_ipykernel().python, "Lab")
    moved = with_ipykernel().copy(home / "moved")
    register(moved.python, "stale")
    shutil.rmtree(moved.root)
    (project / "random.py").write_text("raise SystemExit('a local file was run')")
    path = os.pathsep.join(
        map(str, [own.root / "bin", home / ".pyenv/shims", home / "bin", conda().root / "bin"])
    )

    run = tfdoctor(
        "envs", "--format", "json", "--timeout", 4, env={"PATH": path, "PYTHONSAFEPATH": "1"}, cwd=project
    )
    rows = {os.path.realpath(row["path"]): row for row in run.report["environments"]}
    assert (run.status, len(rows)) == (0, len(run.report["environments"]))
    expected = {
        own.root: ("unused", ["project", "PATH"]),
        hanging.root: ("error", ["home"]),
        deleted.root: ("error", ["Poetry"]),
        conda().root: ("unused", ["conda", "PATH"]),
        base: ("unused", ["pyenv", "PATH"]),
        with_ipykernel().root: ("unused", ["kernel"]),
    }
    seen = {path: (row["verdict"]["status"], row["found_by"]) for path, row in rows.items()}
    assert {path: seen.get(os.path.realpath(path)) for path in expected} == expected
    assert not [path for path in rows if "Documents" in path]
    assert not (home / "shim-was-run").exists()
    assert [row["path"] for row in rows.values() if row["default"]] == [str(own.root)]
    assert "no answer in 4 s" in rows[str(hanging.root)]["verdict"]["summary"]
    kernels = {row["name"]: row for row in run.report["kernels"] if row["file"].startswith(str(home))}
    assert {name: row["environment"] for name, row in kernels.items()} == {
        "lab": str(with_ipykernel().root),
        "stale": None,
    }
    assert "points nowhere" in kernels["stale"]["verdict"]["summary"]


def test_rows_give_versions_and_verdicts_worst_first(home):
    for name, environment in (("good", macs.good()), ("new", macs.unpinned())):
        (home / "project" / name).symlink_to(environment.root)
    run = tfdoctor("envs", "--platform", "macos-arm64", "--fail-on", "error", cwd=home / "project")
    heading, first, second = (line.split() for line in run.stdout.splitlines()[:3])
    assert heading == ["Python", "Arch", "TensorFlow", "Plugin", "Verdict", "Environment"]
    assert first[2:] == ["arm64", "2.22.0", "1.2.0", "plugin-cannot-load", "~/project/new"]
    assert second[2:] == ["arm64", "2.18.1", "1.2.0", "activation-dropped", "~/project/good"]
    assert (run.status, run.stdout.splitlines()[-1]) == (
        1,
        "More: tfdoctor check --python ./new --platform macos-arm64",
    )


def test_jax_gets_a_column_where_it_is_installed(home):
    heading, row = (line.split() for line in str(envs(jax.unpinned().root, macos="15.2")).splitlines()[:2])
    assert heading == ["Python", "Arch", "Plugin", "JAX", "Verdict", "Environment"]
    assert row[3:7] == [
        "jax-metal",
        "0.1.1",
        check(jax.unpinned().root, macos="15.2").versions["jax"],
        "jax-too-new",
    ]


def test_ctrl_c_does_not_wait_for_a_python_that_hangs(home):
    hanging = new_environment(home / "project" / ".venv", "3.11")
    note = f"open({str(home / 'pid')!r}, 'w').write(f'{{os.getpid()}}\\n')"
    (hanging.site / "sitecustomize.py").write_text(f"import os, time; {note}; time.sleep(600)")
    command = [*COMMAND, "envs", "--timeout", "200"]
    with subprocess.Popen(command, env=variables(), preexec_fn=heed_ctrl_c) as doctor:
        while doctor.poll() is None and not (read_text(home / "pid") or "").endswith("\n"):
            time.sleep(0.05)
        child = psutil.Process(int((home / "pid").read_text()))
        doctor.send_signal(signal.SIGINT)
        assert doctor.wait(120) == 130
    with suppress(psutil.NoSuchProcess):
        for _ in range(1200):
            if child.status() == psutil.STATUS_ZOMBIE:
                break
            time.sleep(0.05)
        else:
            pytest.fail("the Python that hangs has outlived tfdoctor")


def test_the_stubs_of_macos_and_windows_are_not_candidates(home, monkeypatch):
    stub, store = home / "usr" / "python3", home / "WindowsApps" / "python3"
    for path in (stub, store):
        script(path, "exit 1")
    (home / "bin").mkdir()
    (home / "bin" / "python").symlink_to(stub)
    monkeypatch.setenv("PATH", os.pathsep.join(map(str, [home / "bin", stub.parent, store.parent])))
    monkeypatch.setattr(locate, "APPLE_STUB", str(stub))
    assert [path for path in find_candidates().pythons if home in path.parents] == [home / "bin" / "python"]
    monkeypatch.setattr(sys, "platform", "darwin")
    assert [path for path in find_candidates().pythons if home in path.parents] == []


def test_a_macs_own_places_give_each_python_once(home, monkeypatch):
    disk, framework = home / "disk", "Frameworks/Python.framework/Versions"
    keg = disk / "opt/homebrew/Cellar/python@3.12/3.12.8"
    miniforge = disk / "opt/homebrew/Caskroom/miniforge/base"
    tools = disk / "Library/Developer/CommandLineTools/Library/Frameworks/Python3.framework/Versions"
    expected = {
        keg / framework / "3.12/bin/python3.12": ["Homebrew", "PATH"],
        disk / "usr/local/opt/python@3.10/bin/python3.10": ["Homebrew"],
        disk / "Library" / framework / "3.11/bin/python3.11": ["python.org", "PATH"],
        tools / "3.9/bin/python3": ["Apple"],
        miniforge / "bin/python": ["conda"],
        miniforge / "envs/tf/bin/python": ["conda"],
        disk / "opt/anaconda3/bin/python": ["conda"],
    }
    for path, found_by in expected.items():
        script(path, "exit 1")
        if found_by == ["conda"]:
            (path.parents[1] / "conda-meta").mkdir()
    links = {
        keg / "bin/python3.12": f"../{framework}/3.12/bin/python3.12",
        disk / "opt/homebrew/opt/python@3.12": keg,
        disk / "opt/homebrew/bin/python3": keg / "bin/python3.12",
        disk / "Library" / framework / "Current": "3.11",
        disk / "usr/local/bin/python3": disk / "Library" / framework / "Current/bin/python3.11",
    }
    for link, target in links.items():
        link.parent.mkdir(parents=True, exist_ok=True)
        link.symlink_to(target)
    script(disk / "usr/bin/python3", "exit 1")
    folders = [str(disk / top / "bin") for top in ("opt/homebrew", "usr/local", "usr")]
    monkeypatch.setenv("PATH", os.pathsep.join(folders))
    monkeypatch.setattr(locate, "APPLE_STUB", str(disk / "usr/bin/python3"))
    monkeypatch.setattr(sys, "platform", "darwin")
    found = find_candidates(disk=str(disk)).by_identity.values()
    own = [(each.python.resolve(), each.found_by) for each in found if disk in each.python.parents]
    assert sorted(own) == sorted(expected.items())


def test_a_narrow_terminal_gets_each_row_as_words():
    heading, rows = ("", "Python", "Plugin", "Environment"), [("!", "3.11.7", "", "~/" + "long/" * 6)]
    assert table(heading, rows, Terminal(width=40)) == ["! Python: 3.11.7, Environment:", f"  {rows[0][3]}"]
    assert table(heading, rows, Terminal(width=80))[0].split() == ["Python", "Environment"]


@pytest.mark.parametrize("plugin", JAX_PLUGINS)
def test_any_jax_plugin_is_shown(plugin):
    verdict = Verdict("ok", "", versions={"jax": "0.9.0", plugin: "0.5"})
    survey = Survey((EnvironmentRow("/v", "/v/bin/python", (), False, verdict),), (), "2026-01-01")
    assert f"  {plugin} 0.5  " in survey.render()
