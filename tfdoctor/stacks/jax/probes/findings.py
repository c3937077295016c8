"""The JAX probes' findings, each with the way round that was tried, and a script that shows it."""

from __future__ import annotations

import json
from collections.abc import Sequence
from dataclasses import replace

from tfdoctor.diagnose.outcomes import listed
from tfdoctor.diagnose.probes.readings import Symptom
from tfdoctor.diagnose.probes.verdicts import RowVerdict, as_sentence, blamed, by_cause, lost_work
from tfdoctor.records.report import Finding, Fix
from tfdoctor.stacks.jax.probes.catalog import ROWS
from tfdoctor.stacks.jax.probes.rows import ON_CPU
from tfdoctor.stacks.jax.probes.verdicts import TOLERANCES, JaxRecord


def findings_of(record: JaxRecord, verdicts: Sequence[RowVerdict]) -> list[Finding]:
    def cause(verdict: RowVerdict, fault: Symptom) -> object:
        return "adding" if _is_from_adding(record, fault) else (verdict.row.probe, fault.id, fault.wording)

    faults = [_finding(record, symptom, alike) for symptom, alike in by_cause(blamed(verdicts), cause)]
    return [*lost_work(record), *faults]


def _is_from_adding(record: JaxRecord, symptom: Symptom) -> bool:
    """A wrong sum spoils whatever uses one, so those rows are one fault, and no way round is safe."""
    return symptom.evidence.get("kind") == "wrong-numbers" and record.cannot_add


def _finding(record: JaxRecord, symptom: Symptom, alike: list[RowVerdict]) -> Finding:
    first = alike[0]
    titles = [verdict.row.title for verdict in alike]
    evidence = {
        "tolerance": TOLERANCES[ROWS[first.row.id].precision],
        "backend": record.devices["accelerator"],
        "what": listed(titles),
        "first": titles[0],
        "also": f" The same goes for {listed(titles[1:])}." if titles[1:] else "",
        "rows": [verdict.row.id for verdict in alike],
        "cured_by": first.cure,
        "cures": {verdict.row.id: verdict.cure for verdict in alike},
        "ways_round": {v.row.id: ROWS[v.row.id].code_for(v.cure) for v in alike if v.cure},
    }
    if _is_from_adding(record, symptom):
        evidence["cannot_add"] = True
    if dtypes := [v.fault.evidence["dtype"] for v in alike if v.fault and "dtype" in v.fault.evidence]:
        evidence["dtypes"] = list(dict.fromkeys(dtypes))
    if platforms := record.devices.get("platforms_with_cpu"):
        evidence["platforms_with_cpu"] = platforms
    return as_sentence(symptom.finding(**evidence))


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
    is_silent = evidence["kind"] == "wrong-numbers"
    warning = "Distrust what was computed with it on this GPU. " if is_silent else ""
    how = "Run it on the CPU" if list(examples) == [ON_CPU] else "Run it on the CPU, or write it another way"
    has_more = len(evidence["ways_round"]) > len(examples)
    rest = " `--format json` has the code for the others." if has_more else ""
    summary = f"{warning}{how}.{rest} A run here showed that this gives the right numbers."
    return replace(finding, fix=Fix(summary, code="\n".join(lines)))


def _shown(id: str, way_round: str) -> list[str]:
    row = ROWS[id]
    old = [f"# Not: {line}" for line in row.code_for().splitlines()]
    return [*(["# Outside any jit:"] if way_round == ON_CPU else old), row.code_for(way_round)]


_ON_CPU = """\
with jax.default_device(jax.devices("cpu")[0]):
    right = jax.jit(workload)(*arguments)"""
_MAIN = """\
arguments = inputs()
{reference}
with jax.default_device(jax.devices({backend})[0]):
    result = jax.jit(workload)(*arguments)

for got, wanted in zip(*map(jax.tree_util.tree_leaves, {both})):
    got, wanted = (np.asarray(part).astype(complex) for part in (got, wanted))
    assert got.shape == wanted.shape, f"the shape is {{got.shape}}, not {{wanted.shape}}"
    error = abs(got - wanted).max() / abs(wanted).max()
    assert error <= {tolerance}, f"off by {{error:.2g}} of the largest value"
print("The result is right.")
"""


def jax_reproducer(finding: Finding) -> str | None:
    """None unless the finding is from a row of a JAX probe. The script fails as long as the fault lasts."""
    evidence = finding.evidence
    row = ROWS.get(next(iter(evidence.get("rows", ())), ""))
    if row is None:
        return None
    platforms = evidence.get("platforms_with_cpu") if row.numpy is None else None
    main = _MAIN.format(
        reference="right = expected(*arguments)" if row.numpy else _ON_CPU,
        backend=json.dumps(evidence["backend"]),
        both="map(comparable, jax.device_get([result, right]))" if row.comparable else "[result, right]",
        tolerance=evidence["tolerance"],
    )
    setting = f'jax.config.update("jax_platforms", {json.dumps(platforms)})\n' if platforms else ""
    return f"{row.program()}\n\n{setting}{main}"
