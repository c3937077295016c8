"""Reads what a log gives away: whose it is, the machine, the Python and the packages' versions."""

from __future__ import annotations

import re

from tfdoctor.diagnose.logs.blocks import Block
from tfdoctor.records.log import Clues

_SIGNS = {
    "tensorflow": ("tensorflow", "metal_plugin"),
    "keras": ("keras",),
    "jax": ("jaxlib", "jax.", "jax/", "jax\\", "jax-metal", " jax", "xlaruntimeerror", "jaxruntimeerror"),
    "metal": ("metal_plugin", "metal device", "name: metal", " metal backend", "platform metal", "apple gpu"),
    "jax-metal": (
        "jax-metal",
        "jax_metal",
        "jax apple gpu",
        "mps_client",
        "platform 'metal'",
        "plugin_metal",
    ),
    "mac": (
        "/users/",
        "darwin",
        ".dylib",
        "/opt/homebrew",
        "/library/caches",
        "/library/frameworks",
        "/var/folders",
        "macbook",
        "zsh:",
    ),
    "linux": ("/home/", "dist-packages", "linux-gnu", "/content/", "linux-64", "on linux"),
    "windows": (":\\users", "\\site-packages", "\\lib\\", "ps c:\\", "on windows", "win-64", ".dll"),
    "emulator": ("qemu", "rosetta", "(translated)"),
    "other-gpu": ("cuda", "nvidia", "geforce", "rocm", "directml", "device:xla_gpu", "libtpu"),
    "running-cuda": ("opened cuda library", "library libcuda", "name: tesla", "geforce"),
    "other-backend": (
        "iree",
        "libtpu",
        "tpu_",
        "'xpu'",
        "tt-mlir",
        "explicitly marked illegal",
        " tpu",
        "neuron-cc",
        "torch_xla",
    ),
    "other-framework": (
        "torch",
        "mlx",
        "coreml",
        "ggml",
        "llama",
        "paddle",
        "onnxruntime",
        "aten::",
        "mxnet",
        "xgboost",
        "tvmerror",
    ),
    "metal.jl": (
        "mtlarray",
        "mtl(",
        "metaldevice",
        "to native code failed",
        "using metal",
        "mtlmatrix",
        "mtlvector",
        "mtldevice",
        "metal.mtl",
        "metal.jl",
        "packages/metal/",
        "@ metal",
    ),
    "cuda.jl": ("cuarray", "cudevice", "rocarray", "cuda.jl", "packages/cuda/"),
    "uv": ("uv pip ", "no solution found when resolving", "/uv/python/"),
    "uv-project": ("uv add ", "uv sync", "uv run ", "uv.lock", "your project depends", "@ registry+"),
    "poetry": ("poetry", "installation candidates", "version solving failed"),
    "conda": ("conda", "miniforge", "mambaforge", "packagesnotfound", "resolvepackagenotfound"),
    "micromamba": ("micromamba", "libmamba could not"),
}
_PACKAGES = ("tensorflow", "keras", "numpy", "protobuf", "jax", "pyarrow")
# A row of `pip list`, `pip freeze` or `conda list`, "Successfully installed", or a line of a bug report.
_VERSION = (
    r"(-macos|-metal|lib)?(?:[ \t]+|==?|-| version:? ?|: ?|\nversion: | \()v?(\d+\.\d+\.\d+(?:rc\d)?)(?!-cp)"
)
_NOT_INSTALLED = re.compile(
    r"requir|collecting|uninstall|existing|found for|depends|install |because|distribution|`|^ - "
)
_PYTHONS = (
    r"/python(3\.\d\d?)/",
    r"python3(\d\d?)[\\/]",
    r"\.cpython-3(\d\d?)-",
    r"-cp3(\d\d?)-cp3\d+-(?!\S+ is not a supp)",
    r"abi\s+tag\s+\(e\.g\.,\s+`cp3(\d\d?)`",
    r"python(?: version)?:? +v?(3\.\d\d?)\b(?! or|\+)",
)
_MACHINES = (
    r"on macos \(`macosx_\d+_\d+_(arm64|x86_64)",
    r"platform\s+tag\s+\(e\.g\.,\s+`macosx_\d+_\d+_(arm64|x86_64)",
    r"/osx-(arm64|64)\b",
    r"-macosx_\d+_\d+_(arm64|x86_64)\.whl(?:\.metadata)? \(",
    r"\.macosx-[\d.]+-(arm64|x86_64)",
    r"code type: +(arm-64|x86-64)",
)
_MOST_MODULES = 500
_LONGEST_ERROR = 4000


class ClueReader:
    def __init__(self) -> None:
        self._signs: set[str] = set()
        self._modules: set[str] = set()
        self._versions: dict[str, str] = {}
        self._pythons: dict[str, str] = {}
        self._machine: str | None = None
        self._last_error: str | None = None

    def read(self, block: Block) -> None:
        sample = b"\n".join([block.lines[place] for place in block.novel])
        text = sample.lower().decode("latin-1").replace("\n\0", "")
        for sign, words in _SIGNS.items():
            if sign not in self._signs and any(word in text for word in words):
                self._signs.add(sign)
        if len(self._modules) < _MOST_MODULES:
            self._modules.update(re.findall(r"-packages[/\\](\w{1,40})[/\\]", text))
        for pattern in _PYTHONS:
            if pattern not in self._pythons and (found := re.search(pattern, text)):
                self._pythons[pattern] = found[1] if "." in found[1] else f"3.{found[1]}"
        for pattern in _MACHINES:
            if not self._machine and (found := re.search(pattern, text)):
                self._machine = "arm64" if found[1].startswith("arm") else "x86_64"
        self._read_versions(text)
        if (at := sample.rfind(b"Error: ")) >= 0:
            line = sample[sample.rfind(b"\n", 0, at) + 1 :].replace(b"\n\0", b"").partition(b"\n")[0]
            self._last_error = line[:_LONGEST_ERROR].decode("utf-8", "replace").strip("\0\r\t >")

    def _read_versions(self, text: str) -> None:
        for package in _PACKAGES:
            for found in re.finditer(package + _VERSION, text):
                lead = text[max(0, found.start() - 200) : found.start()].rpartition("\n")[2]
                is_installed = lead.endswith("you have ") or not _NOT_INSTALLED.search(lead)
                if is_installed and not re.search(r"[\w-]$", lead):
                    self._versions[package + (found[1] or "")] = found[2]

    def clues(self) -> Clues:
        signs = self._signs | ({"mac"} if self._machine else set())
        if "keras" in signs and "other-framework" not in signs:  # Keras 3 runs on PyTorch too
            signs.add("tensorflow")
        python = next((self._pythons[pattern] for pattern in _PYTHONS if pattern in self._pythons), None)
        return Clues(
            frozenset(signs),
            frozenset(self._modules),
            dict(self._versions),
            python,
            self._machine,
            self._last_error,
        )
