"""Compiles the test GPU and installs it, once for each TensorFlow version and state of the sources."""

from __future__ import annotations

import hashlib
import os
import shutil
import subprocess
from pathlib import Path

from filelock import FileLock

from tests.integration.rigs.device import ops
from tests.integration.rigs.environments import Environment, shared_environment
from tests.integration.rigs.needs import need_linux, need_program
from tests.support import CACHE

DEFAULT_TENSORFLOW = "2.18.1"
LIBRARY_NAME = "libmetal_plugin.so"
SOURCES = Path(__file__).parent / "plugin"
UNLOADABLE_SOURCE = SOURCES / "unloadable" / "undefined_symbol.cc"
FLAGS = [
    *("-std=c++17", "-O1", "-DNDEBUG", "-D_GLIBCXX_USE_CXX11_ABI=1", "-fPIC", "-shared", "-pthread"),
    "-Wl,-z,now",  # a missing symbol fails the import, not some later call
    "-Wl,-Bsymbolic-functions",  # TensorFlow exports its own Eigen, which is built for another alignment
]


def cpu_environment(tensorflow=DEFAULT_TENSORFLOW) -> Environment:
    """Plain tensorflow-cpu. Shared: `copy` it before changing it."""
    need_linux("for tensorflow-cpu and the test GPU")
    return shared_environment("3.11", f"tensorflow-cpu=={tensorflow}")


def gpu_environment(tensorflow=DEFAULT_TENSORFLOW) -> Environment:
    """tensorflow-cpu with the test GPU in its plugin folder. Shared: `copy` it before changing it."""
    library, base = plugin_library(tensorflow), cpu_environment(tensorflow)

    def install(root):
        plugins = base.copy(root).site / "tensorflow-plugins"
        plugins.mkdir()
        shutil.copy2(library, plugins)

    return Environment(
        made_once(library.parent.with_name(f"{library.parent.name}-{base.root.name}"), install)
    )


def plugin_library(tensorflow=DEFAULT_TENSORFLOW, undefined_symbol=False) -> Path:
    """The compiled plugin; with `undefined_symbol`, one that needs a function which TensorFlow lacks."""
    need_linux("for tensorflow-cpu and the test GPU")
    need_program(os.environ.get("CXX", "c++"), "to compile the test GPU")
    source = UNLOADABLE_SOURCE.read_text() if undefined_symbol else _translation_unit()
    headers = "" if undefined_symbol else "".join(path.read_text() for path in sorted(SOURCES.glob("*.h")))
    digest = hashlib.sha256(repr((source, headers, FLAGS)).encode()).hexdigest()[:12]

    def build(folder):
        folder.mkdir()
        _compile(source, cpu_environment(tensorflow).site / "tensorflow", folder / LIBRARY_NAME)

    return made_once(CACHE / f"test-gpu-{tensorflow}-{digest}", build) / LIBRARY_NAME


def _translation_unit():
    # One unit for all files, because parsing TensorFlow's headers is most of the compile time.
    files = [f'#line 1 "{path.name}"\n{path.read_text()}' for path in sorted(SOURCES.glob("*.cc"))]
    return "".join([ops.as_macros(), *files])


def _compile(source, tensorflow, library):
    command = [
        *(os.environ.get("CXX", "c++"), *FLAGS, "-I", SOURCES, "-isystem", tensorflow / "include"),
        *("-x", "c++", "-", "-o", library),
        # No rpath: TensorFlow has loaded this library already, so the plugin works in any environment.
        *("-L", tensorflow, "-l:libtensorflow_framework.so.2"),
    ]
    run = subprocess.run(command, input=source, capture_output=True, text=True)
    if run.returncode:
        raise RuntimeError(f"The test GPU did not compile:\n{run.stderr}")


def made_once(folder, make):
    folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{folder}.lock"):
        if not (folder / "built").exists():
            shutil.rmtree(folder, ignore_errors=True)
            make(folder)
            (folder / "built").touch()
    return folder
