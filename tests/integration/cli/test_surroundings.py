"""Whatever is around it, a run ends in a true report or one clear line, and leaves nothing behind."""

import json
import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from tests.integration.rigs import macs
from tests.integration.rigs.device import cpu_environment, faults, gpu_environment
from tests.integration.rigs.environments import new_environment
from tests.support.doctor import COMMAND, Result, check, empty_folder, tfdoctor, variables

ODD_NAME = 'Zoë\'s "研究" (1) [a] $HOME'
ASCII_ONLY = {"LANG": "C", "LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
STATIC = ["check", "--platform", "macos-arm64", "--format", "json", "--python"]


def with_mounts(script, *args, **env):
    """Runs tfdoctor after `script`, in a mount namespace of its own. Root too is held by a mount."""
    run = subprocess.run(
        ["unshare", "--map-root-user", "--mount", "sh", "-ec", f'{script}; exec "$@"', "-", *COMMAND, *args],
        env=variables(**env),
        cwd=empty_folder(),
        capture_output=True,
        text=True,
    )
    return Result(run.returncode, run.stdout, run.stderr)


FULL = 'mount -t tmpfs -o size=4k tmpfs "$TMPDIR"; head -c 4096 /dev/zero > "$TMPDIR/ballast"'


def survivors(folder):
    """The processes that inherited this TMPDIR, once the watchdogs have had their time."""
    deadline = time.monotonic() + 30
    while True:
        found = psutil.process_iter(["environ", "cmdline"])
        left = [
            each.info["cmdline"]
            for each in found
            if (each.info["environ"] or {}).get("TMPDIR") == str(folder)
        ]
        if not (left or any(folder.iterdir())) or time.monotonic() > deadline:
            return [*left, *folder.iterdir()]
        time.sleep(0.2)


@pytest.fixture
def temporary(tmp_path):
    (tmp_path / "tmp").mkdir()
    yield tmp_path / "tmp"
    assert survivors(tmp_path / "tmp") == []


def starting_with(code, tmp_path, name="sitecustomize.py"):
    environment = new_environment(tmp_path / "env", "3.11")
    (environment.site / name).write_text(code)
    return environment


def test_an_odd_path_that_is_read_only_in_the_c_locale(tmp_path):
    environment = cpu_environment().copy(tmp_path / ODD_NAME)
    home = {"HOME": str(environment.root), "KERAS_HOME": ""}
    script = 'mount --bind "$HOME" "$HOME"; mount -o remount,bind,ro "$HOME"; unset KERAS_HOME'
    options = ["--python", environment.root, "--format", "json"]
    result = with_mounts(script, "check", *options, **home, LANG="C", LC_ALL="C")
    assert (result.status, result.ids(), result.stderr) == (0, [], "")
    assert "import-failed" in result.report["passed"]
    assert not result.report["facts"]["interpreter"]["writable"]


@pytest.mark.parametrize("format", ["text", "markdown", "github", "junit"])
def test_every_format_names_an_odd_path_in_an_ascii_locale(tmp_path, format):
    environment = new_environment(tmp_path / ODD_NAME, "3.11")
    result = tfdoctor("check", "--python", environment.root, "--format", format, env=ASCII_ONLY)
    assert (result.status, result.stderr) == (1, "")
    assert "TensorFlow is not installed" in result.stdout


def test_fix_changes_nothing_where_it_cannot_keep_an_undo_record(tmp_path):
    script = 'mount --bind "$HOME" "$HOME"; mount -o remount,bind,ro "$HOME"'
    options = ["--yes", "--platform", "macos-arm64", "--python", macs.unpinned().root]
    result = with_mounts(script, "fix", *options, HOME=str(tmp_path), XDG_STATE_HOME="")
    assert "Read-only file system" in result.refusal


def test_a_full_disk_stops_only_what_needs_a_file(tmp_path):
    full = {"TMPDIR": str(tmp_path), "XDG_STATE_HOME": str(tmp_path)}
    mac = ["--platform", "macos-arm64", "--python", macs.unpinned().root]
    assert with_mounts(FULL, *STATIC, macs.unpinned().root, **full).ids() == ["plugin-cannot-load"]
    saving = with_mounts(FULL, "report", *mac, "--output", tmp_path / "report.json", **full)
    assert "No space left" in saving.refusal
    assert "No space left" in with_mounts(FULL, "fix", "--yes", *mac, **full).refusal


@pytest.mark.slow
def test_a_disk_that_fills_during_the_probes_is_not_the_gpus_fault(tmp_path):
    nearly_full = 'mount -t tmpfs -o size=4k tmpfs "$TMPDIR"'
    options = ["--python", gpu_environment().root, "--only", "fused-activation"]
    assert "disk is full" in with_mounts(nearly_full, "probe", *options, TMPDIR=str(tmp_path)).refusal


@pytest.mark.parametrize("closed", ["<&-", ">&-", "2>&-", "<&- >&- 2>&-"])
def test_closed_standard_streams(closed):
    command = ["sh", "-c", f'exec "$@" {closed}', "-", *COMMAND, *STATIC, macs.unpinned().root]
    run = subprocess.run(command, env=variables(), capture_output=True)
    assert (run.returncode, run.stderr) == (1, b"")
    assert " >&-" in f" {closed}" or json.loads(run.stdout)["findings"][0]["id"] == "plugin-cannot-load"


def test_pythonpath_is_the_patients_and_not_the_doctors(tmp_path):
    for name in ("yaml", "typer", "packaging", "psutil", "tensorflow"):
        (tmp_path / f"{name}.py").write_text("raise SystemExit('the wrong one')")
    (tmp_path / "sitecustomize.py").write_text("print('Welcome!')")
    result = check(macs.good(), env={"PYTHONPATH": str(tmp_path), "PYTHONUNBUFFERED": ""})
    assert result.ids("error") == ["shadowed-import"]
    assert result.stderr == "Welcome!\n"


def test_a_static_check_meets_a_pythonpath_that_hides_a_standard_module(tmp_path):
    (tmp_path / "json.py").touch()
    environment = new_environment(tmp_path / "env", "3.11")
    result = check(environment, "--static", env={"PYTHONPATH": str(tmp_path)})
    finding = result.finding("environment-unreadable")
    assert "module 'json' has no attribute" in finding["detail"]
    assert "`unset PYTHONHOME PYTHONPATH`" in finding["fix"]["summary"]
    assert check(environment, "--static").ids() == ["tensorflow-missing"]


def test_a_static_check_meets_a_start_up_file_that_hides_a_standard_module(tmp_path):
    (tmp_path / "enum.py").touch()
    environment = starting_with(f"import sys; sys.path.insert(0, {str(tmp_path)!r})", tmp_path, "first.pth")
    assert "'enum'" in check(environment, "--static").finding("environment-unreadable")["detail"]


def test_a_pythonhome_that_breaks_the_examined_python_is_named(tmp_path):
    environment = new_environment(tmp_path, "3.9" if sys.version_info >= (3, 10) else "3.11")
    result = check(environment, env={"PYTHONHOME": sys.base_prefix})
    assert (result.ids(), result.report["plan"]) == (["environment-unreadable"], None)
    assert result.finding("environment-unreadable")["fix"]["commands"] == ["unset PYTHONHOME"]


@pytest.mark.parametrize(
    ("name", "code"),
    [
        (
            "noisy.pth",
            "import sys; sys.stdout.write('{\"unfinished'); sys.stderr.buffer.write(b'\\xff\\xfe')",
        ),
        ("raising.pth", "import no_such_module"),
        ("sitecustomize.py", "raise RuntimeError('broken')"),
        ("sitecustomize.py", "import sys\nfor _ in range(200): sys.stdout.write('x' * 100_000)"),
        ("sitecustomize.py", "import os, sys; sys.stdout = sys.stderr = open(os.devnull, 'w')"),
        ("sitecustomize.py", "import os, time\nif not os.fork(): os.setsid(); time.sleep(600)"),
        (
            "sitecustomize.py",
            "import threading, time; threading.Thread(target=time.sleep, args=[600]).start()",
        ),
    ],
    ids=["prints", "bad-pth", "raises", "floods", "redirects", "forks", "thread"],
)
def test_start_up_code_that_python_survives_changes_nothing(tmp_path, temporary, name, code):
    result = check(starting_with(code, tmp_path, name), env={"TMPDIR": str(temporary)})
    assert (result.ids(), result.stderr) == (["tensorflow-missing"], "")


@pytest.mark.parametrize(
    ("code", "said"),
    [
        ("import os; os.abort()", "SIGABRT"),
        ("import os; os._exit(0)", "exited with status 0"),
        (
            "import signal; signal.signal(signal.SIGTERM, signal.SIG_IGN)\nwhile True: print('x' * 999)",
            "no answer",
        ),
    ],
    ids=["crashes", "exits", "floods-for-ever"],
)
def test_start_up_code_that_stops_python_is_reported(tmp_path, temporary, code, said):
    result = check(starting_with(code, tmp_path), "--timeout", 3, env={"TMPDIR": str(temporary)})
    assert result.status == 1
    assert said in result.finding("environment-unreadable")["detail"]


@pytest.mark.parametrize("sent", [signal.SIGTERM, signal.SIGKILL])
def test_a_killed_probe_leaves_no_process_and_no_file(temporary, tmp_path, sent):
    ready = tmp_path / "ready"
    # The daemon leaves the child's process group, and only the probe's own child starts it.
    (tmp_path / "sitecustomize.py").write_text(
        "import os, signal, subprocess, time\n"
        "if 'tfdoctor-' in os.environ['TMPDIR']:\n"
        "    signal.signal(signal.SIGTERM, signal.SIG_IGN)\n"
        "    subprocess.Popen(['sleep', '600'], start_new_session=True)\n"
        "    time.sleep(3)\n"
        f"    open({str(ready)!r}, 'w').close()\n"
        "    time.sleep(600)\n"
    )
    env = variables(TMPDIR=str(temporary), PYTHONPATH=str(tmp_path), **faults())
    with psutil.Popen([*COMMAND, "probe", "--python", gpu_environment().root], env=env) as doctor:
        while not ready.exists():
            assert doctor.poll() is None
            time.sleep(0.1)
        family = doctor.children(recursive=True)
        assert any(temporary.iterdir())
        os.kill(doctor.pid, sent)
    _, alive = psutil.wait_procs(family, timeout=10)
    assert [each for each in alive if each.status() != psutil.STATUS_ZOMBIE] == []


def test_eight_runs_at_once_on_one_file(tmp_path, temporary):
    saved = tmp_path / "out" / "report.json"
    saved.parent.mkdir()
    options = ["--python", macs.unpinned().root, "--platform", "macos-arm64", "--output", saved]
    with ThreadPoolExecutor(8) as pool:
        runs = list(
            pool.map(lambda _: tfdoctor("report", *options, env={"TMPDIR": str(temporary)}), range(8))
        )
    assert [run.status for run in runs] == [0] * 8
    assert list(saved.parent.iterdir()) == [saved]
    assert tfdoctor("check", saved, "--format", "json").ids() == ["plugin-cannot-load"]
