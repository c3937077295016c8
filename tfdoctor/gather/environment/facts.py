"""All the facts about an environment that need no import of its packages."""

from __future__ import annotations

import os

from tfdoctor import __version__
from tfdoctor.gather.environment.interpreter import gather_interpreter
from tfdoctor.gather.environment.locate import Choice, choose_interpreter
from tfdoctor.gather.environment.manager import gather_manager
from tfdoctor.gather.environment.packages import gather_packages
from tfdoctor.gather.environment.shell import gather_shell
from tfdoctor.knowledge.compat import load_compat
from tfdoctor.records.errors import DoctorError
from tfdoctor.records.facts import Facts, Origin, Request, timestamp
from tfdoctor.records.machine import Host, Interpreter


def current_folder() -> str:
    try:
        return os.getcwd()
    except OSError:
        raise DoctorError("the current folder is gone: cd to one that exists") from None


def gather_environment(
    python: str | os.PathLike[str] | Choice | None, host: Host, request: Request, timeout: float | None
) -> Facts:
    current_folder()  # refuses to go on without one
    choice = python if isinstance(python, Choice) else choose_interpreter(python)
    return facts_around(gather_interpreter(choice, host, timeout), host, request)


def facts_around(interpreter: Interpreter, host: Host, request: Request) -> Facts:
    packages = gather_packages(interpreter)
    manager = gather_manager(interpreter, packages)
    shell = gather_shell(interpreter, host)
    origin = Origin(timestamp(), __version__, load_compat().measured)
    return Facts(request, host, interpreter, manager, shell, packages, origin=origin)
