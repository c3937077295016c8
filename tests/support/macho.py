"""Writes small Mach-O files, for the cases that no real wheel has. test_oracle.py holds them to LLVM."""

import struct
from itertools import groupby
from typing import NamedTuple

SYSTEM = "/usr/lib/libSystem.B.dylib"
FLAT = -2
CPUS = {"arm64": (0x0100000C, 0), "arm64e": (0x0100000C, 2), "x86_64": (0x01000007, 3)}
DYLIB, BUNDLE, EXECUTABLE, OBJECT = 6, 8, 2, 1
LOAD, WEAK, REEXPORT = 0x0C, 0x80000018, 0x8000001F
PAGE = 0x1000


class Needs(NamedTuple):
    name: str
    command: int = LOAD


class Bind(NamedTuple):
    name: str
    ordinal: int = FLAT
    weak: bool = False
    lazy: bool = False


def uleb(value):
    return bytes([value]) if value < 0x80 else bytes([value & 0x7F | 0x80]) + uleb(value >> 7)


def node(export=b"", edges=()):
    """Offsets take three bytes whatever their value, so a node's size does not depend on them."""
    children = b"".join(
        label + b"\0" + bytes([offset & 0x7F | 0x80, offset >> 7 & 0x7F | 0x80, offset >> 14])
        for label, offset in edges
    )
    return uleb(len(export)) + export + bytes([len(edges)]) + children


def export_trie(exports):
    """`exports` maps a name to None, or to the (ordinal, name) that it is re-exported from."""

    def subtree(entries, offset):
        export = next((payload for name, payload in entries if not name), b"")
        groups = [(label, list(run)) for label, run in groupby(entries, lambda entry: entry[0][:1]) if label]
        size = len(node(export, [(label, 0) for label, _ in groups]))
        edges, below = [], b""
        for label, run in groups:
            edges.append((label, offset + size + len(below)))
            below += subtree([(name[1:], payload) for name, payload in run], edges[-1][1])
        return node(export, edges) + below

    def payload(source):
        return b"\0\x10" if source is None else b"\x08" + uleb(source[0]) + source[1].encode() + b"\0"

    return subtree(sorted((name.encode(), payload(source)) for name, source in exports.items()), 0)


def _opcodes(binds, lazy):
    table = b""
    for slot, bind in enumerate(binds):
        if bind.lazy == lazy:
            table += b"\x20" + uleb(bind.ordinal) if bind.ordinal > 0 else bytes([0x30 | bind.ordinal & 15])
            table += bytes([0x40 | bind.weak]) + bind.name.encode() + b"\0" + (b"" if lazy else b"\x51")
            table += b"\x71" + uleb(slot * 8) + (b"\x90\0" if lazy else b"\x90")
    return table + b"\0"


def _chained_fixups(binds, import_format):
    entries, names = b"", b"\0"
    for bind in binds:
        if import_format == 3:
            entries += struct.pack("<Q8x", bind.ordinal & 0xFFFF | bind.weak << 16 | len(names) << 32)
        else:
            word = bind.ordinal & 0xFF | bind.weak << 8 | len(names) << 9
            entries += struct.pack("<I" if import_format == 1 else "<I4x", word)
        names += bind.name.encode() + b"\0"
    header = struct.pack("<7I4x", 0, 32, 48, 48 + len(entries), len(binds), import_format, 0)
    return header + struct.pack("<I12x", 3) + entries + names


def _command(code, body):
    body += bytes(-len(body) % 8)
    return struct.pack("<II", code, 8 + len(body)) + body


def _dylib_command(code, name):
    return _command(code, struct.pack("<4I", 24, 0, 0, 0) + name.encode() + b"\0")


def _section(name, segment, offset, size):
    return struct.pack("<16s16sQQI28x", name, segment, offset, size, offset)


def _segment(name, offset, size, sections=b""):
    return _command(
        0x19,
        struct.pack("<16s4Q4I", name, offset, size, offset, size, 3, 3, len(sections) // 80, 0) + sections,
    )


def macho(
    name="@rpath/libtest.dylib",
    *,
    needs=(SYSTEM,),
    rpaths=(),
    binds=(),
    exports=(),
    trie=None,
    machine="arm64",
    chained=0,
    two_level=True,
    kind=DYLIB,
    uuid=bytes(range(16)),
    macos=(12, 0, 0),
):
    """`chained` is the import format, 1 to 3, or 0 for bind opcodes."""
    binds = [Bind(each) if isinstance(each, str) else each for each in binds]
    trie = trie or export_trie(exports if isinstance(exports, dict) else dict.fromkeys(exports))
    imports = (
        [_chained_fixups(binds, chained)] if chained else [_opcodes(binds, False), _opcodes(binds, True)]
    )
    linkedit, places = b"", []
    for table in (*imports, trie):
        places.append(struct.pack("<II", PAGE + len(linkedit), len(table)))
        linkedit += table + bytes(-len(table) % 8)
    commands = [
        _segment(b"__TEXT", 0, PAGE // 2, _section(b"__text", b"__TEXT", PAGE // 2 - 16, 16)),
        _segment(b"__DATA", PAGE // 2, PAGE // 2, _section(b"__data", b"__DATA", PAGE // 2, PAGE // 2)),
        _segment(b"__LINKEDIT", PAGE, len(linkedit)),
        *([_dylib_command(0x0D, name)] if kind == DYLIB else []),
        _command(0x1B, uuid),
        _command(0x32, struct.pack("<4I", 1, macos[0] << 16 | macos[1] << 8 | macos[2], 0, 0)),
    ]
    if chained:
        commands += [_command(0x80000034, places[0]), _command(0x80000033, places[1])]
    else:
        commands.append(_command(0x80000022, bytes(8) + places[0] + bytes(8) + places[1] + places[2]))
    for need in (Needs(each) if isinstance(each, str) else each for each in needs):
        commands.append(_dylib_command(need.command, need.name))
    commands += [_command(0x8000001C, struct.pack("<I", 12) + rpath.encode() + b"\0") for rpath in rpaths]
    body = b"".join(commands)
    header = struct.pack("<8I", 0xFEEDFACF, *CPUS[machine], kind, len(commands), len(body), two_level << 7, 0)
    return (header + body).ljust(PAGE, b"\0") + linkedit


def universal(*slices, wide=False):
    header, body = struct.pack(">II", 0xCAFEBABF if wide else 0xCAFEBABE, len(slices)), b""
    for content in slices:
        body += bytes(-len(body) % PAGE)
        cpu = struct.unpack_from("<II", content, 4)
        header += struct.pack(">IIQQI4x" if wide else ">5I", *cpu, PAGE + len(body), len(content), 12)
        body += content
    return header.ljust(PAGE, b"\0") + body


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)
    return str(path)
