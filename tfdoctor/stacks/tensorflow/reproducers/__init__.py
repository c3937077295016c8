"""Short scripts that show a fault with TensorFlow and NumPy alone. Each exits with 0 on a healthy GPU."""

from __future__ import annotations

from tfdoctor.diagnose.probes.readings import FAILING
from tfdoctor.records.report import Finding, Report
from tfdoctor.stacks.tensorflow import TENSORFLOW
from tfdoctor.stacks.tensorflow.models.record import ModelRecord
from tfdoctor.stacks.tensorflow.reproducers.layers import layer_script
from tfdoctor.stacks.tensorflow.reproducers.probes import probe_script


def script_for(report: Report, finding: Finding) -> str | None:
    evidence = finding.evidence
    if "model" in evidence and report.facts:
        recipe = ModelRecord(report.facts).reference("recipe")
        is_its_own = "inputs" in recipe and recipe["index"] == evidence.get("layer_index")
        return layer_script(finding, recipe) if is_its_own else None
    rows = evidence.get("rows") or (_failed_rows(report) if finding.id == "command-buffer-error" else ())
    return probe_script(rows[0], next(iter(evidence.get("variants", ())), "")) if rows else None


def _failed_rows(report: Report) -> list[str]:
    own = {probe.id for probe in TENSORFLOW.probes}
    return [
        f"{probe.id}/{name}"
        for probe in report.probes
        for name, row in probe.measurements.get("rows", {}).items()
        if row["outcome"] in FAILING and probe.id in own
    ]
