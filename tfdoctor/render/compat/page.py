"""The table as Markdown, which is docs/compatibility.md."""

from __future__ import annotations

import itertools
import shlex
from collections.abc import Iterable, Iterator, Sequence

from packaging.specifiers import SpecifierSet

from tfdoctor.knowledge import compat_jax
from tfdoctor.knowledge.compat import PLUGIN, TENSORFLOWS, Compat
from tfdoctor.knowledge.compat_records import Build
from tfdoctor.knowledge.ranges import spelled
from tfdoctor.render.compat import jax, summary
from tfdoctor.render.compat.summary import MACS, span


def compat_markdown(compat: Compat) -> str:
    blocks = [
        "# Compatibility",
        "Which TensorFlow goes with which tensorflow-metal, and which [JAX](#jax) with which plugin. "
        f"Measured on {compat.measured} by reading the "
        "Mac wheels, without running them. `scripts/regenerate_compat.py` writes this page from "
        "`compat.yaml`, which also has the pre-releases, the declared requirements and each pair's first "
        "missing symbol.",
        *_advice(compat),
        *_grids(compat),
        *_written(compat),
        *_wheels(compat),
        *_jax(compat),
        *_jax_wheels(compat),
    ]
    return "\n\n".join(blocks) + "\n"


def _table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = (header, ["---"] * len(header), *rows)
    return "\n".join(
        "| " + " | ".join(" ".join(cell.replace("|", r"\|").split()) for cell in line) + " |"
        for line in lines
    )


def _code(specifier: SpecifierSet) -> str:
    return f"`{spelled(specifier)}`" if specifier else "any"


def _sources(sources: Sequence[str]) -> str:
    return ", ".join(
        f"[{number}]({source})" if source.startswith(("https://", "http://")) else source
        for number, source in enumerate(sources, 1)
    )


def _advice(compat: Compat) -> Iterator[str]:
    yield "## What to install"
    yield "For each Python, the newest pair that loads and is reported to work."
    yield _table(
        ["Mac", "Python", "Install"],
        (
            [MACS[machine], span(advice.pythons), advice.obstacle or f"`{shlex.join(advice.requirements)}`"]
            for machine in summary.machines(compat)
            for advice in summary.advice(compat, machine)
        ),
    )


def _grids(compat: Compat) -> Iterator[str]:
    yield "## Which plugin loads"
    yield f"By the [link check](link-check.md). Columns are versions of tensorflow-metal. {summary.LEGEND}"
    for machine in summary.machines(compat):
        grid = summary.grid(compat, machine)
        yield _table(
            [MACS[machine], *map(span, grid.columns)],
            (
                [f"{row.name} {row.versions}", *("**ok**" if cell == "ok" else cell for cell in row.cells)]
                for row in grid.rows
            ),
        )


def _written(compat: Compat) -> Iterator[str]:
    yield "## Reports"
    yield _table(
        ["TensorFlow", "Plugin", "Outcome", "Note", "Sources"],
        (
            [_code(each.tensorflow), _code(each.plugin), each.outcome, each.note, _sources(each.sources)]
            for each in compat.all_reports()
        ),
    )
    yield "## Known faults of the plugin"
    yield _table(
        ["Check", "Plugin", "Note", "Sources"],
        (
            [f"`{each.id}`", _code(each.plugin), each.note, _sources(each.sources)]
            for each in compat.all_plugin_faults()
        ),
    )
    yield "## What TensorFlow needs, whatever its wheel declares"
    yield _table(
        ["TensorFlow", "Package", "Works with", "Why", "How it is known", "Sources"],
        (
            [
                _code(each.tensorflow) + (f" on {summary.MACS[each.mac]}" if each.mac else ""),
                each.package + (f", under NumPy {_code(each.under_numpy)}" if each.under_numpy else ""),
                _code(each.works),
                each.why,
                each.basis,
                _sources(each.sources),
            ]
            for each in compat.all_bounds()
        ),
    )


def _wheels(compat: Compat) -> Iterator[str]:
    yield "## Wheels"
    yield (
        "An installer goes by the minimum macOS in the wheel's tag. dyld does not enforce the one in the "
        "plugin's header, so an older macOS than that is a risk and not a certain failure."
    )
    for name in (PLUGIN, *TENSORFLOWS):
        yield f"### {name}"
        yield _table(
            ["Mac", "Versions", "Python", "Minimum macOS", "Contents"],
            (
                [MACS[machine], span([build.version for build in run]), *cells]
                for machine in MACS
                for cells, run in itertools.groupby(summary.finals(compat, name, machine), _wheel_cells)
            ),
        )


def _wheel_cells(build: Build) -> tuple[str, str, str]:
    macos = f"{build.macos} (header: {build.binary_macos})" if build.binary_macos else build.macos
    contents = f"only requires {build.forwards_to}" if build.forwards_to else build.contents
    return ", ".join(build.pythons), macos, contents


def _jax(compat: Compat) -> Iterator[str]:
    def install(requirements: Sequence[str]) -> str:
        return f"`{shlex.join(requirements)}`" if requirements else "none"

    yield "## JAX"
    yield "For each Python, the newest JAX that works with Apple's plugin, and with a successor."
    yield "[JAX](jax.md) says what `check` and `fix` do with this."
    yield _table(
        ["Mac", "Python", "With jax-metal", "With a successor"],
        (
            [MACS[each.machine], span(each.pythons), install(each.requirements), install(each.successor)]
            for each in jax.advice(compat)
        ),
    )
    yield _table(
        ["Plugin", "Backend", "Note", "Sources"],
        (
            [p.name, f"`{p.backend}`", p.note, _sources(p.sources)]
            for p in compat_jax.plugins(compat).values()
        ),
    )
    yield _table(
        ["jax-metal", "Minimum macOS", "Newest jaxlib", "Sources"],
        (
            [_code(each.plugin), str(each.macos), jax.ceiling(each), _sources(each.sources)]
            for each in compat_jax.limits(compat)
        ),
    )
    yield _table(
        ["jaxlib", "Package", "Works with", "Why", "How it is known"],
        ([_code(b.jaxlib), b.package, _code(b.works), b.why, b.basis] for b in compat_jax.bounds(compat)),
    )
    yield _table(
        ["Check", "jaxlib", "Note", "Sources"],
        (
            [f"`{each.id}`", _code(each.jaxlib), each.note, _sources(each.sources)]
            for each in compat_jax.faults(compat).values()
        ),
    )


def _jax_wheels(compat: Compat) -> Iterator[str]:
    def cells(build: Build) -> tuple[str, ...]:
        needs = build.requires("jax", build.pythons[-1])
        return (
            build.name,
            MACS[build.machine],
            span(build.pythons),
            build.macos,
            _code(needs) if needs else "",
        )

    yield "### Wheels of jaxlib and the plugins"
    builds = (build for build in jax.all_builds(compat) if build.name != "jax")
    yield _table(
        ["Versions", "Package", "Mac", "Python", "Minimum macOS by tag", "Requires jax"],
        ([span([build.version for build in run]), *row] for row, run in itertools.groupby(builds, cells)),
    )
