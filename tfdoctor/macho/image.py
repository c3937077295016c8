"""The header and load commands of a thin or universal Mach-O file."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from tfdoctor.macho.files import BadFile, Reader, Span, mapped, printable

_MAGIC_64 = b"\xcf\xfa\xed\xfe"
_MAGIC_32 = b"\xce\xfa\xed\xfe"
_SLICE_LAYOUTS = {b"\xca\xfe\xba\xbe": ">IIII4x", b"\xca\xfe\xba\xbf": ">IIQQ8x"}
MAGICS = (_MAGIC_64, _MAGIC_32, *_SLICE_LAYOUTS)

# A Java class has the universal magic too, followed by a version of 45 or more.
_MOST_SLICES = 44
# Each library is looked for under each rpath. TensorFlow's own files have a few dozen commands.
MOST_COMMANDS = 1000
_MACHINES = {0x0100000C: "arm64", 0x01000007: "x86_64", 7: "i386", 12: "arm", 18: "ppc", 0x01000012: "ppc64"}

_MH_EXECUTE, _MH_DYLIB, _MH_BUNDLE = 2, 6, 8
_MH_TWOLEVEL = 0x80

_LC_LOAD_DYLIB = 0x0C
_LC_ID_DYLIB = 0x0D
_LC_SEGMENT_64 = 0x19
_LC_UUID = 0x1B
_LC_CODE_SIGNATURE = 0x1D
_LC_DYLD_INFO = 0x22
_LC_VERSION_MIN_MACOSX = 0x24
_LC_BUILD_VERSION = 0x32
_LC_LOAD_WEAK_DYLIB = 0x80000018
_LC_RPATH = 0x8000001C
_LC_REEXPORT_DYLIB = 0x8000001F
_LC_DYLD_INFO_ONLY = 0x80000022
_LC_LOAD_UPWARD_DYLIB = 0x80000023
_LC_DYLD_EXPORTS_TRIE = 0x80000033
_LC_DYLD_CHAINED_FIXUPS = 0x80000034
_DEPENDENCY_COMMANDS = (_LC_LOAD_DYLIB, _LC_LOAD_WEAK_DYLIB, _LC_REEXPORT_DYLIB, _LC_LOAD_UPWARD_DYLIB)

_PLATFORM_MACOS = 1
_SIGNATURE_MAGIC = b"\xfa\xde\x0c\xc0"
# From macOS 15, this in place of the timestamp says that a word of flags follows the versions.
_DYLIB_USE_MARKER = 0x1A741800
_DYLIB_USE_WEAK, _DYLIB_USE_REEXPORT = 1, 2


class Dependency(NamedTuple):
    name: str  # the install name, such as "@rpath/libfoo.dylib"
    weak: bool
    reexported: bool


class Tables(NamedTuple):
    """Where the tables that dyld reads lie in the file. None for one that the file lacks."""

    binds: Span | None = None
    lazy_binds: Span | None = None
    chained_fixups: Span | None = None
    exports: Span | None = None
    signature: Span | None = None


class Image(NamedTuple):
    """One CPU's slice of a file. It holds nothing open."""

    path: str
    machine: str
    machines: tuple[str, ...]  # of the whole file
    executable: bool
    two_level: bool
    install_name: str | None
    uuid: str | None
    minimum_macos: str | None
    dependencies: tuple[Dependency, ...]  # library ordinal 1 is the first
    rpaths: tuple[str, ...]
    tables: Tables


class _Slice(NamedTuple):
    machine: str
    subtype: int
    span: Span


def read_image(path: str, machine: str, *, check_signature: bool = True) -> Image:
    """The slice for `machine`, or else the first. Without `check_signature`, only the header is read."""
    with mapped(path) as file:
        slices = _slices(file)
        # The lowest subtype is the plain one: arm64 rather than arm64e.
        matching = sorted((each for each in slices if each.machine == machine), key=lambda each: each.subtype)
        machines = tuple(dict.fromkeys(each.machine for each in slices))
        image = _parse(file, (matching or slices)[0].span, machines)
        signature = image.tables.signature
        if check_signature and signature and signature.size:
            _require_signature(file.part(signature, "its code signature"))
    return image


def _machine(cpu: int) -> str:
    return _MACHINES.get(cpu, f"cpu-{cpu:#x}")


def _slices(file: Reader) -> list[_Slice]:
    magic = file.read(4)
    if magic in (_MAGIC_64, _MAGIC_32):
        cpu, subtype = file.unpack("<II")
        return [_Slice(_machine(cpu), subtype, file.span)]
    if magic not in _SLICE_LAYOUTS or not 0 < (count := file.unpack(">I")[0]) <= _MOST_SLICES:
        raise BadFile(file.path, "it is not a Mach-O file")
    slices = []
    for _ in range(count):
        cpu, subtype, offset, size = file.unpack(_SLICE_LAYOUTS[magic])
        slices.append(_Slice(_machine(cpu), subtype, Span(offset, offset + size)))
        file.require(slices[-1].span)
    return slices


