import os

import pytest

from tests.integration.envs.homes import conda, with_ipykernel
from tests.integration.rigs import jax, macs
from tests.integration.rigs.pythons import python

MOVERS = ("PYENV_", "XDG_", "JUPYTER_", "CONDA", "MAMBA_", "UV_PYTHON_INSTALL", "UV_TOOL", "PIPX_", "POETRY_")
MOVERS += ("VIRTUAL_ENV", "WORKON_HOME")


@pytest.fixture
def home(tmp_path, monkeypatch):
    """Shared environments and Pythons are found first, while the real home is still in place."""
    python("3.11"), macs.good(), macs.unpinned(), jax.unpinned(), with_ipykernel(), conda()
    folder = tmp_path / "home"
    (folder / "project").mkdir(parents=True)
    for name in [name for name in os.environ if name.startswith(MOVERS)]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("HOME", str(folder))
    monkeypatch.setenv("PATH", str(folder / "bin"))
    monkeypatch.chdir(folder / "project")
    return folder
