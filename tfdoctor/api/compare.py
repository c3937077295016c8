"""`compare`: what differs between the saved reports of several machines."""

from __future__ import annotations

import importlib.metadata
import importlib.util
import os
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from pathlib import Path, PurePath
from typing import TYPE_CHECKING

from tfdoctor.api.arguments import StrPath, ids_to_ignore, paths_in
from tfdoctor.api.saved import judge_saved
from tfdoctor.gather.environment import layout, locate
from tfdoctor.gather.environment.shell import DIALECT
from tfdoctor.gather.files import list_folder
from tfdoctor.gather.saved.reports import read_saved
from tfdoctor.knowledge.compat import load_compat
from tfdoctor.records import comparison as records
from tfdoctor.records.comparison import LeftOut
from tfdoctor.records.errors import DoctorError, UnusableReport
from tfdoctor.records.machine import Shell
from tfdoctor.render.shell import command_line
from tfdoctor.render.terminal import Terminal
from tfdoctor.stacks import STACKS

if TYPE_CHECKING:
    import pandas as pd


class Comparison(records.Comparison):
    def render(self, format: str = "text", verbose: bool = False) -> str:
        """As `--format` prints it."""
        from tfdoctor.render.comparison import render_comparison

        return render_comparison(self, format, Terminal(), verbose)

    def to_frame(self) -> pd.DataFrame:
        """One row for each machine."""
        from tfdoctor.render.comparison import machines_frame

        return machines_frame(self)

    def __str__(self) -> str:
        return self.render().rstrip()

    __repr__ = __str__


def compare(
    reports: StrPath | Iterable[StrPath],
    *,
    ignore: Iterable[str] = (),
    progress: Callable[[str], None] = lambda doing: None,
) -> Comparison:
    """`reports` are files or folders. Each is judged again first, so that one knowledge judges all.

    One that can't be used is in `left_out`. Raises DoctorError if that leaves none.
    """
    ignored = ids_to_ignore(ignore)
    if importlib.util.find_spec("pandas") is None:
        raise DoctorError(f"compare needs pandas. {install_command('pandas')}")
    from tfdoctor.diagnose.compare import compare_profiles
    from tfdoctor.diagnose.compare.profile import Profile, profile_of

    files = _files(paths_in(reports))
    profiles: list[Profile] = []
    left_out = []
    for number, (file, label) in enumerate(zip(files, _labels(files)), 1):
        progress(f"judging report {number} of {len(files)}")
        try:
            saved = read_saved(file)
            report = judge_saved(saved, ignored)
        except UnusableReport as error:
            left_out.append(LeftOut(file, error.reason))
        else:
            with_figures = len(profiles) < 2
            profiles.append(profile_of(label, file, report, saved.facts, STACKS, with_figures=with_figures))
    if not profiles:
        others = f", nor can the {len(left_out) - 1} other{'s' * (len(left_out) > 2)}"
        raise DoctorError(f"{left_out[0].file} can't be used ({left_out[0].reason}){others}")
    return Comparison(**vars(compare_profiles(profiles, left_out, load_compat().measured)))


def _files(paths: Sequence[str]) -> list[str]:
    files: dict[str, str] = {}
    for path in paths:
        found = [path]
        if os.path.isdir(path):
            # A CI system unpacks each machine's artifact into a folder of its own.
            below = (file for name in list_folder(path) for file in _reports_in(os.path.join(path, name)))
            if not (found := _reports_in(path) or list(below)):
                raise DoctorError(f"the folder '{path}' holds no .json file")
        for file in found:
            files.setdefault(os.path.realpath(file) if os.path.isfile(file) else file, file)
    if len(files) < 2:
        raise DoctorError("compare takes two reports or more; for one, use `tfdoctor check FILE`")
    return list(files.values())


def _reports_in(folder: str) -> list[str]:
    # macOS leaves a ._NAME beside each file in an archive.
    names = (name for name in list_folder(folder) if not name.startswith("."))
    paths = (os.path.join(folder, name) for name in names if name.lower().endswith(".json"))
    return list(filter(os.path.isfile, paths))


def _labels(files: Sequence[str]) -> list[str]:
    """The file's name, with its folder or its whole path where that is needed to tell two apart."""
    labels = [PurePath(file).stem if file != "-" else "standard input" for file in files]
    with_folder = [
        f"{os.path.basename(os.path.dirname(os.path.abspath(f)))}/{PurePath(f).stem}" for f in files
    ]
    for longer in (with_folder, files):
        uses = Counter(labels)
        labels = [label if uses[label] == 1 else other for label, other in zip(labels, longer)]
    return labels


def install_command(package: str) -> str:
    """A sentence that ends in the command."""
    prefix, packages = Path(sys.prefix), [package]
    # Beside TensorFlow, the package must not move the NumPy that TensorFlow was chosen with.
    if layout.holds(prefix, *(stack.name for stack in STACKS)):
        with suppress(importlib.metadata.PackageNotFoundError):
            packages.append(f"numpy=={importlib.metadata.version('numpy')}")
    if os.path.exists(prefix / "pipx_metadata.json"):
        words = ["pipx", "inject", prefix.name, *packages]
    elif locate.is_tool_environment(prefix) and not os.path.exists(prefix / "uv-receipt.toml"):
        return f"Run it again with this straight after `uvx`: --with {package}"
    elif importlib.util.find_spec("pip") is None and "uv" in layout.venv_settings(prefix):
        words = ["uv", "pip", "install", "--python", sys.executable, *packages]
    else:
        words = [sys.executable, "-m", "pip", "install", *packages]
    return f"Install it with: {command_line(Shell(dialect=DIALECT), words)}"
