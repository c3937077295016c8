"""`envs` and `report` on Windows: its layout of an environment, its kernels' folder, and its home."""

import json
import os
import subprocess
import sys
import venv


def test_a_kernel_is_found_and_its_report_hides_the_home(tmp_path):
    home = tmp_path / "Users" / "Zebulon Quill"
    venv.create(home / "work" / ".venv")
    kernel = home / "AppData" / "jupyter" / "kernels" / "lab"
    kernel.mkdir(parents=True)
    python = home / "work" / ".venv" / "Scripts" / "python.exe"
    (kernel / "kernel.json").write_text(json.dumps({"argv": [str(python)]}))
    env = {name: value for name, value in os.environ.items() if name not in ("PYENV_ROOT", "VIRTUAL_ENV")}
    env.update(USERPROFILE=str(home), APPDATA=str(home / "AppData"))

    def printed(*words):
        command = [sys.executable, "-m", "tfdoctor", *words, "--format", "json"]
        return subprocess.run(command, cwd=home / "AppData", env=env, input=b"", capture_output=True).stdout

    (row,) = json.loads(printed("envs"))["kernels"]
    assert (row["environment"], row["verdict"]["status"]) == (str(python.parent.parent), "unused")
    report = printed("report", "--kernel", "lab")
    assert b"Zebulon" not in report
    assert json.loads(report)["plan"]["commands"][-1].startswith(r"& ($HOME + '\work\.venv\Scripts")
