import os
import sys

import pytest

from tests.support.doctor import tfdoctor


@pytest.fixture
def fix_variables(tmp_path):
    """A private undo record, and the tests' own uv on PATH."""
    path = os.pathsep.join([os.path.dirname(sys.executable), os.environ["PATH"]])
    return {"XDG_STATE_HOME": str(tmp_path / "state"), "PATH": path, "UV_PYTHON_DOWNLOADS": "never"}


@pytest.fixture
def fix(fix_variables):
    def run(environment, *args, env=None, **kwargs):
        platform = ["--platform", f"macos-{environment.mac}"] if environment.mac else []
        options = ["--python", environment.root, *platform, "--format", "json", *args]
        return tfdoctor("fix", *options, env={**fix_variables, **(env or {})}, **kwargs)

    return run
