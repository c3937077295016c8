"""The script, against a package index that the test serves on the loopback interface."""

import csv
import io
import random
import re
import threading
import zipfile
from datetime import date
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from packaging.specifiers import SpecifierSet
from packaging.version import Version

from scripts.compat_table.document import DIVIDER
from scripts.regenerate_compat import main
from tests.integration.rigs.wheels import ENTRY, PLUGIN
from tests.support.macho import Bind, macho
from tfdoctor.knowledge.compat import Compat
from tfdoctor.knowledge.compat_entries import LinkResult
from tfdoctor.knowledge.data import parse_yaml
from tfdoctor.stacks.compat.page import compat_markdown
from tfdoctor.stacks.jax import table as jax_table
from tfdoctor.stacks.tensorflow.family import companion_builds

WRITTEN = "format: 1\r\n# Odd   spacing, kept: é\nbounds:   []\nreports: []\nplugin_faults: []\n"
WRITTEN += "jax_plugins: []\njax_metal: []\njax_bounds: []\njax_faults: []\ncompanion_bounds: []\n\n"
HOST = "@rpath/_pywrap_tensorflow_internal.so"


class Index(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.wheels, self.downloads, self.ranges = {}, 0, True

    def add(self, name, version, files=(), requires=(), python="cp311", platform="macosx_12_0_arm64"):
        stem = f"{name.replace('-', '_')}-{version}"
        content = io.BytesIO()
        with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
            for path, data in dict(files).items():
                archive.writestr(path, data)
            archive.writestr(
                f"{stem}.dist-info/METADATA", "".join(f"Requires-Dist: {each}\n" for each in requires)
            )
        self.wheels[f"{stem}-{python}-{'none' if python == 'py3' else python}-{platform}.whl"] = (
            content.getvalue()
        )

    def add_jax(self, version, oldest_jaxlib):
        files = {"jax/version.py": f'_minimum_jaxlib_version = "{oldest_jaxlib}"\n'}
        self.add("jax", version, files, ["ml_dtypes>=0.4", "jaxlib[cuda]; extra == 'cuda'"], "py3", "any")


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        name = self.path.strip("/").split("/")[-1]
        status, headers = 200, {"Content-Type": "text/html"}
        if name.endswith(".whl"):
            self.server.downloads += 1
            body = self.server.wheels[name]
            if self.server.ranges:
                start, end = map(int, re.findall(r"\d+", self.headers["Range"]))
                status, headers = (
                    206,
                    {"Content-Range": f"bytes {start}-{min(end, len(body) - 1)}/{len(body)}"},
                )
                body = body[start : end + 1]
        else:
            files = [each for each in self.server.wheels if each.startswith(name.replace("-", "_") + "-")]
            body = "".join(f'<a href="/files/{each}">{each}</a>' for each in files).encode()
        self.send_response(status)
        for header in headers.items():
            self.send_header(*header)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


def tensorflow(exports, name=HOST, **options):
    # Noise does not compress, so the wheel takes several ranges to read.
    return {
        f"tensorflow/{ENTRY}": macho(name, exports=exports, **options) + random.Random(0).randbytes(300_000)
    }


@pytest.fixture
def index(monkeypatch):
    with Index() as server:
        by_python = ['numpy<2,>=1.23; python_version < "3.12"', 'numpy>=1.26; python_version >= "3.12"']
        requires = [
            *by_python,
            "ml_dtypes~=0.3.1",
            'keras; platform_system == "Linux"',
            'protobuf; extra == "x"',
        ]
        for number, python in enumerate(["cp39", "cp312"]):
            server.add(
                "tensorflow", "2.16.1", tensorflow(["_TF_A"], uuid=bytes([number] * 16)), requires, python
            )
        server.add("tensorflow", "2.20.0", tensorflow(["_TF_A"], name="renamed"))
        server.add("tensorflow", "2.15.0", requires=['tensorflow-macos==2.15.0; platform_machine == "arm64"'])
        server.add("tensorflow", "2.4.0", platform="macosx_10_11_x86_64")
        server.add("tensorflow", "2.16.1", platform="manylinux2014_x86_64")
        server.add("tensorflow-macos", "2.15.0", tensorflow(["_TF_A", "_TF_B"]))
        server.add("tensorflow-macos", "2.15.1", requires=['tensorflow-intel; platform_system == "Windows"'])
        plugin = macho(needs=[HOST], binds=[Bind("_TF_A", 1), Bind("_TF_B", 1)], macos=(13, 1, 0))
        server.add("tensorflow-metal", "1.0.0", {f"tensorflow_metal-1.0.0.data/purelib/{PLUGIN}": plugin})
        server.add_jax("0.4.26", "0.4.20")
        for python in ("cp39", "cp312"):
            server.add("jaxlib", "0.4.26", python=python)
        server.add("jax-metal", "0.1.0", requires=["jaxlib >=0.4.26", "six"], python="py3")
        server.add("tensorflow-io", "0.37.1", requires=['tensorflow<2.17,>=2.16; extra == "tensorflow"'])
        monkeypatch.setenv("PIP_INDEX_URL", f"http://127.0.0.1:{server.server_port}/simple/")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def table(tmp_path):
    (tmp_path / "compat.yaml").write_bytes((WRITTEN + DIVIDER).encode())
    return tmp_path / "compat.yaml"


@pytest.fixture
def regenerate(index, table):
    return lambda *options: main(
        ["--root", str(table.parent), "--cache", str(table.parent / "cache"), *options]
    )


@pytest.mark.parametrize("ranges", [True, False])
def test_the_table_and_its_page_say_what_the_wheels_hold(index, table, regenerate, ranges):
    index.ranges = ranges
    assert regenerate() == 0
    assert table.read_bytes().startswith((WRITTEN + DIVIDER).encode())
    compat = Compat(parse_yaml(table.read_text("utf-8")))
    assert (table.parent / "docs/compatibility.md").read_text("utf-8") == compat_markdown(compat)

    forwarding, real, renamed = compat.builds("tensorflow", "arm64")
    (plugin,) = compat.builds("tensorflow-metal", "arm64")
    assert compat.builds("tensorflow", "x86_64") == ()
    assert (plugin.macos, plugin.binary_macos) == ("12.0", "13.1")
    assert (real.pythons, [uuid[:4] for uuid in real.uuids]) == (("3.9", "3.12"), ["0000", "0101"])
    assert real.requires("numpy", "3.9") == SpecifierSet(">=1.23,<2")
    assert real.requires("numpy", "3.12") == SpecifierSet(">=1.26")
    assert real.requires("ml-dtypes", "3.9") == SpecifierSet("~=0.3.1")
    assert real.requires("keras", "3.9") is real.requires("protobuf", "3.9") is None
    assert compat.build("tensorflow-macos", Version("2.15.1"), "arm64").contents == "empty"
    assert compat.link(forwarding, plugin) == LinkResult("ok", 0, None)
    assert compat.link(real, plugin) == LinkResult("missing_symbols", 1, "_TF_B")
    assert compat.link(renamed, plugin) == LinkResult("library_not_loaded", 0, HOST)


def test_csv(regenerate, tmp_path):
    regenerate("--csv", str(tmp_path / "links.csv"))
    assert list(csv.reader((tmp_path / "links.csv").read_text().splitlines())) == [
        ["distribution", "tensorflow", "plugin", "status", "missing_count", "first_missing"],
        ["tensorflow-macos", "2.15.0", "1.0.0", "ok", "0", ""],
        ["tensorflow", "2.16.1", "1.0.0", "missing_symbols", "1", "_TF_B"],
        ["tensorflow", "2.20.0", "1.0.0", "library_not_loaded", "", HOST],
    ]


def test_only_new_data_moves_the_date_fails_the_check_or_is_downloaded(index, table, regenerate):
    regenerate()
    for path in (table, table.parent / "docs/compatibility.md"):
        path.write_bytes(re.sub(rb"\d{4}-\d\d-\d\d(?![\w-])", b"2001-02-03", path.read_bytes()))
    before, downloads = table.read_bytes(), index.downloads
    assert (regenerate("--check"), regenerate()) == (0, 0)
    assert (table.read_bytes(), index.downloads) == (before, downloads)

    index.add("tensorflow", "2.21.0", tensorflow([]))
    assert regenerate("--check") == 1
    assert table.read_bytes() == before
    today = date.today().isoformat()
    assert regenerate() == 0
    assert Compat(parse_yaml(table.read_text("utf-8"))).measured >= today


def test_jax_is_measured_with_the_rule_that_it_checks_at_import(table, regenerate):
    regenerate()
    compat = Compat(parse_yaml(table.read_text("utf-8")))
    (jax,), (plugin,) = jax_table.builds(compat, "jax"), jax_table.builds(compat, "jax-metal")
    assert jax.requires("jaxlib", "3.9") == SpecifierSet(">=0.4.20,<=0.4.26")
    assert (plugin.pythons, plugin.requires("jaxlib", "3.12")) == (("3.9", "3.12"), SpecifierSet(">=0.4.26"))


def test_a_companion_is_measured_with_the_tensorflow_of_its_extra(table, regenerate):
    regenerate()
    (build,) = companion_builds(Compat(parse_yaml(table.read_text("utf-8"))), "tensorflow-io", "arm64")
    assert (build.pythons, build.requires("tensorflow", "3.11")) == (("3.11",), SpecifierSet(">=2.16,<2.17"))


def test_a_release_of_jax_changes_its_own_part_and_a_pre_release_nothing(index, table, regenerate):
    regenerate()
    tensorflow = table.read_text("utf-8").partition("jax_builds:")[0]
    index.add("jax-mps", "0.9.1.dev7", python="py3")
    assert regenerate("--check") == 0
    index.add_jax("0.5.0", "0.5.0")
    assert (regenerate("--check", "--only", "tensorflow"), regenerate("--check", "--only", "jax")) == (0, 1)
    assert (regenerate("--only", "jax"), regenerate("--check")) == (0, 0)
    assert table.read_text("utf-8").startswith(tensorflow)


def test_check_notices_a_stale_page(table, regenerate, capsys):
    regenerate()
    (table.parent / "docs/compatibility.md").write_text("old")
    assert regenerate("--check") == 1
    assert "compatibility.md is out of date" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({f"tensorflow/{ENTRY}": b"junk"}, "not a Mach-O file"),
        (tensorflow([], needs=["@rpath/libgone.dylib"]), "is missing"),
    ],
    ids=["junk", "incomplete"],
)
def test_a_broken_wheel_stops_the_script_and_changes_nothing(
    index, table, regenerate, capsys, files, message
):
    index.add("tensorflow", "2.21.0", files)
    assert regenerate() == 2
    assert message in capsys.readouterr().err
    assert table.read_bytes() == (WRITTEN + DIVIDER).encode()


def test_a_table_without_the_divider_is_left_alone(table, regenerate):
    table.write_text("format: 1\n")
    assert regenerate() == 2
    assert table.read_text() == "format: 1\n"
