"""Reads a model file's description before Keras does, since Keras's safe mode has gaps.

It is ignored for .h5 files in many releases, and older ones import any module that a config names.
"""

from __future__ import annotations

import builtins
import json
import re
import zipfile
from dataclasses import dataclass
from typing import Any, Iterator

from . import Refusal, first_words

_HDF5_MAGIC = b"\x89HDF\r\n\x1a\n"
_LARGEST_CONFIG = 256 * 2**20
_RUNS_CODE = {
    "Lambda": "a Lambda layer",
    "__lambda__": "a lambda",
    "TFSMLayer": "a SavedModel",
    "TorchModuleWrapper": "a pickled PyTorch module",
    "JaxLayer": "a JAX function",
    "FlaxLayer": "a Flax module",
}
_KERAS = r"(?:tensorflow\.)?(?:tf_)?keras(?:\.src)?"
_MATHS = r"(?:legacy\.)?(?:activations|constraints|initializers|losses|metrics|ops|regularizers)"
_PARTS = r"applications|dtype_policies|engine|layers|legacy|mixed_precision|models|optimizers|quantizers"
_CLASS_MODULES = re.compile(rf"{_KERAS}(?:\.(?:{_MATHS}|{_PARTS})(?:\.\w+)*)?")
_FUNCTION_MODULES = re.compile(
    rf"{_KERAS}\.{_MATHS}(?:\.\w+)*|tensorflow\.python\.ops\.(?:gen_)?(?:nn|math)_(?:ops|impl)"
)
# Keras 2 stores a call of TensorFlow's API by name, and that API reaches files and Python too.
_BEYOND_ARITHMETIC = re.compile(
    r"(?:^|\.)(?:io|raw_ops|data|saved_model|train|summary|keras(?!\.backend)|gfile|distribute|debugging|lite"
    r"|profiler|config|autograph|lookup)\.|py_?func|numpy_function|print|load|file|save|restore|import|dump",
    re.I,
)


@dataclass(frozen=True)
class ModelFile:
    suffix: str  # by its contents, whatever it is called
    saved_by: str  # the version of Keras, or ""
    code: tuple[str, ...]  # what in it would run code
    foreign: tuple[tuple[str, str], ...]  # the module and name of each class or function that is not Keras's
    plain_training: bool  # its loss and optimizer are Keras's own


def read_model_file(path: str, shown: str) -> ModelFile:
    with open(path, "rb") as file:
        start = file.read(64)
    if start.startswith(b"version https://git-lfs"):
        raise Refusal(f"{shown} is only a Git LFS pointer: `git lfs pull` fetches the model")
    if not start.startswith((b"PK", _HDF5_MAGIC)):
        raise Refusal(f"{shown} is corrupt, or no Keras model: it is neither a .keras nor an .h5 file inside")
    suffix = ".keras" if start.startswith(b"PK") else ".h5"
    try:
        config, training, saved_by, code = (_zipped if suffix == ".keras" else _hdf5)(path, shown)
        code += _code_in(config)
        plain = not _code_in(training) and not _foreign_in(training)
        return ModelFile(suffix, saved_by, tuple(dict.fromkeys(code)), _foreign_in(config), plain)
    except (Refusal, ImportError):
        raise
    except Exception as error:  # each of zipfile, zlib, json and h5py has errors of its own
        raise Refusal(f"{shown} is corrupt or cut short ({first_words(error)})") from error


def check_trust(file: ModelFile, shown: str) -> None:
    if file.code:
        raise Refusal(
            f"{shown} holds {file.code[0]}, so loading it would run code from the file. "
            "If you trust whoever made it, add --trust-model"
        )
    if file.foreign:
        module, name = file.foreign[0]
        if module == "__main__":
            raise unknown_object(shown, name)
        raise Refusal(
            f"{shown} needs the custom layer or function {name} from the module {module}, and importing that "
            "runs code. If you trust the file, add --trust-model; or use --model package.module:function"
        )


def unknown_object(shown: str, name: str) -> Refusal:
    return Refusal(
        f"{shown} needs the custom layer or function {name}, which Keras does not know. Write a function "
        "that loads the model with custom_objects and returns it, and pass --model package.module:function"
    )


def _zipped(path: str, shown: str) -> tuple[Any, Any, str, list[str]]:
    with zipfile.ZipFile(path) as archive:
        names = archive.namelist()
        if "config.json" not in names:
            raise Refusal(f"{shown} is a zip archive, but no Keras model: it has no config.json")
        if any(
            entry.file_size > _LARGEST_CONFIG for entry in archive.infolist() if ".json" in entry.filename
        ):
            raise Refusal(
                f"{shown} has a config of over {_LARGEST_CONFIG >> 20} MB, which is too large to read"
            )
        if damaged := archive.testzip():
            raise Refusal(f"{shown} is corrupt: {damaged} in it fails its checksum")
        config = json.loads(archive.read("config.json"))
        about = json.loads(archive.read("metadata.json")) if "metadata.json" in names else {}
    code = ["weights that may be pickled"] if any(name.endswith(".npz") for name in names) else []
    return config, config.pop("compile_config", None), str(about.get("keras_version", "")), code


def _hdf5(path: str, shown: str) -> tuple[Any, Any, str, list[str]]:
    import h5py

    with h5py.File(path, "r") as file:
        config, training, version = map(file.attrs.get, ("model_config", "training_config", "keras_version"))
    if config is None:
        raise Refusal(
            f"{shown} holds weights but no model. Write a function that builds the model and loads them, "
            "and pass --model package.module:function"
        )
    version = version.decode() if isinstance(version, bytes) else version
    return json.loads(config), json.loads(training or "null"), str(version or ""), []


def _objects(config: Any) -> Iterator[dict[str, Any]]:
    pending = [config]
    while pending:
        item = pending.pop()
        if isinstance(item, dict):
            yield item
            pending += reversed(list(item.values()))
        elif isinstance(item, list):
            pending += reversed(item)


def _code_in(config: Any) -> list[str]:
    found = []
    for entry in _objects(config):
        inner = entry["config"] if isinstance(entry.get("config"), dict) else {}
        # Keras finds a class by either name, and with or without its package.
        kinds = {re.split(r"[.>]", str(entry.get(key)))[-1] for key in ("class_name", "registered_name")}
        found += [what for kind, what in _RUNS_CODE.items() if kind in kinds]
        node = inner.get("node_def")
        called = node.get("op") if isinstance(node, dict) else inner.get("function", inner.get("cls_symbol"))
        if isinstance(called, str) and _BEYOND_ARITHMETIC.search(called):
            found.append(f"a call of tf.{called[:80]}")
    return found


def _foreign_in(config: Any) -> tuple[tuple[str, str], ...]:
    found = []
    for entry in _objects(config):
        module, inner = entry.get("module"), entry.get("config")
        if not isinstance(module, str) or not ("class_name" in entry or "config" in entry):
            continue
        is_function = entry.get("class_name") == "function" or isinstance(inner, str)
        name = str(inner if is_function else entry.get("class_name"))
        if is_function and module == "builtins":  # Keras writes this for any plain function
            is_own = not hasattr(builtins, name)
        else:
            is_own = bool((_FUNCTION_MODULES if is_function else _CLASS_MODULES).fullmatch(module))
        if not is_own:
            found.append((module[:200], name[:200]))
    return tuple(dict.fromkeys(found))
