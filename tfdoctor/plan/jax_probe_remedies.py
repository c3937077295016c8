"""Puts the way round that a JAX probe tried into its finding, as the very code that was run."""

from __future__ import annotations

from dataclasses import replace

from tfdoctor.knowledge.jax_rows import ROWS
from tfdoctor.knowledge.jax_rows.row import ON_CPU
from tfdoctor.records.report import Finding, Fix

_ALL_ON_CPU = Fix(
    "Even x + 1 is wrong on this GPU, so distrust all that was computed on it. "
    "Keep JAX on the CPU, with this straight after `import jax`.",
    code='jax.config.update("jax_platforms", "cpu")',
)


def with_way_round(finding: Finding) -> Finding:
    evidence = finding.evidence
    if evidence.get("cannot_add"):
        return replace(finding, fix=_ALL_ON_CPU)
    examples: dict[str, str] = {}  # for each way round, the first row that it cured
    for id in evidence.get("ways_round", ()):
        examples.setdefault(evidence["cures"][id], id)
    if not examples:
        return finding
    lines = [line for way_round, id in examples.items() for line in _shown(id, way_round)]
    if ON_CPU in examples and (platforms := evidence.get("platforms_with_cpu")):
        setting = f'jax.config.update("jax_platforms", "{platforms}")'
        lines[:0] = ["# Straight after `import jax`, since JAX_PLATFORMS leaves the CPU out:", setting]
    warning = (
        "Distrust what was computed with it on this GPU. " if evidence["kind"] == "wrong-numbers" else ""
    )
    how = "Run it on the CPU" if list(examples) == [ON_CPU] else "Run it on the CPU, or write it another way"
    has_more = len(evidence["ways_round"]) > len(examples)
    rest = " `--format json` has the code for the others." if has_more else ""
    summary = f"{warning}{how}.{rest} A run here showed that this gives the right numbers."
    return replace(finding, fix=Fix(summary, code="\n".join(lines)))


def _shown(id: str, way_round: str) -> list[str]:
    row = ROWS[id]
    old = [f"# Not: {line}" for line in row.code_for().splitlines()]
    return [*(["# Outside any jit:"] if way_round == ON_CPU else old), row.code_for(way_round)]
