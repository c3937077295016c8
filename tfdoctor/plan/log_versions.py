"""Chooses versions for an environment that is known only from its log."""

from __future__ import annotations

from dataclasses import dataclass

from packaging.specifiers import SpecifierSet
from packaging.version import Version

from tfdoctor.diagnose.case import Case
from tfdoctor.knowledge.compat import PLUGIN, TENSORFLOWS, Compat
from tfdoctor.knowledge.ranges import parse_version
from tfdoctor.plan.pairs import nearest_pair
from tfdoctor.records.facts import Facts, Request
from tfdoctor.records.log import Clues
from tfdoctor.records.machine import Host, Interpreter


@dataclass(frozen=True)
class Versions:
    clues: Clues
    compat: Compat

    @property
    def newest_python(self) -> str:
        return self.compat.builds(PLUGIN, "arm64")[-1].pythons[-1]

    @property
    def tensorflow(self) -> str:
        """The requirement that keeps the TensorFlow that the log shows."""
        name = next((name for name in TENSORFLOWS if name in self.clues.versions), None)
        return f"{name}=={self.clues.versions[name]}" if name else "tensorflow"

    def pair(self, python: str, near: str | None = None, machine: str = "arm64") -> tuple[str, ...]:
        """Requirements for a pair that works, with the bounds that its wheels fail to declare."""
        interpreter = Interpreter("python", "", python, "Darwin", machine)
        case = Case(Facts(Request(), Host("Darwin", machine), interpreter), self.compat)
        pair = nearest_pair(case, python, parse_version(near))
        if pair is None:
            return ()
        tensorflow = pair.tensorflow
        bounds = [
            f"{bound.package}{bound.works}"
            for package in ("numpy", "protobuf")
            for bound in self.compat.bounds(tensorflow.version, package)
            if not any("<" in spec.operator for spec in tensorflow.requires(package, python) or ())
        ]
        return (f"{tensorflow.name}=={tensorflow.version}", f"{PLUGIN}=={pair.plugin.version}", *bounds)

    def fitting(self, package: str) -> str | None:
        """The range of a package that the log's TensorFlow works with, if the log names that."""
        version = parse_version(self.clues.tensorflow)
        builds = [self.compat.build(name, version, "arm64") for name in TENSORFLOWS] if version else []
        build = next((build for build in builds if build and build.contents == "code"), None)
        if build is None:
            return None
        works = build.requires(package, self.clues.python or build.pythons[-1]) or SpecifierSet()
        for bound in self.compat.bounds(build.version, package):
            works &= bound.works
        floors = [spec for spec in works if spec.operator.startswith(">")]
        caps = [spec for spec in works if spec.operator.startswith("<")]
        kept = [
            *sorted(floors, key=lambda spec: Version(spec.version))[-1:],
            *sorted(caps, key=lambda spec: Version(spec.version))[:1],
            *(spec for spec in works if spec.operator in ("~=", "==")),
        ]
        return package + ",".join(map(str, kept)) if kept else None
