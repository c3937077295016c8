"""setup.py is read, and never run."""

from pathlib import Path

import pytest

import tfdoctor
from tests.support.files import judge, write
from tfdoctor.diagnose.setups.selection import Platform, holds, linux
from tfdoctor.gather.projects.formats import read_manifest

CALL = "\nsetup(install_requires=needs)\n"


def read(text):
    return read_manifest(str(write("setup.py", text)))


def names(manifest, platform):
    return " ".join(e.name + e.ranges[0] for e in manifest.entries if holds(e.marker, platform))


@pytest.mark.parametrize(
    ("code", "on_mac", "on_linux"),
    [
        ("a = ['jax']\nneeds = a + ['numpy']", "jax numpy", "jax numpy"),
        ("V = '0.4.1'\nneeds = [f'jax=={V}', 'jaxlib==' + V]", *["jax==0.4.1 jaxlib==0.4.1"] * 2),
        ("needs = ['jax']\nif platform.system() == 'Darwin':\n  needs.append('numpy')", "jax numpy", "jax"),
        ("needs = ['jax' if sys.platform.startswith('darwin') else 'numpy']", "jax", "numpy"),
        ("needs = ['jax' if sys.platform.startswith('win') else 'numpy']", "numpy", "numpy"),
        (
            "m1 = sys.platform == 'darwin' and platform.machine() == 'arm64'\nneeds = []\n"
            "if not m1:\n  needs += ['numpy']\nelif sys.version_info >= (3, 10):\n  needs.extend(['jax'])",
            "jax",
            "numpy",
        ),
        ("with open('requirements.txt') as f:\n  needs = [x for x in f.read().split()]", "jax", "jax"),
        ("def load(name):\n  return open(name)\nneeds = load('requirements.txt')", "jax", "jax"),
        ("needs = ['jax']\nif os.getenv('X'):\n  needs.append('rich')", "jax", "jax"),
        ("def get():\n  a = ['jax']\n  a += ['numpy']\n  return a\nneeds = get()", "jax numpy", "jax numpy"),
        ("needs = []\nfor line in open('requirements.txt'):\n  needs.append(line)", "jax", "jax"),
    ],
    ids=range(11),
)
def test_what_each_system_gets(code, on_mac, on_linux):
    write("requirements.txt", "jax\n")
    manifest = read(code + CALL)
    assert (names(manifest, Platform("3.11", "arm64")), names(manifest, linux("3.11"))) == (on_mac, on_linux)
    assert not manifest.unread


def test_extras_and_python_from_a_table_of_arguments():
    manifest = read(
        "extras = {'a': ['jax']}\nextras['b'] = extras['a']\n"
        "args = dict(python_requires='>=3.10', extras_require=extras)\n"
        "def main():\n  setuptools.setup(**args)\n"
    )
    found = [(entry.name, entry.section, entry.line) for entry in manifest.entries]
    assert found == [("python", "", 3), ("jax", "extra a", 1), ("jax", "extra b", 1)]


@pytest.mark.parametrize(
    "code",
    [
        "needs = compute()",
        "needs = []\nif os.getenv('X'):\n  needs.append('jax')",
        "needs = []\nfor each in more:\n  needs.append(each)",
        "needs = [f'jax=={version()}']",
        "needs = open('requirements-gone.txt').readlines()",
    ],
    ids=range(5),
)
def test_what_only_running_would_tell_is_named(code):
    report = judge("open('ran', 'w')\n" + code + CALL, "setup.py")
    assert ("at setup.py:" in report.subject, report.findings, Path("ran").exists()) == (True, (), False)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("print 'x'", "setup.py:1: not valid Python"),
        ("1+" * 30_000, "limit"),
        ("x=" + "1+" * 5000 + "1", "deeply"),
    ],
    ids=range(3),
)
def test_one_that_cannot_be_read_is_refused_alone_and_named_in_a_folder(text, message):
    with pytest.raises(tfdoctor.DoctorError, match=message):
        judge(text, "setup.py")
    write("requirements.txt", "jax\n")
    assert "Skipped setup.py: " in tfdoctor.check(files=".").subject


def test_in_a_folder_one_that_only_reads_the_requirements_leaves_them_to_speak():
    write("requirements.txt", "jax\n")
    write("setup.py", "needs = open('requirements.txt').readlines()" + CALL)
    assert tfdoctor.check(files=".").subject.startswith("requirements.txt, for")
