import os
import platform
import struct
import subprocess
import sys
from pathlib import Path

import pip
import pytest
from packaging.version import Version

from tests.integration.rigs.wheels import ENTRY, MAC_TENSORFLOWS, real_plugin, real_tensorflow
from tests.support.macho import EXECUTABLE, SYSTEM, Bind, macho, universal, write
from tfdoctor.gather.environment.binaries import link_plugin, read_binary, tensorflow_libraries
from tfdoctor.knowledge.compat import load_compat
from tfdoctor.records.packages import Binary, Link

FRAMEWORK = "libtensorflow_framework.2.dylib"


def test_the_header_of_a_real_plugin():
    path = real_plugin("1.2.0")
    expected = Binary(str(path), "Darwin", ("arm64",), "12.1", "8B62586B-B082-3113-93AB-FD766A9960AE")
    assert read_binary(path, "arm64") == read_binary(path, "x86_64") == expected


def test_a_universal_program_answers_for_the_cpu_that_is_asked(tmp_path):
    slices = [("x86_64", (10, 9, 0)), ("arm64e", (14, 0, 0)), ("arm64", (11, 0, 0))]
    path = tmp_path / "python"
    write(path, universal(*(macho(machine=cpu, macos=macos, kind=EXECUTABLE) for cpu, macos in slices)))
    assert read_binary(path, "arm64").machines == ("x86_64", "arm64")
    assert [read_binary(path, cpu).minimum_macos for cpu in ("arm64", "x86_64", "ppc")] == [
        "11.0",
        "10.9",
        "10.9",
    ]


