"""Describes layers for a reproducer: their kinds, settings and shapes, and none of their weights or data."""

from __future__ import annotations

import inspect
from typing import Any

import numpy
import tensorflow as tf

from .calls import Call, tensors_in
from .subject import Subject

# Settings that can hold weights, data or code. A layer works as well without them.
_HOLDS_DATA = ("initializer", "regularizer", "constraint", "vocabulary", "weights", "mean", "variance")
_PRIVATE = (*_HOLDS_DATA, "batch_input_shape", "seed", "build_config", "registered_name", "shared_object_id")
_NOT_FROM_CONFIG = ("Lambda", "TFOpLambda", "SlicingOpLambda", "TensorFlowOpLayer", "Normalization")
_LONGEST_LIST = 8
_MOST_OPS = 150


class _Unfit(Exception):
    """It can't be written down without the user's code or data."""


def recipe(subject: Subject, index: int, most_layers: int) -> dict[str, Any]:
    """For the call at `index`, and the straight run of layers that leads to it, since they may be fused."""
    survey, tracers = subject.kept("survey"), []

    def trace(inputs: Any) -> None:
        tracers.append(subject.tracer())
        tracers[-1].run(subject.model, inputs)

    examples = subject.examples(survey["examples"])
    graph = tf.function(trace, autograph=False).get_concrete_function(examples).graph
    calls = tracers[-1].calls
    chain = [next(call for call in calls if call.key == survey["keys"][index])]
    while len(chain) < most_layers and len(inputs := _inputs(chain[0])) == 1:
        before = next((call for call in calls if call.result is inputs[0]), None)
        if before is None or not all(each.dtype.is_floating for each in _inputs(before)):
            break
        chain.insert(0, before)
    about = {"index": index, "scope": "/".join(chain[-1].path[:-1]), "precision": subject.precision}
    about["is_tf_keras"] = subject.keras.Model.__module__.startswith("tf_keras.")
    try:
        return {**about, "layers": [_layer(subject, call) for call in chain], **_arguments(chain[0])}
    except _Unfit:
        pass
    try:
        return {**about, **_raw_ops(graph, chain)}
    except _Unfit as reason:
        return {"unfit": str(reason)}


def _inputs(call: Call) -> list[Any]:
    return list(tensors_in((call.args, call.kwargs)).values())


def _layer(subject: Subject, call: Call) -> dict[str, Any]:
    kind = type(call.layer).__name__
    if getattr(subject.keras.layers, kind, None) is not type(call.layer) or kind in _NOT_FROM_CONFIG:
        raise _Unfit
    config = {**_settings(subject, call.layer.get_config()), "dtype": call.layer.dtype_policy.name}
    return {"kind": kind, "config": config}


def _settings(subject: Subject, value: Any) -> Any:
    if isinstance(value, dict):
        kind = value.get("class_name")
        if kind and (not hasattr(subject.keras.layers, kind) or kind in _NOT_FROM_CONFIG):
            raise _Unfit
        kept = (key for key in value if key != "dtype" and not key.endswith(_PRIVATE))
        settings = {key: _settings(subject, value[key]) for key in kept if value[key] is not None}
        activation = settings.get("activation", "linear")
        if not isinstance(activation, str) or not hasattr(subject.keras.activations, activation):
            raise _Unfit
        return settings
    if isinstance(value, (list, tuple)):
        if len(value) > _LONGEST_LIST or any(isinstance(item, float) for item in value):
            raise _Unfit
        return [_settings(subject, item) for item in value]
    if isinstance(value, numpy.generic):
        return value.item()
    if value is not None and not isinstance(value, (bool, int, float, str)):
        raise _Unfit
    return value


