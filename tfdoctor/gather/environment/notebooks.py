"""Which Jupyter the user starts, and what a kernel's name means to it."""

from __future__ import annotations

import os
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from tfdoctor.gather.environment import layout
from tfdoctor.gather.environment.kernels import Kernel, find_kernels
from tfdoctor.gather.environment.locate import Choice, choose_interpreter, is_stub
from tfdoctor.gather.environment.shell import script_interpreter
from tfdoctor.gather.environment.survey import find_candidates
from tfdoctor.records.errors import DoctorError, did_you_mean


def default_python() -> Path | None:
    with suppress(DoctorError):
        python = choose_interpreter(None).python
        # A shim may lead to the stub, too.
        return None if is_stub(python) or python.parent.name == "shims" else python
    return None


def jupyter_python() -> Path | None:
    """That of the `jupyter` command; without one, the Python that `check` would examine."""
    script = shutil.which("jupyter")
    return (script and script_interpreter(script)) or default_python()


def _find(name: str) -> Kernel:
    """By its folder's name, as Jupyter does, or else by the name that a notebook shows."""

    def matching(kernels: list[Kernel]) -> list[Kernel]:
        by_name = [kernel for kernel in kernels if kernel.name == name.lower()]
        by_title = [kernel for kernel in kernels if name and kernel.display_name.lower() == name.lower()]
        return by_name or by_title

    jupyter = jupyter_python()
    if offered := matching(find_kernels(jupyter, ())):
        return offered[0]
    kernels = find_kernels(jupyter, find_candidates().pythons)
    found = matching(kernels)
    if not found:
        hint = did_you_mean(name.lower(), [kernel.name for kernel in kernels])
        raise DoctorError(f"there is no Jupyter kernel '{name}'{hint or '; `tfdoctor envs` lists them'}")
    if found[1:]:
        raise DoctorError(
            f"{len(found)} environments have a kernel '{name}': activate the one that runs Jupyter, "
            "or pick one from `tfdoctor envs` and give it with --python"
        )
    return found[0]


def kernel_named(name: str) -> tuple[Kernel, Choice]:
    kernel = _find(name)
    if kernel.python is None:
        raise DoctorError(f"the kernel '{name}' can't be examined: {kernel.obstacle} ({kernel.file})")
    if points_nowhere(kernel.python):
        raise DoctorError(
            f"the kernel '{name}' starts {kernel.python}, which is gone: "
            f"choose another in the notebook, and delete {os.path.dirname(kernel.file)}"
        )
    return kernel, Choice(kernel.python, f"the kernel {kernel.name}")


def points_nowhere(python: Path) -> bool:
    """A venv that has lost only its Python can still be examined, and mended."""
    return not os.path.isfile(python) and not layout.is_venv(layout.prefix_of(python))


@contextmanager
def with_variables(variables: Mapping[str, str]) -> Iterator[None]:
    """In tfdoctor's own process, since all of gathering reads them there and hands them to its children."""
    before = {name: os.environ.get(name) for name in variables}
    try:
        os.environ.update(variables)
        yield
    finally:
        for name, value in before.items():
            if value is None:
                os.environ.pop(name, None)
            else:
                os.environ[name] = value
