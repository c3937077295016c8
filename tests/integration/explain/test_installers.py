"""The real installers fail against a local index, and their own words are explained."""

import json
import subprocess
import sys
import threading
import zipfile
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from uv import find_uv_bin

from tests.integration.rigs.environments import shared_environment
from tests.support.doctor import variables
from tfdoctor.api.explain import explain

ARM = "cp312-cp312-macosx_12_0_arm64"
WHEELS = [
    ("tensorflow_metal", "1.2.0", ARM, ""),
    ("tensorflow", "2.18.1", ARM, "Requires-Dist: numpy<2.1\n"),
    ("numpy", "2.0.2", "py3-none-any", ""),
    ("numpy", "2.3.0", "py3-none-any", ""),
    ("tensorflow_text", "2.18.1", "py3-none-win32", ""),
]


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    root = tmp_path_factory.mktemp("index")
    for name, version, tag, requires in WHEELS:
        folder = root / name.replace("_", "-")
        folder.mkdir(exist_ok=True)
        with zipfile.ZipFile(folder / f"{name}-{version}-{tag}.whl", "w") as wheel:
            info = f"{name}-{version}.dist-info"
            wheel.writestr(
                f"{info}/METADATA", f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n{requires}"
            )
            wheel.writestr(f"{info}/WHEEL", f"Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: {tag}\n")
    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=root))
    threading.Thread(target=server.serve_forever, daemon=True).start()
    yield f"http://127.0.0.1:{server.server_port}"
    server.shutdown()
    server.server_close()


def failure(*command, cwd, input=None, **extra):
    env = {name: value for name, value in variables().items() if not name.startswith(("PIP_", "UV_"))}
    env["UV_PYTHON_DOWNLOADS"] = "never"
    run = subprocess.run(
        command,
        cwd=cwd,
        input=input,
        env={**env, "NO_PROXY": "127.0.0.1", **extra},
        capture_output=True,
        text=True,
    )
    assert run.returncode, run.stdout
    log = run.stdout + run.stderr
    print(log)
    # The folder is this machine's, and would tell that the log is not from a Mac.
    return explain(log.replace(str(cwd), "."))


def ids(report):
    return [finding.id for finding in report.findings]


@pytest.mark.parametrize(
    ("python", "requirements", "expected"),
    [
        ("3.13", ["tensorflow-metal"], ["no-mac-wheel"]),
        ("3.12", ["tensorflow==2.9.0"], ["no-mac-wheel"]),
        ("3.12", ["tensorflow", "numpy==2.3.0"], ["dependency-conflict"]),
        ("3.12", ["numpy==9"], []),
    ],
)
def test_pip(index, tmp_path, python, requirements, expected):
    pip = [
        sys.executable,
        "-m",
        "pip",
        "download",
        "--no-cache-dir",
        "--disable-pip-version-check",
        "-i",
        index,
    ]
    mac = ["--only-binary", ":all:", "--platform", "macosx_14_0_arm64", "--python-version", python]
    assert ids(failure(*pip, *mac, *requirements, cwd=tmp_path, PIP_CONFIG_FILE="/dev/null")) == expected


@pytest.mark.parametrize(
    ("python", "machine", "requirements", "expected"),
    [
        ("3.13", "aarch64", "tensorflow-metal", ["python-unsupported"]),
        ("3.12", "x86_64", "tensorflow==2.18.1", ["intel-python"]),
        ("3.12", "aarch64", "tensorflow==2.9.0", ["no-mac-wheel"]),
        ("3.12", "aarch64", "tensorflow\nnumpy==2.3.0", ["dependency-conflict"]),
        ("3.12", "aarch64", "numpy==9", []),
    ],
)
def test_uv(index, tmp_path, python, machine, requirements, expected):
    uv = [find_uv_bin(), "--no-config", "--no-cache", "pip", "compile", "-", "--default-index", index]
    mac = [
        "--python",
        sys.executable,
        "--python-version",
        python,
        "--python-platform",
        f"{machine}-apple-darwin",
    ]
    report = failure(*uv, *mac, "--quiet", cwd=tmp_path, input=requirements)
    assert ids(report) == expected
    assert report.plan is None or report.plan.commands[0].startswith("uv ")


@pytest.mark.parametrize(
    ("dependencies", "expected"),
    [
        ('tensorflow-text = "2.18.1"', "no-mac-wheel"),
        ('tensorflow = "2.9.0"', "no-mac-wheel"),
        ('tensorflow = "2.18.1"\nnumpy = "2.3.0"', "dependency-conflict"),
    ],
)
def test_poetry(index, tmp_path, dependencies, expected):
    (tmp_path / "pyproject.toml").write_text(
        f'[tool.poetry]\npackage-mode = false\n[tool.poetry.dependencies]\npython = "^3.9"\n{dependencies}\n'
        f'[[tool.poetry.source]]\nname = "local"\nurl = "{index}"\n'
    )
    poetry = shared_environment("3.11", "poetry").python
    own = {"POETRY_CACHE_DIR": str(tmp_path / "cache"), "POETRY_KEYRING_ENABLED": "false"}
    assert ids(failure(poetry, "-m", "poetry", "install", cwd=tmp_path, **own)) == [expected]


@pytest.mark.parametrize(("package", "expected"), [("tensorflow-deps", ["no-mac-wheel"]), ("bedtools", [])])
def test_micromamba(tmp_path, package, expected):
    for subdir in ("noarch", "osx-arm64"):
        (tmp_path / subdir).mkdir()
        (tmp_path / subdir / "repodata.json").write_text(
            json.dumps({"info": {"subdir": subdir}, "packages": {}})
        )
    create = [
        "micromamba",
        "create",
        "--no-rc",
        "--dry-run",
        "-y",
        "-r",
        tmp_path / "root",
        "-p",
        tmp_path / "env",
    ]
    channel = ["--override-channels", "-c", tmp_path.as_uri(), "--platform", "osx-arm64"]
    assert ids(failure(*create, *channel, package, cwd=tmp_path)) == expected
