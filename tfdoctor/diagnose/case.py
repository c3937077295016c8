"""The facts and the table together, with the views of them that checks and plans share."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet
from packaging.version import Version

from tfdoctor.diagnose.requirements import applying
from tfdoctor.knowledge.compat import Compat
from tfdoctor.knowledge.compat_records import Build
from tfdoctor.knowledge.ranges import parse_version, series
from tfdoctor.records import stack
from tfdoctor.records.facts import Facts
from tfdoctor.records.packages import Distribution, Plugin
from tfdoctor.records.runs import Run, RunSpec

MAIN_RUN = RunSpec("live.check")
JAX_RUN = RunSpec("jax_live.check")
_SYS_PLATFORMS = {"Darwin": "darwin", "Windows": "win32"}
_MARKER_MACHINES = {
    ("Linux", "arm64"): "aarch64",
    ("Windows", "x86_64"): "AMD64",
    ("Windows", "arm64"): "ARM64",
}


def label(distribution: Distribution) -> str:
    return f"{distribution.name} {distribution.version}"


def is_forwarder(tensorflow: Distribution) -> bool:
    return tensorflow.contents is not None and "tensorflow" not in tensorflow.contents.modules


def _doubt(distribution: Distribution) -> tuple[bool, int]:
    contents = distribution.contents
    return (
        distribution.problem is not None,
        contents.replaced_count + contents.missing_count if contents else 0,
    )


@dataclass(frozen=True)
class Case:
    facts: Facts
    compat: Compat

    @property
    def on_mac(self) -> bool:
        return self.facts.host.system == "Darwin"

    @property
    def mac(self) -> str | None:
        """The Mac's CPU."""
        return self.facts.host.machine if self.on_mac else None

    @property
    def python(self) -> str:
        return series(self.facts.interpreter.version)

    @cached_property
    def macos(self) -> Version | None:
        return parse_version(self.facts.host.macos)

    @cached_property
    def installed(self) -> dict[str, Distribution]:
        """By name, the copy that comes first on sys.path. Of two records in one folder, the truer one."""
        found: dict[str, Distribution] = {}
        for distribution in self.facts.packages.distributions:
            rival = found.setdefault(distribution.name, distribution)
            if rival.folder == distribution.folder and _doubt(distribution) < _doubt(rival):
                found[distribution.name] = distribution
        return found

    def version(self, name: str) -> Version | None:
        return parse_version(self.installed[name].version) if name in self.installed else None

    @cached_property
    def tensorflows(self) -> list[Distribution]:
        """Every TensorFlow distribution in the first folder that has one, forwarding wheels too."""
        found = [d for d in self.facts.packages.distributions if d.name in stack.TENSORFLOWS]
        return [d for d in found if d.folder == found[0].folder]

    @cached_property
    def tensorflow(self) -> Distribution | None:
        """The one whose code is on disk: of two that overlap, the one that was written last."""
        with_code = [d for d in self.tensorflows if not is_forwarder(d)]
        return min(with_code or self.tensorflows, key=_doubt, default=None)

    @cached_property
    def tensorflow_version(self) -> Version | None:
        return parse_version(self.tensorflow.version) if self.tensorflow else None

    @property
    def has_tensorflow_code(self) -> bool:
        return any(module.name == "tensorflow" for module in self.facts.packages.modules)

    @cached_property
    def plugin(self) -> Plugin | None:
        """The Metal plugin among the libraries that TensorFlow will load."""
        plugins = self.facts.packages.plugins
        return next((p for p in plugins if p.owner), None) or next(iter(plugins), None)

    @cached_property
    def plugin_packages(self) -> list[Distribution]:
        return [d for d in self.installed.values() if stack.may_be_plugin(d.name)]

    @cached_property
    def apple_plugin(self) -> Version | None:
        """The version of tensorflow-metal, if the library on disk is Apple's."""
        plugin = self.plugin
        return parse_version(plugin.version) if plugin and plugin.owner == stack.PLUGIN else None

    @cached_property
    def plugin_builds(self) -> list[Build]:
        """Apple's releases for this Mac's CPU."""
        return list(self.compat.builds(stack.PLUGIN, self.facts.host.machine)) if self.on_mac else []

    @property
    def wants_gpu(self) -> bool:
        request = self.facts.request
        is_asked = request.gpu or (request.before_install and not self.chose_cpu)
        return is_asked or bool(self.plugin or self.plugin_packages)

    @property
    def chose_cpu(self) -> bool:
        return (self.facts.request.cpu or self.facts.manager.chose_cpu) and not self.facts.request.gpu

    @property
    def would_use_gpu(self) -> bool:
        """Whether the lack of a plugin is worth a word: not by choice, nor where JAX is used instead."""
        return not self.chose_cpu and (self.tensorflow is not None or "jax" not in self.installed)

    @cached_property
    def holds_jax(self) -> bool:
        """Whether jax or a plugin for it is installed. If not, none of the code for JAX is loaded."""
        is_there = not self.installed.keys().isdisjoint(("jax", *stack.JAX_PLUGINS))
        return is_there and not self.facts.request.before_install

    @cached_property
    def jax_plugins(self) -> list[Distribution]:
        return [self.installed[name] for name in stack.JAX_PLUGINS if name in self.installed]

    @cached_property
    def jax_carrier(self) -> Distribution | None:
        """A package that brings JAX along whether or not it is used, such as TensorFlow 2.12."""
        carriers = (self.installed.get(name) for name in (*stack.TENSORFLOWS, "tensorflowjs"))
        return next((each for each in carriers if each and "jax" in self.requirements(each)), None)

    @cached_property
    def uses_jax(self) -> bool:
        """Not where it came along with TensorFlow, or was left behind by one and has no jaxlib to run on."""
        if not self.holds_jax:
            return False
        is_meant = self.jax_plugins or self.facts.shell.variables.get("KERAS_BACKEND") == "jax"
        return bool(is_meant or not self.tensorflow or ("jaxlib" in self.installed and not self.jax_carrier))

    @property
    def only_jax(self) -> bool:
        """JAX is here, and nothing says that TensorFlow should be."""
        is_agreed = "tensorflow" in self.facts.request.policy.versions
        has_tensorflow = self.tensorflow or self.has_tensorflow_code or self.plugin_packages or is_agreed
        return self.holds_jax and not has_tensorflow

    def agreed(self, name: str) -> SpecifierSet:
        """The versions that the team's policy allows; "tensorflow" is whichever holds the code."""
        return SpecifierSet(self.facts.request.policy.versions.get(name, ""))

    def run(self, spec: RunSpec) -> Run | None:
        return next((run for run in self.facts.runs if run.spec == spec), None)

    def completed(self, *steps: str) -> bool:
        """Whether the live stage got through these steps."""
        run = self.run(MAIN_RUN)
        return run is not None and all(run.values(step) is not None for step in steps)

    @property
    def had_sound_run(self) -> bool:
        run = self.run(JAX_RUN) if self.only_jax else None
        return bool(run and run.values("jax-op")) or self.completed("keras", "matmul")

    def requirements(self, distribution: Distribution) -> dict[str, Requirement]:
        """By name, those that apply to the examined interpreter."""
        return applying(distribution.requires, self.marker_environment)

    @cached_property
    def marker_environment(self) -> dict[str, str]:
        interpreter = self.facts.interpreter
        system, machine = interpreter.system, interpreter.machine
        return {
            "extra": "",
            "os_name": "nt" if system == "Windows" else "posix",
            "sys_platform": _SYS_PLATFORMS.get(system, system.lower()),
            "platform_system": system,
            "platform_machine": _MARKER_MACHINES.get((system, machine), machine),
            "python_version": self.python,
            "python_full_version": interpreter.version,
            "implementation_version": interpreter.version,
        }
