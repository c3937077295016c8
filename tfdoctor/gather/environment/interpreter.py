"""Facts about the examined interpreter: from itself where it runs, else from its folder."""

from __future__ import annotations

import errno
import os
import re
import stat
import sys
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal

from tfdoctor.gather.environment import layout
from tfdoctor.gather.environment.binaries import read_binary
from tfdoctor.gather.environment.host import ask, normal_machine, this_machine, this_system
from tfdoctor.gather.environment.locate import Choice, is_stub
from tfdoctor.gather.environment.runs import TOO_OLD, describe
from tfdoctor.process.supervise import Ending
from tfdoctor.records.errors import DoctorError
from tfdoctor.records.machine import STARTUP_FILE, Host, Interpreter
from tfdoctor.records.packages import Binary

START_TIMEOUT = 15
_BAD_CPU = 86  # EBADARCH, which only macOS has

Trouble = Literal["gone", "foreign", "fails"]


class NotExaminable(DoctorError):
    """It is no Python that tfdoctor can examine, though nothing is wrong with it."""

    def __init__(self, message: str, brief: str, version: str | None = None) -> None:
        super().__init__(message)
        self.brief, self.version = brief, version


def gather_interpreter(choice: Choice, host: Host, timeout: float | None) -> Interpreter:
    binary = read_binary(choice.python, host.machine)
    interpreter = _examine(choice, host, binary, timeout or START_TIMEOUT)
    native_too = binary.system == "Darwin" and host.machine in binary.machines
    interpreter = replace(interpreter, native_too=native_too)
    if not host.assumed:
        return interpreter
    # A Mac's own Python keeps its CPU. Any other stands in for one that suits the assumed Mac.
    keeps_its_cpu = binary.system == "Darwin" and binary.machines and not native_too
    machine = binary.machines[0] if keeps_its_cpu else host.machine
    stands_in = interpreter.system != "Darwin" and not interpreter.trouble
    return replace(interpreter, system="Darwin", machine=machine, seen_macos=None, stands_in=stands_in)


def native_launcher(host: Host, own: Binary, examined: Binary) -> tuple[str, ...]:
    """A universal Python inherits Rosetta from an Intel-only tfdoctor, though not from the user's shell.

    Where tfdoctor is universal too, it is the shell that is translated, and the user's scripts with it.
    """
    misleading = host.system == "Darwin" and host.emulated and "arm64" not in own.machines
    return ("/usr/bin/arch", "-arm64") if misleading and "arm64" in examined.machines else ()


def _examine(choice: Choice, host: Host, binary: Binary, timeout: float) -> Interpreter:
    python = choice.python
    if not os.path.exists(python):
        target = os.path.realpath(python)
        gone = f"links to {target}, which is gone" if os.path.islink(python) else "is gone"
        return _from_files(choice, binary, "gone", gone)
    if this_system() == "Darwin" and is_stub(python) and not ask(["/usr/bin/xcode-select", "-p"]):
        message = f"{python} is only Apple's stub: name a real Python with --python PATH"
        raise NotExaminable(message, "only Apple's stub")
    launcher: tuple[str, ...] = ()
    if host.emulated:
        launcher = native_launcher(host, read_binary(Path(sys.executable), host.machine), binary)
    try:
        answer = describe([*launcher, str(python)], timeout)
    except OSError as error:
        # A program that was copied from Windows has no execute bit either.
        is_copied = error.errno == errno.EACCES and binary.system != this_system()
        if (error.errno in (errno.ENOEXEC, _BAD_CPU) or is_copied) and binary.system and not binary.problem:
            return _from_files(choice, binary, "foreign", "is built for another kind of machine")
        return _from_files(choice, binary, "fails", f"can't be started ({error.strerror})")
    if not isinstance(answer, Ending):
        return _described(choice, launcher, answer)
    if old := re.search(rf"^{TOO_OLD} (\d\.\d+)", answer.output, re.M):
        message = f"{python} is Python {old[1]}, and tfdoctor examines Python 3.8 or later"
        raise NotExaminable(message, "too old to examine", old[1])
    return _from_files(choice, binary, "fails", _how_it_failed(answer, timeout))


def _how_it_failed(ending: Ending, timeout: float) -> str:
    if ending.how == "timed-out":
        return f"gave no answer in {timeout:g} s"
    lines = [line.strip() for line in ending.output.splitlines() if line.strip()]
    said = [line for line in lines if "Error" in line or "error" in line] or lines
    ended = f"died with {ending.signal}" if ending.signal else f"exited with status {ending.exit_code}"
    return f"{ended} on starting" + (f": {said[-1][:200]}" if said else "")


def _kind(prefix: Path, in_venv: bool) -> Literal["venv", "conda", "global"]:
    return "venv" if in_venv else "conda" if layout.is_conda(prefix) else "global"


def _described(choice: Choice, launcher: tuple[str, ...], said: Mapping[str, Any]) -> Interpreter:
    kind = _kind(Path(said["prefix"]), said["in_venv"])
    return Interpreter(
        executable=said["executable"] or str(choice.python),  # sees through a pyenv shim
        prefix=said["prefix"],
        version=said["version"],
        system=this_system(),
        machine=normal_machine(said["machine"]),
        kind=kind,
        chosen_by=choice.chosen_by,
        launcher=launcher,
        seen_macos=said["seen_macos"],
        externally_managed=said["externally_managed"] and kind != "venv",
        startup_variables=said["variables"],
        startup_file_hidden=_is_hidden(os.path.join(said["site_packages"], STARTUP_FILE)),
        search_path=tuple(said["search_path"]),
        writable=os.access(said["site_packages"], os.W_OK),
        site_packages=said["site_packages"],
        site_folders=tuple(dict.fromkeys(said["site_folders"])),
        scheme_folders=tuple(dict.fromkeys(said["scheme_folders"])),
    )


def _is_hidden(path: str) -> bool:
    try:
        return bool(getattr(os.lstat(path), "st_flags", 0) & stat.UF_HIDDEN)
    except OSError:
        return False


def _from_files(choice: Choice, binary: Binary, trouble: Trouble, detail: str) -> Interpreter:
    prefix = layout.prefix_of(choice.python)
    version = layout.version_of(prefix)
    is_environment = layout.is_environment(prefix) or trouble == "foreign"
    if not (choice.python.name.lower().startswith("python") and version and is_environment):
        raise DoctorError(f"{choice.python} is not a working Python: it {detail}")
    folders = tuple(dict.fromkeys(map(str, layout.search_path(prefix, version))))
    return Interpreter(
        executable=str(choice.python),
        prefix=str(prefix),
        version=version,
        system=binary.system or this_system(),
        machine=binary.machines[0] if len(binary.machines) == 1 else this_machine(),
        kind=_kind(prefix, layout.is_venv(prefix)),
        chosen_by=choice.chosen_by,
        search_path=("", *folders),
        site_folders=tuple(folder for folder in folders if "site-packages" in folder),
        trouble=trouble,
        trouble_detail=detail,
    )
