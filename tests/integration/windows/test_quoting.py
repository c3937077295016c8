"""The commands for Windows, read by the real PowerShell."""

import json
import subprocess
import sys

from tests.integration.rigs.conda import conda_environment
from tfdoctor.records.machine import Shell
from tfdoctor.render.shell import command_line, set_variable

WORDS = [
    "jax>=0.4,<0.5",
    "tensorflow[and-cuda]==2.19.1",
    "C:\\Users\\Zoë O'Neil\\my env",
    "C:\\ends in\\",
    "$(exit 3) $HOME `n %PATH%",
    "curly \u2018single\u2019 and \u201cdouble\u201d",
    "a;b|c&d @e #f {g}",
    "--python=C:\\env",
]


def test_every_word_reaches_the_program_as_it_is(tmp_path):
    program = tmp_path / "my python"
    program.symlink_to(sys.executable)
    (tmp_path / "show.py").write_text(
        "import json, os, sys; print(json.dumps([os.environ['GIVEN'], *sys.argv[1:]]))"
    )
    shell = Shell(dialect="powershell")
    lines = [set_variable(shell, "GIVEN", WORDS[2]), command_line(shell, [str(program), "show.py", *WORDS])]
    (tmp_path / "script.ps1").write_text("\n".join(lines), "utf-8-sig")
    root = conda_environment(None, "powershell").root
    offline = {"POWERSHELL_TELEMETRY_OPTOUT": "1", "POWERSHELL_UPDATECHECK": "Off"}
    run = subprocess.run(
        [root / "bin/pwsh", "-NoProfile", "-File", "script.ps1"],
        env={"HOME": str(tmp_path), "DOTNET_ROOT": str(root / "lib/dotnet"), **offline},
        cwd=tmp_path,
        capture_output=True,
    )
    assert json.loads(run.stdout or "null") == [WORDS[2], *WORDS], run.stderr
