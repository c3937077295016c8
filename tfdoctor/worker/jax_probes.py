"""The task that runs rows of the JAX probes. Each comes as a program, and is a step of its own."""

from __future__ import annotations

import gc
import json
from functools import partial
from typing import Any

from .jax_live import import_jax, start_backends
from .loading import relative_error
from .session import Session


def run(session: Session) -> None:
    gc.disable()  # the import makes many objects, and none is garbage
    jax = import_jax(session)
    devices = session.step("jax-devices", lambda: _start_with_cpu(jax)) if jax else None
    gc.freeze()
    gc.enable()
    if not devices or not devices["accelerator"]:
        return
    with open(session.request["programs"], encoding="utf-8") as file:
        programs = json.load(file)
    with jax.default_device(jax.devices(devices["accelerator"])[0]):
        # If this fails then everything will, for one cause, which `check` names.
        if session.step("jax-op", lambda: _add_one(jax)) is not None:
            for name, job in programs.items():
                session.step(name, partial(_measure, session, jax, **job))


def _start_with_cpu(jax: Any) -> dict[str, Any]:
    """JAX_PLATFORMS may name the accelerator alone, and the probes need the CPU too."""
    platforms = getattr(jax.config, "jax_platforms", None)
    if not platforms or "cpu" in platforms.split(","):
        return start_backends(jax)
    jax.config.update("jax_platforms", f"{platforms},cpu")
    return {**start_backends(jax), "platforms_with_cpu": f"{platforms},cpu"}


def _add_one(jax: Any) -> dict[str, Any]:
    import numpy

    return {"error": relative_error(jax.jit(lambda x: x + 1)(numpy.float32([1, 2])), [2, 3])}


def _measure(session: Session, jax: Any, source: str, jit: bool, with_cpu: bool) -> dict[str, Any]:
    program: dict[str, Any] = {}
    exec(compile(source, "<probe>", "exec"), program)
    inputs, workload = program["inputs"](), program["workload"]

    def fetched(result: Any) -> Any:
        return jax.tree_util.tree_map(_as_double, result)

    def comparable(result: Any) -> list[Any]:
        return list(jax.tree_util.tree_leaves(program.get("comparable", lambda y: y)(result)))

    session.send(progress={"stage": "compile"})
    arguments = [jax.device_put(array) for array in inputs]
    compiled = jax.jit(workload).lower(*arguments).compile() if jit else workload
    session.send(progress={"stage": "run"})
    result = fetched(compiled(*arguments))
    session.send(progress={"stage": "reference"})
    references = {}
    if "expected" in program:
        references["numpy"] = fetched(program["expected"](*inputs))
    if with_cpu:
        with jax.default_device(jax.devices("cpu")[0]):
            references["cpu"] = fetched(jax.jit(workload)(*inputs))
    return _compared(comparable(result), {name: comparable(each) for name, each in references.items()})


def _as_double(array: Any) -> Any:
    import numpy

    array = numpy.asarray(array)
    return array.astype("complex128" if array.dtype.kind == "c" else "float64")


def _compared(parts: list[Any], references: dict[str, list[Any]]) -> dict[str, Any]:
    values: dict[str, Any] = {"shapes": [part.shape for part in parts], "errors": {}}
    for name, expected in references.items():
        errors = [relative_error(*pair) for pair in zip(parts, expected)]
        finite = [error for error in errors if error is not None]
        values["errors"][name] = float(f"{max(finite):.3g}") if finite == errors else None
        values["expected_shapes"] = [part.shape for part in expected]
    if "numpy" not in references and None not in values["errors"].values():
        values["draws"] = _statistics(parts[0])
    return values


def _statistics(draws: Any) -> dict[str, Any]:
    """Of random numbers, one row for each key."""
    figures = {"mean": draws.mean(), "deviation": draws.std(), "equal": (draws[1:] == draws[:-1]).mean()}
    return {"count": draws[0].size, **{name: round(float(value), 4) for name, value in figures.items()}}
