"""Carries out one request, and tells tfdoctor of each step as it begins and ends."""

from __future__ import annotations

import importlib
import json
import os
import sys
from contextlib import suppress
from typing import Any, Callable, NoReturn


class Session:
    def __init__(self, marker: str, request: dict[str, Any], user_path: list[str], startup: set[str]) -> None:
        self.request = request
        self.user_path = user_path
        self.startup_modules = startup
        self._marker = marker
        # Plugins print on stdout, so that pipe becomes ours alone and their prints join stderr.
        _flush()
        self._channel = os.fdopen(os.dup(1), "wb")
        os.dup2(2, 1)
        for stream in (sys.stdout, sys.stderr):
            if hasattr(stream, "reconfigure"):  # tfdoctor reads UTF-8, whatever the locale or code page
                stream.reconfigure(encoding="utf-8", errors="backslashreplace")

    def send(self, **message: Any) -> None:
        _flush()
        # The first newline ends whatever a sitecustomize left unfinished on the same pipe.
        self._channel.write(f"\n{self._marker}{json.dumps(message)}\n".encode())
        self._channel.flush()

    def begin(self, name: str) -> None:
        self.send(begin=name)
        if self.request.get("watched"):
            # Two pipes have no common order, so the output gets a heading of its own.
            os.write(2, f"\n{self._marker}{name}\n".encode())

    def step(self, name: str, action: Callable[[], dict[str, Any]]) -> dict[str, Any] | None:
        """Returns what `action` measured, or None if it raised."""
        self.begin(name)
        try:
            values = action()
        except BaseException as error:  # a library that calls sys.exit has failed too
            import traceback

            traceback.print_exc()
            self.send(end=name, error="".join(traceback.format_exception_only(type(error), error))[:20000])
            return None
        self.send(end=name, values=values)
        return values

    def finish(self) -> NoReturn:
        self.send(finished=True)
        # Shutting TensorFlow down takes time, and can hang.
        os._exit(0)


def main(user_path: list[str], startup_modules: set[str], marker: str, request: str) -> None:
    session = Session(marker, json.loads(request), user_path, startup_modules)
    module, function = session.request["task"].rsplit(".", 1)
    getattr(importlib.import_module(f"{__package__}.{module}"), function)(session)
    session.finish()


def _flush() -> None:
    for stream in (sys.stdout, sys.stderr):
        with suppress(AttributeError, OSError, ValueError):
            stream.flush()
