import pytest


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    """An empty repository as the current folder, so that no policy above it is found."""
    (tmp_path / ".git").mkdir()
    monkeypatch.chdir(tmp_path)
    return tmp_path
