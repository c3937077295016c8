"""Quotes the worker's own code, so that a script does what the probe did."""

from __future__ import annotations

import ast
import functools
from collections.abc import Sequence
from pathlib import Path

_WORKER = Path(__file__).resolve().parents[2] / "worker"


@functools.cache
def _module(name: str) -> ast.Module:
    return ast.parse((_WORKER / f"{name}.py").read_text("utf-8"))


def row_call(probe: str, name: str) -> ast.Call:
    """The call that makes this row in its probe's table."""
    calls = (
        node for node in ast.walk(_module(f"probes/{probe.replace('-', '_')}")) if isinstance(node, ast.Call)
    )
    return next(
        call
        for call in calls
        if len(call.args) > 1
        and isinstance(call.args[0], ast.Constant)
        and call.args[0].value == name
        and ast.unparse(call.func) in ("op", "layer", "Row", "_row")
    )


def definitions(code: str, modules: Sequence[str]) -> str:
    """What `code` needs of the top-level names in these modules, in their order and without annotations."""
    statements = [statement for name in modules for statement in _module(name).body]
    tree = ast.parse(code)
    own = {name for statement in tree.body for name in _defined(statement)} | {"numpy", "tf", "sys"}
    wanted, chosen = _used(tree) - own, set()
    while more := [s for s in statements if s not in chosen and _defined(s) & wanted]:
        chosen.update(more)
        wanted |= {name for statement in more for name in _used(_bare(statement))} - own
    texts = dict.fromkeys(ast.unparse(_bare(s)) for s in statements if s in chosen)
    return "\n".join(f"\n{text}\n" if "def " in text else text for text in texts).replace("\n\n\n", "\n\n")


def _defined(statement: ast.stmt) -> set[str]:
    if isinstance(statement, ast.FunctionDef):
        return {statement.name}
    if isinstance(statement, ast.Import):
        return {alias.asname or alias.name for alias in statement.names}
    if isinstance(statement, ast.Assign):
        return {name for target in statement.targets for name in _used(target)}
    return set()


def _used(tree: ast.AST) -> set[str]:
    return {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}


def _bare(statement: ast.stmt) -> ast.AST:
    copy = ast.parse(ast.unparse(statement))
    for node in ast.walk(copy):
        if isinstance(node, ast.FunctionDef):
            node.returns = None
        elif isinstance(node, ast.arg):
            node.annotation = None
    return copy
