"""Whether the TensorFlow and the plugin that a project gets work together."""

from __future__ import annotations

from tfdoctor.diagnose import team
from tfdoctor.diagnose.manifests.answers import Answers, fault
from tfdoctor.diagnose.manifests.releases import Release
from tfdoctor.diagnose.manifests.resolution import Resolution
from tfdoctor.diagnose.manifests.wheels import NO_PLUGIN, unknown_tensorflow
from tfdoctor.diagnose.outcomes import Skip
from tfdoctor.knowledge.compat_records import LinkResult
from tfdoctor.records import stack
from tfdoctor.records.facts import Request


def _no_pair(resolution: Resolution) -> Skip | None:
    if not resolution.wants(stack.PLUGIN):
        is_other = any(stack.may_be_plugin(entry.name) for entry in resolution.entries)
        return Skip("the table knows only Apple's plugin") if is_other else NO_PLUGIN
    if resolution.plugin is None:
        return Skip("which tensorflow-metal a Mac gets is not known")
    return None if resolution.tensorflow else unknown_tensorflow(resolution)


def _link(resolution: Resolution, tensorflow: Release) -> LinkResult | None:
    return resolution.compat.link(tensorflow.build, resolution.plugin.build) if resolution.plugin else None


def _pair(resolution: Resolution, tensorflow: Release) -> dict[str, str]:
    return {"tensorflow": str(tensorflow.version), "plugin": str(resolution.plugin)}


def plugin_cannot_load(resolution: Resolution, request: Request) -> Answers:
    possible = [resolution.tensorflow] if resolution.tensorflow else resolution.stand_ins
    links = [_link(resolution, tensorflow) for tensorflow in possible]
    if links and (link := links[0]) and all(each and each.status != "ok" for each in links):
        is_library = link.status == "library_not_loaded"
        yield fault(
            "project-library" if is_library else "project-symbols",
            resolution.tensorflow_demand.entry,
            **_pair(resolution, possible[0]),
            missing_libraries=[link.first_missing] if is_library else [],
            missing_symbols=[] if is_library else [link.first_missing],
            missing_count=link.missing_count,
        )
    elif skip := _no_pair(resolution):
        yield skip
    elif not all(links):
        yield Skip("the table has not measured this pair")


def pair_reported_broken(resolution: Resolution, request: Request) -> Answers:
    if skip := _no_pair(resolution):
        yield skip
    elif (tensorflow := resolution.tensorflow) and (plugin := resolution.plugin):
        reports = resolution.compat.reports(tensorflow.build.version, plugin.build.version)
        for report in [report for report in reports if report.outcome == "fails"][:1]:
            evidence = {**_pair(resolution, tensorflow), "note": report.note, "sources": list(report.sources)}
            yield fault("reported", resolution.demand(stack.PLUGIN).entry, **evidence)


def pair_untested(resolution: Resolution, request: Request) -> Answers:
    if skip := _no_pair(resolution):
        yield skip
    elif (tensorflow := resolution.tensorflow) and (plugin := resolution.plugin):
        entry, evidence = resolution.demand(stack.PLUGIN).entry, _pair(resolution, tensorflow)
        if tensorflow.is_newer_than_table or plugin.is_newer_than_table:
            entry = entry if plugin.is_newer_than_table else resolution.tensorflow_demand.entry
            yield fault("project-newer", entry, date=resolution.compat.measured, **evidence)
        elif not resolution.compat.reports(tensorflow.version, plugin.version):
            yield fault("no-report", entry, **evidence)


def activation_dropped(resolution: Resolution, request: Request) -> Answers:
    plugin = resolution.plugin
    if plugin is None:
        yield _no_pair(resolution) or NO_PLUGIN
    elif plugin.is_newer_than_table:
        yield Skip("only a run can tell for this plugin")
    elif any(fault.id == "activation-dropped" for fault in resolution.compat.plugin_faults(plugin.version)):
        entry = resolution.demand(stack.PLUGIN).entry
        yield (
            team.UNVERIFIED
            if team.turns_rewriter_off(request.policy)
            else fault("expected", entry, plugin=str(plugin))
        )
