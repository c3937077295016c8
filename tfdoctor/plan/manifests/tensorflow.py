"""The edit that cures each finding about a project's TensorFlow."""

from __future__ import annotations

from tfdoctor.diagnose.manifests.resolution import Resolution, is_not_for_macs
from tfdoctor.knowledge.workarounds import NO_PLUGIN_OPTIMIZERS
from tfdoctor.plan.manifests.editor import Editor
from tfdoctor.plan.manifests.pins import bounds_for, choose_pins
from tfdoctor.records import stack
from tfdoctor.records.project import PYTHON
from tfdoctor.records.report import Finding, Fix


class TensorFlowEditor(Editor[Resolution]):
    def _cure(self, finding: Finding) -> Fix | None:
        resolution, evidence = self._resolution, finding.evidence
        if finding.id == "activation-dropped":
            lead = (
                "To be safe, put this line after `import tensorflow as tf`, and name "
                f"{NO_PLUGIN_OPTIMIZERS.name} among the workarounds of the team's policy."
            )
            return Fix(lead, code=NO_PLUGIN_OPTIMIZERS.code)
        if finding.id == "team-version-mismatch" and evidence["package"] not in ("tensorflow", stack.PLUGIN):
            name, agreed = evidence["package"], self._request.policy.versions[evidence["package"]]
            return (
                self._python_fix(agreed, agreed.strip("=.*"))
                if name == PYTHON
                else self._rewrite({name: agreed})
            )
        if (
            finding.id.endswith("-mismatch")
            and finding.id != "team-version-mismatch"
            and resolution.tensorflow
        ):
            return self._rewrite(
                bounds_for(self._source, resolution.tensorflow.build)
                or bounds_for(resolution, resolution.tensorflow.build)
            )
        return self._move_pair()

    def _move_pair(self) -> Fix | None:
        pins = choose_pins(self._verdict, self._request, self._source)
        if pins is None:
            return None
        return self._move_to(pins, lambda e: e.name in stack.TENSORFLOWS or is_not_for_macs(e))
