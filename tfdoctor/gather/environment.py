"""All the facts about an environment that need no import of its packages."""

from __future__ import annotations

import os
import time
from collections.abc import Callable

from tfdoctor import __version__
from tfdoctor.gather.interpreter import gather_interpreter
from tfdoctor.gather.locate import Choice, choose_interpreter
from tfdoctor.gather.shell import gather_shell
from tfdoctor.model.errors import DoctorError
from tfdoctor.model.facts import Facts, Origin, Request
from tfdoctor.model.machine import Host, Interpreter


def current_folder() -> str:
    try:
        return os.getcwd()
    except OSError:
        raise DoctorError("the current folder is gone: cd to one that exists") from None


def gather_environment(
    python: str | Choice | None,
    host: Host,
    request: Request,
    timeout: float | None,
    meanwhile: Callable[[], object] | None = None,
) -> Facts:
    """`meanwhile` is called while the interpreter starts."""
    current_folder()
    choice = python if isinstance(python, Choice) else choose_interpreter(python)
    return facts_around(gather_interpreter(choice, host, timeout, meanwhile), host, request)


def facts_around(interpreter: Interpreter, host: Host, request: Request) -> Facts:
    # These need `packaging`, which is slow to import, and the interpreter can start without it.
    from tfdoctor.gather.manager import gather_manager
    from tfdoctor.gather.packages import gather_packages
    from tfdoctor.knowledge.compat import load_compat

    packages = gather_packages(interpreter)
    manager = gather_manager(interpreter, packages)
    shell = gather_shell(interpreter, host)
    origin = Origin(time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime()), __version__, load_compat().measured)
    return Facts(request, host, interpreter, manager, shell, packages, origin=origin)
