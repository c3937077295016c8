"""Judges each stack that a project's files hold: TensorFlow, JAX, or NNlib on Metal.jl."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from tfdoctor.diagnose.manifests import tensorflow
from tfdoctor.diagnose.manifests.answers import Judgement
from tfdoctor.diagnose.manifests.engine import R, Verdict, judge_manifest
from tfdoctor.diagnose.manifests.resolution import Resolution
from tfdoctor.plan.manifests.tensorflow import TensorFlowEditor
from tfdoctor.records import stack
from tfdoctor.records.facts import Request
from tfdoctor.records.julia import Environment
from tfdoctor.records.machine import Host
from tfdoctor.records.project import Manifest


@dataclass(frozen=True)
class Judged:
    """One stack, in one way to install one file."""

    judgement: Judgement
    stack: str | None = None  # None where a Mac gets nothing of it
    pythons: str = ""
    versions: Mapping[str, str] = field(default_factory=dict)
    all_clear: str = ""
    is_settled: bool = True  # whether the files tell which releases a Mac gets


def judge_python(manifest: Manifest, request: Request, mac: Host, python: str | None) -> Iterator[Judged]:
    ids = tuple(id for id, _, _ in tensorflow.CHECKS)
    for verdict in judge_manifest(manifest, Resolution, tensorflow.CHECKS, request, mac, python):
        yield _tensorflow(
            verdict, Judgement(ids, TensorFlowEditor(verdict, request).findings(), verdict.skipped)
        )
    if any(entry.name in stack.JAX_MEMBERS for entry in manifest.entries):
        yield from _jax(manifest, request, mac, python)


def _tensorflow(verdict: Verdict[Resolution], judgement: Judgement) -> Judged:
    resolution = verdict.resolution
    if not (resolution.wants_framework or resolution.wants_plugin):
        return Judged(judgement)
    picked = [resolution.tensorflow if resolution.choice else None, resolution.plugin]
    if any(finding.id == "tensorflow-files-missing" for finding in verdict.findings):
        picked = []  # the release that holds the code is the very one that a Mac does not get
    return Judged(
        judgement,
        "TensorFlow",
        _pythons(verdict),
        {release.build.name: str(release.version) for release in picked if release},
        "A Mac gets a TensorFlow and a plugin that load together."
        if resolution.plugin
        else "A Mac can install this TensorFlow. Without tensorflow-metal, it uses the CPU.",
        is_settled=resolution.tensorflow is not None,
    )


def _jax(manifest: Manifest, request: Request, mac: Host, python: str | None) -> Iterator[Judged]:
    from tfdoctor.diagnose.manifests.jax import CHECKS
    from tfdoctor.diagnose.manifests.jax_resolution import JaxResolution
    from tfdoctor.plan.manifests.jax import JaxEditor

    for verdict in judge_manifest(manifest, JaxResolution, CHECKS, request, mac, python):
        resolution, skipped = verdict.resolution, {each.id for each in verdict.skipped}
        if resolution.wants_framework:
            yield Judged(
                Judgement(
                    tuple(id for id, _, _ in CHECKS), JaxEditor(verdict, request).findings(), verdict.skipped
                ),
                "JAX",
                _pythons(verdict),
                {
                    name: str(resolution.version(name))
                    for name in stack.JAX_MEMBERS
                    if name in resolution.choice
                },
                "A Mac gets a JAX that its plugin is expected to run."
                if resolution.wants_plugin
                else "A Mac can install this JAX. Without a plugin, it uses the CPU.",
                is_settled="jaxlib" in resolution.choice
                and not (resolution.wants_plugin and "jax-too-new" in skipped),
            )


def judge_julia(environment: Environment, mac: Host) -> Judged:
    from tfdoctor.diagnose.manifests.julia import judge_environment
    from tfdoctor.plan.julia import with_commands

    judgement = with_commands(judge_environment(environment, mac), environment)
    if len(judgement.skipped) == len(judgement.ids):
        return Judged(judgement)
    return Judged(
        judgement,
        "NNlib",
        versions={package.name: package.version for package in environment.packages if package.version},
        all_clear="This NNlib has 2-D convolution for this Metal.jl."
        if environment.has_manifest
        else "No manifest has Metal.jl yet, and [compat] allows an NNlib with 2-D convolution for it.",
    )


def require_julia_gpu(environment: Environment, mac: Host, is_alone: bool) -> Judged:
    from tfdoctor.diagnose.manifests.julia import lacks_gpu
    from tfdoctor.plan.julia import with_metal

    return Judged(with_metal(lacks_gpu(environment, mac, is_alone), environment))


def _pythons(verdict: Verdict[R]) -> str:
    pythons = verdict.pythons
    if not pythons:
        return f"Python {verdict.resolution.python} (assumed; --python-version picks another)"
    return f"Python {pythons[0]}" + (f" to {pythons[-1]}" if pythons[1:] else "")
