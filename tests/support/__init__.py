"""What both the unit and the integration tests use. None of it needs the network."""

import os
from pathlib import Path

ROOT = Path(__file__).parents[2]
CACHE = Path(os.environ.get("TFDOCTOR_TEST_CACHE") or Path.home() / ".cache" / "tfdoctor-tests")
