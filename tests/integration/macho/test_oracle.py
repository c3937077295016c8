"""The reader agrees with llvm-objdump."""

import pytest

from tests.integration.macho.llvm import Dump
from tests.integration.rigs.wheels import ENTRY, real_plugin, real_tensorflow
from tests.support.macho import REEXPORT, SYSTEM, WEAK, Bind, Needs, macho, universal, write
from tfdoctor.macho.exports import find_exports
from tfdoctor.macho.files import Span
from tfdoctor.macho.image import read_image
from tfdoctor.macho.imports import read_imports

SPECIAL_ORDINALS = {0: "this-image", -1: "main-executable", -2: "flat-namespace"}
DEPENDENCY_COMMANDS = ("LC_LOAD_DYLIB", "LC_LOAD_WEAK_DYLIB", "LC_REEXPORT_DYLIB")


def short_name(image, ordinal):
    if ordinal <= 0:
        return SPECIAL_ORDINALS[ordinal]
    name = image.dependencies[ordinal - 1].name
    return name if name.endswith(".so") else name.split("/")[-1].split(".")[0]


def assert_header_agrees(image, dump):
    commands = dump.load_commands()

    def values(field, *kinds):
        return [command[field] for command in commands if command["cmd"] in kinds]

    assert [image.uuid] == values("uuid", "LC_UUID")
    assert [image.install_name] == values("name", "LC_ID_DYLIB")
    assert [each.name for each in image.dependencies] == values("name", *DEPENDENCY_COMMANDS)
    assert [each.name for each in image.dependencies if each.weak] == values("name", "LC_LOAD_WEAK_DYLIB")
    assert [each.name for each in image.dependencies if each.reexported] == values(
        "name", "LC_REEXPORT_DYLIB"
    )
    assert list(image.rpaths) == values("path", "LC_RPATH")
    minimum = values("minos", "LC_BUILD_VERSION") + values("version", "LC_VERSION_MIN_MACOSX")
    assert [image.minimum_macos] == minimum


def assert_imports_agree(image, dump):
    imports = read_imports(image)
    assert imports
    if image.tables.chained_fixups:
        assert [(each.name.decode(), each.ordinal, each.weak) for each in imports] == dump.chained_imports()
        return
    ours = [(each.name.decode(), short_name(image, each.ordinal), each.weak) for each in imports]
    theirs = dump.binds()
    assert list(dict.fromkeys(each[:2] for each in ours)) == list(dict.fromkeys(each[:2] for each in theirs))
    eager = read_imports(image._replace(tables=image.tables._replace(lazy_binds=Span(0, 0))))
    assert ours[: len(eager)] == theirs[: len(eager)]


def assert_exports_agree(image, dump):
    expected = dump.exports()
    assert expected
    near_misses = {variant for name in expected for variant in (name[:-1], name + "x")}
    found = find_exports(image, [name.encode() for name in {*expected, *near_misses}])
    assert {
        name.decode(): source and (source.name.decode(), short_name(image, source.ordinal))
        for name, source in found.items()
    } == expected


def assert_agrees(path, machine):
    image, dump = read_image(str(path), machine), Dump(path, machine)
    assert image.machine == machine
    assert_header_agrees(image, dump)
    assert_imports_agree(image, dump)
    assert_exports_agree(image, dump)
    return image


@pytest.mark.parametrize(
    ("version", "machine", "chained"),
    [("0.5.0", "arm64", True), ("1.2.0", "arm64", False), ("0.8.0", "x86_64", False)],
)
def test_real_plugins(version, machine, chained):
    image = assert_agrees(real_plugin(version, machine), machine)
    assert bool(image.tables.chained_fixups) == chained


@pytest.mark.parametrize(
    ("version", "machine", "library"),
    [
        ("2.15.0", "arm64", ENTRY),
        ("2.18.1", "arm64", ENTRY),
        ("2.12.0", "x86_64", "libtensorflow_framework.2.dylib"),
    ],
)
def test_real_tensorflow_libraries(version, machine, library):
    assert_agrees(real_tensorflow(version, machine) / library, machine)


@pytest.mark.parametrize("wide", [False, True])
def test_each_slice_of_a_universal_file(tmp_path, wide):
    slices = real_plugin("0.8.0", "x86_64").read_bytes(), real_plugin("0.5.0").read_bytes()
    path = write(tmp_path / "both.dylib", universal(*slices, wide=wide))
    for machine in ("arm64", "x86_64"):
        assert assert_agrees(path, machine).machines == ("x86_64", "arm64")


# LLVM 19 misreads the names of import format 3.
@pytest.mark.parametrize("chained", [0, 1, 2])
def test_the_files_that_the_other_tests_build(tmp_path, chained):
    content = macho(
        needs=[SYSTEM, Needs("@rpath/libweak.dylib", WEAK), Needs("@rpath/libinner.dylib", REEXPORT)],
        rpaths=["@loader_path/.."],
        binds=[Bind("_malloc", 1), Bind("_optional", 2, weak=True), "_flat", Bind("_late", 3, lazy=True)],
        exports={"_a": None, "_ab": None, "_renamed": (3, "_original"), "_same": (3, "")},
        chained=chained,
        macos=(13, 2, 1),
    )
    assert_agrees(write(tmp_path / "built.dylib", content), "arm64")
