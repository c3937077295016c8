"""Decides whether a matched message is tfdoctor's business: other programs use many of the same words."""

from __future__ import annotations

import re

from tfdoctor.records.log import Clues, Hit

_FRAMEWORKS = re.compile(
    r"tensorflow|tf(?:[-_]|lite|2onnx|x$)|(?:jax|jaxlib|keras)$|jax[-_]metal|keras[-_]", re.I
)

_DEPENDENCIES = {"numpy", "h5py", "grpc", "grpcio", "google", "protobuf", "ml_dtypes", "absl"}
# They run other people's code, so a path into one says nothing of whose fault it is.
_BYSTANDERS = {
    *("ipython", "ipykernel", "jupyter_client", "traitlets", "tornado", "debugpy", "_pytest", "pluggy"),
    *("pip", "setuptools", "pkg_resources", "wheel", "poetry", "conda", "cython"),
}

_JAXLIB_MODULES = ("xla_extension", "_jax", "cpu_feature_guard", "_pywrap", "_mlir", "_chlo", "jaxlib")


def is_framework(package: str) -> bool:
    return bool(_FRAMEWORKS.match(package))


def is_elsewhere(clues: Clues) -> bool:
    """The log comes from a machine that has no Metal."""
    if clues.shows("metal", "jax-metal"):
        return False
    return clues.shows("running-cuda") or (
        not clues.shows("mac") and clues.shows("linux", "windows", "other-gpu")
    )


def in_our_stack(hit: Hit, clues: Clues) -> bool:
    """A bare fragment passes: whoever asks tfdoctor about it was running TensorFlow or JAX."""
    if clues.shows("tensorflow", "jax"):
        return True
    return not clues.shows("other-framework") and clues.modules <= _DEPENDENCIES | _BYSTANDERS


def on_metal(hit: Hit, clues: Clues) -> bool:
    return in_our_stack(hit, clues) and not is_elsewhere(clues)


def python_crashed(hit: Hit, clues: Clues) -> bool:
    if "LLVM ERROR" in hit.line and not clues.shows("tensorflow", "jax"):
        # Any compiler may say it. jax-metal's comes alone, and PyTorch's after a complaint from MPSGraph.
        is_alone = "mpsFileLoc" not in hit.before + hit.line
        return "infer result type" in hit.line and is_alone and on_metal(hit, clues)
    shell_notice = r"(?:segmentation fault|abort|bus error|hardware instruction|trace trap) +([\w./~-]+)"
    program = re.search(shell_notice, hit.line)
    is_other = program and not re.search(r"py|jupyter|arch|poetry|uv|conda|env", hit.line[program.start(1) :])
    return on_metal(hit, clues) and (not is_other or clues.shows("tensorflow", "jax"))


def under_emulation(hit: Hit, clues: Clues) -> bool:
    if clues.shows("emulator"):
        return in_our_stack(hit, clues)
    # An illegal instruction in arm64 code is an ordinary crash.
    return python_crashed(hit, clues) and (clues.machine != "arm64" or "AVX" in hit.line)


def _is_another_programs(hit: Hit, clues: Clues) -> bool:
    """dyld words its errors alike for every program, and names the one that asked."""
    referrer = re.search(r"Referenced from:\s*(?:<[\w-]+>\s*)?'?(/[^\n]*)", hit.surroundings)
    if referrer is None or clues.shows("tensorflow", "jax"):
        return False
    return not re.search(r"python|-packages|conda|\.so\b", referrer[1], re.I)


def system_lacks_it(hit: Hit, clues: Clues) -> bool:
    return on_metal(hit, clues) and not _is_another_programs(hit, clues)


def library_of_ours(hit: Hit, clues: Clues) -> bool:
    if re.search(r"libcu|libnv|libnccl|libtpu|DLL load", hit.line) or _is_another_programs(hit, clues):
        return False
    owner = re.search(r"-packages/(\w+)/", hit.line)
    if owner and (owner[1] in _DEPENDENCIES or is_framework(owner[1])):
        return in_our_stack(hit, clues)
    if owner:
        return bool(re.search(r"(?:-packages/|import |from )(?:tensorflow|keras|jax)", hit.before))
    return clues.shows("tensorflow", "jax") or (
        in_our_stack(hit, clues) and ("/" not in hit.line or any(name in hit.line for name in _DEPENDENCIES))
    )


def wrong_binary(hit: Hit, clues: Clues) -> bool:
    # dyld names the file on one line and its architecture on the next.
    message = f"{hit.before[-300:]}\n{hit.line}" if "/" not in hit.line else hit.line
    return library_of_ours(Hit(hit.id, hit.wording, message, hit.number, before=hit.before), clues)


def wheel_of_ours(hit: Hit, clues: Clues) -> bool:
    package = hit.values.get("package", "").lower()
    if re.search(r"tensorflow.(?:metal|macos|deps)|jax.metal", package):
        return True
    if package.startswith(("nvidia", "cudatoolkit", "cudnn")):
        return in_our_stack(hit, clues) and (clues.shows("mac") or not clues.shows("linux", "windows"))
    is_wanted = is_framework(package) or (package in _DEPENDENCIES and ".whl" in hit.line)
    return is_wanted and (clues.shows("mac") or not clues.shows("linux", "windows"))


def build_of_ours(hit: Hit, clues: Clues) -> bool:
    package = hit.values.get("package", "h5py").lower().replace("-", "_")
    # An arm64 container on a Mac lacks the same wheels.
    is_near = on_metal(hit, clues) or (clues.shows("tensorflow") and not clues.shows("windows"))
    return is_near and (package in _DEPENDENCIES or is_framework(package))


def conflict_of_ours(hit: Hit, clues: Clues) -> bool:
    if "package" in hit.values:
        return any(is_framework(hit.values.get(name, "")) for name in ("package", "needed"))
    # Anything may lack `six` or `requests`.
    return clues.shows("tensorflow", "jax") or "ml_dtypes" in hit.line or "absl" in hit.line


def dll_of_ours(hit: Hit, clues: Clues) -> bool:
    if any(module in hit.line for module in _JAXLIB_MODULES):
        return True
    importers = re.findall(r"-packages[/\\](\w+)", hit.before)
    return (
        is_framework(importers[-1])
        if importers
        else clues.shows("jax", "tensorflow") or "importing utils" in hit.line
    )
