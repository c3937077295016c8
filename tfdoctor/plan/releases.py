"""Where an environment should end up."""

from __future__ import annotations

from dataclasses import dataclass, field

from packaging.specifiers import SpecifierSet
from packaging.version import Version

from tfdoctor.knowledge.compat_records import Build


@dataclass(frozen=True)
class Release:
    name: str
    version: Version | None  # None leaves the choice to the installer
    build: Build | None = None
    within: SpecifierSet = field(default_factory=SpecifierSet)  # where the installer chooses

    @classmethod
    def of(cls, build: Build) -> Release:
        return cls(build.name, build.version, build)

    @property
    def pin(self) -> SpecifierSet:
        return SpecifierSet(f"=={self.version.public}") if self.version else self.within


@dataclass(frozen=True)
class JaxTarget:
    jax: Release
    jaxlib: Release
    plugin: Release | None

    @property
    def releases(self) -> tuple[Release, ...]:
        return tuple(filter(None, (self.jax, self.jaxlib, self.plugin)))


@dataclass(frozen=True)
class Target:
    tensorflow: Release
    plugin: Release | None
    python: str
    new_environment: bool = False
    jax: JaxTarget | None = None
    spares_tensorflow: bool = False  # TensorFlow is sound, or absent, and the plan is for JAX
