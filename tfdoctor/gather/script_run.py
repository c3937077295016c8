"""Runs a reproducer with the examined interpreter."""

from __future__ import annotations

import os
import shutil

from tfdoctor.model.errors import DoctorError
from tfdoctor.model.facts import Facts
from tfdoctor.process.scratch import scratch_folder, temporary_files_in
from tfdoctor.process.supervise import supervise


def script_fails(facts: Facts, path: str, timeout: float) -> bool:
    interpreter = facts.interpreter
    with scratch_folder() as folder:
        variables = {**os.environ, "KERAS_BACKEND": "tensorflow", **temporary_files_in(folder)}
        variables.pop(
            "__PYVENV_LAUNCHER__", None
        )  # would make the child believe that it is tfdoctor's Python
        try:
            # A copy, so that no file beside the script can win an import.
            copy = shutil.copyfile(path, os.path.join(folder, "reproducer.py"))
            # It starts TensorFlow twice, and says nothing that would restart the deadline.
            ending = supervise(
                [*interpreter.launcher, interpreter.executable, copy],
                timeout=2 * timeout,
                variables=variables,
            )
        except OSError as error:
            raise DoctorError(f"{path} was written, but can't be run ({error.strerror})") from error
    # A script that fails in its own run on the CPU shows nothing of the GPU.
    return ending.exit_code != 0 and "subprocess.CalledProcessError" not in ending.output
