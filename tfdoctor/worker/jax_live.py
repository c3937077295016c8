"""The steps of `tfdoctor check` for JAX: import, start the backends, and run an op on the accelerator."""

from __future__ import annotations

from typing import Any

from .compare import relative_error
from .jax_loading import import_jax, start_backends
from .session import Session


def check(session: Session) -> None:
    jax = import_jax(session)
    devices = session.step("jax-devices", lambda: start_backends(jax)) if jax else None
    if devices:
        session.step("jax-op", lambda: _multiply(jax, devices["accelerator"] or devices["default"]))


def _multiply(jax: Any, backend: str) -> dict[str, Any]:
    import numpy

    # Small whole numbers stay exact where a GPU rounds its inputs to bfloat16 or TF32.
    random = numpy.random.RandomState(0)
    a, b, bias = (random.randint(-2, 3, shape).astype("float32") for shape in ((48, 32), (32, 40), (1, 40)))
    device = jax.devices(backend)[0]
    layer = jax.jit(lambda a, b, bias: jax.numpy.maximum(a @ b + bias, 0))
    result = numpy.asarray(layer(*(jax.device_put(operand, device) for operand in (a, b, bias))))
    return {"backend": backend, "error": relative_error(result, (a.astype("float64") @ b + bias).clip(min=0))}
