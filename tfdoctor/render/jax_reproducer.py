"""A short script that shows a failed JAX probe with JAX and NumPy alone, for a bug report."""

from __future__ import annotations

import json

from tfdoctor.knowledge.jax_rows import ROWS
from tfdoctor.knowledge.probes import JAX
from tfdoctor.records.report import Finding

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
    row = ROWS.get(next(iter(evidence.get("rows", ())), "")) if evidence.get("framework") == JAX else None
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
