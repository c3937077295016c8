"""Cures that users make in their own code, least invasive first. The worker knows each by its name."""

from __future__ import annotations

from dataclasses import dataclass, replace


@dataclass(frozen=True)
class CodeChange:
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
MODEL_CHANGES = {**CODE_CHANGES, ON_CPU.name: replace(ON_CPU, advice=_WHOLE_MODEL)}
