"""Lists a project's Mac wheels on the package index, and opens them without downloading them whole."""

from __future__ import annotations

import io
import os
import zipfile
from collections.abc import Sequence
from dataclasses import dataclass

from packaging.utils import parse_wheel_filename
from packaging.version import Version
from pypi_simple import PYPI_SIMPLE_ENDPOINT, PyPISimple

_MACHINES = ("arm64", "x86_64")
_TIMEOUT_SECONDS = 180
_SMALLEST_REQUEST = 1 << 16
_LARGEST_REQUEST = 1 << 24


@dataclass(frozen=True)
class Wheel:
    """One file as one Python on one CPU sees it."""

    name: str
    version: Version
    machine: str
    python: Version
    macos: Version
    filename: str
    url: str
    is_yanked: bool = False


class Index:
    def __init__(self) -> None:
        self._client = PyPISimple(os.environ.get("PIP_INDEX_URL") or PYPI_SIMPLE_ENDPOINT)

    def mac_wheels(self, name: str, any_python: Sequence[Version] = ()) -> list[Wheel]:
        """A wheel that is tagged for any Python 3 counts for each of `any_python`."""
        wheels = []
        for file in self._client.get_project_page(name, timeout=_TIMEOUT_SECONDS).packages:
            if file.package_type != "wheel" or "macosx" not in file.filename:
                continue
            _, version, _, tags = parse_wheel_filename(file.filename)
            for tag in tags:
                if not (tag.interpreter.startswith(("cp3", "py3")) and tag.platform.startswith("macosx_")):
                    continue
                _, major, minor, cpu = tag.platform.split("_", 3)
                pythons = [Version(f"3.{tag.interpreter[3:]}")] if tag.interpreter[3:] else any_python
                macos = Version(f"{major}.{minor}")
                wheels += [
                    Wheel(name, version, machine, python, macos, file.filename, file.url, file.is_yanked)
                    for python in pythons
                    for machine in _MACHINES
                    if cpu in (machine, "universal2")
                ]
        return wheels

    def pure_wheels(self, name: str) -> list[Wheel]:
        files = self._client.get_project_page(name, timeout=_TIMEOUT_SECONDS).packages
        return [
            Wheel(
                name,
                parse_wheel_filename(file.filename)[1],
                "any",
                Version("3"),
                Version("0"),
                file.filename,
                file.url,
                file.is_yanked,
            )
            for file in files
            if file.filename.endswith("py3-none-any.whl")
        ]

    def open(self, wheel: Wheel) -> zipfile.ZipFile:
        return zipfile.ZipFile(_RemoteFile(self._client, wheel.url))


class _RemoteFile(io.BufferedIOBase):
    """A file read by HTTP ranges, which grow while it is read straight through."""

    def __init__(self, client: PyPISimple, url: str) -> None:
        self._client = client
        self._url = url
        self._position = self._start = self._size = 0
        self._buffer = b""
        self._fetch(1)

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        self._position = max(0, offset + (0, self._position, self._size)[whence])
        return self._position

    def read(self, size: int | None = -1) -> bytes:
        end = self._size if size is None or size < 0 else min(self._position + size, self._size)
        if end <= self._position:
            return b""
        if self._position < self._start or end > self._start + len(self._buffer):
            onward = self._start <= self._position <= self._start + len(self._buffer)
            ahead = min(len(self._buffer) * 4, _LARGEST_REQUEST) if onward else 0
            self._fetch(max(end - self._position, ahead, _SMALLEST_REQUEST))
        data = self._buffer[self._position - self._start : end - self._start]
        self._position += len(data)
        return data

    def _fetch(self, size: int) -> None:
        headers = {
            "Range": f"bytes={self._position}-{self._position + size - 1}",
            "Accept-Encoding": "identity",
        }
        response = self._client.s.get(self._url, headers=headers, timeout=_TIMEOUT_SECONDS)
        response.raise_for_status()
        self._buffer = response.content
        if "Content-Range" in response.headers:
            self._start, self._size = self._position, int(response.headers["Content-Range"].split("/")[1])
        else:  # a server without ranges sends it all
            self._start, self._size = 0, len(self._buffer)
