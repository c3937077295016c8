"""How much rounding may explain. The reference measures its own noise, by disturbing weights and inputs."""

from __future__ import annotations

import math
from dataclasses import dataclass

from tfdoctor.diagnose.gpu import TOLERANCE
from tfdoctor.diagnose.probes.readers.numbers import FLOAT16_TOLERANCE


@dataclass(frozen=True)
class Rule:
    least: float
    times_noise: float

    def limit(self, noise: float | None) -> float:
        """Infinite where the disturbed reference was not even a number."""
        return math.inf if noise is None else max(self.least, self.times_noise * noise)

    def is_broken_by(self, error: float | None, noise: float | None) -> bool:
        return noise is not None and (error is None or error > self.limit(noise))


VALUES = {"float32": Rule(TOLERANCE, 4), "float16": Rule(FLOAT16_TOLERANCE, 4), "bfloat16": Rule(0.1, 4)}
# A ReLU that rounding tips changes a gradient by a step, so these start higher.
GRADIENTS = {"float32": Rule(0.003, 3), "float16": Rule(0.05, 2), "bfloat16": Rule(0.15, 2)}
LOSSES = {"float32": Rule(0.02, 4), "float16": Rule(0.05, 4), "bfloat16": Rule(0.15, 4)}
# Adam moves each weight by the sign of its gradient, however small that is.
FIRST_MOVE = {"float32": Rule(0.1, 3), "float16": Rule(0.3, 3), "bfloat16": Rule(0.5, 3)}
# To pass within a wider limit than this proves nothing.
WIDEST_USEFUL = 0.25
# Outputs that other inputs change by less than this share do not depend on them.
LEAST_RESPONSE = 1e-4
