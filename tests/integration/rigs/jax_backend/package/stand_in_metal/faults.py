"""The faults that TEST_JAX_FAULTS plants, in jax-metal's own words."""

import ctypes
import os
import sys
import time
from typing import NamedTuple

from jax.errors import JaxRuntimeError as XlaError

_PLACE = "<unknown>:0"


class Fault(NamedTuple):
    kind: str
    trigger: str = ""
    argument: str = ""

    def strike(self, op, result=None):
        """For the faults that stop a program before it has a result."""
        if self.kind == "segfault":
            ctypes.string_at(0)
        elif self.kind == "abort":
            print("MPSGraphExecutable.mm:1650: failed assertion `Incompatible element type'", file=sys.stderr)
            sys.stderr.flush()
            os.abort()
        elif self.kind == "hang":
            time.sleep(3600)
        elif self.kind == "say":
            print(self.argument, file=sys.stderr, flush=True)
        elif self.kind == "error":
            raise XlaError(self.argument)
        elif self.kind == "no-rule":
            raise NotImplementedError(
                f"MLIR translation rule for primitive '{op}' not found for platform METAL"
            )
        elif self.kind == "refuse":
            _refuse(f"failed to legalize operation '{_in_mlir(op)}'")
        elif self.kind == "no-dtype":
            _refuse("'func.func' op One or more function input/output data types are not supported.")
        elif self.kind == "shape":
            wrong = [size // 2 + 1 for size in result.shape]
            _refuse(
                f"type of return operand 0 ({_tensor(wrong)}) doesn't match "
                f"function result type ({_tensor(result.shape)}) in function @main"
            )


def _refuse(words):
    raise XlaError(f"UNKNOWN: {_PLACE}: error: {words}\n{_PLACE}: note: see current operation")


def _in_mlir(op):
    if op in ("lgamma", "digamma", "erf_inv"):
        return f"chlo.{op}"
    renamed = {"conv_general_dilated": "convolution", "scan": "while"}
    return "mhlo." + ("scatter" if op.startswith("scatter") else renamed.get(op, op))


def _tensor(shape):
    return f"'tensor<{'x'.join([*map(str, shape), 'f32'])}>'"


PLANTED = [Fault(*spec.split(":", 2)) for spec in os.environ.get("TEST_JAX_FAULTS", "").splitlines()]


def is_planted(kind):
    return any(fault.kind == kind for fault in PLANTED)
