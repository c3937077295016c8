"""Reads the lines around a message, to name the culprit and to choose among its causes."""

from __future__ import annotations

import re
from collections.abc import Callable

from packaging.utils import canonicalize_name

from tfdoctor.diagnose.logs.linking import which_pair
from tfdoctor.diagnose.logs.reading import Reading
from tfdoctor.diagnose.logs.wheels import why_no_wheel
from tfdoctor.knowledge.compat import TENSORFLOWS, Compat
from tfdoctor.knowledge.ranges import parse_version, series
from tfdoctor.records.log import Clues

_FRAME = re.compile(r"(?:^\d+\s+|frame #\d+: 0x\w+ )([\w.+-]+)(?:\s+0x[0-9a-f]+|`)", re.M)
# These only deliver a crash, whoever caused it.
_MESSENGERS = re.compile(r"libsystem|libc\+\+|libobjc|libdyld|libdispatch|dyld|CoreFoundation|Foundation")
# Keras's functions that ask for XLA unbidden, as a traceback or an op's name shows them.
_XLA_TRIGGERS = {"convolution": "jit_compiled_convolution_op", "optimizer": "_update_step_xla"}
_OWN_CHECKS = ("numpy", "protobuf", "keras")
_DISTRIBUTIONS = {"grpc": "grpcio", "google": "protobuf", "absl": "absl-py", "distutils": "setuptools"}


def interpret(reading: Reading, clues: Clues, compat: Compat) -> Reading:
    reader = _READERS.get(reading.id)
    return reader(reading, clues, compat) if reader else reading


def _missing_kernel(reading: Reading, clues: Clues, compat: Compat) -> Reading:
    # The headline names whichever op came first. The culprit is the one that only the CPU can run.
    block = f"{reading.hit.line}\n{reading.hit.after}".partition("Colocation group had")[2]
    devices = re.findall(r"(\w+):((?:\s+(?:XLA_)?[CG]PU\b)+)", block.partition("Colocation members")[0])
    if culprits := [op for op, kinds in devices if "GPU" not in kinds.split()]:
        return reading.worded("colocation", op=culprits[0], ops=culprits)
    return reading


def _who_asked_for_xla(reading: Reading, clues: Clues, compat: Compat) -> Reading:
    for trigger, sign in _XLA_TRIGGERS.items():
        if sign in reading.hit.surroundings:
            return reading.worded(reading.wording, trigger=trigger)
    is_keras_2_11 = clues.tensorflow and series(clues.tensorflow) == "2.11"
    return reading.worded(reading.wording, trigger="optimizer") if is_keras_2_11 else reading


def _rejected_input(reading: Reading, clues: Clues, compat: Compat) -> Reading:
    node = re.search(
        r"(?:\{\{node |\[Op:|__wrapped__)(?:[\w-]+/)*([A-Z][A-Za-z0-9]+)", reading.hit.surroundings
    )
    return reading.worded("log-op", op=node[1]) if node else reading


def _crashed_library(reading: Reading, clues: Clues, compat: Compat) -> Reading:
    text = reading.hit.after
    stack = re.split(r"Thread \d+ Crashed|_sigtramp", text, maxsplit=1)[-1]
    libraries = [name for name in _FRAME.findall(stack.split("\nThread ")[0]) if not _MESSENGERS.match(name)]
    if not libraries:
        return reading.worded("log", causes=["intel-python", "plugin-loaded-twice", "pair-reported-broken"])
    by_plugin = any("metal_plugin" in name for name in libraries)
    wording = "log-plugin" if by_plugin and "metal_plugin" not in libraries[0] else "log-library"
    return reading.worded(wording, library=libraries[0], plugin_to_blame=by_plugin or None)


def _owner(reading: Reading, clues: Clues, compat: Compat) -> Reading:
    text = reading.hit.line if "/" in reading.hit.line else reading.hit.before[-300:]
    folder = re.search(r"-packages/([\w-]+)/", text) or re.search(r"/(grpc|h5py|numpy|tensorflow)/", text)
    if folder is None:
        return reading
    package = "tensorflow-metal" if folder[1] == "tensorflow-plugins" else _distribution(folder[1])
    reading = reading.worded("log-package", package=package)
    needs = re.search(r"have '?(\w+)'?, need '?(\w+)", " ".join(reading.hit.surroundings.split()))
    if reading.id == "wrong-architecture" and needs:
        return reading.worded("log-cpus", built_for=needs[1], needed=needs[2], causes=["intel-python"])
    return reading


def _distribution(module: str) -> str:
    return _DISTRIBUTIONS.get(module, canonicalize_name(module))


def _conflict(reading: Reading, clues: Clues, compat: Compat) -> Reading:
    if module := reading.evidence.get("module"):
        return reading.worded("log-absent", needed=_distribution(module))
    needed = canonicalize_name(reading.evidence.get("needed", ""))
    if reading.evidence.get("package") in TENSORFLOWS and needed in _OWN_CHECKS:
        return reading.worded("log-unmet", f"{needed}-mismatch")
    return reading


def _not_importable(reading: Reading, clues: Clues, compat: Compat) -> Reading:
    reading = reading.worded("log", causes=["wrong-interpreter", "tensorflow-files-missing"])
    version = parse_version(clues.versions.get("tensorflow"))
    build = compat.build("tensorflow", version, "arm64") if version else None
    if build and build.forwards_to and build.forwards_to not in clues.versions and not clues.shows("linux"):
        wording = {"package": f"tensorflow {version}", "forwards_to": build.forwards_to}
        return reading.worded("forwarder", "tensorflow-files-missing", **wording)
    return reading.worded("log", "wrong-interpreter") if clues.tensorflow else reading


def _hollow_module(reading: Reading, clues: Clues, compat: Compat) -> Reading:
    return reading.worded(reading.wording, causes=["shadowed-import", "package-overlap"])


def _keras_2_or_3(reading: Reading, clues: Clues, compat: Compat) -> Reading:
    version = parse_version(clues.tensorflow)
    # Before 2.16, tf.keras itself is what needs Keras 2.
    if version and version.release < (2, 16) and clues.versions.get("keras", "").startswith("3."):
        return reading.worded("log", "keras-mismatch")
    return reading.worded(reading.wording, causes=["keras-mismatch"])


def _numpy_or_ml_dtypes(reading: Reading, clues: Clues, compat: Compat) -> Reading:
    if reading.wording == "log-either" and "pywrap_ml_dtypes" in reading.hit.before[-600:]:
        return reading.worded(reading.wording, causes=["numpy-mismatch", "dependency-conflict"])
    return reading


def _mutex(reading: Reading, clues: Clues, compat: Compat) -> Reading:
    if clues.tensorflow and series(clues.tensorflow) != "2.20":
        return reading.worded("log", "native-crash")
    return reading


_READERS: dict[str, Callable[[Reading, Clues, Compat], Reading]] = {
    "no-mac-wheel": why_no_wheel,
    "plugin-cannot-load": which_pair,
    "xla-unsupported": _who_asked_for_xla,
    "missing-gpu-kernel": _missing_kernel,
    "kernel-rejects-input": _rejected_input,
    "native-crash": _crashed_library,
    "broken-binary": _owner,
    "wrong-architecture": _owner,
    "dependency-conflict": _conflict,
    "tensorflow-missing": _not_importable,
    "tensorflow-files-missing": _hollow_module,
    "needs-tf-keras": _keras_2_or_3,
    "numpy-mismatch": _numpy_or_ml_dtypes,
    "pyarrow-clash": _mutex,
}
