"""Tests that need Apple's plugin on a Mac. TFDOCTOR_METAL_PYTHON names its environment."""

import os

import pytest

VARIABLE = "TFDOCTOR_METAL_PYTHON"


def pytest_configure(config):
    config.addinivalue_line("markers", f"metal: needs real Metal; deselected unless {VARIABLE} is set")


def pytest_collection_modifyitems(config, items):
    if not os.environ.get(VARIABLE):
        config.hook.pytest_deselected(items=[item for item in items if item.get_closest_marker("metal")])
        items[:] = [item for item in items if not item.get_closest_marker("metal")]


@pytest.fixture(scope="session")
def metal_python():
    return os.path.abspath(os.environ[VARIABLE])
