"""What the worker counts as held memory. Each test has its own process, as the reader tunes malloc."""

import subprocess
import sys

import pytest

MB = 2**20


def megabytes_gained(code, *args):
    script = (
        "import mmap, sys\n"
        "from tfdoctor.worker.probes.footprint import memory_reader\n"
        f"read = memory_reader()\nbefore = read()\n{code}\nprint(read() - before)"
    )
    return int(subprocess.check_output([sys.executable, "-c", script, *map(str, args)])) / MB


def test_memory_that_is_kept_counts():
    assert megabytes_gained(f"kept = b'x' * {20 * MB}") == pytest.approx(20, abs=1)


def test_blocks_that_another_thread_has_freed_do_not():
    code = (
        "import threading\n"
        f"def churn():\n    for _ in range(3): len(b'x' * {20 * MB})\n"
        "thread = threading.Thread(target=churn); thread.start(); thread.join()"
    )
    assert megabytes_gained(code) < 1


def test_nor_do_the_pages_of_a_library(tmp_path):
    (tmp_path / "library").write_bytes(b"x" * 20 * MB)
    code = (
        "file = open(sys.argv[1]); mapped = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)\n"
        "mapped.find(b'y')"
    )
    assert megabytes_gained(code, tmp_path / "library") < 1
