"""Holds JSON output to docs/schema.json."""

import functools
import json

from tests.support import ROOT

SCHEMA = json.loads((ROOT / "docs" / "schema.json").read_text("utf-8"))


@functools.cache
def _validator(kind):
    from jsonschema import Draft202012Validator

    return Draft202012Validator({"$ref": f"#/$defs/{kind}", "$defs": SCHEMA["$defs"]})


def validate(document, kind="report"):
    _validator(kind).validate(document)
    return document


def validate_output(words, stdout):
    """`words` is the command line after `tfdoctor`. Output in another format passes."""
    if stdout.startswith("{") or (stdout and "--format json" in " ".join(words)):
        own = words[0] if words[0] in ("envs", "compare", "compat") else "report"
        validate(json.loads(stdout), "probe_list" if "--list" in words else own)
