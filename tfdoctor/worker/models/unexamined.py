"""What `predict` and `fit` would do with this model, and the probes do not."""

from __future__ import annotations

from typing import Any

import tensorflow as tf

from . import first_words


def custom_steps(keras: Any, model: Any) -> list[str]:
    names = ("train_step", "predict_step")
    return [name for name in names if getattr(type(model), name) is not getattr(keras.Model, name)]


def xla_use(model: Any) -> dict[str, Any]:
    """Asked in the process with the GPU, since Keras settles jit_compile by the devices that it sees."""
    optimizer = getattr(model, "optimizer", None)
    owners = {"model": model, "optimizer": getattr(optimizer, "inner_optimizer", optimizer)}
    asked_by = [name for name, owner in owners.items() if getattr(owner, "jit_compile", None) is True]
    if not asked_by:
        return {}
    use = {"asked_by": asked_by, "is_compiled": optimizer is not None}
    try:
        tf.function(lambda x: x * x + x, jit_compile=True, autograph=False)(tf.ones(2)).numpy()
    except tf.errors.OpError as error:
        return {**use, "error": first_words(error)}
    return use
