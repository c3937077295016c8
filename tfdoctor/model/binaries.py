"""Facts read from native libraries."""

from __future__ import annotations

from tfdoctor.model.frozen import frozen


@frozen
class Binary:
    """What a native file's header says. `problem` is set when it is cut short or corrupt."""

    path: str
    system: str | None = None  # "Darwin", "Linux" or "Windows"
    machines: tuple[str, ...] = ()  # "arm64", "x86_64"; more than one in a universal file
    minimum_macos: str | None = None
    uuid: str | None = None
    problem: str | None = None


@frozen
class Link:
    """What dyld will say when TensorFlow loads one plugin. With every field empty, it loads."""

    missing_libraries: tuple[str, ...] = ()
    missing_symbols: tuple[str, ...] = ()  # in bind order: the first is the one in dyld's message
    unreadable: str | None = None  # the file that left the question open
    problem: str | None = None  # what is wrong with that file
