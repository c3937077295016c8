"""What a Julia project's files say of Flux and Metal.jl."""

from __future__ import annotations

from typing import NamedTuple

JULIA, NNLIB, METAL, FLUX, LUX = "julia", "NNlib", "Metal", "Flux", "Lux"


class JuliaPackage(NamedTuple):
    """An entry of the manifest; or, where there is none, of the project's [deps]."""

    name: str
    file: str
    line: int | None
    version: str | None = None  # three numbers
    is_pinned: bool = False
    is_tracked: bool = False  # it follows a folder or a repository, and not the registry


class CompatEntry(NamedTuple):
    name: str
    text: str
    ranges: tuple[str, ...]  # standard specifiers, any one of which will do
    file: str
    line: int | None


class JuliaProject(NamedTuple):
    """A project with one of its manifests, or either alone."""

    file: str
    folder: str  # the project's
    packages: tuple[JuliaPackage, ...]
    compat: tuple[CompatEntry, ...]
    has_manifest: bool
    direct: tuple[str, ...] | None = None  # those of the packages that the project's [deps] names, if known
    julia: str | None = None  # the one that wrote the manifest
    only_for_julia: str | None = None  # as in Manifest-v1.11.toml
    notebook: str | None = None  # the path of the Pluto notebook that holds it

    def package(self, name: str) -> JuliaPackage | None:
        return next((each for each in self.packages if each.name == name), None)


class JuliaFile(NamedTuple):
    environments: tuple[JuliaProject, ...]
