"""The commands: parse, call the API, render, exit."""

import gc
import os
import sys

INTERRUPTED = 130


def main() -> None:
    """Shields this process from the surroundings that it is to examine, before it imports any library."""
    # Start-up makes many objects and no garbage. The default would scan them over and over.
    gc.set_threshold(200_000)
    _prefer_own_libraries()
    _clear_stdout()
    try:
        from tfdoctor.cli.app import run

        status = run()
    except KeyboardInterrupt:
        status = INTERRUPTED
    gc.freeze()  # spares Python a last scan as it exits
    sys.exit(status)


def _prefer_own_libraries() -> None:
    """PYTHONPATH may hold another Python's yaml. It goes last, not away: tfdoctor may be installed there."""
    if given := os.environ.get("PYTHONPATH"):
        theirs = {os.path.abspath(entry) for entry in given.split(os.pathsep)}
        home = os.path.dirname(os.path.dirname(os.path.dirname(os.path.abspath(__file__))))
        sys.path.sort(key=lambda entry: (entry in theirs, entry in theirs and entry != home))


def _clear_stdout() -> None:
    """What a sitecustomize printed is still in the buffer. It goes to stderr, to keep the document whole."""
    if sys.stdout is None:
        sys.stdout = open(os.devnull, "w")  # noqa: SIM115 (it stays open until the program ends)
    elif sys.stderr is not None:
        stdout = os.dup(1)
        try:
            os.dup2(2, 1)
            sys.stdout.flush()
        except OSError:
            pass
        os.dup2(stdout, 1)
        os.close(stdout)
