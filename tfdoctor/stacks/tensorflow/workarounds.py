"""Ways round the plugin's faults, least invasive first: settings, then changes to the user's code."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple


class Workaround(NamedTuple):
    name: str
    variables: Mapping[str, str] = {}
    optimizer_options: Mapping[str, bool] = {}

    @property
    def code(self) -> str:
        """The line that sets `optimizer_options` in a user's script."""
        options = ", ".join(f'"{name}": {value}' for name, value in self.optimizer_options.items())
        return f"tf.config.optimizer.set_experimental_options({{{options}}})"

    def is_set_in(self, variables: Mapping[str, str]) -> bool:
        return bool(self.variables) and all(variables.get(k) == v for k, v in self.variables.items())


# The plugin reads this variable at each rewrite, but no public report confirms it: only a run can.
REMAPPER_OFF = Workaround("turn-off-remapper", variables={"TURN_OFF_REMAPPER": "1"})
NO_PLUGIN_OPTIMIZERS = Workaround("no-plugin-optimizers", optimizer_options={"use_plugin_optimizers": False})
NO_META_OPTIMIZER = Workaround("no-meta-optimizer", optimizer_options={"disable_meta_optimizer": True})

# Each of these stops the plugin's graph rewriter.
WORKAROUNDS = {w.name: w for w in (REMAPPER_OFF, NO_PLUGIN_OPTIMIZERS, NO_META_OPTIMIZER)}

# Folding comes after placement, and can make a node for which the GPU has no kernel.
NO_FOLDING = Workaround("no-constant-folding", optimizer_options={"constant_folding": False})
NO_BUFFER_CACHE = Workaround("no-buffer-cache", variables={"TF_MPS_DISABLE_ALLOCATION_CACHE": "1"})
# The limit is in whole gigabytes, and a probe never takes enough to meet one of 1.
NO_CACHE_ROOM = Workaround("zero-cache-size", variables={"MPS_DEVICE_CACHE_SIZE": "0"})

# These act on each new graph, so a running child can try them. The plugin may read the others only once.
GRAPH_SETTINGS = {NO_FOLDING.name: NO_FOLDING, **WORKAROUNDS}
CACHE_SETTINGS = {w.name: w for w in (NO_BUFFER_CACHE, NO_CACHE_ROOM)}
SETTINGS = {**GRAPH_SETTINGS, **CACHE_SETTINGS}


class CodeChange(NamedTuple):
    name: str
    advice: str
    code: str


NO_JIT = CodeChange("no-jit", "Pass jit_compile=False to `compile` and `tf.function`.", "jit_compile=False")
LEGACY_OPTIMIZER = CodeChange(
    "legacy-optimizer",
    "Take optimizers from tf.keras.optimizers.legacy.",
    "optimizer = tf.keras.optimizers.legacy.Adam()",
)
SPLIT_GROUPS = CodeChange(
    "split-groups",
    "In place of groups=, give each group of n channels a convolution of its own.",
    "layers.concatenate([c(x[..., i*n:i*n+n]) for i, c in enumerate(convs)])",
)
GENERIC_LSTM = CodeChange(
    "generic-lstm",
    "Replace LSTM(units) by this slower form of the same layer.",
    "tf.keras.layers.RNN(tf.keras.layers.LSTMCell(units))",
)
ON_CPU = CodeChange("on-cpu", "Build and run that part under this line.", 'with tf.device("/CPU:0"):')
HIDE_GPU = CodeChange(
    "hide-gpu",
    "Use the CPU, with this line straight after `import tensorflow as tf`.",
    'tf.config.set_visible_devices([], "GPU")',
)

CODE_CHANGES = {c.name: c for c in (NO_JIT, LEGACY_OPTIMIZER, SPLIT_GROUPS, GENERIC_LSTM, ON_CPU, HIDE_GPU)}
# A model's trial has all of it on the CPU. To build only the wrong layer there would cure nothing.
_WHOLE_MODEL = "Load or build the whole model under this line, and call `predict` and `fit` under it too."
MODEL_CHANGES = {**CODE_CHANGES, ON_CPU.name: ON_CPU._replace(advice=_WHOLE_MODEL)}
