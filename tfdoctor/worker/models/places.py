"""Tells in which layers the ops that ran on the CPU are."""

from __future__ import annotations

from typing import Any, Sequence

from ..probes.placement import Node
from .calls import Call
from .steady import SCOPE


def places_of(nodes: Sequence[Node] | None, graph: Any, calls: Sequence[Call]) -> dict[str, Any] | None:
    """The ops that ran on the GPU, and [op, layer] for those that did not. Outside any layer, it is ""."""
    if nodes is None:
        return None
    owners = _owners(graph, calls)
    nodes = [node for node in nodes if SCOPE not in node.name and node.op != "ReadVariableOp"]
    pairs = dict.fromkeys((node.op, _owner(node.name, owners)) for node in nodes if node.on_cpu)
    return {
        "on_gpu": sorted({node.op for node in nodes if not node.on_cpu}),
        "on_cpu": [list(pair) for pair in pairs],
    }


def _owners(graph: Any, calls: Sequence[Call]) -> dict[str, str]:
    """By the name of each op and of its scope. Inner calls end first, so they claim their ops first."""
    ops, owners = graph.get_operations(), {}
    for call in calls:
        layer = "/".join(call.path[1:]) or call.path[0]
        for op in ops[call.ops.start : call.ops.stop]:
            if op.name not in owners:
                owners[op.name] = layer
                owners.setdefault(op.name.rpartition("/")[0], layer)
    owners.pop("", None)
    return owners


def _owner(name: str, owners: dict[str, str]) -> str:
    """Gradients, rewritten ops and the bodies of loops have the original's name within theirs."""
    parts = name.split("/")
    spans = ((start, end) for start in range(len(parts)) for end in range(len(parts), start, -1))
    return next((owners[key] for start, end in spans if (key := "/".join(parts[start:end])) in owners), "")
