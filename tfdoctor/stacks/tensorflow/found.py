"""The distributions of the TensorFlow stack, which of them a setup has, and what its runs measured."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from typing import Any

from packaging.version import Version

from tfdoctor.diagnose.install import rename
from tfdoctor.diagnose.outcomes import Skip
from tfdoctor.diagnose.setups import Package, Setup
from tfdoctor.diagnose.setups.environment import EnvironmentSetup, damage, installed_package
from tfdoctor.knowledge.compat import MAC_TENSORFLOWS, PLUGIN
from tfdoctor.knowledge.compat_entries import BOUNDED, Build
from tfdoctor.knowledge.ranges import parse_version
from tfdoctor.records.cures import Cure, DropPlugin, Steps
from tfdoctor.records.packages import Plugin
from tfdoctor.records.runs import RunSpec
from tfdoctor.render.shell import unset_variable

# Each of these installs the `tensorflow` module, or forwards to one that does.
TENSORFLOWS = (
    *("tensorflow", "tensorflow-macos", "tensorflow-cpu", "tensorflow-gpu", "tensorflow-intel"),
    *("tensorflow-aarch64", "tensorflow-cpu-aws", "tensorflow-rocm", "intel-tensorflow"),
    *("tf-nightly", "tf-nightly-cpu", "tf-nightly-macos", "tf-nightly-intel"),
)

KERASES = ("keras", "keras-nightly")

# Released in step with TensorFlow's minor version.
IN_STEP = ("tf-keras", "tensorflow-text")
# The rest of the family, each with an import that shows whether it works.
COMPANIONS = {
    "tensorboard": "tensorboard.default",
    "tensorflow-metadata": "tensorflow_metadata.proto.v0.schema_pb2",
    "tensorflow-datasets": "tensorflow_datasets:load",  # it hides a failed import, and then lacks this
    "tensorflow-hub": "tensorflow_hub",
    "tensorflow-text": "tensorflow_text",
    "keras-hub": "keras_hub",
    "tensorflow-probability": "tensorflow_probability:distributions",
    "tensorflow-decision-forests": "tensorflow_decision_forests",
    "tensorflow-serving-api": "tensorflow_serving.apis.predict_pb2",
    "tensorflow-addons": "tensorflow_addons",
    "tensorflow-io": "tensorflow_io",
}
# Their libraries bind to TensorFlow's. Those of tensorflow-addons bring a copy, so they link with any.
NATIVE = ("tensorflow-text", "tensorflow-decision-forests", "tensorflow-io")

MEMBERS = (*TENSORFLOWS, *KERASES, *IN_STEP, *BOUNDED, PLUGIN, "h5py", "grpcio")
# Built only for Linux or Windows. tensorflow-cpu once had wheels for Intel Macs.
NOT_FOR_MACS = (
    *(name for name in TENSORFLOWS if name not in (*MAC_TENSORFLOWS, "tf-nightly", "tf-nightly-macos")),
    *("tensorflow-directml", "tensorflow-directml-plugin", "tf-nightly-gpu"),
)
APPLE_DEPENDENCIES = "tensorflow-deps"  # a conda package that pins NumPy and protobuf

# Modules that `import tensorflow` needs, and the distributions that may provide each.
MODULES = {
    "tensorflow": TENSORFLOWS,
    "keras": KERASES,
    "tf_keras": ("tf-keras", "tf-keras-nightly"),
    "numpy": ("numpy",),
    "ml_dtypes": ("ml-dtypes",),
    "h5py": ("h5py",),
    "absl": ("absl-py",),
}


def may_be_plugin(name: str) -> bool:
    """Apple's plugin and the community's, whose names differ but all say Metal."""
    return "metal" in name and ("tensorflow" in name or "pluggable" in name)


def is_cuda_library(name: str) -> bool:
    return name.startswith(("nvidia-cudnn-cu", "nvidia-cublas-cu"))


MAIN_RUN = RunSpec("live.check")
PLUGIN_VARIABLE = "TF_PLUGGABLE_DEVICE_LIBRARY_PATH"
NO_PLUGIN = Skip("there is no plugin")
NO_VERSION = Skip("TensorFlow's version is not known")


def tensorflows(setup: Setup) -> list[Package]:
    """Forwarding wheels too. In an environment, those of the first folder that has one."""
    if not isinstance(setup, EnvironmentSetup):
        return [package for name, package in setup.packages.items() if name in TENSORFLOWS]
    found = [each for each in setup.facts.packages.distributions if each.name in TENSORFLOWS]
    return [installed_package(each) for each in found if each.folder == found[0].folder]


def is_forwarder(package: Package) -> bool:
    if package.distribution is None:
        return package.build is not None and package.build.name != package.name
    contents = package.distribution.contents
    return contents is not None and "tensorflow" not in contents.modules


def tensorflow_of(setup: Setup) -> Package | None:
    """The one that holds the code: of two that overlap, the one that was written last."""
    return min(
        tensorflows(setup),
        key=lambda each: (is_forwarder(each), damage(each.distribution) if each.distribution else ()),
        default=None,
    )


def tensorflow_version(setup: Setup) -> Version | None:
    tensorflow = tensorflow_of(setup)
    return tensorflow.version if tensorflow else None


def plugin_packages(setup: Setup) -> list[Package]:
    return [package for name, package in setup.packages.items() if may_be_plugin(name)]


def plugin_library(setup: Setup) -> Plugin | None:
    """The Metal plugin among the libraries that TensorFlow will load. Only an environment shows it."""
    plugins = setup.facts.packages.plugins if isinstance(setup, EnvironmentSetup) else ()
    return next((plugin for plugin in plugins if plugin.owner), None) or next(iter(plugins), None)


def library_package(library: Plugin) -> Package:
    return Package(library.owner or os.path.basename(library.path), parse_version(library.version))


def plugin_of(setup: Setup) -> Package | None:
    """The plugin that TensorFlow will load. One that no package owns goes by its file's name."""
    if isinstance(setup, EnvironmentSetup):
        library = plugin_library(setup)
        return library_package(library) if library else None
    return setup.packages.get(PLUGIN) or next(iter(plugin_packages(setup)), None)