def test_this_interpreter_whole_and_cut(tmp_path):
    whole = read_binary(Path(sys.executable), "arm64")
    assert (whole.system, whole.problem) == (platform.system(), None)
    assert platform.machine().replace("aarch64", "arm64") in whole.machines
    content = Path(sys.executable).read_bytes()
    for size in (10, 100, len(content) // 2, len(content) - 1):
        cut = read_binary(Path(write(tmp_path / "python", content[:size])), "arm64")
        assert cut.system == platform.system()
        assert "cut short" in cut.problem


@pytest.mark.parametrize(("launcher", "machine"), [("t64.exe", "x86_64"), ("t64-arm.exe", "arm64")])
def test_windows_programs_whole_and_cut(tmp_path, launcher, machine):
    path = Path(pip.__file__).parent / "_vendor/distlib" / launcher
    assert read_binary(path, "arm64") == Binary(str(path), "Windows", (machine,))
    assert (
        "cut short"
        in read_binary(Path(write(tmp_path / launcher, path.read_bytes()[:5000])), "arm64").problem
    )


def test_an_arm_linux_library(tmp_path):
    header = b"\x7fELF\x02\x01\x01".ljust(16, b"\0") + struct.pack("<HH44x", 3, 183)
    assert read_binary(Path(write(tmp_path / "lib.so", header)), "x86_64").machines == ("arm64",)


def test_files_that_are_no_binaries(tmp_path):
    write(tmp_path / "shim", b"#!/bin/sh\n")
    write(tmp_path / "empty", b"")
    os.mkfifo(tmp_path / "fifo")
    problems = {
        name: read_binary(tmp_path / name, "arm64").problem for name in ("shim", "empty", "fifo", "gone")
    }
    assert problems == {
        "shim": "it is not a native library or program",
        "empty": "the file is empty",
        "fifo": "it is not a regular file",
        "gone": "the file is missing",
    }


def test_the_core_libraries_of_a_real_release():
    package = real_tensorflow("2.22.0")
    assert [path.relative_to(package).as_posix() for path in tensorflow_libraries(package)] == [
        ENTRY,
        "libtensorflow_cc.2.dylib",
        FRAMEWORK,
        "python/lib_pywrap_tensorflow_common.dylib",
    ]


@pytest.mark.parametrize(
    "names",
    [
        [ENTRY, "libtensorflow_cc.so.2", "libtensorflow_framework.so.2"],
        ["python/_pywrap_tensorflow_internal.pyd", "python/_pywrap_tensorflow_common.dll"],
        [],
    ],
)
def test_the_core_libraries_of_other_systems(tmp_path, names):
    for name in [*names, "python/_pywrap_tfe.so", "libtensorflow_cc.so.2.params"]:
        write(tmp_path / name, b"")
    assert tensorflow_libraries(tmp_path) == [tmp_path / name for name in names]
    assert tensorflow_libraries(tmp_path / "gone") == []


@pytest.mark.parametrize(
    ("tensorflow", "plugin", "machine"),
    [
        ("2.10.0", "0.6.0", "arm64"),
        ("2.15.0", "1.1.0", "arm64"),
        ("2.18.1", "1.2.0", "arm64"),
        ("2.12.0", "0.8.0", "x86_64"),
    ],
)
def test_real_pairs_that_load(tensorflow, plugin, machine):
    assert link_plugin(real_tensorflow(tensorflow, machine), real_plugin(plugin, machine), machine) == Link()


@pytest.mark.parametrize(
    ("tensorflow", "plugin", "count", "first"),
    [
        ("2.15.0", "0.5.0", 9, "__ZN10tensorflow8internal10LogMessage16VmoduleActivatedEPKci"),
        ("2.18.1", "1.1.0", 1, "__ZN3tsl8internal10LogMessageC1EPKcii"),
        ("2.18.1", "0.8.0", 3, "__ZN10tensorflow16TensorShapeProtoC1ERKS0_"),
    ],
)
def test_real_pairs_that_miss_symbols(tensorflow, plugin, count, first):
    link = link_plugin(real_tensorflow(tensorflow), real_plugin(plugin), "arm64")
    assert (len(link.missing_symbols), link.missing_symbols[0]) == (count, first)


def test_the_newest_pair_misses_a_library():
    link = link_plugin(real_tensorflow("2.22.0"), real_plugin("1.2.0"), "arm64")
    assert link == Link(missing_libraries=("@rpath/_pywrap_tensorflow_internal.so",))


@pytest.mark.parametrize(("version", "machine"), MAC_TENSORFLOWS)
def test_the_table_says_what_the_installed_files_say(version, machine):
    compat, package = load_compat(), real_tensorflow(version, machine)
    name = "tensorflow-macos" if Version(version) < Version("2.15.1") else "tensorflow"
    build = compat.build(name, Version(version), machine)
    assert {read_binary(path, machine).uuid for path in tensorflow_libraries(package)} <= set(build.uuids)
    for plugin in ["0.5.0", "0.8.0", "1.2.0"] if machine == "arm64" else ["0.8.0"]:
        link = link_plugin(package, real_plugin(plugin, machine), machine)
        row = compat.link(build, compat.build("tensorflow-metal", Version(plugin), machine))
        assert row.missing_count == len(link.missing_symbols)
        assert row.first_missing == next(iter(link.missing_libraries + link.missing_symbols), None)


def test_a_plugin_that_no_table_has_seen(tmp_path):
    needs = [SYSTEM, "/System/Library/Frameworks/Accelerate.framework/Accelerate", f"@rpath/{FRAMEWORK}"]
    binds = [
        Bind("_sgemm_", 2),
        Bind("_TF_NewStatus", 3),
        "_TF_DeleteStatus",
        "_pthread_create",
        "_objc_alloc",
    ]
    plugin = tmp_path / "libvendor.dylib"
    write(plugin, macho(needs=needs, binds=binds, chained=1))
    assert link_plugin(real_tensorflow("2.22.0"), plugin, "arm64") == Link()
    write(plugin, macho(needs=needs, binds=[*binds, "_TF_NotYetWritten"], chained=1))
    assert link_plugin(real_tensorflow("2.22.0"), plugin, "arm64") == Link(
        missing_symbols=("_TF_NotYetWritten",)
    )


def test_a_cut_plugin_or_one_for_another_cpu_is_the_plugins_problem(tmp_path):
    cut = Path(write(tmp_path / "cut.dylib", real_plugin("1.2.0").read_bytes()[:1_000_000]))
    for plugin, problem in [
        (cut, "cut short"),
        (real_plugin("0.8.0", "x86_64"), "built for x86_64, not arm64"),
    ]:
        link = link_plugin(real_tensorflow("2.18.1"), plugin, "arm64")
        assert link.unreadable == str(plugin)
        assert problem in link.problem


@pytest.fixture
def package(tmp_path):
    """A small TensorFlow in a conda-like environment, reached through a symlink."""
    (tmp_path / "link").symlink_to(tmp_path / "env")
    package = tmp_path / "env/lib/python3.11/site-packages/tensorflow"
    write(
        package / ENTRY,
        macho("entry", needs=[f"@rpath/{FRAMEWORK}"], rpaths=["@loader_path/.."], exports=["_TF_Entry"]),
    )
    write(package / FRAMEWORK, macho(f"@rpath/{FRAMEWORK}", exports=["_TF_NewStatus"]))
    return tmp_path / "link" / package.relative_to(tmp_path / "env")


@pytest.mark.parametrize("library", [ENTRY, FRAMEWORK])
def test_a_broken_tensorflow_is_never_blamed_on_the_plugin(package, tmp_path, library):
    plugin = Path(write(tmp_path / "plugin.dylib", macho(binds=["_TF_NewStatus"])))
    assert link_plugin(package, plugin, "arm64") == Link()
    os.truncate(package / library, 1000)
    link = link_plugin(package, plugin, "arm64")
    assert link == Link(unreadable=str(package / library), problem=link.problem)
    assert "cut short" in link.problem
    (package / library).unlink()
    assert link_plugin(package, plugin, "arm64") == Link(
        unreadable=str(package / library), problem="the file is missing"
    )


def test_the_entry_library_is_global_only_with_the_flags_module(package, tmp_path):
    plugin = Path(write(tmp_path / "plugin.dylib", macho(binds=["_TF_Entry"])))
    assert link_plugin(package, plugin, "arm64") == Link(missing_symbols=("_TF_Entry",))
    write(package / "python/pywrap_dlopen_global_flags.py", b"")
    assert link_plugin(package, plugin, "arm64") == Link()


def test_a_library_in_the_environments_lib_folder_is_found(package, tmp_path):
    plugin = Path(write(tmp_path / "plugin.dylib", macho(needs=["@rpath/libomp.dylib"])))
    assert link_plugin(package, plugin, "arm64") == Link(missing_libraries=("@rpath/libomp.dylib",))
    write(tmp_path / "env/lib/libomp.dylib", macho())
    assert link_plugin(package, plugin, "arm64") == Link()


def test_a_link_check_reads_little_of_a_600_megabyte_library():
    script = """
import pathlib, sys, tracemalloc
from tfdoctor.gather.environment.binaries import link_plugin
tracemalloc.start()
link_plugin(*map(pathlib.Path, sys.argv[1:]), "arm64")
print(tracemalloc.get_traced_memory()[1])
"""
    command = [sys.executable, "-c", script, real_tensorflow("2.18.1"), real_plugin("1.2.0")]
    assert int(subprocess.run(command, capture_output=True, check=True).stdout) < 2_000_000
