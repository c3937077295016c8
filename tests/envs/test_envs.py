"""`envs` and `check --kernel`, in a home folder of their own."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support import macs
from tests.support.conda import conda_environment
from tests.support.doctor import tfdoctor
from tests.support.environments import new_environment, shared_environment
from tests.support.pythons import python
from tfdoctor.api.check import check
from tfdoctor.gather import locate
from tfdoctor.gather.kernels import find_kernels
from tfdoctor.gather.survey.candidates import find_candidates
from tfdoctor.model.errors import DoctorError

MOVERS = ("PYENV_", "XDG_", "JUPYTER_", "CONDA", "MAMBA_", "UV_PYTHON_INSTALL", "UV_TOOL", "PIPX_", "POETRY_")
MOVERS += ("VIRTUAL_ENV", "WORKON_HOME")


@pytest.fixture
def home(tmp_path, monkeypatch):
    """Shared environments and Pythons are found first, while the real home is still in place."""
    python("3.11"), macs.good(), macs.unpinned(), with_ipykernel(), conda()
    folder = tmp_path / "home"
    (folder / "project").mkdir(parents=True)
    for name in [name for name in os.environ if name.startswith(MOVERS)]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("HOME", str(folder))
    monkeypatch.setenv("PATH", str(folder / "bin"))
    monkeypatch.chdir(folder / "project")
    return folder


def with_ipykernel():
    return shared_environment("3.11", "ipykernel")


def conda():
    return conda_environment(None, "python=3.11", "numpy=2.0")


def register(interpreter, name, *options):
    install = [interpreter, "-m", "ipykernel", "install", "--user", "--name", name, *options]
    subprocess.run(install, check=True, capture_output=True)


def write_kernel(folder, name, text):
    (folder / "kernels" / name).mkdir(parents=True)
    (folder / "kernels" / name / "kernel.json").write_text(
        text if isinstance(text, str) else json.dumps(text)
    )


def script(path, body):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.unlink(missing_ok=True)
    path.write_text(f"#!/bin/sh\n{body}\n")
    path.chmod(0o755)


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


def test_a_kernel_is_examined_with_its_own_variables(home):
    (home / "extra" / "tensorflow").mkdir(parents=True)
    (home / "extra" / "tensorflow" / "__init__.py").write_text(
        "import os; raise OSError(os.environ['GREETING'])"
    )
    settings = ["--env", "PYTHONPATH", "${HOME}/extra", "--env", "GREETING", "from the kernel"]
    register(with_ipykernel().python, "lab", "--display-name", "My Lab", *settings)
    report = check(kernel="my lab")
    assert report.facts.interpreter.prefix == str(with_ipykernel().root)
    assert "from the kernel" in next(f for f in report.findings if f.id == "import-failed").evidence["error"]
    assert ("GREETING" in report.subject, "GREETING" in os.environ) == (True, False)
    assert "did you mean lab?" in tfdoctor("check", "--kernel", "labb").refusal


def test_a_kernels_variables_change_its_row_and_not_its_environments(home):
    argv = [str(macs.good().python), "-m", "ipykernel_launcher"]
    write_kernel(home / ".local/share/jupyter", "safe", {"argv": argv, "env": {"TURN_OFF_REMAPPER": "1"}})
    survey = tfdoctor("envs", "--platform", "macos-arm64", "--format", "json").report
    kernel = next(row for row in survey["kernels"] if row["name"] == "safe")
    environment = next(row for row in survey["environments"] if row["path"] == kernel["environment"])
    assert (kernel["verdict"]["status"], environment["verdict"]["findings"]) == ("ok", ["activation-dropped"])


@pytest.mark.parametrize(
    ("spec", "cause"),
    [
        ("{", "kernel.json is damaged"),
        ({"argv": []}, "kernel.json is damaged"),
        ({"argv": ["python"], "env": {"A": 1}}, "kernel.json is damaged"),
        ({"argv": ["R"], "language": "R"}, "it is for R"),
        ({"argv": ["/opt/start.sh"]}, "starts through start.sh"),
        ({"argv": ["/gone/bin/python"]}, "/gone/bin/python, which is gone"),
    ],
)
def test_a_kernel_that_cant_be_examined_says_why(home, spec, cause):
    write_kernel(home / ".local/share/jupyter", "k", spec)
    with pytest.raises(DoctorError, match=cause):
        check(kernel="k")


def test_kernels_that_start_through_another_program(home):
    named = home / "miniforge3" / "envs" / "tf"
    (named / "conda-meta").mkdir(parents=True)
    commands = {
        "a": ["/usr/bin/env", "A=1", "/x/bin/python"],
        "b": ["conda", "run", "-n", "tf", "python"],
        "c": ["uv", "run", "--project=/p", "python"],
    }
    for name, argv in commands.items():
        write_kernel(home / ".local/share/jupyter", name, {"argv": argv})
    found = [(kernel.python, kernel.variables) for kernel in find_kernels(None, [])[:3]]
    assert found == [
        (Path("/x/bin/python"), {"A": "1"}),
        (named / "bin/python", {}),
        (Path("/p/.venv/bin/python"), {}),
    ]


@pytest.mark.parametrize("prefer", [None, "0"])
def test_a_name_means_what_it_means_to_the_real_jupyter(home, monkeypatch, prefer):
    jupyter = with_ipykernel().python
    write_kernel(home / ".local/share/jupyter", "python3", {"argv": [sys.executable], "display_name": "mine"})
    if prefer:
        monkeypatch.setenv("JUPYTER_PREFER_ENV_PATH", prefer)
    ask = "from jupyter_client.kernelspec import get_kernel_spec as get; print(get('python3').resource_dir)"
    theirs = subprocess.run([jupyter, "-c", ask], capture_output=True, text=True, check=True).stdout.strip()
    ours = next(kernel for kernel in find_kernels(jupyter, []) if kernel.name == "python3")
    assert (os.path.dirname(ours.file), ours.python) == (theirs, Path(sys.executable) if prefer else jupyter)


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
