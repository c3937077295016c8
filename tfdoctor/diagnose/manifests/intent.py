"""Whether a project gives what its team means it to: other systems, a GPU, the agreed versions."""

from __future__ import annotations

from packaging.specifiers import SpecifierSet

from tfdoctor.diagnose import team
from tfdoctor.diagnose.manifests.answers import Answers, asked, fault
from tfdoctor.diagnose.manifests.resolution import Resolution
from tfdoctor.diagnose.manifests.resolver import Resolver
from tfdoctor.diagnose.manifests.selection import Place, holds
from tfdoctor.diagnose.manifests.wheels import NO_PLUGIN, NO_TENSORFLOW
from tfdoctor.diagnose.outcomes import Skip
from tfdoctor.records import stack
from tfdoctor.records.facts import Request
from tfdoctor.records.project import Manifest, names_mac

NO_GPU_ASKED = Skip("--gpu was not given")


def is_installed_elsewhere(manifest: Manifest, place: Place) -> bool:
    """By Linux too, unless the file shows that it is for Macs alone."""
    linux = Place(place.python, "x86_64", "Linux")
    if manifest.platforms:
        return any(holds(marker, linux) or "win32" in marker for marker in manifest.platforms)
    is_for_macs = manifest.kind == "listing" or manifest.syntax == "conda" or _is_named_for_macs(manifest)
    return not is_for_macs


def _is_named_for_macs(manifest: Manifest) -> bool:
    return names_mac(manifest.file.replace("\\", "/").rpartition("/")[2])


def plugin_needs_marker(resolution: Resolution, request: Request) -> Answers:
    yield from unmarked_plugin(resolution) if resolution.wants_plugin else [NO_PLUGIN]


def unmarked_plugin(resolution: Resolver) -> Answers:
    manifest, place = resolution.manifest, resolution.place
    if not manifest.markers_known:
        yield Skip("this kind of file keeps no markers")
    elif is_installed_elsewhere(manifest, place) and resolution.install.chosen is None:
        on_linux = resolution.install.entries(Place(place.python, "x86_64", "Linux"))
        wanted = {e.name: e for e in on_linux if e.role == "install" and not names_mac(e.section)}
        # With tensorflow-macos unmarked as well, nobody but a Mac can have installed it.
        if "tensorflow-macos" not in wanted:
            for name in [name for name in resolution.PLUGINS if name in wanted][:1]:
                yield fault("unmarked", wanted[name], package=name)


def gpu_not_found(resolution: Resolution, request: Request) -> Answers:
    if not request.gpu:
        yield NO_GPU_ASKED
    elif not resolution.wants_framework:
        yield NO_TENSORFLOW
    elif not any(
        stack.may_be_plugin(entry.name) and resolution.wants(entry.name) for entry in resolution.entries
    ):
        yield fault("project", resolution.tensorflow_demand.entry)


def team_version_mismatch(resolution: Resolution, request: Request) -> Answers:
    policy = request.policy
    demands = {
        name: resolution.tensorflow_demand if name == "tensorflow" else resolution.demand(name)
        for name in policy.versions
    }
    if not any(demand.entries for demand in demands.values()):
        yield Skip("it names none of the agreed packages") if policy.versions else team.NO_VERSIONS
    for name, demand in demands.items():
        agreed = SpecifierSet(policy.versions[name])
        if demand.entries and not resolution.has_version(name, agreed):
            picked = {"tensorflow": resolution.tensorflow, stack.PLUGIN: resolution.plugin}.get(name)
            found = str(picked.version) if picked else asked(name, demand)
            evidence = {
                "policy": team.policy_name(policy),
                "agreed": f"{name}{policy.versions[name]}",
                "found": found,
            }
            yield fault("project", demand.entry, package=name, **evidence)
