"""Python's tests of the system, such as `sys.platform == "darwin"`, as markers."""

from __future__ import annotations

import ast
import re
from collections.abc import Mapping

from tfdoctor.gather.projects.limits import LONGEST_RANGE
from tfdoctor.gather.projects.specifiers import all_of, any_of

Markers = tuple[str, str]  # for where a test holds, and for where it does not

_VARIABLES = {
    "sys.platform": "sys_platform",
    "platform": "sys_platform",
    "os.name": "os_name",
    "platform.system()": "platform_system",
    "system()": "platform_system",
    "platform.system().lower()": "sys_platform",
    "platform.machine()": "platform_machine",
    "platform.machine().lower()": "platform_machine",
    "machine()": "platform_machine",
    "os.uname().machine": "platform_machine",
}
_OPPOSITES = {"==": "!=", "!=": "==", "<": ">=", ">=": "<", "in": "not in", "not in": "in"}
_SIGNS = {ast.Eq: "==", ast.NotEq: "!=", ast.Lt: "<", ast.GtE: ">=", ast.In: "in", ast.NotIn: "not in"}


def markers_of(test: ast.expr, names: Mapping[str, ast.expr], depth: int = 0) -> Markers | None:
    """None for a test that no marker can express. `names` has what each variable was set to."""
    if depth > 5:
        return None
    if isinstance(test, ast.Name) and test.id in names:
        return markers_of(names[test.id], names, depth + 1)
    if isinstance(test, ast.UnaryOp) and isinstance(test.op, ast.Not):
        inner = markers_of(test.operand, names, depth + 1)
        return inner and (inner[1], inner[0])
    if isinstance(test, ast.BoolOp) and len(test.values) <= 6:
        parts = [markers_of(each, names, depth + 1) for each in test.values]
        if not all(parts):
            return None
        yes, no = zip(*filter(None, parts))
        both = (all_of(*yes), any_of(*no)) if isinstance(test.op, ast.And) else (any_of(*yes), all_of(*no))
        return both if len(both[0]) <= LONGEST_RANGE else None
    if isinstance(test, ast.Call) and isinstance(test.func, ast.Attribute) and test.func.attr == "startswith":
        if len(test.args) == 1 and _text(test.args[0]) == "win":  # which is in "darwin" too
            return _compared(test.func.value, "==", ast.Constant("win32"), names)
        return _compared(test.args[0], "in", test.func.value, names) if test.args else None
    if isinstance(test, ast.Compare) and len(test.ops) == 1 and type(test.ops[0]) in _SIGNS:
        return _compared(test.left, _SIGNS[type(test.ops[0])], test.comparators[0], names)
    return None


def _text(node: ast.expr) -> str | None:
    value = node.value if isinstance(node, ast.Constant) else None
    return value if isinstance(value, str) and re.fullmatch(r"\w+", value) else None


def _compared(left: ast.expr, sign: str, right: ast.expr, names: Mapping[str, ast.expr]) -> Markers | None:
    left, right = (names.get(each.id, each) if isinstance(each, ast.Name) else each for each in (left, right))
    one, other = (ast.unparse(each).lstrip("_") for each in (left, right))  # as in `import sys as _sys`
    if one in ("sys.version_info", "sys.version_info[:2]") and sign in ("<", ">="):
        version = re.fullmatch(r"\((\d), (\d+)(?:, 0)?\)", other)
        return _pair("python_version", sign, f"'{version[1]}.{version[2]}'") if version else None
    if one == "platform.processor()" and _text(right) == "arm":
        one, other = "platform.machine()", "'arm64'"
    if one in _VARIABLES and isinstance(right, (ast.Tuple, ast.List, ast.Set)) and sign.endswith("in"):
        texts = [_text(each) or "" for each in right.elts]
        return _pair(_VARIABLES[one], sign, f"'{' '.join(texts)}'") if all(texts) else None
    if sign in ("<", ">="):
        return None
    if one in _VARIABLES and _text(right):
        return _pair(_VARIABLES[one], sign, other)
    return _pair(one, sign, _VARIABLES[other]) if other in _VARIABLES and _text(left) else None


def _pair(left: str, sign: str, right: str) -> Markers:
    return f"{left} {sign} {right}", f"{left} {_OPPOSITES[sign]} {right}"
