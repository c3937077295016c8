"""Damaged environments and wrong arguments give a finding or one line, and nothing is changed."""

import os
import shutil

import pytest

from tests.integration.rigs import macs
from tests.integration.rigs.environments import new_environment, replace_file, shared_environment
from tests.integration.rigs.pythons import python
from tests.support.doctor import check, tfdoctor

PLUGIN = "tensorflow-plugins/libmetal_plugin.dylib"


@pytest.fixture
def good(tmp_path):
    return macs.good().copy(tmp_path / "env")


def beginning(path, size):
    with open(path, "rb") as file:
        return file.read(size)


@pytest.mark.parametrize(
    ("file", "owner"),
    [
        (PLUGIN, "tensorflow-metal"),
        ("tensorflow/libtensorflow_cc.2.dylib", "tensorflow"),
        ("numpy/_core/_multiarray_umath.cpython-311-darwin.so", "numpy"),
    ],
)
def test_a_truncated_or_corrupt_library(good, file, owner):
    start = beginning(good.site / file, 300_000)
    for content in (start, start[:20], b"", b"<html>Not found</html>" * 100):
        replace_file(good.site / file, content)
        result = check(good)
        assert (result.status, result.ids("error")) == (1, ["environment-unreadable"])
        assert result.finding("environment-unreadable")["evidence"]["file"] == str(good.site / file)
        assert result.report["plan"]["remove"] == [owner]


def test_a_plugin_with_changed_code(good):
    content = bytearray((good.site / PLUGIN).read_bytes())
    content[1_000_000:1_000_100] = bytes(100)
    replace_file(good.site / PLUGIN, content)
    assert "checksum" in check(good).finding("environment-unreadable")["detail"]


def test_a_plugin_that_is_deleted_or_a_pipe(good):
    (good.site / PLUGIN).unlink()
    assert check(good).ids() == ["environment-unreadable"]
    os.mkfifo(good.site / PLUGIN)
    assert check(good).ids("error") == ["environment-unreadable"]


def test_broken_metadata(good):
    metadata = good.site / "tensorflow-2.18.1.dist-info" / "METADATA"
    garbled = b"Name: tensorflow\nVersion: 2.18.1\nRequires-Dist: numpy (>=,\n"
    for content in (b"", os.urandom(5000), b"Name: tensorflow\nVersion: two\n", garbled):
        replace_file(metadata, content)
        result = check(good)
        assert (result.status, result.ids("error")) == (1, ["environment-unreadable"])
        assert result.finding("environment-unreadable")["fix"]["commands"]
    metadata.unlink()
    assert check(good).ids("error") == ["environment-unreadable"]


def test_broken_metadata_of_an_unrelated_package_is_a_warning(good):
    (good.site / "left_behind-1.0.dist-info").mkdir()
    (good.site / "~umpy-1.0.dist-info").mkdir()
    finding = check(good).finding("environment-unreadable")
    assert (finding["severity"], finding["evidence"]["package"]) == ("warning", "left-behind")


def test_a_garbled_record_stops_nothing(good):
    replace_file(
        good.site / "tensorflow-2.18.1.dist-info" / "RECORD", b'"a.py,\0,\xff\nb.py,,1e9\n' + os.urandom(9999)
    )
    assert "plugin-cannot-load" in check(good).report["passed"]


def test_a_dead_interpreter_link(tmp_path):
    environment = macs.unpinned().copy(tmp_path / "env")
    environment.python.unlink()
    environment.python.symlink_to("/opt/homebrew/opt/python@3.12/bin/python3.12")
    for target in (environment.root, environment.python):
        result = tfdoctor("check", "--python", target, "--format", "json")
        assert (result.status, result.ids()[0]) == (1, "environment-unreadable")
        assert "/opt/homebrew" in result.finding("environment-unreadable")["detail"]
    # As on the Mac that it was copied from, the files are enough.
    assert check(environment).ids() == ["plugin-cannot-load"]


def test_an_interpreter_that_crashes_or_hangs_as_it_starts(tmp_path):
    environment = new_environment(tmp_path / "env", "3.11")
    (environment.site / "bad.pth").write_text("import os; os.abort()\n")
    assert "SIGABRT" in check(environment).finding("environment-unreadable")["detail"]
    (environment.site / "bad.pth").write_text("import time; time.sleep(600)\n")
    assert "no answer" in check(environment, "--timeout", 1).finding("environment-unreadable")["detail"]


def test_a_sitecustomize_that_prints_changes_nothing(good):
    (good.site / "sitecustomize.py").write_text("import sys; sys.stdout.write('{\"values\": {}}' * 99999)\n")
    assert check(good).ids() == ["activation-dropped"]


def test_what_is_no_python_gets_one_line(tmp_path):
    (tmp_path / "notes.txt").write_text("hello")
    (tmp_path / "sleeper").write_text("#!/bin/sh\nexec sleep 600\n")
    (tmp_path / "sleeper").chmod(0o755)
    (tmp_path / "loop").symlink_to("loop")
    os.mkfifo(tmp_path / "pipe")
    files = [tmp_path / name for name in ("notes.txt", "sleeper", "loop", "pipe")]
    for target in (*files, *map(shutil.which, ("ls", "sh", "true", "cat"))):
        assert "is not a working Python" in tfdoctor("check", "--python", target, "--timeout", 1).refusal
    assert "holds no Python" in tfdoctor("check", "--python", tmp_path).refusal
    assert "does not exist" in tfdoctor("check", "--python", tmp_path / "absent").refusal
    assert "is empty" in tfdoctor("check", "--python", "").refusal


def test_python_3_8_is_examined_and_3_7_is_refused():
    assert check(shared_environment("3.8")).report["facts"]["interpreter"]["version"].startswith("3.8.")
    assert (
        "Python 3.7, and tfdoctor examines Python 3.8" in tfdoctor("check", "--python", python("3.7")).refusal
    )
