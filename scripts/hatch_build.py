"""Puts the tables and the cards into the wheel as JSON, which loads far faster than YAML."""

import json
import tempfile
from pathlib import Path

import yaml
from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class DataAsJson(BuildHookInterface):
    def initialize(self, version, build_data):
        self.folder = tempfile.TemporaryDirectory()
        if version == "editable":  # a checkout reads the YAML, so that an edit takes effect at once
            return
        root = Path(self.root)
        for source in (root / "compat.yaml", root / "julia.yaml", *root.glob("checks/*.yaml")):
            name = source.relative_to(root).with_suffix(".json")
            built = Path(self.folder.name, name.name)
            built.write_text(json.dumps(yaml.safe_load(source.read_bytes())))
            build_data["force_include"][str(built)] = f"tfdoctor/data/{name.as_posix()}"

    def finalize(self, version, build_data, artifact_path):
        self.folder.cleanup()
