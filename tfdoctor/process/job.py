"""Windows's way to hold a child and all that it starts: a job, which ends when its last handle closes."""

from __future__ import annotations

import ctypes
import struct
import sys
from ctypes import wintypes

assert sys.platform == "win32"

# Suspended, so that it starts nothing before it is in the job. Its own group keeps Ctrl-C for tfdoctor.
CREATION_FLAGS = 0x4 | 0x200

_EXTENDED_LIMIT_INFORMATION = 9
_LIMITS_SIZE = 144 if struct.calcsize("P") == 8 else 112
_LIMIT_FLAGS_OFFSET = 16
_KILL_ON_JOB_CLOSE, _NO_CRASH_DIALOG = 0x2000, 0x400
_MAY_ASSIGN_AND_RESUME = 0x100 | 0x1 | 0x800

_kernel = ctypes.WinDLL("kernel32")
_kernel.CreateJobObjectW.restype = _kernel.OpenProcess.restype = wintypes.HANDLE


class Job:
    """Takes in a child that was started with CREATION_FLAGS, and lets it run."""

    def __init__(self, pid: int) -> None:
        self._handle = wintypes.HANDLE(_kernel.CreateJobObjectW(None, None))
        limits = ctypes.create_string_buffer(_LIMITS_SIZE)
        struct.pack_into("=I", limits, _LIMIT_FLAGS_OFFSET, _KILL_ON_JOB_CLOSE | _NO_CRASH_DIALOG)
        _kernel.SetInformationJobObject(self._handle, _EXTENDED_LIMIT_INFORMATION, limits, _LIMITS_SIZE)
        process = wintypes.HANDLE(_kernel.OpenProcess(_MAY_ASSIGN_AND_RESUME, False, pid))
        # Where a sandbox refuses this, the child still runs, and is ended one process at a time.
        _kernel.AssignProcessToJobObject(self._handle, process)
        ctypes.WinDLL("ntdll").NtResumeProcess(process)
        _kernel.CloseHandle(process)

    def end(self) -> None:
        _kernel.TerminateJobObject(self._handle, 1)
        _kernel.CloseHandle(self._handle)
