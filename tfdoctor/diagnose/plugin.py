"""Will the plugin load, once, and is the pair known to work?"""

from __future__ import annotations

import os
from itertools import combinations
from typing import Any

from tfdoctor.diagnose.case import Case
from tfdoctor.diagnose.machine import NOT_A_MAC
from tfdoctor.diagnose.outcomes import Fault, Outcomes, Skip
from tfdoctor.knowledge.compat_records import PairReport
from tfdoctor.records.packages import Plugin

NO_PLUGIN = Skip("no plugin is installed")


def plugin_label(plugin: Plugin) -> str:
    return f"{plugin.owner} {plugin.version}" if plugin.owner else os.path.basename(plugin.path)


def pair_evidence(case: Case, plugin: Plugin) -> dict[str, Any]:
    return {
        "tensorflow": str(case.tensorflow_version or "of unknown version"),
        "plugin": plugin_label(plugin),
    }


def plugin_missing(case: Case) -> Outcomes:
    if not case.on_mac:
        yield NOT_A_MAC
    elif case.plugin or case.plugin_packages or case.facts.host.metal_gpu is False or not case.would_use_gpu:
        return
    elif case.facts.request.gpu:
        yield Skip("with --gpu, this is gpu-not-found")
    elif case.facts.host.metal_gpu is None:
        yield Skip("whether this Intel Mac has an AMD GPU is not known")
    else:
        yield Fault("absent", "files")


def plugin_cannot_load(case: Case) -> Outcomes:
    plugins = case.facts.packages.plugins
    if not plugins:
        yield NO_PLUGIN
        return
    for plugin in plugins:
        link = plugin.link
        if link and (link.missing_libraries or link.missing_symbols):
            evidence = {
                **pair_evidence(case, plugin),
                "file": plugin.path,
                "missing_libraries": list(link.missing_libraries),
                "missing_symbols": list(link.missing_symbols),
                "missing_count": len(link.missing_symbols),
                "first_missing": (*link.missing_libraries, *link.missing_symbols)[0],
            }
            one = len(link.missing_symbols) == 1
            wording = "library" if link.missing_libraries else "symbol" if one else "symbols"
            yield Fault(wording, "files", evidence, predicts="no-import")
            return
    if not case.completed("import") and any(p.link is None or p.link.unreadable for p in plugins):
        yield Skip("the link check needs whole Mach-O files of the plugin and of TensorFlow")


def plugin_loaded_twice(case: Case) -> Outcomes:
    if not case.plugin:
        yield NO_PLUGIN
        return
    for first, second in combinations(case.facts.packages.plugins, 2):
        if _same_device(first, second):
            wording = "two-names" if first.real_path == second.real_path else "two-copies"
            yield Fault(wording, "files", {"files": [first.path, second.path]}, predicts="no-import")
            return


def _same_device(first: Plugin, second: Plugin) -> bool:
    """Plugins for different devices can live side by side."""
    names = [os.path.basename(plugin.path).lower() for plugin in (first, second)]
    same_bytes = first.digest is not None and first.digest == second.digest
    return same_bytes or names[0] == names[1] or all("metal" in name for name in names)


def _not_a_known_pair(case: Case) -> Skip | None:
    if not case.on_mac:
        return NOT_A_MAC
    if not case.plugin:
        return NO_PLUGIN
    if not case.completed("import") and (case.plugin.link is None or case.plugin.link.unreadable):
        return Skip("whether the pair loads is not known")
    return None


def _reports(case: Case, outcome: str) -> list[PairReport]:
    if not (case.tensorflow_version and case.apple_plugin):
        return []
    return [
        r for r in case.compat.reports(case.tensorflow_version, case.apple_plugin) if r.outcome == outcome
    ]


def pair_reported_broken(case: Case) -> Outcomes:
    if skip := _not_a_known_pair(case):
        yield skip
    elif case.plugin and (failures := _reports(case, "fails")):
        reported = {"note": failures[0].note, "sources": list(failures[0].sources)}
        yield Fault("reported", "table", {**pair_evidence(case, case.plugin), **reported})


def pair_untested(case: Case) -> Outcomes:
    if skip := _not_a_known_pair(case):
        yield skip
    elif case.plugin and not _reports(case, "works") and not _reports(case, "fails"):
        yield Fault(
            "no-report" if case.apple_plugin else "other-plugin", "table", pair_evidence(case, case.plugin)
        )
