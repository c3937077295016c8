"""Reads native libraries: their headers, and whether a plugin links against TensorFlow."""

from __future__ import annotations

import os
import re
from pathlib import Path

from tfdoctor.gather.files import list_folder
from tfdoctor.macho.dyld import MissingLibrary, Process
from tfdoctor.macho.files import BadFile, mapped
from tfdoctor.macho.foreign import ELF_MAGIC, PE_MAGIC, elf_machine, pe_machine
from tfdoctor.macho.image import MAGICS, read_image
from tfdoctor.records.packages import Binary, Link

_ENTRY_NAMES = ("_pywrap_tensorflow_internal.so", "_pywrap_tensorflow_internal.pyd")
_CORE_LIBRARY = re.compile(
    r"(lib)?(tensorflow_(framework|cc)|_pywrap_tensorflow_common)(\.\d+)*\.(dylib|so|dll)(\.\d+)*"
)


def read_binary(path: Path, machine: str) -> Binary:
    """The UUID and minimum macOS are those of the slice for `machine`, or else of the first."""
    name = str(path)
    system = None
    try:
        with mapped(name) as file:
            magic = file.read(4)
            if magic == ELF_MAGIC:
                system = "Linux"
                return Binary(name, system, (elf_machine(file),))
            if magic.startswith(PE_MAGIC):
                system = "Windows"
                return Binary(name, system, (pe_machine(file),))
        if magic not in MAGICS:
            return Binary(name, problem="it is not a native library or program")
        system = "Darwin"
        image = read_image(name, machine)
    except BadFile as error:
        return Binary(name, system, problem=error.reason)
    return Binary(name, system, image.machines, image.minimum_macos, image.uuid)


def is_tensorflow_library(name: str) -> bool:
    return name in _ENTRY_NAMES or bool(_CORE_LIBRARY.fullmatch(name))


def tensorflow_libraries(package: Path) -> list[Path]:
    """The core native libraries that exist in a `tensorflow` folder, the one that Python imports first."""
    entries = [package / "python" / name for name in _ENTRY_NAMES]
    folders = (package, package / "python")
    others = [each / name for each in folders for name in list_folder(each) if _CORE_LIBRARY.fullmatch(name)]
    return [path for path in entries + others if os.path.lexists(path)]


def link_plugin(package: Path, plugin: Path, machine: str) -> Link:
    """What dyld will say when the TensorFlow in `package` loads `plugin` on a Mac with this CPU."""
    # conda's Python has its environment's lib/ as an rpath, and lends it to everything that it loads.
    environment_lib = Path(os.path.abspath(package)).parent.parent.parent
    process = Process(machine, [str(environment_lib)] if environment_lib.name == "lib" else [])
    is_global = os.path.exists(package / "python/pywrap_dlopen_global_flags.py")
    try:
        tensorflow = process.open(str(package / "python" / _ENTRY_NAMES[0]), local=not is_global)
        if tensorflow.missing:
            library = _usual_place(tensorflow.missing[0], package)
            return Link(unreadable=library, problem="the file is missing")
        opened = process.open(str(plugin), local=True)
        if opened.missing:
            return Link(missing_libraries=tuple(dict.fromkeys(each.install_name for each in opened.missing)))
        return Link(missing_symbols=process.missing_symbols(opened))
    except BadFile as error:
        return Link(unreadable=_as_given(error.path, package), problem=error.reason)


def _usual_place(library: MissingLibrary, package: Path) -> str:
    if os.path.isabs(library.install_name):
        return library.install_name
    name = os.path.basename(library.install_name)
    folder = package if name.startswith("libtensorflow") else Path(library.needed_by).parent
    return _as_given(str(folder / name), package)


def _as_given(path: str, package: Path) -> str:
    """dyld resolves symlinks; the caller knows TensorFlow's files by the folder that it named."""
    real_package = os.path.realpath(package) + os.sep
    return str(package / path.removeprefix(real_package)) if path.startswith(real_package) else path
