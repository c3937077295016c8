"""Fuzzes the readers of native libraries with atheris, which needs a venv of its own.

    uv venv /tmp/fuzz && uv pip install --python /tmp/fuzz atheris
    /tmp/fuzz/bin/python scripts/fuzz_macho.py /tmp/corpus --wheels ENV --seconds 600

ENV is any folder that holds unpacked wheels. An input that crashes, hangs or fills memory is saved beside
the corpus: keep it as a case in tests/integration/macho/test_corrupt.py.
"""

from __future__ import annotations

import argparse
import contextlib
import hashlib
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import atheris

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from tests.support.macho import REEXPORT, SYSTEM, WEAK, Bind, Needs, macho, universal

with atheris.instrument_imports(include=["tfdoctor"]):
    from tfdoctor.gather.environment.binaries import read_binary
    from tfdoctor.macho.dyld import Process
    from tfdoctor.macho.exports import exports_prefix
    from tfdoctor.macho.files import BadFile
    from tfdoctor.macho.image import read_image
    from tfdoctor.macho.imports import mentions_import, read_imports

LARGEST_INPUT = 64 * 1024
REAL_SEEDS = 12
OWN_NAME = "@rpath/libtest.dylib"


def built_seeds() -> Iterator[bytes]:
    needs = [SYSTEM, Needs(OWN_NAME, REEXPORT), Needs("@loader_path/gone.dylib", WEAK)]
    binds = [Bind("_malloc", 1), "_A_one", Bind("_A_only", 0), Bind("_B", 2, lazy=True), "_gone"]
    exports = {"_A_one": None, "_A_only": None, "_B": (2, "_A_one")}
    for chained in range(4):
        yield macho(
            OWN_NAME, needs=needs, rpaths=["@loader_path"], binds=binds, exports=exports, chained=chained
        )
    for wide in (False, True):
        yield universal(macho(machine="x86_64"), macho(binds=binds[:3], exports=["_A_one"]), wide=wide)


def real_seeds(folder: Path) -> Iterator[bytes]:
    """The smallest libraries whole, and each one's table of exports in a small file that imports from it."""
    libraries = [path for path in folder.rglob("*") if path.suffix in (".so", ".dylib") and path.is_file()]
    for path in sorted(libraries, key=lambda path: path.stat().st_size)[:REAL_SEEDS]:
        content = path.read_bytes()
        yield content[:LARGEST_INPUT]
        with contextlib.suppress(BadFile):
            if span := read_image(str(path), "arm64").tables.exports:
                name = f"_PyInit_{path.name.partition('.')[0]}"
                yield macho(binds=[Bind(name, 0)], trie=content[span.start : span.end])


def read_everything(path: Path, content: bytes) -> None:
    path.write_bytes(content)
    binary = read_binary(path, "arm64")
    assert bool(binary.problem) != bool(binary.machines), "a file is either read or refused"
    if binary.problem or binary.system != "Darwin":
        return
    image = read_image(str(path), "arm64")
    assert all(name.isprintable() for name in (*image.rpaths, *(each.name for each in image.dependencies)))
    with contextlib.suppress(BadFile):
        exports_prefix(image, b"_A_")
        mentions_import(image, b"_malloc")
    with contextlib.suppress(BadFile):
        process = Process(image.machine)
        missing = process.missing_symbols(process.open(str(path), local=False))
        assert all(name.isprintable() for name in missing)
        assert len(missing) <= len(read_imports(image)), "only what it imports can be missing"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpus", type=Path, help="a folder for the inputs, which a later run goes on from")
    parser.add_argument("--wheels", type=Path, action="append", default=[])
    parser.add_argument("--seconds", type=int, default=600)
    options = parser.parse_args()
    options.corpus.mkdir(parents=True, exist_ok=True)
    for seed in (*built_seeds(), *(seed for folder in options.wheels for seed in real_seeds(folder))):
        (options.corpus / hashlib.sha1(seed).hexdigest()).write_bytes(seed)
    flags = {
        "max_total_time": options.seconds,
        "max_len": LARGEST_INPUT,
        "timeout": 60,
        "rss_limit_mb": 1024,
        "print_final_stats": 1,
        "artifact_prefix": f"{options.corpus}-",
    }
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, "libtest.dylib")
        arguments = [sys.argv[0], str(options.corpus), *(f"-{name}={value}" for name, value in flags.items())]
        atheris.Setup(arguments, lambda content: read_everything(path, content))
        atheris.Fuzz()


if __name__ == "__main__":
    main()
