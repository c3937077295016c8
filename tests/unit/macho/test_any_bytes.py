"""The reader gives back what a file was built from, and the link check agrees with plain sets."""

import contextlib
import struct

from hypothesis import given
from hypothesis import strategies as st

from tests.support.macho import FLAT, LOAD, REEXPORT, SYSTEM, WEAK, Bind, Needs, macho, universal, write
from tests.support.seeded import seeded
from tfdoctor.macho.dyld import Process
from tfdoctor.macho.exports import exports_prefix, find_exports
from tfdoctor.macho.files import BadFile
from tfdoctor.macho.image import read_image
from tfdoctor.macho.imports import mentions_import, read_imports

# Of few letters, so that names share prefixes and often are each other's.
names = st.text("Aé_", max_size=5).map("_TF".__add__)
paths = st.text("ab/ .é@", min_size=1, max_size=12)
formats = st.integers(0, 3)
needs = st.lists(st.builds(Needs, paths, st.sampled_from([LOAD, WEAK, REEXPORT])), min_size=1, max_size=5)


@seeded(80)
@given(
    needs,
    st.lists(paths, max_size=3),
    st.tuples(*[st.integers(1, 255)] * 3),
    st.permutations(range(3)),
    st.booleans(),
)
def test_the_header_of_the_right_slice_comes_back(tmp_path, needs, rpaths, macos, order, wide):
    own = macho("@rpath/own", needs=needs, rpaths=rpaths, macos=macos)
    slices = [own, macho(machine="x86_64"), macho(machine="arm64e")]
    for content in (own, universal(*(slices[index] for index in order), wide=wide)):
        image = read_image(write(tmp_path / "lib", content), "arm64")
        assert (image.install_name, image.rpaths) == ("@rpath/own", tuple(rpaths))
        assert image.minimum_macos == ".".join(map(str, macos))
        assert list(image.dependencies) == [(name, kind == WEAK, kind == REEXPORT) for name, kind in needs]


@seeded(100)
@given(st.lists(st.builds(Bind, names, st.integers(-3, 20), st.booleans(), st.booleans())), formats, names)
def test_imports_come_back_from_each_kind_of_table(tmp_path, binds, chained, other):
    content = macho(needs=[f"/{index}" for index in range(20)], binds=binds, chained=chained)
    image = read_image(write(tmp_path / "lib", content), "arm64")
    in_order = binds if chained else sorted(binds, key=lambda bind: bind.lazy)
    assert read_imports(image) == list(dict.fromkeys((b.name.encode(), b.ordinal, b.weak) for b in in_order))
    assert mentions_import(image, other.encode()) == any(
        bind.name == other and (chained or not bind.weak) for bind in binds
    )


@seeded(100)
@given(st.sets(names), st.sets(names), names)
def test_a_trie_answers_as_a_set_does(tmp_path, exported, asked, prefix):
    image = read_image(write(tmp_path / "lib", macho(exports=exported)), "arm64")
    found = find_exports(image, {name.encode() for name in asked | set(sorted(exported)[::2])})
    assert {name.decode() for name in found} == exported & asked | set(sorted(exported)[::2])
    assert exports_prefix(image, prefix.encode()) == any(name.startswith(prefix) for name in exported)


@seeded(80)
@given(st.sets(names), st.sets(names), st.data(), formats, st.booleans())
def test_what_is_missing_is_what_no_library_in_reach_exports(tmp_path, near, far, data, chained, is_umbrella):
    wanted = st.one_of(names, *([st.sampled_from(sorted(near | far))] if near | far else []))
    bind = st.builds(Bind, wanted, st.sampled_from([1, FLAT]), st.booleans(), lazy=st.just(False))
    binds = data.draw(st.lists(bind))
    write(tmp_path / "far", macho("far", exports=far))
    link = Needs("@loader_path/far", REEXPORT if is_umbrella else LOAD)
    write(tmp_path / "near", macho("near", needs=[link], exports=near))
    plugin = write(
        tmp_path / "plugin", macho(needs=["@loader_path/near", SYSTEM], binds=binds, chained=chained)
    )
    process = Process("arm64")
    expected = [
        bind.name
        for bind in binds
        if not bind.weak and bind.name not in (near | far if is_umbrella or bind.ordinal == FLAT else near)
    ]
    assert process.missing_symbols(process.open(plugin, local=True)) == tuple(dict.fromkeys(expected))


@seeded(150)
@given(st.lists(st.tuples(st.integers(4, 150), st.integers(0, 2**32 - 1)), min_size=1, max_size=3), formats)
def test_whatever_a_header_claims_no_table_lies_outside_the_file(tmp_path, patches, chained):
    content = bytearray(macho(binds=["_a"], exports=["_b"], chained=chained))
    for word, value in patches:
        struct.pack_into("<I", content, word * 4, value)
    with contextlib.suppress(BadFile):
        tables = read_image(write(tmp_path / "lib", content), "arm64").tables
        assert all(0 <= span.start <= span.end <= len(content) for span in tables if span)
