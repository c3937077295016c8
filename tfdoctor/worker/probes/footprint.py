"""The memory that this process holds. tfdoctor's own reader needs psutil, which may not be here."""

from __future__ import annotations

import ctypes
import functools
import gc
import mmap
import os
import struct
import sys
from typing import Callable

_RUSAGE_INFO_V0_SIZE = 96
_FOOTPRINT_OFFSET = 72
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3


def memory_reader() -> Callable[[], int]:
    """Gives a function that returns bytes. Freed memory is handed back first, or a leak would hide in it."""
    if sys.platform == "win32":
        raise NotImplementedError("memory is measured on macOS and Linux only")
    system = ctypes.CDLL(None)
    _give_back_large_blocks(system)
    read = _mac_footprint if sys.platform == "darwin" else _resident

    def settle_and_read() -> int:
        gc.collect()
        if hasattr(system, "malloc_zone_pressure_relief"):
            system.malloc_zone_pressure_relief(None, ctypes.c_size_t(0))
        elif hasattr(system, "malloc_trim"):
            system.malloc_trim(ctypes.c_size_t(0))
        return read()

    return settle_and_read


def _give_back_large_blocks(system: ctypes.CDLL) -> None:
    """glibc learns to keep freed blocks where `malloc_trim` does not reach, so samples swing by megabytes."""
    if mallopt := getattr(system, "mallopt", None):
        mallopt(_M_MMAP_THRESHOLD, 128 * 1024)
        mallopt(_M_TRIM_THRESHOLD, 128 * 1024)


def _mac_footprint() -> int:
    """Unlike RSS, it counts Metal's buffers and compressed pages."""
    usage = ctypes.create_string_buffer(_RUSAGE_INFO_V0_SIZE)
    if _libproc().proc_pid_rusage(os.getpid(), 0, usage) != 0:
        raise OSError("macOS would not tell this process's footprint")
    return int(struct.unpack_from("=Q", usage, _FOOTPRINT_OFFSET)[0])


@functools.lru_cache(maxsize=None)
def _libproc() -> ctypes.CDLL:
    return ctypes.CDLL("/usr/lib/libproc.dylib")


def _resident() -> int:
    """Less the pages of mapped files, which the system loads and drops as it likes."""
    with open("/proc/self/statm") as file:
        _, resident, from_files = map(int, file.read().split()[:3])
    return (resident - from_files) * mmap.PAGESIZE