def _arguments(call: Call) -> dict[str, Any]:
    """The call's arguments, with {"input": N} for each tensor."""
    inputs: list[dict[str, Any]] = []
    ids = getattr(call.layer, "input_dim", None) if type(call.layer).__name__ == "Embedding" else None

    def described(value: Any) -> Any:
        if isinstance(value, tf.Tensor):
            inputs.append(_tensor(value, ids))
            return {"input": len(inputs) - 1}
        if isinstance(value, (list, tuple)):
            return [described(item) for item in value]
        if value is not None and not isinstance(value, (bool, int)):
            raise _Unfit
        return value

    kwargs = {key: described(value) for key, value in call.kwargs.items() if key not in ("training", "mask")}
    args = described(call.args)
    # A mask makes an RNN use another kernel.
    mask = call.kwargs.get("mask", getattr(next(iter(call.args), None), "_keras_mask", None))
    if isinstance(mask, tf.Tensor) and mask.shape.rank == 2 and hasattr(call.layer, "return_sequences"):
        kwargs["mask"] = described(mask)
        inputs[-1]["is_padding"] = True
    return {"args": args, "kwargs": kwargs, "inputs": inputs}


def _tensor(tensor: Any, below: int | None = None) -> dict[str, Any]:
    dtype = tensor.dtype
    if not tensor.shape.is_fully_defined() or not (dtype.is_floating or dtype.is_integer or dtype.is_bool):
        raise _Unfit("it takes text, or a tensor whose shape depends on the data")
    below = below or (None if dtype.is_floating else 2)
    return {"shape": tensor.shape.as_list(), "dtype": dtype.name, "below": below}


def _raw_ops(graph: Any, chain: list[Call]) -> dict[str, Any]:
    """For a custom layer: the ops that it comes to. Each weight, and each table of floats, is an input."""
    own = set(graph.get_operations()[min(call.ops.start for call in chain) : chain[-1].ops.stop])
    inputs: list[dict[str, Any]] = []
    ops: list[dict[str, Any]] = []
    known: dict[str, Any] = {}

    def reference(tensor: Any) -> Any:
        op = tensor.op
        if tensor.name in known:
            return known[tensor.name]
        constant = tf.get_static_value(tensor) if op.type != "ReadVariableOp" else None
        is_setting = constant is not None and tensor.dtype != tf.string and numpy.isfinite(constant).all()
        if is_setting and numpy.size(constant) <= (1 if tensor.dtype.is_floating else _LONGEST_LIST):
            known[tensor.name] = {"constant": numpy.asarray(constant).tolist(), "dtype": tensor.dtype.name}
        elif op not in own or op.type in ("Const", "ReadVariableOp", "ResourceGather") or "Random" in op.type:
            inputs.append(_tensor(tensor))
            known[tensor.name] = {"input": len(inputs) - 1}
        else:
            ops.append(_op(op, [reference(each) for each in op.inputs]))
            if len(ops) > _MOST_OPS:
                raise _Unfit(f"it comes to over {_MOST_OPS} ops")
            known.update({each.name: {"op": len(ops) - 1, "output": i} for i, each in enumerate(op.outputs)})
        return known[tensor.name]

    results = [reference(each) for each in tensors_in(chain[-1].result).values()]
    return {"ops": ops, "inputs": inputs, "results": results}


def _op(op: Any, inputs: list[Any]) -> dict[str, Any]:
    definition, arguments = op.op_def, {}
    inferred = {
        name for arg in definition.input_arg for name in (arg.type_attr, arg.number_attr, arg.type_list_attr)
    }
    # Python has other names for some inputs, such as `axis` for `dim`.
    for name, arg in zip(inspect.signature(getattr(tf.raw_ops, op.type)).parameters, definition.input_arg):
        count = op.get_attr(arg.number_attr) if arg.number_attr else None
        count = len(op.get_attr(arg.type_list_attr)) if arg.type_list_attr else count
        arguments[name] = inputs.pop(0) if count is None else [inputs.pop(0) for _ in range(count)]
    for attribute in definition.attr:
        if attribute.type.endswith(("func", "func)", "tensor", "shape", "shape)")):
            raise _Unfit("it holds a loop, a branch or a tf.function of its own")
        if attribute.name not in inferred and op.node_def.attr[attribute.name] != attribute.default_value:
            arguments[attribute.name] = tf.nest.map_structure(_plain, op.get_attr(attribute.name))
    outputs = len(op.outputs)
    is_list = outputs > 1 or any(arg.number_attr or arg.type_list_attr for arg in definition.output_arg)
    return {"type": op.type, "name": op.name, "arguments": arguments, "is_list": is_list, "outputs": outputs}


def _plain(value: Any) -> Any:
    return (
        value.decode() if isinstance(value, bytes) else value.name if isinstance(value, tf.DType) else value
    )
