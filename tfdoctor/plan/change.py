"""Works out which packages must go and come to reach a target, whatever the installer."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from packaging.specifiers import SpecifierSet
from packaging.version import Version

from tfdoctor.diagnose.case import Case, is_forwarder, label
from tfdoctor.diagnose.dependencies import FIRST_WITH_KERAS_3, unmet_requirements
from tfdoctor.knowledge.compat_choice import true_range
from tfdoctor.knowledge.ranges import allows, intersect, is_within, parse_version, series, simplest, spelled
from tfdoctor.plan.releases import Target
from tfdoctor.records import stack
from tfdoctor.records.packages import Distribution
from tfdoctor.records.report import Finding

# The series of each companion that have a wheel for Apple silicon.
_COMPANIONS_SINCE = {"tf-keras": Version("2.15"), "tensorflow-text": Version("2.18")}


@dataclass(frozen=True)
class Change:
    remove: tuple[str, ...] = ()
    install: dict[str, SpecifierSet] = field(default_factory=dict)
    corrupt: tuple[Distribution, ...] = ()  # records that an installer would stumble over

    @property
    def requirements(self) -> tuple[str, ...]:
        return tuple(f"{name}{spelled(specifier)}" for name, specifier in self.install.items())

    def __bool__(self) -> bool:
        return bool(self.remove or self.install or self.corrupt)


def change_for(case: Case, target: Target, findings: Sequence[Finding]) -> Change:
    ids = {finding.id for finding in findings}
    records = {name for finding in findings for name in finding.evidence.get("records", ())}
    corrupt = [d for d in case.facts.packages.distributions if d.metadata in records and d.problem]
    unlisted = [d.name for d in corrupt if d is case.installed[d.name] and stack.is_member(d.name)]
    remove = [name for name in dict.fromkeys(_removals(case, target, findings)) if name not in unlisted]
    gone = {*remove, *unlisted}
    # An uninstall takes one record of a name away, and an installer would then trust the other.
    corrupt += [
        d
        for d in case.facts.packages.distributions
        if d.name in remove
        and d not in corrupt
        and d is not case.installed[d.name]
        and d.folder == case.installed[d.name].folder
    ]
    is_asked_for = target.plugin or target.new_environment or case.facts.request.before_install
    has_tensorflow = case.tensorflow or case.has_tensorflow_code
    if target.spares_tensorflow or not (has_tensorflow or is_asked_for or "tensorflow-missing" in ids):
        return Change() if target.new_environment else Change(tuple(remove), corrupt=tuple(corrupt))

    def stays(name: str, wanted: SpecifierSet) -> bool:
        version = None if target.new_environment or name in gone else case.version(name)
        return version is not None and allows(wanted, version)

    moves = not stays(target.tensorflow.name, target.tensorflow.pin)
    wanted = {target.plugin.name: target.plugin.pin} if target.plugin else {}
    wanted.update(_companions(case, target, ids))
    agreed = case.facts.request.policy.versions.keys() - {"python", *stack.TENSORFLOWS, *stack.BOUNDED}
    wanted.update({name: case.agreed(name) for name in sorted(agreed) if not _is_plugin(name)})
    extras = {name: specifier for name, specifier in wanted.items() if not stays(name, specifier)}
    for name in stack.BOUNDED:
        works, declared = _true_range(case, target, name), declared_range(case, target, name)
        if moves:
            # The installer keeps to the declared range by itself.
            if not stays(name, works & declared) and not is_within(declared, works):
                extras[name] = simplest(works)
        elif f"{name}-mismatch" in ids or name in gone or (name in case.installed and not stays(name, works)):
            extras[name] = simplest(works & declared)
    # TensorFlow is always named, so that the installer meets its requirements, and theirs, as well.
    needs_installer = moves or extras or "dependency-conflict" in ids or gone.intersection(("h5py", "grpcio"))
    if "dependency-conflict" in ids and not moves:
        extras = {**dict(_for_plugin(case, target)), **extras}
    install = {target.tensorflow.name: target.tensorflow.pin, **extras} if needs_installer else {}
    return (
        Change(install=install) if target.new_environment else Change(tuple(remove), install, tuple(corrupt))
    )


def _is_plugin(name: str) -> bool:
    return stack.may_be_plugin(name) or name in stack.JAX_PLUGINS


def _removals(case: Case, target: Target, findings: Sequence[Finding]) -> Iterator[str]:
    # Findings name the packages whose files can't be trusted. An installer would call those satisfied.
    damaged = {name for finding in findings for name in finding.evidence.get("packages", ())}
    if target.plugin and target.tensorflow.build:
        # The table speaks of the wheels, and conda's TensorFlow is another build under the same name.
        damaged.update(d.name for d in case.tensorflows if d.conda_package)
    if "keras-nightly" in case.installed and target.tensorflow.version != case.tensorflow_version:
        yield "keras-nightly"  # a release would install keras over it
    is_gutted = any("missing_files" in finding.evidence for finding in findings)
    starts_afresh = is_gutted or not damaged.isdisjoint(stack.TENSORFLOWS)
    for distribution in case.tensorflows:
        is_harmless = (
            is_forwarder(distribution) and parse_version(distribution.version) == target.tensorflow.version
        )
        if starts_afresh or (distribution.name != target.tensorflow.name and not is_harmless):
            yield distribution.name
    for distribution in case.plugin_packages:
        if target.plugin is None or distribution.name != target.plugin.name:
            yield distribution.name
    yield from sorted(damaged.intersection(case.installed))


def _for_plugin(case: Case, target: Target) -> Iterator[tuple[str, SpecifierSet]]:
    """The plugin's own unmet requirements, which naming TensorFlow would not bring in."""
    for asker, name, requirement in unmet_requirements(case):
        if (
            target.plugin
            and asker.name == target.plugin.name
            and target.plugin.version == case.version(asker.name)
        ):
            yield name, requirement.specifier


