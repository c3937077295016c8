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

from tests.envs.homes import conda, register, script, with_ipykernel
from tests.support import jax, macs
from tests.support.doctor import COMMAND, tfdoctor, variables
from tests.support.environments import new_environment
from tests.support.pythons import python
from tfdoctor.api.check import check
from tfdoctor.api.envs import envs
from tfdoctor.gather import locate
from tfdoctor.gather.files import read_text
from tfdoctor.gather.survey.candidates import find_candidates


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
    with subprocess.Popen([*COMMAND, "envs", "--timeout", "500"], env=variables()) as doctor:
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
