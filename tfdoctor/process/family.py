"""A child and all that it starts: how much memory they hold, and that none of them outlives tfdoctor."""

from __future__ import annotations

import ctypes
import os
import signal
import struct
import subprocess
import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress

import psutil

from tfdoctor.process.watchdog import Watchdog

_RUSAGE_INFO_V0_SIZE = 96
_FOOTPRINT_OFFSET = 72


def physical_memory() -> int:
    return int(psutil.virtual_memory().total)


def memory_in_use(process: psutil.Process) -> int:
    """Bytes. On macOS that is the footprint, since RSS misses Metal buffers and compressed pages."""
    if sys.platform == "darwin":
        usage = ctypes.create_string_buffer(_RUSAGE_INFO_V0_SIZE)
        if ctypes.CDLL("/usr/lib/libproc.dylib").proc_pid_rusage(process.pid, 0, usage) == 0:
            return int(struct.unpack_from("=Q", usage, _FOOTPRINT_OFFSET)[0])
    return int(process.memory_info().rss)


if sys.platform == "win32":
    from tfdoctor.process.job import CREATION_FLAGS, Job
else:
    CREATION_FLAGS = 0

# A daemon leaves both its parent and its process group, but it keeps its variables.
_SURNAME = "TFDOCTOR_FAMILY"


class Family:
    """Starts a child as the leader of a new session. Raises OSError if it can't be started."""

    def __init__(
        self, argv: Sequence[str], variables: Mapping[str, str] | None, cwd: str | None = None
    ) -> None:
        self.peak_memory = 0
        self._surname = os.urandom(8).hex()
        self._descendants: set[psutil.Process] = set()
        self.child = subprocess.Popen(
            argv,
            env={**(os.environ if variables is None else variables), _SURNAME: self._surname},
            cwd=cwd,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            start_new_session=True,
            creationflags=CREATION_FLAGS,
        )
        if sys.platform == "win32":
            self._job = Job(self.child.pid)
        else:
            self._watchdog = Watchdog.over_group(self.child.pid)

    def survey(self) -> int:
        """Notes the descendants, which may leave the process group, and returns the bytes that all hold."""
        known = self._descendants
        self._descendants = {process for process in known if process.is_running()}
        total = 0
        with suppress(psutil.Error):
            leader = psutil.Process(self.child.pid)
            self._descendants.update(leader.children(recursive=True))
            for process in (leader, *self._descendants):
                with suppress(psutil.Error):
                    total += memory_in_use(process)
        if sys.platform != "win32" and self._descendants != known:
            self._watchdog.watch_too(process.pid for process in self._descendants)
        self.peak_memory = max(self.peak_memory, total)
        return total

    def end(self) -> None:
        """SIGKILL, since it can't be ignored and raises no crash dialog on macOS."""
        if self.child.poll() is None:
            self.survey()
        if sys.platform == "win32":
            self._job.end()
        else:
            # macOS answers EPERM for a group of zombies.
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self.child.pid, signal.SIGKILL)
        self.child.kill()
        for process in self._descendants:
            with suppress(psutil.Error):
                process.kill()
        if sys.platform != "win32":
            self._watchdog.dismiss()
        # A process stuck in a GPU driver may not die even now; that must not hang tfdoctor.
        with suppress(subprocess.TimeoutExpired):
            self.child.wait(timeout=5)

    def end_daemons(self) -> None:
        """Those that got away between two surveys. It reads every process's variables, which is slow."""
        if sys.platform == "win32":  # nothing leaves a job
            return
        for process in psutil.process_iter():
            with suppress(psutil.Error, OSError):
                if process.environ().get(_SURNAME) == self._surname:
                    process.kill()
