"""Looks names up in an image's export trie, reading only the nodes on their way."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from itertools import chain
from typing import NamedTuple

from tfdoctor.macho.files import BadFile, Reader, mapped
from tfdoctor.macho.image import Image

_REEXPORT = 0x08
# The linker writes this ordinal, -2, for a name that it was told to export and never found.
_NOWHERE = 2**64 - 2
# A library that exports nothing has a bare root, padded to the next word.
_BARE_TRIE_SIZE = 16
# A name takes one path through a sound trie: a step for each byte at most, and a few empty edges.
_STEPS_PER_BYTE, _SPARE_STEPS = 4, 10_000


class Reexport(NamedTuple):
    """The image passes on `name` from the dependency with this ordinal."""

    ordinal: int
    name: bytes


def find_exports(image: Image, names: Collection[bytes]) -> dict[bytes, Reexport | None]:
    """Those of `names` that the image exports; None for one that it defines itself."""
    span = image.tables.exports
    if not (names and span and span.size):
        return {}
    with mapped(image.path) as file:
        found = dict(_walk(file.part(span, "its table of exports"), list(names)))
    found = {name: source for name, source in found.items() if not source or source.ordinal != _NOWHERE}
    if any(each and not 0 < each.ordinal <= len(image.dependencies) for each in found.values()):
        raise BadFile(image.path, "the file is corrupt: it re-exports from a library that it does not list")
    return found


def exports_prefix(image: Image, prefix: bytes) -> bool:
    """Whether any export's name starts with `prefix`."""
    span = image.tables.exports
    if not (span and span.size):
        return False
    with mapped(image.path) as file:
        trie = file.part(span, "its table of exports")
        visited: set[int] = set()
        pending = [(0, prefix)]
        while pending:
            offset, rest = pending.pop()
            for label, child in _node(trie, offset, visited)[1]:
                if label.startswith(rest):
                    return True
                if rest.startswith(label):
                    pending.append((child, rest[len(label) :]))
    return False


def _walk(trie: Reader, names: list[bytes]) -> Iterator[tuple[bytes, Reexport | None]]:
    """All the names go down together, so a node that many of them share is read once."""
    visited: set[int] = set()
    pending = [(0, 0, names)]
    steps_left = _STEPS_PER_BYTE * sum(map(len, names)) + _SPARE_STEPS
    while pending:
        offset, depth, names = pending.pop()
        export, edges = _node(trie, offset, visited)
        by_next_byte: dict[bytes, list[bytes]] = {}
        for name in names:
            if export is not None and len(name) == depth:
                yield name, _reexport(trie.seek(export), name)
            else:
                by_next_byte.setdefault(name[depth : depth + 1], []).append(name)
        for label, child in edges:
            # Apple's linker leaves empty edges, and any name may lie behind one, even one that is used up.
            near = by_next_byte.get(label[:1], []) if label else [*chain(*by_next_byte.values())]
            steps_left -= len(near)
            if steps_left < 0:
                raise trie.corrupt("has too many paths to one name")
            if following := near and [name for name in near if name.startswith(label, depth)]:
                pending.append((child, depth + len(label), following))


def _node(trie: Reader, offset: int, visited: set[int]) -> tuple[int | None, list[tuple[bytes, int]]]:
    """The offset of the node's export, if it has one, and its edges as labels and child offsets."""
    if offset in visited:
        raise trie.corrupt("runs in a circle")
    visited.add(offset)
    export_size = trie.seek(offset).uleb()
    export = trie.position - trie.span.start
    edges = [(trie.string(), trie.uleb()) for _ in range(trie.seek(export + export_size).byte())]
    if not (export_size or edges) and trie.span.size > _BARE_TRIE_SIZE:
        raise trie.corrupt("is partly blank")
    return export if export_size else None, edges


def _reexport(export: Reader, name: bytes) -> Reexport | None:
    if export.uleb() & _REEXPORT:
        return Reexport(export.uleb(), export.string() or name)
    return None
