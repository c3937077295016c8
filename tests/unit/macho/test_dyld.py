"""dyld's rules, one small library each."""

import pytest

from tests.support.macho import EXECUTABLE, REEXPORT, SYSTEM, WEAK, Bind, Needs, macho, node, universal, write
from tfdoctor.macho.dyld import Process
from tfdoctor.macho.files import BadFile

HOST = "@rpath/libhost.dylib"
CORE = "@loader_path/libcore.dylib"


@pytest.fixture(params=[0, 3], ids=["opcodes", "chained"])
def load(request, tmp_path):
    """Opens a host, then a plugin made of the other arguments, and gives what is missing."""

    def load(host=None, core=None, local=True, **plugin):
        write(tmp_path / "host/libcore.dylib", core or macho(CORE, exports=["_API_Core"]))
        host = host or macho(HOST, needs=[CORE], exports=["_API_Host"])
        process = Process("arm64")
        assert not process.open(write(tmp_path / "host/libhost.dylib", host), local=local).missing
        content = macho("libplugin.dylib", chained=request.param, **plugin)
        opened = process.open(write(tmp_path / "plugins/libplugin.dylib", content), local=True)
        return [each.install_name for each in opened.missing] or list(process.missing_symbols(opened))

    return load


def test_a_flat_lookup_sees_the_dependencies_of_a_local_image_but_not_the_image(load):
    assert load(binds=["_API_Core", "_API_Host"]) == ["_API_Host"]
    assert load(binds=["_API_Core", "_API_Host"], local=False) == []


def test_a_flat_lookup_sees_the_plugin_itself(load):
    assert load(binds=["_API_Own"], exports=["_API_Own"]) == []


def test_a_two_level_lookup_sees_only_its_library_which_is_found_by_install_name(load):
    assert load(needs=[HOST], binds=[Bind("_API_Host", 1), Bind("_API_Core", 1)]) == ["_API_Core"]


def test_a_flat_namespace_image_looks_everywhere(load):
    assert load(needs=[HOST], binds=[Bind("_API_Core", 1)], two_level=False) == []


def test_a_renamed_host_is_a_missing_library(load):
    assert load(host=macho("libother.dylib"), needs=[HOST], rpaths=["@loader_path/nowhere"]) == [HOST]


def test_missing_symbols_come_once_each_in_bind_order(load):
    binds = ["_API_Z", "_API_Core", "_API_A", Bind("_API_Z", lazy=True), Bind("_API_Lazy", lazy=True)]
    assert load(binds=binds) == ["_API_Z", "_API_A", "_API_Lazy"]


def test_weak_imports_weak_coalescing_and_the_executable_are_not_fatal(load):
    assert load(binds=[Bind("_API_A", weak=True), Bind("_API_B", -3), Bind("_API_C", -1)]) == []


def test_a_weak_library_may_be_absent_until_a_symbol_insists_on_it(load):
    needs = [Needs("@rpath/libextra.dylib", WEAK)]
    assert load(needs=needs, binds=[Bind("_extra", 1, weak=True)]) == []
    assert load(needs=needs, binds=[Bind("_extra", 1)]) == ["_extra"]


def test_a_reexported_symbol_must_exist_where_it_points(load):
    host = macho(HOST, needs=[CORE], exports={"_API_New": (1, "_API_Core"), "_API_Gone": (1, "")})
    assert load(host, needs=[HOST], binds=[Bind("_API_New", 1), Bind("_API_Gone", 1)]) == ["_API_Gone"]


def test_a_reexported_library_lends_all_its_symbols(load):
    host = macho(HOST, needs=[Needs(CORE, REEXPORT)])
    assert load(host, needs=[HOST], binds=[Bind("_API_Core", 1), Bind("_API_Gone", 1)]) == ["_API_Gone"]


def test_a_reexported_system_library_does_not_excuse_every_flat_import(load):
    core = macho(CORE, needs=[Needs(SYSTEM, REEXPORT)], exports=["_API_Core"])
    assert load(core=core, binds=["_API_Gone"]) == ["_API_Gone"]


def test_reexports_in_a_circle_provide_nothing(load):
    host = macho(HOST, needs=[Needs(CORE, REEXPORT)], exports={"_API_A": (1, "")})
    core = macho(CORE, needs=[Needs(HOST, REEXPORT)], exports={"_API_A": (1, "")})
    assert load(host, core, needs=[HOST], binds=[Bind("_API_A", 1), Bind("_API_B", 1)]) == [
        "_API_A",
        "_API_B",
    ]


def test_an_export_behind_an_empty_edge_is_found(load):
    root, middle = node(edges=[(b"_API_A", 32)]), node(edges=[(b"B", 64), (b"", 96)])
    behind = node(b"\0\x20", [(b"C", 128)])
    trie = b"".join(part.ljust(32, b"\0") for part in (root, middle, node(b"\0\x10"), behind))
    binds = ["_API_A", "_API_AB", "_API_AC", "_API_AD"]
    assert load(core=macho(CORE, trie=trie + node(b"\0\x30")), binds=binds) == ["_API_AD"]


