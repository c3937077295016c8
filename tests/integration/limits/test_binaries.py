"""A library whose tables stand for far more than they hold is called corrupt, in a real environment."""

import struct

import pytest

from tests.integration.limits.capped import capped
from tests.integration.rigs import macs
from tests.integration.rigs.environments import replace_file
from tests.integration.rigs.wheels import PLUGIN
from tests.support.macho import PAGE, Bind, macho, node
from tfdoctor.macho.image import MOST_COMMANDS


@pytest.fixture(scope="module")
def environment(tmp_path_factory):
    environment = macs.good().copy(tmp_path_factory.mktemp("limits") / "env")
    # Or its checksum would give a changed plugin away before the file was read.
    replace_file(next(environment.site.glob("tensorflow_metal-*/RECORD")), f"{PLUGIN},,\n".encode())
    return environment


def problems(environment, content):
    replace_file(environment.site / PLUGIN, content)
    result = capped(
        environment.root.parent, "check", "--python", environment.root, "--platform", "macos-arm64"
    )
    return " ".join(each["detail"] for each in result.report["findings"] if each["severity"] == "error")


def with_commands(count):
    """The last of them mean nothing, and the tables move to make room."""
    content = macho()
    own, size = struct.unpack_from("<II", content, 16)
    more = struct.pack("<II", 0x7F, 8) * (count - own)
    head = content[:16] + struct.pack("<II", count, size + len(more)) + content[24 : 32 + size]
    tables = head.index(struct.pack("<I", 0x80000022)) + 8
    offsets = struct.unpack_from("<10I", head, tables)
    moved = struct.pack("<10I", *(each + 3 * PAGE * (each >= PAGE) for each in offsets))
    return (head[:tables] + moved + head[tables + 40 :] + more).ljust(4 * PAGE, b"\0") + content[PAGE:]


def test_load_commands(environment):
    assert problems(environment, with_commands(MOST_COMMANDS)) == ""
    assert "load commands is longer than 1,000" in problems(environment, with_commands(MOST_COMMANDS + 1))


def test_imports_whose_names_overlap(environment):
    """Each name is the tail of the one before, so that 600 kB would stand for 10 GB."""
    count = 20_000
    content = bytearray(macho(binds=[Bind("_" * 500_000, 1), *[Bind("", 1)] * 2], chained=1))
    entries = b"".join(struct.pack("<I", 1 | (1 + index) << 9) for index in range(count))
    names = struct.unpack_from("<I", content, PAGE + 12)[0]
    content[PAGE + 48 : PAGE + 48 + len(entries)] = entries
    struct.pack_into("<II", content, PAGE + 12, names + len(entries), count)
    assert "holds names that overlap" in problems(environment, bytes(content))


def test_a_trie_in_which_every_name_takes_every_path(environment):
    count, step = 20_000, len(node(edges=[(b"", 0)]))
    trie = b"".join(node(edges=[(b"", step * (index + 1))]) for index in range(count)) + node(b"\0\0")
    binds = [Bind(f"_{index}", 0) for index in range(10_000)]
    assert "too many paths to one name" in problems(environment, macho(binds=binds, trie=trie, chained=1))
