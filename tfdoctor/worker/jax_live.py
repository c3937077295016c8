"""The steps of `tfdoctor check` for JAX: import, start the backends, and run an op on the accelerator."""

from __future__ import annotations

import os
import sys
from typing import Any

from .loading import prepare_import, relative_error
from .session import Session

_NO_ACCELERATORS = ("cpu", "interpreter")


def import_jax(session: Session) -> Any:
    """The step `jax-import`. Returns the module, or None if it raised."""
    prepare_import(session)
    # On CUDA, JAX would take three quarters of a GPU that someone may be training on.
    os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")

    def action() -> dict[str, Any]:
        if session.request["plugin_hidden"]:
            _hide_plugins()
        import jax

        return {"version": jax.__version__, "file": jax.__file__}

    return sys.modules["jax"] if session.step("jax-import", action) else None


def _hide_plugins() -> None:
    """JAX_PLATFORMS alone would still load each plugin's library."""
    os.environ["JAX_PLATFORMS"] = "cpu"
    os.environ.pop("JAX_PLATFORM_NAME", None)
    sys.modules["jax_plugins"] = None  # type: ignore[assignment]


def start_backends(jax: Any) -> dict[str, Any]:
    """Measures the step `jax-devices`. A backend goes by its name: its devices may call themselves `cpu`."""
    first = jax.devices()[0]
    backends = _backends()
    default = next((name for name, client in backends.items() if client is first.client), first.platform)
    names = [name for name in (default, *backends) if name not in _NO_ACCELERATORS]
    return {
        "backends": list(backends),
        "default": default,
        "accelerator": names[0] if names else None,
        "kind": jax.devices(names[0])[0].device_kind if names else None,
    }


def _backends() -> dict[str, Any]:
    try:
        from jax.extend.backend import backends
    except ImportError:  # older releases have no public name for it
        try:
            from jax._src.xla_bridge import backends
        except ImportError:
            from jax._src.lib.xla_bridge import backends
    return dict(backends())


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