def test_the_plugins_own_libraries_are_loaded_and_checked(load, tmp_path):
    plugin = {"needs": ["@rpath/libhelper.dylib"], "rpaths": ["@loader_path/none", "@loader_path/libs"]}
    assert load(**plugin) == ["@rpath/libhelper.dylib"]

    # It has no rpath of its own, and inherits the plugin's.
    helper = macho("helper", needs=["@rpath/libdeep.dylib"], exports=["_help"])
    write(tmp_path / "plugins/libs/libhelper.dylib", helper)
    assert load(**plugin) == ["@rpath/libdeep.dylib"]

    write(tmp_path / "plugins/libs/libdeep.dylib", macho("deep", binds=["_API_Core", "_API_Gone"]))
    assert load(**plugin, binds=[Bind("_help", 1)]) == ["_API_Gone"]


def test_the_search_passes_over_a_library_for_another_cpu(load, tmp_path):
    plugin = {"needs": ["@rpath/libhelper.dylib"], "rpaths": ["@loader_path/a", "@loader_path/b"]}
    write(tmp_path / "plugins/a/libhelper.dylib", macho(machine="x86_64"))
    with pytest.raises(BadFile, match="built for x86_64, not arm64"):
        load(**plugin)
    write(
        tmp_path / "plugins/b/libhelper.dylib", universal(macho(machine="x86_64"), macho(exports=["_help"]))
    )
    assert load(**plugin, binds=[Bind("_help", 1)]) == []


def test_a_program_is_no_plugin(load):
    with pytest.raises(BadFile, match="a program, not a library"):
        load(kind=EXECUTABLE)


@pytest.mark.parametrize(
    "library",
    [
        "/usr/lib/libz.1.dylib",
        "/System/Library/Frameworks/CoreML.framework/Versions/A/CoreML",
        "@rpath/libc++.1.dylib",
        "@rpath/libpython3.12.dylib",
        "@executable_path/../lib/libz.dylib",
    ],
)
def test_libraries_of_the_system_and_the_interpreter_are_trusted(load, library):
    assert load(needs=[library], binds=[Bind("_anything", 1)]) == []


def test_an_rpath_may_lead_into_the_system(load):
    assert load(needs=["@rpath/libswiftCore.dylib"], rpaths=["/usr/lib/swift"]) == []


def test_a_library_of_the_builders_machine_is_missing(load, tmp_path):
    absent = str(tmp_path / "homebrew/libomp.dylib")
    assert load(needs=[absent]) == [absent]


@pytest.mark.parametrize(
    "name",
    [
        "_objc_msgSend",
        "_objc_retainAutoreleasedReturnValue",
        "_OBJC_CLASS_$_MPSGraph",
        "_MTLCreateSystemDefaultDevice",
        "_kCFAllocatorDefault",
        "_dispatch_once",
        "_PyErr_Clear",
        "__Py_NoneStruct",
        "___cxa_throw",
        "dyld_stub_binder",
        "__Znwm",
        "__ZdlPv",
        "__ZTIi",
        "__ZSt9terminatev",
        "__ZNKSt3__16locale9use_facetERNS0_2idE",
        "__ZTVN10__cxxabiv117__class_type_infoE",
        "__ZTTNSt3__119basic_ostringstreamIcNS_11char_traitsIcEENS_9allocatorIcEEEE",
    ],
)
def test_flat_imports_that_are_the_systems(load, name):
    assert load(binds=[name]) == []


@pytest.mark.parametrize(
    "name",
    [
        "_API_Gone",
        "_SE_Gone",
        "_helper_gone",
        "_OBJC_CLASS_$_VendorKernel",
        "__ZN3tsl6StatusC1ERKNSt3__112basic_stringE",
        "__ZTVN6vendor6KernelE",
    ],
)
def test_flat_imports_that_are_not(load, name):
    assert load(binds=[name]) == [name]


@pytest.mark.parametrize("chained", [0, 1])
def test_a_flat_import_that_the_host_has_too_is_the_systems(load, chained):
    core = macho(CORE, binds=[Bind("_compress", 1)], chained=chained)
    assert load(core=core, binds=["_compress", "_press"]) == ["_press"]


@pytest.mark.parametrize("linked", [{"two_level": False}, {"needs": []}])
def test_where_even_malloc_is_flat_only_names_like_the_hosts_are_missing(load, linked):
    binds = ["_malloc", "_LAPACK_dgesv", "_API_Gone", "__ZN3tsl4GoneEv"]
    assert load(binds=binds, **linked) == ["_API_Gone", "__ZN3tsl4GoneEv"]


def test_a_name_cannot_smuggle_control_characters_to_the_terminal(load):
    assert load(binds=["_API_\x1b[2J"]) == ["_API_\\x1b[2J"]
