"""Gets the Keras model, from a file or from the user's function."""

from __future__ import annotations

import importlib
import importlib.util
import inspect
import os
import re
import shutil
import sys
from typing import Any

import tensorflow as tf

from . import Refusal, first_words
from .vetting import ModelFile, unknown_object

_UNKNOWN = re.compile(
    r"(?:Could not (?:locate|deserialize) (?:class|function)|Unknown (?:layer|activation function|object|"
    r"initializer|regularizer|constraint):|Could not interpret \w+ (?:function )?identifier:) '?([\w>]+)"
)
_TOO_BIG = (MemoryError, tf.errors.ResourceExhaustedError)


def keras_of(model: Any) -> Any:
    """The package that the model is of, since tf_keras can be installed beside Keras 3. None for no model."""
    packages = [sys.modules[name] for name in ("tf_keras", "keras") if name in sys.modules]
    return next((keras for keras in (tf.keras, *packages) if isinstance(model, keras.Model)), None)


def keras_version(keras: Any) -> str:
    return str(sys.modules[keras.Model.__module__.partition(".")[0]].__version__)


def from_file(path: str, shown: str, file: ModelFile, trusted: bool, folder: str) -> Any:
    # Keras goes by the suffix, and may unpack a large model into the folder that it is in.
    link = os.path.join(folder, f"model{file.suffix}")
    if not os.path.exists(link):
        try:
            os.symlink(path, link)
        except OSError:
            shutil.copyfile(path, link)
    load = tf.keras.models.load_model
    options: dict[str, Any] = {"custom_objects": _custom_objects(file, shown) if trusted else None}
    if "safe_mode" in inspect.signature(load).parameters:
        options["safe_mode"] = not trusted
    if file.plain_training or trusted:
        try:
            return load(link, compile=True, **options)
        except _TOO_BIG:
            raise
        except Exception:
            pass  # a loss or a metric of the user's own is no reason to give up
    try:
        return load(link, compile=False, **options)
    except _TOO_BIG:
        raise
    except Exception as error:
        raise _why_not(error, shown, file, trusted) from error


def from_function(source: str) -> Any:
    place, _, name = source.rpartition(":")
    if place.endswith(".py"):
        sys.path.insert(0, os.path.dirname(os.path.abspath(place)))
        place = os.path.basename(place)[:-3]
    module = _users_module(place, f"{source} can't be imported")
    function = getattr(module, name, None)
    if function is None:
        raise Refusal(f"the module {place} has no function {name}")
    if keras_of(function):
        return function
    tf.keras.utils.set_random_seed(0)
    try:
        model = function()
    except _TOO_BIG:
        raise
    except (Exception, SystemExit) as error:
        raise Refusal(f"{source} raised an error ({first_words(error)})") from error
    if keras_of(model) is None:
        raise Refusal(f"{source} must return a Keras model, and returned {type(model).__name__}")
    return model


def _users_module(name: str, complaint: str) -> Any:
    # TensorFlow is in by now, so the current folder can be imported from, as under `python -m`.
    sys.meta_path[:] = [each for each in sys.meta_path if "_tfdoctor_worker" not in type(each).__module__]
    if "" not in sys.path:
        sys.path.append("")
    sys.dont_write_bytecode = True
    try:
        return importlib.import_module(name)
    except _TOO_BIG:
        raise
    except (Exception, SystemExit) as error:
        raise Refusal(f"{complaint} ({first_words(error)})") from error


def _custom_objects(file: ModelFile, shown: str) -> dict[str, Any]:
    objects = {}
    for module, name in file.foreign:
        if module != "__main__":
            complaint = f"{shown} needs the custom layer or function {name}, and {module} can't be imported"
            if (found := getattr(_users_module(module, complaint), name, None)) is not None:
                objects[name] = found
    return objects


def _way_to_keras_2() -> str:
    switch = "export TF_USE_LEGACY_KERAS=1"
    if importlib.util.find_spec("tf_keras"):
        return f"To use the tf-keras that is installed, run: {switch}"
    series = ".".join(tf.__version__.split(".")[:2])
    return f"Install 'tf-keras=={series}.*' (a newer one would upgrade TensorFlow), then run: {switch}"


def _why_not(error: Exception, shown: str, file: ModelFile, trusted: bool) -> Refusal:
    here, text = keras_version(tf.keras), str(error)
    names = _UNKNOWN.findall(text)
    keras_own = ("Functional", "Sequential", "TFOpLambda", "SlicingOpLambda", "DTypePolicy", "NotEqual")
    if file.saved_by[:1] not in ("", here[:1]) and (not names or names[-1] in keras_own):
        advice = _way_to_keras_2() if here[0] == "3" else "Keras 3 comes with TensorFlow 2.16 and later"
        return Refusal(
            f"{shown} was saved by Keras {file.saved_by}, and Keras {here} here can't load it. {advice}"
        )
    if names:
        return unknown_object(shown, names[-1])
    if not trusted and re.search(r"safe_mode|unsafe_deserialization", text):
        return Refusal(f"Keras's safe mode refuses {shown}. If you trust whoever made it, add --trust-model")
    saver = f", which Keras {file.saved_by} saved" if file.saved_by not in ("", here) else ""
    return Refusal(f"Keras {here} can't load {shown}{saver}; it may be corrupt ({first_words(error)})")
