"""A function that adds each value to a list that lacks it, and returns how many there are.

That is `count(unique(...))`, which needs no list, and which engines know how to cut short.
"""

from __future__ import annotations

from dataclasses import replace

from interpreter.check import tree
from interpreter.check.groups import Group, OtherLoop, Reader, apart, for_loop, whole_store
from interpreter.check.scope import Scope
from interpreter.program import build as b
from interpreter.program import expressions as x
from interpreter.program.expressions import Binary, Clause, Const, Expr, Guard, Load, Range, Var
from interpreter.program.machine import Store


def counted(scope: Scope, body: tree.Body) -> tree.Body | None:
    """The `return` alone, if these statements are a new list, such a loop, and that."""
    match whole_store(body[0]), for_loop(body[1:]):
        case (found, Const(0), _), (_, _, _, [tree.Section(body=[Store() as result]) as last, end]):
            if not _is_size(result.value, found) or not isinstance(end, tree.Leave):
                return None
        case _:
            return None
    try:
        groups = list(Reader(found.offset, ()).groups(body[1:-2], ()))
    except OtherLoop:
        return None
    if len(groups) != 1 or not (count := _count(scope, groups[0], found)):
        return None
    return [replace(last, body=[replace(result, value=count)]), end]


def _is_size(node: Expr, found: Var) -> bool:
    return isinstance(node, Load) and node.var is found and node.is_size


def _count(scope: Scope, group: Group, found: Var) -> Expr | None:
    match group:
        case rows, [Store(one), Store(other, Load(size, Const(0)), value)], None, _ if (
            one is other is size is found
        ):
            others = [row for row in rows if not _lacks(row, value, found, group)]
        case _:
            return None
    if any(isinstance(row, x.While | x.Tally) for row in rows):
        return None
    source, has_room = b.source(others, value), value.high - value.low + 1 < found.size
    if len(others) == len(rows) or found in source.reads or not (has_room and b.is_idle(source)):
        return None
    each = scope.unit.local(value.low, value.high)
    return b.fold("sum", [x.Among(each, b.const(each.low), b.const(each.high), source)])


def _lacks(row: Clause, value: Expr, found: Var, group: Group) -> bool:
    """Whether it tests `value not in found`."""
    match row:
        case Guard(Binary("==", x.Fold("any", (Range(i, Const(0), last), Guard(test))), Const(0))):
            entry = b.load(found, b.plus(b.load(i), 1))
        case _:
            return False
    match last, test:
        case Binary("+", size, Const(-1)), Binary("==", listed, wanted) if _is_size(size, found):
            return apart(listed, entry, ()) == 0 and apart(wanted, value, group.rows) == 0
    return False
