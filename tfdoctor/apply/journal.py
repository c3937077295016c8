"""The undo records: what each `fix` found before it changed anything. docs/fix.md gives the format.

They are kept outside the environment, since a fix may replace that folder.
"""

from __future__ import annotations

import base64
import hashlib
import json
import os
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from itertools import count
from pathlib import Path

from filelock import FileLock, Timeout

from tfdoctor.diagnose.setups.environment import EnvironmentSetup
from tfdoctor.gather.files import read_text
from tfdoctor.records.errors import DoctorError
from tfdoctor.records.packages import Distribution

FORMAT = 1


@dataclass
class SavedPackage:
    version: str
    requirement: str  # what installs this very one again
    by_conda: bool = False  # then the requirement is in conda's words


@dataclass
class UndoEntry:
    time: str
    python: str
    packages: dict[str, SavedPackage]
    # Each file's bytes in base64, or None where there was no such file.
    files: dict[str, str | None] = field(default_factory=dict)
    # While the fix runs, the packages that it names. Afterwards, all that it changed.
    touched: list[str] = field(default_factory=list)
    # Each file's SHA-256 as the fix left it. None while the fix has not finished.
    digests: dict[str, str | None] | None = None
    moves: list[list[str]] = field(default_factory=list)  # from and to
    new_environment: str | None = None


def journal_path(prefix: str) -> Path:
    if state := os.environ.get("XDG_STATE_HOME"):
        folder = Path(state)
    elif sys.platform == "win32":
        folder = Path(os.environ.get("LOCALAPPDATA") or os.path.expanduser("~/AppData/Local"))
    else:
        folder = Path(os.path.expanduser("~/.local/state"))
    name = hashlib.sha256(os.fsencode(os.path.realpath(prefix))).hexdigest()[:16]
    return folder / "tfdoctor" / f"undo-{name}.json"


def load(prefix: str) -> list[UndoEntry]:
    """Oldest first."""
    path = journal_path(prefix)
    try:
        document = json.loads(path.read_bytes())
        if document["format"] > FORMAT:
            raise DoctorError(f"the undo record {path} is from a newer tfdoctor: upgrade this one")
        return [
            UndoEntry(
                **{**entry, "packages": {name: SavedPackage(**p) for name, p in entry["packages"].items()}}
            )
            for entry in document["entries"]
        ]
    except (FileNotFoundError, NotADirectoryError):
        return []
    except (OSError, ValueError, TypeError, LookupError, AttributeError, RecursionError) as error:
        raise DoctorError(
            f"the undo record {path} can't be read ({error}): move it aside to go on"
        ) from error


def save(prefix: str, entries: list[UndoEntry]) -> None:
    path = journal_path(prefix)
    document = {"format": FORMAT, "environment": prefix, "entries": [asdict(entry) for entry in entries]}
    try:
        if entries:
            path.parent.mkdir(parents=True, exist_ok=True)
            write_atomically(path, json.dumps(document, indent=1).encode())
        else:
            path.unlink(missing_ok=True)
    except OSError as error:
        raise DoctorError(f"can't write the undo record {path}: {error.strerror}") from error


def write_atomically(path: Path, content: bytes, mode: int = 0o600) -> None:
    """Private by default: a project file can hold an index's password."""
    descriptor, temporary = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}-")
    try:
        with os.fdopen(descriptor, "wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        os.chmod(temporary, mode)
        os.replace(temporary, path)
    finally:
        Path(temporary).unlink(missing_ok=True)


@contextmanager
def locked(prefix: str, on_wait: Callable[[], None]) -> Iterator[None]:
    """Keeps two `fix` runs on one environment apart. The system frees the lock however the process ends."""
    lock = FileLock(journal_path(prefix).with_suffix(".lock"))
    try:
        try:
            lock.acquire(timeout=0)
        except Timeout:
            on_wait()
            lock.acquire()
    except OSError as error:
        raise DoctorError(f"can't write beside the undo record {lock.lock_file}: {error.strerror}") from error
    try:
        yield
    finally:
        lock.release()


def packages_of(setup: EnvironmentSetup) -> dict[str, SavedPackage]:
    return {
        name: SavedPackage(distribution.version, _requirement(distribution), bool(distribution.conda_package))
        for name, distribution in setup.installed.items()
        if not distribution.problem
    }


def _requirement(distribution: Distribution) -> str:
    """By its origin, where it came from a file or a repository and not from an index."""
    if distribution.conda_package:
        return f"{distribution.conda_package}=={distribution.version}"
    text = read_text(os.path.join(distribution.folder, distribution.metadata, "direct_url.json"))
    try:
        origin = json.loads(text or "")
        url = origin["url"]
        if "vcs_info" in origin:
            url = f"{origin['vcs_info']['vcs']}+{url}@{origin['vcs_info']['commit_id']}"
        elif "archive_info" not in origin:
            raise LookupError  # a build folder, long gone
    except (ValueError, LookupError, TypeError):
        return f"{distribution.name}=={distribution.version}"
    return f"{distribution.name} @ {url}"


def _read(path: str) -> bytes | None:
    try:
        return Path(path).read_bytes()
    except FileNotFoundError:
        return None


def encoded(path: str) -> str | None:
    content = _read(path)
    return None if content is None else base64.b64encode(content).decode()


def digest(path: str) -> str | None:
    content = _read(path)
    return None if content is None else hashlib.sha256(content).hexdigest()


def changed_files(entry: UndoEntry) -> list[str]:
    return [path for path, before in entry.files.items() if encoded(path) != before]


def free_name(path: str) -> str:
    return next(name for n in count() if not os.path.lexists(name := f"{path}.before-undo{n or ''}"))


def restore_file(entry: UndoEntry, path: str, may_be_edited: bool = False) -> str | None:
    """Returns where the present file was kept, unless it is known to be as the fix left it."""
    kept = None
    if may_be_edited and digest(path) not in (None, (entry.digests or {}).get(path)):
        kept = free_name(path)
        Path(kept).write_bytes(Path(path).read_bytes())
    before = entry.files[path]
    if before is None:
        Path(path).unlink(missing_ok=True)
    else:
        mode = os.stat(path).st_mode & 0o777 if os.path.exists(path) else 0o644
        write_atomically(Path(os.path.realpath(path)), base64.b64decode(before), mode)
    return kept
