"""llvm-objdump, as an independent reader of Mach-O files."""

import functools
import re
import shutil
import subprocess

from tests.integration.rigs.conda import conda_environment

# Before 16, it reads neither chained fixups nor the export trie that goes with them.
_OLDEST = 16


@functools.cache
def _program():
    for name in ("llvm-objdump", *(f"llvm-objdump-{major}" for major in range(_OLDEST, 30)), "objdump"):
        if path := shutil.which(name):
            banner = subprocess.run([path, "--version"], capture_output=True, text=True).stdout
            if (major := re.search(r"LLVM version (\d+)", banner)) and int(major[1]) >= _OLDEST:
                return path
    return conda_environment(None, "llvm-tools=19").root / "bin/llvm-objdump"


class Dump:
    def __init__(self, path, machine):
        self._command = [_program(), "--macho", f"--arch={machine}", path]

    def _run(self, *options):
        return subprocess.run([*self._command, *options], capture_output=True, text=True, check=True).stdout

    def load_commands(self):
        """Each as a mapping from field to its first word."""
        blocks = self._run("--private-headers").split("Load command ")[1:]
        return [dict(re.findall(r"^ *(\w+) (\S+)", block, re.MULTILINE)) for block in blocks]

    def binds(self):
        """(name, library's short name, weak), once each, in order. A lazy bind is never shown as weak."""
        pattern = r"^__\w+ +__\w+ +0x\w+ +(?:pointer +-?\d+ +)?(\S+) +(\S+)( \(weak_import\))?$"
        rows = re.findall(pattern, self._run("--bind", "--lazy-bind"), re.MULTILINE)
        return list(dict.fromkeys((name, library, bool(weak)) for library, name, weak in rows))

    def chained_imports(self):
        """(name, ordinal, weak), in order."""
        pattern = r"lib_ordinal = (-?\d+) .*\n +weak_import = (\d)\n +name_offset = \d+ \((.*)\)"
        rows = re.findall(pattern, self._run("--chained-fixups"))
        return list(dict.fromkeys((name, int(ordinal), weak == "1") for ordinal, weak, name in rows))

    def exports(self):
        """From a name to None, or to the (name, library's short name) that it is re-exported from."""
        text = self._run("--exports-trie")
        defined = dict.fromkeys(re.findall(r"^0x\w+ +(\S+)", text, re.MULTILINE))
        passed_on = re.findall(r"^\[re-export\] (\S+).* \((?:(\S+) )?from (\S+)\)$", text, re.MULTILINE)
        return defined | {
            name: (original or name, library) for name, original, library in passed_on if library != "unknown"
        }