def range_beside(case: Case, target: Target, name: str) -> SpecifierSet:
    """The versions of a package that the target's TensorFlow, and the team's policy, allow."""
    return _true_range(case, target, name) & declared_range(case, target, name)


def _true_range(case: Case, target: Target, name: str) -> SpecifierSet:
    version = target.tensorflow.version
    numpy = None if target.new_environment else case.version("numpy")
    if numpy and not allows(declared_range(case, target, "numpy"), numpy):
        numpy = None  # the installer moves it
    return case.agreed(name) & (true_range(case.compat, version, name, case.mac, numpy) if version else "")


def declared_range(case: Case, target: Target, name: str) -> SpecifierSet:
    if target.tensorflow.build:
        return target.tensorflow.build.requires(name, target.python) or SpecifierSet()
    requirement = case.requirements(case.tensorflow).get(name) if case.tensorflow else None
    return requirement.specifier if requirement else SpecifierSet()


def _companions(case: Case, target: Target, ids: set[str]) -> Iterator[tuple[str, SpecifierSet]]:
    version = target.tensorflow.version
    # Both require `tensorflow` by that name, which would overlap any other build of it.
    if version is None or target.tensorflow.name != "tensorflow":
        return
    for name in stack.COMPANIONS:
        is_needed = name == "tf-keras" and "needs-tf-keras" in ids and version >= FIRST_WITH_KERAS_3
        if (name in case.installed or is_needed) and (version >= _COMPANIONS_SINCE[name] or not case.on_mac):
            yield name, SpecifierSet(f"=={series(version)}.*")


def broken_by(case: Case, target: Target, change: Change) -> tuple[str, ...]:
    """The requirements of other packages that hold now, and won't after the change."""
    if target.new_environment or not change.install:
        return ()
    after = {name: range_beside(case, target, name) for name in stack.BOUNDED}
    for name in (*stack.BOUNDED, "jax", "jaxlib") if target.jax else ():
        after[name] = after.get(name, SpecifierSet()) & change.install.get(name, "")
    after.update(dict.fromkeys(stack.TENSORFLOWS, target.tensorflow.pin))
    moving = {*change.remove, *change.install, *stack.BOUNDED, *stack.TENSORFLOWS}
    # The installer moves TensorFlow's own requirements with it.
    moving.update(case.requirements(case.tensorflow) if case.tensorflow else ())
    moving.update(["scipy"] if target.jax else ())
    broken = []
    for distribution in (d for d in case.installed.values() if d.name not in moving):
        for name, requirement in case.requirements(distribution).items():
            now = case.tensorflow_version if name in stack.TENSORFLOWS else case.version(name)
            holds_now = now is not None and allows(requirement.specifier, now)
            if name in after and holds_now and not intersect(after[name], requirement.specifier):
                broken.append(f"{label(distribution)} needs {name}{spelled(requirement.specifier)}")
    return tuple(sorted(broken))
