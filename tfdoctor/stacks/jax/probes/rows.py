"""A row of a JAX probe, and the program that it makes."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from textwrap import dedent, indent
from typing import Literal

ON_CPU = "on-cpu"

# How finely a sound device computes a row, which decides its tolerance.
Precision = Literal["float64", "float32", "one-product", "products"]

_IMPORTS = """\
import jax
import jax.numpy as jnp
import numpy as np
"""
_DRAW = '''\
def draw(*shape):
    """Sixteenths: exact even on a GPU that multiplies in TF32 or bfloat16."""
    return np.float32(np.round(16 * rng.standard_normal(shape)) / 16)
'''


@dataclass(frozen=True)
class Form:
    """Another way to the same numbers, which stays on the accelerator."""

    name: str
    code: str


@dataclass(frozen=True)
class Draws:
    """The distribution that a row's random numbers follow."""

    mean: float
    deviation: float
    equal: float = 0.0  # the chance that two of them are the same


@dataclass(frozen=True)
class JaxRow:
    """Each piece of code reads the inputs by their names, and sets `y` to an array or a tuple of them."""

    id: str
    title: str  # a noun phrase that fits in the middle of a sentence
    inputs: Mapping[str, str]
    code: str
    numpy: str | None = None  # None where only JAX's CPU can say what is right
    precision: Precision = "float32"
    form: Form | None = None
    comparable: str = ""  # NumPy code that rids `y` of what a solver may choose freely
    dtype: str | None = None  # the number type on trial
    draws: Draws | None = None
    rare: bool = False  # few models do this
    only_thorough: bool = False

    @property
    def ways_round(self) -> tuple[str, ...]:
        return (self.form.name, ON_CPU) if self.form else (ON_CPU,)

    def code_for(self, way_round: str | None = None) -> str:
        if way_round == ON_CPU:
            return f'with jax.default_device(jax.devices("cpu")[0]):\n{_block(self.code)}'
        return dedent(self.form.code if self.form and self.form.name == way_round else self.code).strip()

    def program(self, way_round: str | None = None) -> str:
        """Defines `inputs` and `workload` and, where the row has them, `expected` and `comparable`."""
        names = ", ".join(self.inputs)
        making = [f"{name} = {value}" for name, value in self.inputs.items()]
        settings = f'jax.config.update("jax_enable_x64", {self.precision == "float64"})\n'
        parts = [
            f"{_IMPORTS}\n{settings}rng = np.random.RandomState(0)\n",
            *([_DRAW] if any("draw(" in line for line in making) else []),
            _function("inputs()", "\n".join(making), f"[{names}]"),
            _function(f"workload({names})", self.code_for(way_round)),
            *([_function(f"expected({names})", self.numpy)] if self.numpy else []),
            *([_function("comparable(y)", self.comparable)] if self.comparable else []),
        ]
        text = "\n\n".join(parts)
        return f"import math\n\n{text}" if "math." in text else text


def _function(signature: str, body: str, result: str = "y") -> str:
    return f"def {signature}:\n{_block(body)}\n    return {result}\n"


def _block(code: str) -> str:
    return indent(dedent(code).strip(), "    ")
