"""What a machine must have for some tests. Without it they are skipped, and the run's summary says why."""

import os
import platform
import shutil

import pytest

# CI sets this, so that a missing tool can't pass for a green run.
NO_SKIPS = "TFDOCTOR_TEST_EVERYTHING"


def need(is_there, what):
    if not is_there:
        (pytest.fail if os.environ.get(NO_SKIPS) else pytest.skip)(f"needs {what}")


def need_program(name, purpose):
    need(shutil.which(name), f"{name}, {purpose}")


def need_linux(purpose):
    need((platform.system(), platform.machine()) == ("Linux", "x86_64"), f"x86-64 Linux, {purpose}")