def _parse(file: Reader, span: Span, machines: tuple[str, ...]) -> Image:
    magic, cpu, _, kind, count, size, flags = file.seek(span.start).unpack("<4s6I")
    if magic not in (_MAGIC_64, _MAGIC_32):
        raise file.corrupt("points to a slice that is not Mach-O")
    if kind not in (_MH_EXECUTE, _MH_DYLIB, _MH_BUNDLE):
        raise BadFile(file.path, "it is a Mach-O file, but neither a library nor a program")
    start = span.start + (32 if magic == _MAGIC_64 else 28)
    commands = file.part(Span(start, start + size), "its list of load commands")

    def located(offset: int, size: int) -> Span:
        found = Span(span.start + offset, span.start + offset + size)
        file.require(found)
        if found.end > span.end:
            raise commands.corrupt("points outside its slice")
        return found

    install_name = uuid = minimum_macos = None
    dependencies, rpaths, tables = [], [], Tables()
    for code, command in _commands(commands, count):
        if code == _LC_SEGMENT_64:
            located(*command.seek(40).unpack("<QQ"))
        elif code in _DEPENDENCY_COMMANDS:
            dependencies.append(_dependency(code, command))
        elif code == _LC_ID_DYLIB:
            install_name = _path(command)
        elif code == _LC_RPATH:
            rpaths.append(_path(command))
        elif code == _LC_UUID:
            uuid = "-".join(group.hex().upper() for group in command.unpack("4s2s2s2s6s"))
        elif code == _LC_VERSION_MIN_MACOSX:
            minimum_macos = _version(*command.unpack("<I"))
        elif code == _LC_BUILD_VERSION:
            platform, version = command.unpack("<II")
            if platform == _PLATFORM_MACOS:
                minimum_macos = _version(version)
        elif code in (_LC_DYLD_INFO, _LC_DYLD_INFO_ONLY):
            _, binds, _, lazy_binds, exports = (located(*command.unpack("<II")) for _ in range(5))
            tables = tables._replace(binds=binds, lazy_binds=lazy_binds, exports=exports)
        elif code == _LC_DYLD_CHAINED_FIXUPS:
            tables = tables._replace(chained_fixups=located(*command.unpack("<II")))
        elif code == _LC_DYLD_EXPORTS_TRIE:
            tables = tables._replace(exports=located(*command.unpack("<II")))
        elif code == _LC_CODE_SIGNATURE:
            tables = tables._replace(signature=located(*command.unpack("<II")))
    return Image(
        path=file.path,
        machine=_machine(cpu),
        machines=machines,
        executable=kind == _MH_EXECUTE,
        two_level=bool(flags & _MH_TWOLEVEL),
        install_name=install_name,
        uuid=uuid,
        minimum_macos=minimum_macos,
        dependencies=tuple(dependencies),
        rpaths=tuple(rpaths),
        tables=tables,
    )


def _commands(commands: Reader, count: int) -> Iterator[tuple[int, Reader]]:
    """Each command's code, with a reader that stands just after its code and size."""
    if not count:
        raise commands.corrupt("is empty")
    for index in range(count):
        if index == MOST_COMMANDS:
            raise commands.corrupt(f"is longer than {MOST_COMMANDS:,}")
        start = commands.position
        code, size = commands.unpack("<II")
        if size < 8:
            raise commands.corrupt("holds a command with no size")
        yield code, commands.part(Span(start, start + size), "a load command").seek(8)
        commands.position = start + size


def _require_signature(signature: Reader) -> None:
    # It comes last, so this notices a copy that was given its full size and never finished.
    if signature.read(4) != _SIGNATURE_MAGIC:
        raise signature.corrupt("is overwritten")


def _dependency(code: int, command: Reader) -> Dependency:
    name_offset, marker = command.unpack("<II")
    flags = command.seek(24).unpack("<I")[0] if marker == _DYLIB_USE_MARKER and name_offset >= 28 else 0
    return Dependency(
        _path(command),
        weak=code == _LC_LOAD_WEAK_DYLIB or bool(flags & _DYLIB_USE_WEAK),
        reexported=code == _LC_REEXPORT_DYLIB or bool(flags & _DYLIB_USE_REEXPORT),
    )


def _path(command: Reader) -> str:
    (offset,) = command.seek(8).unpack("<I")
    return printable(command.seek(offset).string())


def _version(packed: int) -> str:
    major, minor, patch = packed >> 16, packed >> 8 & 0xFF, packed & 0xFF
    return f"{major}.{minor}.{patch}" if patch else f"{major}.{minor}"
