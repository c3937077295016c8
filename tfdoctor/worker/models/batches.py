"""Makes up inputs that suit a model: ids within its embeddings, words that it knows, sizes that fit."""

from __future__ import annotations

from typing import Any, Iterator

import numpy
import tensorflow as tf

from .calls import Tracer, tensors_in
from .signature import Slot

BATCH = 8
# For open dimensions, by the input's rank, in the order in which they are tried.
_OPEN_SIZES = {4: (64, 224, 32, 256), 5: (16, 32, 64, 8)}
_OPEN_LENGTHS = (16, 128, 8, 1024)
_SHAPE_OPS = ("Shape", "ShapeN", "Size", "Rank", "ZerosLike", "OnesLike")


def candidates(keras: Any, model: Any, layers: list[Any], signature: Any) -> Iterator[Any]:
    """Batches to try, until the model takes one and gives finite numbers."""
    slots = tf.nest.flatten(signature)
    has_open = any(None in slot.shape[1:] for slot in slots)
    words = _words(layers) if any(slot.dtype == "string" for slot in slots) else []
    in_sentences = any(type(layer).__name__ == "TextVectorization" for layer in layers)
    takes_pixels = any(
        isinstance(layer, keras.layers.Rescaling) and numpy.max(layer.scale) < 0.02 for layer in layers
    )
    for attempt in range(len(_OPEN_LENGTHS) if has_open else 1):
        shapes = [_closed(slot, attempt) for slot in slots]
        tables = _tables(keras, model, layers, signature, shapes)
        for positive in (False, True):
            random = numpy.random.RandomState(0)
            arrays = [
                _text(random, shape, words, in_sentences)
                if slot.dtype == "string"
                else _numbers(random, slot, shape, tables.get(index), takes_pixels, positive)
                for index, (slot, shape) in enumerate(zip(slots, shapes))
            ]
            yield tf.nest.pack_sequence_as(signature, arrays)


def _closed(slot: Slot, attempt: int) -> tuple[int, ...]:
    size = _OPEN_SIZES.get(len(slot.shape), _OPEN_LENGTHS)[attempt]
    return tuple(known or (size if axis else BATCH) for axis, known in enumerate(slot.shape))


def _numbers(
    random: Any,
    slot: Slot,
    shape: tuple[int, ...],
    table: tuple[int, bool] | None,
    pixels: bool,
    positive: bool,
) -> Any:
    dtype = tf.as_dtype(slot.dtype)
    if table:
        size, is_padded = table
        values = random.randint(is_padded and size > 1, min(size, dtype.max), shape)
        values = _padded(values) if is_padded else values
    elif "mask" in slot.name.lower() and len(shape) == 2:
        values = _padded(numpy.ones(shape))
    elif len(shape) >= 4 and (pixels or dtype == tf.uint8):
        values = (_varied(random, shape) + 1) * 127.5
    elif dtype.is_floating or dtype.is_complex:
        values = _varied(random, shape) * 0.45 + 0.5 if positive else _varied(random, shape)
    else:
        values = random.randint(0, 2, shape)
    return values.astype(dtype.as_numpy_dtype)


def _varied(random: Any, shape: tuple[int, ...]) -> Any:
    """Between -1 and 1. Each example has a tint of its own, or pooling would make them all look alike."""
    values = random.uniform(-1, 1, shape)
    if len(shape) < 3:
        return values
    return values * 0.8 + random.uniform(-0.2, 0.2, (shape[0], *[1] * (len(shape) - 2), shape[-1]))


def _padded(values: Any) -> Any:
    """Every other sequence ends early. A GPU's fused RNN takes no other kind of mask."""
    if values.ndim == 2 and values.shape[1] > 3:
        values[1::2, -(values.shape[1] // 4) :] = 0
    return values


def _words(layers: list[Any]) -> list[str]:
    known = [layer.get_vocabulary()[2:50] for layer in layers if hasattr(layer, "get_vocabulary")]
    return [str(word) for words in known for word in words if isinstance(word, str)] or list("abcdefgh")


def _text(random: Any, shape: tuple[int, ...], words: list[str], in_sentences: bool) -> Any:
    lengths = random.randint(1, 9 if in_sentences else 2, int(numpy.prod(shape)))
    return numpy.array([" ".join(random.choice(words, length)) for length in lengths], object).reshape(shape)


def _table_size(keras: Any, layer: Any) -> int | None:
    if isinstance(layer, keras.layers.Embedding):
        return int(layer.input_dim)
    if isinstance(layer, keras.layers.IntegerLookup):
        return max(int(layer.vocabulary_size()), 2)
    return int(layer.num_tokens) if isinstance(layer, keras.layers.CategoryEncoding) else None


def _tables(
    keras: Any, model: Any, layers: list[Any], signature: Any, shapes: list[tuple[int, ...]]
) -> dict[int, tuple[int, bool]]:
    """For each input whose values reach a table: the smallest such table, and whether 0 is padding."""
    sized = [
        (size, getattr(each, "mask_zero", False)) for each in layers if (size := _table_size(keras, each))
    ]
    slots = tf.nest.flatten(signature)
    found: dict[int, tuple[int, bool]] = {}

    def trace(*inputs: Any) -> None:
        tracer = Tracer(keras)
        tracer.run(model, tf.nest.pack_sequence_as(signature, inputs))
        for call in tracer.calls:
            if size := _table_size(keras, call.layer):
                sources = _ancestors(tensors_in((call.args, call.kwargs)).values())
                for index in (index for index, each in enumerate(inputs) if each.op in sources):
                    least, is_padded = found.get(index, (size, False))
                    found[index] = (min(least, size), is_padded or getattr(call.layer, "mask_zero", False))

    if not sized:
        return {}
    try:
        specs = [tf.TensorSpec(shape, slot.dtype) for slot, shape in zip(slots, shapes)]
        tf.function(trace, autograph=False).get_concrete_function(*specs)
    except Exception:  # the run itself will say why
        found = {}
    if found:
        return found
    # The tables are out of the tracer's reach, so any input that looks like ids must fit all of them.
    return {i: min(sized) for i, slot in enumerate(slots) if "int" in slot.dtype or len(slots) == 1}


def _ancestors(tensors: Any) -> set[Any]:
    seen, pending = set(), [tensor.op for tensor in tensors if hasattr(tensor, "graph")]
    while pending:
        op = pending.pop()
        if op not in seen and op.type not in _SHAPE_OPS:
            seen.add(op)
            pending += [tensor.op for tensor in op.inputs]
    return seen
