"""scripts/try_installs.py tries every source with every installer on both Pythons."""

import subprocess
import zipfile

import pytest

from tests.integration.rigs import installs
from tests.integration.rigs.device import cpu_environment
from tests.integration.rigs.pythons import python, uv
from tests.support import ROOT

pytestmark = pytest.mark.xdist_group("install")
IMPORT_ALL = """
import importlib, pkgutil, tfdoctor
for module in pkgutil.walk_packages(tfdoctor.__path__, 'tfdoctor.'):
    if not any(part in module.name for part in ('.worker', '__main__', 'process.job')):
        try:
            importlib.import_module(module.name)
        except ModuleNotFoundError as error:
            assert error.name == 'pandas', error
"""


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    return installs.build(tmp_path_factory.mktemp("built"))


@pytest.mark.parametrize("version", installs.PYTHONS)
def test_the_wheel_runs_and_finds_its_data(built, version, tmp_path):
    command = installs.install(built["wheel"], "uv tool", version, tmp_path)
    installs.assert_it_works(command, tmp_path)
    subprocess.run([tmp_path / "tools/tfdoctor/bin/python", "-c", IMPORT_ALL], cwd=tmp_path, check=True)


def test_the_wheel_holds_one_package_and_the_licence(built):
    names = zipfile.ZipFile(built["wheel"]).namelist()
    assert {name.partition("/")[0].partition("-")[0] for name in names} == {"tfdoctor"}
    assert any(name.endswith("licenses/LICENSE") for name in names)


def test_pip_adds_it_to_a_tensorflow_environment_and_moves_nothing(built, tmp_path):
    environment = cpu_environment().copy(tmp_path / "env").install("pip")
    before = environment.versions()
    installs.pip(environment.root, "install", "--no-compile", built["wheel"])
    assert environment.versions().items() > before.items()


@pytest.mark.parametrize(
    ("stack", "python"),
    [
        ("tensorflow-macos==2.9.2", "3.9"),
        ("tensorflow-macos==2.13.1", "3.11"),  # caps typing-extensions
        ("tensorflow-macos==2.15.1", "3.11"),
        ("tensorflow", "3.12"),
        ("jax==0.5.0", "3.12"),
    ],
)
def test_it_fits_beside_every_package_that_a_mac_gets(built, stack, python):
    mac = ["--python-platform", "aarch64-apple-darwin", "--python-version", python, "--only-binary", ":all:"]
    resolve = ["pip", "compile", "-", *mac, "--no-header", "--no-annotate"]
    alone = uv(*resolve, input=stack)
    together = uv(*resolve, input=f"{alone}\n{built['wheel']}")
    assert set(together.split()) > set(alone.split())


def test_the_worker_compiles_on_python_3_8():
    compile_all = "import sys; [compile(open(p, 'rb').read(), p, 'exec') for p in sys.argv[1:]]"
    subprocess.run([python("3.8"), "-c", compile_all, *(ROOT / "tfdoctor/worker").rglob("*.py")], check=True)
