"""Starting and ending children on Windows, which has no process groups and no signals."""

import subprocess
import sys
import time

import psutil
import pytest

from tfdoctor.apply.journal import locked
from tfdoctor.process.supervise import supervise

SLEEPER = "subprocess.Popen([sys.executable, '-c', 'import time; time.sleep(600)'])"


def run(code, timeout=120, **options):
    return supervise([sys.executable, "-u", "-c", code], timeout=timeout, **options)


def comes_true(condition):
    deadline = time.monotonic() + 60
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.1)
    return condition()


def test_an_exit_and_a_crash_are_told_apart():
    assert run("raise SystemExit(3)").exit_code == 3
    crashed = run("import faulthandler; faulthandler._raise_exception(0xC0000005)")
    assert (crashed.how, crashed.signal) == ("signalled", "SIGSEGV")


def test_a_grandchild_ends_with_its_parent():
    ending = run(f"import subprocess, sys; print({SLEEPER}.pid)")
    assert comes_true(lambda: not psutil.pid_exists(int(ending.output)))


def test_the_deadline_and_the_memory_cap():
    assert run("import time; time.sleep(600)", timeout=1).how == "timed-out"
    grow = "import time; hoard = b'x' * 300_000_000; time.sleep(600)"
    assert run(grow, memory_cap=200_000_000).how == "out-of-memory"


def test_killing_tfdoctor_leaves_no_child_and_no_folder(tmp_path):
    child = f"import os, subprocess, sys, time; print('@', os.getpid(), {SLEEPER}.pid); time.sleep(600)"
    (tmp_path / "doctor.py").write_text(
        "import os, sys\n"
        "from tfdoctor.process.watchdog import scratch_folder\n"
        "from tfdoctor.process.supervise import supervise\n"
        "tell = lambda pids: print(os.getpid(), pids.decode().strip(), folder, flush=True)\n"
        "with scratch_folder() as folder:\n"
        f"    supervise([sys.executable, '-uc', {child!r}], timeout=600, marker=b'@', on_message=tell)\n"
    )
    with subprocess.Popen(
        [sys.executable, tmp_path / "doctor.py"], stdout=subprocess.PIPE, text=True
    ) as doctor:
        own, *family, folder = doctor.stdout.readline().strip().split(maxsplit=3)
        folder = tmp_path / folder
        assert folder.is_dir()
        psutil.Process(int(own)).kill()
        assert comes_true(lambda: not any(psutil.pid_exists(int(pid)) for pid in family))
        assert comes_true(lambda: not folder.exists())


def test_a_second_fix_waits_for_the_first(tmp_path, monkeypatch):
    def give_up():
        raise KeyboardInterrupt

    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path))
    with locked(sys.prefix, give_up), pytest.raises(KeyboardInterrupt), locked(sys.prefix, give_up):
        pass
    with locked(sys.prefix, give_up):
        pass
