"""Runs the real command, as a user's script would."""

import json
import os
import signal
import subprocess
import sys
from dataclasses import dataclass
from functools import cached_property

from tests.support import CACHE
from tests.support.schema import validate_output

COMMAND = [sys.executable, "-m", "tfdoctor"]

# What the developer's own shell holds must not decide a test.
_PERSONAL = ("VIRTUAL_ENV", "CONDA_", "TF_", "KERAS_", "TURN_OFF_", "PYTHONPATH", "NO_COLOR", "FORCE_COLOR")
_PERSONAL += ("JUPYTER_", "JAX_")
# Without bytecode, every start of tfdoctor would compile it anew.
_PERSONAL += ("PYTHONDONTWRITEBYTECODE",)


@dataclass
class Result:
    status: int
    stdout: str
    stderr: str

    @cached_property
    def report(self):
        assert self.stdout, self.stderr
        return json.loads(self.stdout)

    def ids(self, *severities):
        wanted = severities or ("error", "warning")
        return [finding["id"] for finding in self.report["findings"] if finding["severity"] in wanted]

    def finding(self, id):
        found = [finding for finding in self.report["findings"] if finding["id"] == id]
        assert len(found) == 1, self.report["findings"]
        return found[0]

    @property
    def skipped(self):
        return {skipped["id"]: skipped["reason"] for skipped in self.report["skipped"]}

    @property
    def refusal(self):
        """The one line of a run that could not do its job."""
        assert (self.status, self.stdout, len(self.stderr.splitlines())) == (2, "", 1), self
        return self.stderr


def variables(**extra):
    kept = {name: value for name, value in os.environ.items() if not name.startswith(_PERSONAL)}
    # oneDNN is on only for some CPUs, and never on a Mac. It changes which ops work, and how they round.
    return {
        **kept,
        "TF_ENABLE_ONEDNN_OPTS": "0",
        "COLUMNS": "80",
        "KERAS_HOME": str(CACHE / "keras"),
        **extra,
    }


def heed_ctrl_c():
    """For `preexec_fn`: a shell starts its background jobs with Ctrl-C ignored, and children inherit that."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


def empty_folder():
    folder = CACHE / "empty"
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def tfdoctor(*args, env=None, cwd=None, input=None):
    run = subprocess.run(
        [*COMMAND, *map(str, args)],
        env=variables(**(env or {})),
        cwd=cwd or empty_folder(),
        input=input.encode() if isinstance(input, str) else input or b"",
        capture_output=True,
        timeout=900,
    )
    result = Result(run.returncode, run.stdout.decode(), run.stderr.decode())
    assert "Traceback" not in result.stderr, result.stderr
    validate_output(list(map(str, args)), result.stdout)
    return result


def check(environment, *args, **kwargs):
    """`check --format json`; for Mac wheels, as on that Mac."""
    platform = ["--platform", f"macos-{environment.mac}"] if environment.mac else []
    return tfdoctor("check", "--python", environment.root, *platform, "--format", "json", *args, **kwargs)
