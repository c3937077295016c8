"""Known ways round the plugin's graph rewriter, least invasive first."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Workaround:
    name: str
    variables: Mapping[str, str] = field(default_factory=dict)
    optimizer_options: Mapping[str, bool] = field(default_factory=dict)

    @property
    def code(self) -> str:
        """The line that sets `optimizer_options` in a user's script."""
        options = ", ".join(f'"{name}": {value}' for name, value in self.optimizer_options.items())
        return f"tf.config.optimizer.set_experimental_options({{{options}}})"

    def is_set_in(self, variables: Mapping[str, str]) -> bool:
        return bool(self.variables) and all(variables.get(k) == v for k, v in self.variables.items())


# The plugin's binary reads this variable, but no public report confirms it: only a run can.
REMAPPER_OFF = Workaround("turn-off-remapper", variables={"TURN_OFF_REMAPPER": "1"})
NO_PLUGIN_OPTIMIZERS = Workaround("no-plugin-optimizers", optimizer_options={"use_plugin_optimizers": False})
NO_META_OPTIMIZER = Workaround("no-meta-optimizer", optimizer_options={"disable_meta_optimizer": True})

WORKAROUNDS = {w.name: w for w in (REMAPPER_OFF, NO_PLUGIN_OPTIMIZERS, NO_META_OPTIMIZER)}
