"""The task that runs rows of probes, each as a step of its own."""

from __future__ import annotations

import gc
import importlib
from functools import partial
from typing import TYPE_CHECKING, Any

from ..loading import import_tensorflow
from ..session import Session

if TYPE_CHECKING:
    from .rows import Row


def run(session: Session) -> None:
    # The import makes a million objects that live for ever. Scanning them again and again takes seconds.
    gc.disable()
    tf = import_tensorflow(session)
    if tf is None or session.step("keras", lambda: _prepare_keras(tf)) is None:
        return
    gc.freeze()
    gc.enable()
    if not has_wanted_devices(session, tf):
        return
    rows: dict[str, Row] = {}
    if session.step("rows", lambda: _choose(session.request["rows"], rows)) is not None:
        for name, row in rows.items():
            session.step(name, partial(_measure, session, name, row))


def _prepare_keras(tf: Any) -> dict[str, Any]:
    # A user's keras.json must not change the workloads.
    tf.keras.backend.set_floatx("float32")
    tf.keras.backend.set_image_data_format("channels_last")
    return {}


def has_wanted_devices(session: Session, tf: Any) -> bool:
    """The step `devices`. There must be a GPU, or none if this child is meant to be without one."""
    hides_gpu = session.request["workaround"] == "hide-gpu"
    devices = session.step("devices", lambda: _start_devices(tf, hides_gpu))
    return devices is not None and bool(devices["gpus"]) != (session.request["plugin_hidden"] or hides_gpu)


def _start_devices(tf: Any, hides_gpu: bool) -> dict[str, Any]:
    if hides_gpu:
        tf.config.set_visible_devices([], "GPU")
    # NVIDIA GPUs would otherwise round the inputs of a product to ten bits.
    tf.config.experimental.enable_tensor_float_32_execution(False)
    return {"gpus": [device.name for device in tf.config.list_logical_devices("GPU")]}


def _choose(wanted: list[str], chosen: dict[str, Row]) -> dict[str, Any]:
    """Fills `chosen`, and describes the rows of each probe that was asked for whole."""
    described = {}
    for item in wanted:
        probe, _, name = item.partition("+")[0].partition("/")
        table = importlib.import_module(f"{__package__}.{probe.replace('-', '_')}").ROWS
        for row in table:
            if not name:
                chosen[f"{probe}/{row.name}"] = row
                described[f"{probe}/{row.name}"] = row.description()
            elif row.name == name:
                chosen[item] = row
    return described


def _measure(session: Session, item: str, row: Row) -> dict[str, Any]:
    import tensorflow as tf

    from .rows import Bench

    name, _, change = item.partition("+")
    change = change or next((each for each in row.changes if each in session.request["team_workarounds"]), "")
    with tf.device("/CPU:0" if change == "on-cpu" else None):
        return row.measure(Bench(session, name, change or None))
