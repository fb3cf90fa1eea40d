"""Demands that a value be known before play."""

from __future__ import annotations

from interpreter.check import convert
from interpreter.check.values import Many
from interpreter.diagnostics import error
from interpreter.program import build as b
from interpreter.program.expressions import Const, Expr
from interpreter.syntax import tree as s


def fixed(expr: Expr, node: s.Expression) -> int:
    if not isinstance(expr, Const):
        raise _not_fixed(node)
    return expr.value


def fixed_values(source: Many, node: s.Expression) -> list[int]:
    if (known := b.constants(*source.open(True))) is None:
        raise _not_fixed(node)
    return known


def _not_fixed(node: s.Expression) -> Exception:
    message = f"{convert.quoted(node)} must have a value that is known, and fits, before play"
    return error(node.span, message, "use numbers, items, parameters and `players`")
