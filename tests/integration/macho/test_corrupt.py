"""Whatever is wrong with a file, reading it ends soon, and in BadFile or nothing."""

import contextlib
import functools
import os
import struct

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.integration.rigs.wheels import real_plugin
from tests.support.macho import OBJECT, PAGE, REEXPORT, SYSTEM, Bind, Needs, macho, node, universal, write
from tfdoctor.macho.dyld import Process
from tfdoctor.macho.exports import exports_prefix, find_exports
from tfdoctor.macho.files import BadFile
from tfdoctor.macho.image import read_image

seeded = settings(derandomize=True, database=None, deadline=5000, max_examples=300)

EXPORTS = {"_A_one": None, "_A_only": None, "_B": (1, "_b")}
BINDS = [Bind("_malloc", 1), "_A_one", Bind("_A_only", 0), Bind("_B", 0, lazy=True), "_A_gone", "_gone"]
THIN = [
    macho(
        needs=[SYSTEM, Needs("/usr/lib/libz.dylib", REEXPORT)], binds=BINDS, exports=EXPORTS, chained=chained
    )
    for chained in range(4)
]
SAMPLES = [*THIN, universal(macho(machine="x86_64"), THIN[0])]


@functools.cache
def meaningful_offsets(content):
    """All but the depths of the padding."""
    return [index for index in range(len(content)) if any(content[max(0, index - 16) : index + 16])]


def read_everything(path):
    process = Process("arm64")
    missing = process.missing_symbols(process.open(str(path), local=False))
    exports_prefix(read_image(str(path), "arm64"), b"_A_")
    return missing


def reason(path):
    with pytest.raises(BadFile) as caught:
        read_everything(path)
    assert caught.value.path == str(path)
    return caught.value.reason


@pytest.fixture(scope="module")
def scratch(tmp_path_factory):
    return tmp_path_factory.mktemp("corrupt") / "lib.dylib"


@pytest.mark.parametrize("sample", SAMPLES, ids=range(len(SAMPLES)))
def test_a_file_cut_at_any_byte(scratch, sample):
    write(scratch, sample)
    assert read_everything(scratch) == ("_A_gone", "_gone")
    for size in reversed(meaningful_offsets(sample)[1:]):
        os.truncate(scratch, size)
        with pytest.raises(BadFile, match="cut short"):
            read_image(str(scratch), "arm64")


@seeded
@given(st.data())
def test_overwritten_bytes(scratch, data):
    sample = SAMPLES[data.draw(st.integers(0, len(SAMPLES) - 1))]
    content, meaningful = bytearray(sample), meaningful_offsets(sample)
    patches = st.one_of(
        st.binary(min_size=1, max_size=4), st.sampled_from([b"\xff" * 4, b"\xff" * 12, bytes(4)])
    )
    for index, patch in data.draw(
        st.lists(st.tuples(st.sampled_from(meaningful), patches), min_size=1, max_size=4)
    ):
        content[index : index + len(patch)] = patch
    with contextlib.suppress(BadFile):
        assert all(name.isprintable() for name in read_everything(write(scratch, content)))


@seeded
@given(st.binary(min_size=1, max_size=64))
def test_any_bytes_as_a_trie(scratch, trie):
    image = read_image(write(scratch, macho(trie=trie)), "arm64")
    names = {b"", b"_", trie[2:3], trie[2:4]}
    with contextlib.suppress(BadFile):
        assert find_exports(image, names).keys() <= names


@pytest.mark.parametrize("version", ["0.5.0", "1.2.0"])
@settings(seeded, max_examples=20)
@given(table=st.integers(0, 2), where=st.floats(0, 0.99), patch=st.binary(min_size=1, max_size=16))
def test_overwritten_tables_of_a_real_plugin(scratch, version, table, where, patch):
    content = bytearray(real_plugin(version).read_bytes())
    span = [span for span in read_image(str(real_plugin(version)), "arm64").tables if span][table]
    index = span.start + int(where * span.size)
    content[index : index + len(patch)] = patch
    with contextlib.suppress(BadFile):
        assert all(name.isprintable() for name in read_everything(write(scratch, content)))


def test_a_real_plugin_that_lacks_its_last_byte_or_has_a_blank_tail(scratch):
    content = real_plugin("1.2.0").read_bytes()
    assert f"has {len(content) - 1:,} bytes and needs at least {len(content):,}" in reason(
        write(scratch, content[:-1])
    )
    assert "signature is overwritten" in reason(write(scratch, content[:-200_000].ljust(len(content), b"\0")))


def patched(content, offset, word):
    return content[:offset] + struct.pack("<I", word) + content[offset + 4 :]


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (b"", "the file is empty"),
        (b"version https://git-lfs", "not a Mach-O file"),
        (bytes(PAGE), "not a Mach-O file"),
        (b"\xca\xfe\xba\xbe\0\0\0\x3d" + bytes(PAGE), "not a Mach-O file"),
        (b"\xca\xfe\xba\xbe\xff\xff\xff\xff", "not a Mach-O file"),
        (macho(kind=OBJECT), "neither a library nor a program"),
        (patched(THIN[0], 16, 0xFFFFFFFF), "load commands points outside itself"),
        (patched(THIN[0], 20, 0xFFFFFFFF), "cut short"),
        (patched(THIN[0], 36, 0), "a command with no size"),
        (patched(THIN[1], PAGE + 16, 0xFFFFFFFF), "imports"),
        (THIN[0][:PAGE].ljust(len(THIN[0]), b"\0"), "imports is blank"),
        (macho(binds=[Bind("_a", 9)]), "a library that it does not list"),
        (macho(binds=["_a"], exports={"_a": (9, "")}), "a library that it does not list"),
        (macho(binds=["_a"], trie=node(edges=[(b"_a", 0)])), "runs in a circle"),
        (macho(binds=["_a"], trie=node(edges=[(b"_a", 8)]) + node(edges=[(b"", 8)])), "runs in a circle"),
        (macho(binds=["_a"], trie=node(edges=[(b"_a", 9999)])), "exports points outside itself"),
        (macho(binds=["_a"], trie=b"\xff" * 64), "more than 64 bits"),
        (macho(binds=["_a"], trie=bytes(64)), "exports is partly blank"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_the_reason_is_named(scratch, content, expected):
    assert expected in reason(write(scratch, content))


def test_things_that_are_not_files(tmp_path):
    os.mkfifo(tmp_path / "fifo")
    (tmp_path / "dangling").symlink_to("nowhere")
    (tmp_path / "loop").symlink_to("loop")
    assert reason(tmp_path / "fifo") == "it is not a regular file"
    assert reason(tmp_path) == "it is a folder, not a file"
    assert reason(tmp_path / "dangling") == "the file is missing"
    assert reason(tmp_path / "loop").startswith("the file cannot be read: too many levels")