def plugin_label(plugin: Package) -> str:
    return str(plugin) if plugin.version else plugin.name


def apple_plugin(setup: Setup) -> Version | None:
    """The version of tensorflow-metal, if the plugin is Apple's."""
    plugin = plugin_of(setup)
    return plugin.version if plugin and plugin.name == PLUGIN else None


def plugin_builds(setup: Setup) -> Sequence[Build]:
    """Apple's releases for this Mac's CPU."""
    return setup.compat.builds(PLUGIN, setup.mac) if setup.mac else ()


def wants_gpu(setup: Setup) -> bool:
    is_asked = setup.request.gpu or (setup.request.before_install and not setup.chose_cpu)
    return is_asked or bool(plugin_of(setup) or plugin_packages(setup))


def misses_gpu(setup: Setup) -> bool:
    """Whether the lack of a plugin is worth a word: in an environment, unless it is by choice."""
    is_other_stack = tensorflow_of(setup) is None and "jax" in setup.packages
    is_by_choice = setup.chose_cpu or is_other_stack or other_backend(setup)
    return isinstance(setup, EnvironmentSetup) and not is_by_choice


def other_backend(setup: Setup) -> str | None:
    """MLX or torch, where Keras 3 runs on it. With no TensorFlow to run on, having one is choosing it."""
    keras = setup.version("keras")
    installed = (
        [name for name in ("mlx", "torch") if name in setup.packages] if keras and keras.major > 2 else []
    )
    chosen = setup.shell.variables.get("KERAS_BACKEND") or setup.shell.keras_backend
    if chosen in installed:
        return chosen
    return next(iter(installed), None) if not (tensorflows(setup) or plugin_packages(setup)) else None


def measured(setup: Setup, step: str, run: RunSpec = MAIN_RUN) -> Mapping[str, Any] | None:
    return setup.measured(run, step) if isinstance(setup, EnvironmentSetup) else None


def completed(setup: Setup, *steps: str) -> bool:
    return all(measured(setup, step) is not None for step in steps)


def without_plugin(setup: Setup) -> Cure | None:
    """No installer can remove a plugin that no package owns."""
    library = plugin_library(setup)
    if library is None or library.owner or plugin_packages(setup):
        return DropPlugin() if plugin_of(setup) else None
    if library.by_variable:
        return Steps("Use the CPU.", (unset_variable(setup.shell, PLUGIN_VARIABLE),))
    return Steps(
        "Put the plugin aside and use the CPU.", (rename(setup, library.path, f"{library.path}.off"),)
    )
