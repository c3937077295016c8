"""What the release 54ce82e offered and stored. Never regenerate it: later releases must honour it."""

import json
from pathlib import Path

FOLDER = Path(__file__).parent
UNDO_RECORD = FOLDER / "undo-format-1.json"
REPORTS = sorted(path.stem for path in (FOLDER / "reports").glob("*.json"))


def saved_report(name="broken-mac"):
    return json.loads((FOLDER / "reports" / f"{name}.json").read_text())
