"""A model of dyld in one process: loads libraries, and finds the imports that nothing provides."""

from __future__ import annotations

import os
import posixpath
import re
from collections.abc import Iterator, Sequence
from enum import Enum
from typing import NamedTuple

from tfdoctor.macho.exports import exports_prefix, find_exports
from tfdoctor.macho.files import BadFile, printable
from tfdoctor.macho.image import Image, read_image
from tfdoctor.macho.imports import FLAT_LOOKUP, SELF, mentions_import, read_imports


def read_library(path: str, machine: str) -> Image:
    image = read_image(path, machine)
    if image.machine != machine:
        raise BadFile(path, f"it is built for {' and '.join(image.machines)}, not {machine}")
    if image.executable:
        raise BadFile(path, "it is a program, not a library")
    return image


def own_rpaths(image: Image) -> list[str]:
    return [_expand(rpath, image) for rpath in image.rpaths]


def candidates(install_name: str, loader: Image, rpaths: Sequence[str]) -> Iterator[str]:
    """The paths that dyld tries, in order. `rpaths` are the loader's and those of whatever loaded it."""
    if install_name.startswith("@rpath/"):
        paths = [f"{rpath}/{install_name.removeprefix('@rpath/')}" for rpath in rpaths]
    else:
        paths = [_expand(install_name, loader)]
    # A relative path depends on the folder that the user's script will start in, not on ours.
    return filter(os.path.isabs, paths)


def _expand(path: str, loader: Image) -> str:
    token, slash, rest = path.partition("/")
    if token != "@loader_path":
        return path
    return os.path.dirname(os.path.realpath(loader.path)) + slash + rest


_SYSTEM_FOLDERS = ("/usr/lib/", "/System/")
_RUNTIME_LIBRARY = re.compile(r"lib(c\+\+|c\+\+abi|objc|System|python\d\w*)\.[\w.]*dylib|Python3?")

# By the Itanium ABI: std and its abbreviations, the ABI's own namespace, new and delete, built-in types.
_CXX_RUNTIME = re.compile(
    rb"__Z(?:(?:T[VTISCWH]|G[VR]|T[hv][n\d_]+)?Z?(?:N[rVKRO]*)?(?:S[tabsiod]|10__cxxabiv1)"
    rb"|n[wa]|d[la]|T[IS](?:PK?)?(?:[a-z]|D[a-z])$)"
)
_C_RUNTIME = re.compile(
    rb"dyld_|__"  # names that C reserves for the implementation
    rb"|_(?:objc|class|object|sel|method|protocol|dispatch|os|swift|cblas|vDSP|vImage)_"
    rb"|_(?:OBJC_\w+_\$_|k)?(?:NS|CF|CG|CA|CV|IO|SC|Sec|MTL|MPS|ML|BNNS)[A-Z]"
    rb"|_Py[A-Z_]"
)
_FAMILY = re.compile(rb"_[A-Z][A-Za-z0-9]*_")


def is_system_path(path: str) -> bool:
    return posixpath.normpath(path).startswith(_SYSTEM_FOLDERS)


def is_runtime_library(install_name: str) -> bool:
    """A library that the process has before any of ours, under whatever path it is asked for."""
    leaf = posixpath.basename(install_name)
    return install_name.startswith("@executable_path/") or bool(_RUNTIME_LIBRARY.fullmatch(leaf))


def is_system_symbol(name: bytes, importer: Image, host: Sequence[Image]) -> bool:
    """Whether a flat import that no file on disk exports is the system's. `host` is known to load."""
    if name.startswith(b"__Z"):
        return bool(_CXX_RUNTIME.match(name))
    if _C_RUNTIME.match(name):
        return True
    family = _FAMILY.match(name)
    if family and any(exports_prefix(image, family.group()) for image in host):
        return False
    # In a two-level image, the linker has tied each name that it found in a system library to that library.
    # Anywhere else, even malloc is flat, and nothing marks a name as foreign.
    if not (importer.two_level and any(is_system_path(each.name) for each in importer.dependencies)):
        return True
    return any(mentions_import(image, name) for image in host)


class _NoFile(Enum):
    SYSTEM = "taken to have whatever is asked of it"
    ABSENT = "not found"


class Library:
    """A loaded image."""

    def __init__(self, image: Image, inherited_rpaths: Sequence[str]) -> None:
        self.image = image
        self.rpaths = [*own_rpaths(image), *inherited_rpaths]
        self.dependencies: list[Library | _NoFile] = []
        self.hidden = False  # from flat lookups


class MissingLibrary(NamedTuple):
    install_name: str
    needed_by: str


class Opened(NamedTuple):
    """What one `dlopen` adds to the process."""

    libraries: tuple[Library, ...]
    missing: tuple[MissingLibrary, ...]


