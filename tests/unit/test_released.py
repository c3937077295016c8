"""Programs written against a release keep working, and its saved reports get the same verdict."""

import copy
import dataclasses
import importlib
import inspect
import json
import re

import pytest
import typer.main

import tfdoctor
from tests.support.fixtures import judged
from tests.support.released import FOLDER, REPORTS, saved_report
from tests.support.schema import SCHEMA, validate
from tfdoctor.cli.app import _app
from tfdoctor.gather.policy import _KEYS
from tfdoctor.knowledge.cards import card_ids
from tfdoctor.stacks import PROBES

DOCUMENTED_PATHS = ("tfdoctor.api.probe.probe", "tfdoctor.api.explain.explain")
RETURNED = ("tfdoctor.Report", "tfdoctor.api.envs.Survey", "tfdoctor.api.compare.Comparison")


def imported(path):
    module, _, name = path.rpartition(".")
    return getattr(importlib.import_module(module), name)


def json_keys(schema, path):
    for key, value in schema.get("properties", {}).items():
        yield f"{path}.{key}" + (" (always)" if key in schema.get("required", ()) else "")
        yield from json_keys(value.get("items", value), f"{path}.{key}")


def parameters(path):
    for place, each in enumerate(inspect.signature(imported(path)).parameters.values()):
        position = "" if each.kind is each.KEYWORD_ONLY else f" at {place}"
        yield f"{path}({each.name}{position}{'' if each.default is each.empty else ', optional'})"


def attributes(path):
    names = {*dir(imported(path)), *(each.name for each in dataclasses.fields(imported(path)))}
    return (f"{path}.{name}" for name in sorted(names) if not name.startswith("_"))


def surface():
    commands = typer.main.get_command(_app()).commands
    public = [f"tfdoctor.{name}" for name in tfdoctor.__all__]
    functions = [path for path in (*public, *DOCUMENTED_PATHS) if inspect.isfunction(imported(path))]
    return {
        "flags": [
            f"{name} {flag}"
            for name, command in commands.items()
            for each in command.params
            for flag in each.opts
            if flag.startswith("-")
        ],
        "checks": list(card_ids()),
        "probes": list(PROBES),
        "json": [key for name, schema in SCHEMA["$defs"].items() for key in json_keys(schema, name)],
        "policy": list(_KEYS),
        "api": [
            *public,
            *(each for path in functions for each in parameters(path)),
            *(each for path in RETURNED for each in attributes(path)),
        ],
    }


RELEASED = json.loads((FOLDER / "surface.json").read_text())


@pytest.mark.parametrize("part", RELEASED)
def test_nothing_that_was_released_is_gone(part):
    assert set(RELEASED[part]) - set(surface()[part]) == set()


def for_scripts(document):
    """Less the text for people, which may change."""

    def plan(each):
        if each is None:
            return None
        parts = {key: each[key] for key in ("commands", "install", "remove", "python", "breaks")}
        others = {key: plan(each[key]) for key in ("cpu_alternative", "successor")}
        return {**parts, **others, "cures": set(each["cures"])}

    return {
        "status": document["status"],
        "versions": document["versions"],
        "plan": plan(document["plan"]),
        "probes": [(each["id"], each["outcome"]) for each in document["probes"]],
        "findings": [
            (each["id"], each["severity"], each["basis"], each["fix"]["commands"], each["fix"]["code"])
            for each in document["findings"]
        ],
    }


@pytest.mark.parametrize("name", REPORTS)
def test_a_saved_report_gets_the_verdict_that_it_got_then(name):
    then = validate(saved_report(name))
    # That release missed the setuptools that breaks TensorBoard. An older one takes that out of the verdict.
    mended = copy.deepcopy(then)
    for distribution in mended["facts"]["packages"]["distributions"]:
        if distribution["name"] == "setuptools":
            distribution["version"] = "80.9.0"
    text = judged(mended).render("json").replace(" 'setuptools<82'", "")
    now = validate(json.loads(re.sub(r',\s*"setuptools<82"', "", text)))
    assert for_scripts(now) == for_scripts(then)
    for new, old in zip(now["findings"], then["findings"]):
        assert {key: new["evidence"].get(key) for key in old["evidence"]} == old["evidence"]
    assert {*then["passed"]} <= {*now["passed"]}
    assert {each["id"] for each in then["skipped"]} <= {*now["passed"], *(s["id"] for s in now["skipped"])}
