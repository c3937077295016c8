"""A temporary folder that goes away however tfdoctor ends."""

from __future__ import annotations

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager

from tfdoctor.process.watchdog import Watchdog
from tfdoctor.records.errors import DoctorError


@contextmanager
def scratch_folder() -> Iterator[str]:
    try:
        folder = tempfile.mkdtemp(prefix="tfdoctor-")
    except OSError as error:
        cause = "the disk is full or read-only" if isinstance(error, FileNotFoundError) else error.strerror
        raise DoctorError(f"can't make a temporary folder ({cause}): set TMPDIR to another place") from error
    watchdog = Watchdog.over_folder(folder)
    try:
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)
        watchdog.dismiss()


def temporary_files_in(folder: str) -> dict[str, str]:
    """Variables for a child, which can't clear up its own temporary files when it is stopped."""
    return dict.fromkeys(("TMPDIR", "TEMP", "TMP"), folder)