class Process:
    """Every method raises `BadFile` for a file that it cannot read."""

    def __init__(self, machine: str, executable_rpaths: Sequence[str] = ()) -> None:
        self._machine = machine
        self._executable_rpaths = executable_rpaths
        self._loaded: dict[str, Library] = {}  # by real path, in load order

    def open(self, path: str, *, local: bool) -> Opened:
        """`local` is RTLD_LOCAL. It hides this one image from flat lookups, and not its dependencies."""
        known = len(self._loaded)
        root = self._load(path, self._executable_rpaths)
        if len(self._loaded) > known:
            root.hidden = local
        missing = []
        done = known
        while done < len(self._loaded):
            for library in list(self._loaded.values())[done:]:
                missing += self._load_dependencies(library)
                done += 1
        return Opened(tuple(self._loaded.values())[known:], tuple(missing))

    def missing_symbols(self, opened: Opened) -> tuple[str, ...]:
        """In bind order. RTLD_NOW is assumed, under which a lazy bind is as fatal as any other."""
        host = [library.image for library in self._loaded.values() if library not in opened.libraries]
        names = (name for library in opened.libraries for name in self._unbound(library, host))
        return tuple(printable(name) for name in dict.fromkeys(names))

    def _load(self, path: str, inherited_rpaths: Sequence[str]) -> Library:
        image = read_library(path, self._machine)
        return self._loaded.setdefault(os.path.realpath(path), Library(image, inherited_rpaths))

    def _load_dependencies(self, library: Library) -> list[MissingLibrary]:
        missing = []
        for dependency in library.image.dependencies:
            try:
                found = self._find(dependency.name, library)
            except BadFile:
                if not dependency.weak:
                    raise
                found = _NoFile.ABSENT
            library.dependencies.append(found)
            if found is _NoFile.ABSENT and not dependency.weak:
                missing.append(MissingLibrary(dependency.name, library.image.path))
        return missing

    def _find(self, install_name: str, loader: Library) -> Library | _NoFile:
        if is_system_path(install_name):
            return _NoFile.SYSTEM
        # dyld tries the install names of what it has loaded before it looks at the disk.
        for library in self._loaded.values():
            if library.image.install_name == install_name:
                return library
        paths = list(candidates(install_name, loader.image, loader.rpaths))
        errors = []
        for path in filter(os.path.exists, paths):
            try:
                return self._load(os.path.realpath(path), loader.rpaths)
            except BadFile as error:
                errors.append(error)
        if errors:
            raise errors[0]
        if is_runtime_library(install_name) or any(map(is_system_path, paths)):
            return _NoFile.SYSTEM
        return _NoFile.ABSENT

    def _unbound(self, library: Library, host: Sequence[Image]) -> list[bytes]:
        imports = [each for each in read_imports(library.image) if not each.weak]
        wanted: dict[int, set[bytes]] = {}
        for each in imports:
            wanted.setdefault(each.ordinal, set()).add(each.name)
        unbound = {ordinal: self._lacking(library, ordinal, names, host) for ordinal, names in wanted.items()}
        return [each.name for each in imports if each.name in unbound[each.ordinal]]

    def _lacking(
        self, library: Library, ordinal: int, names: set[bytes], host: Sequence[Image]
    ) -> set[bytes]:
        if ordinal == FLAT_LOOKUP or not library.image.two_level:
            for other in self._loaded.values():
                if other is library or not other.hidden:
                    names = names - _provided(other, names, umbrellas=False)
            return {name for name in names if not is_system_symbol(name, library.image, host)}
        if ordinal >= SELF:
            target = library.dependencies[ordinal - 1] if ordinal else library
            return names - _provided(target, names, umbrellas=True)
        # The main executable is not ours to read, and weak coalescing falls back on the image's own copy.
        return set()


def _provided(start: Library | _NoFile, names: set[bytes], *, umbrellas: bool) -> set[bytes]:
    """Those of `names` that a library defines or re-exports; with `umbrellas`, by whole libraries too.

    A flat lookup goes without: it comes to those libraries anyway, and the system's would answer anything.
    """
    provided: set[bytes] = set()
    asked: set[tuple[Library, bytes, bytes]] = set()  # re-exports may run in a circle
    # Each search pairs the name that was imported with the name that it goes by in that library.
    searches = [(start, {(name, name) for name in names})]
    while searches:
        library, pairs = searches.pop()
        if library is _NoFile.SYSTEM:
            provided.update(name for name, _ in pairs)
        if not isinstance(library, Library):
            continue
        pairs = {pair for pair in pairs if (library, *pair) not in asked}
        asked.update((library, *pair) for pair in pairs)
        exports = find_exports(library.image, {alias for _, alias in pairs})
        passed_on: dict[int, set[tuple[bytes, bytes]]] = {}
        reexported = [index for index, each in enumerate(library.image.dependencies) if each.reexported]
        for name, alias in pairs:
            if alias not in exports:
                for index in reexported if umbrellas else ():
                    passed_on.setdefault(index, set()).add((name, alias))
            elif reexport := exports[alias]:
                passed_on.setdefault(reexport.ordinal - 1, set()).add((name, reexport.name))
            else:
                provided.add(name)
        searches += [(library.dependencies[index], pairs) for index, pairs in passed_on.items()]
    return provided
