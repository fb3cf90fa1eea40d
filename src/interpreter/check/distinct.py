"""A function that counts different values, by adding each to a list that lacks it or marking it.

That is `count(unique(...))`, which needs neither, and which engines know how to cut short.
"""

from __future__ import annotations

from dataclasses import replace

from interpreter.check import tree
from interpreter.check.groups import Group, OtherLoop, Reader, apart, for_loop, whole_store
from interpreter.check.scope import Scope
from interpreter.program import build as b
from interpreter.program import expressions as x
from interpreter.program.expressions import Binary, Clause, Const, Expr, Guard, Load, Range, Var
from interpreter.program.machine import Each, Store


def counted(scope: Scope, body: tree.Body) -> tree.Body | None:
    """The `return` alone, if these statements set up such a loop, run it, and return the count."""
    counter: Var | None
    match body:
        case [first, Store(counter, _, Const(0)), *nest] if counter.name:
            pass
        case [Store(counter, _, Const(0)), first, *nest] if counter.name:
            pass
        case [first, *nest]:
            counter = None
    match whole_store(first), for_loop(nest):
        case (met, Const(0), _), (_, _, _, [tree.Section(body=[Store() as result]) as last, end]):
            counter, nest = counter or met, nest[:-2]
        case _:
            return None
    if not _is_first(result.value, counter) or not isinstance(end, tree.Leave):
        return None
    try:
        groups = list(Reader(max(met.offset, counter.offset) + 1, ()).groups(nest, ()))
    except OtherLoop:
        return None
    if len(groups) != 1 or _tests_early(nest, met):
        return None
    if not (count := _count(scope, groups[0], met, counter)):
        return None
    return [replace(last, body=[replace(result, value=count)]), end]


def _is_first(node: Expr, var: Var) -> bool:
    """Whether it is the number, or the size of the list."""
    return isinstance(node, Load) and node.var is var and node.index is b.ZERO


def _tests_early(body: tree.Body, met: Var) -> bool:
    """Whether a `for` has the test in its head, and so makes it before its first pass."""
    for statement in body:
        match statement:
            case Each(clauses) if met in b.free(clauses):
                return True
            case tree.When(_, then, otherwise) if _tests_early([*then, *otherwise], met):
                return True
            case tree.Section(body=inner) if _tests_early(inner, met):
                return True
    return False


def _count(scope: Scope, group: Group, met: Var, counter: Var) -> Expr | None:
    rows, stores = group.rows, sorted(group.stores, key=lambda store: store.var is not counter)
    match stores:
        case [Store(var, Const(0), more), Store(other, index, value)] if var is counter:
            is_marked = met is not counter and b.is_true(value)
        case _:
            return None
    if other is not met or group.leaves or apart(more, b.load(counter), ()) != 1:
        return None
    if not is_marked and not (met is counter and _is_first(index, met)):
        return None
    each, lacks = (index, _is_unmarked) if is_marked else (value, _is_unlisted)
    tests = [i for i, row in enumerate(rows) if lacks(row, each, met, group)]
    if not tests or any(isinstance(row, x.Loop) for row in rows[tests[-1] :]):
        return None
    source = b.source([row for i, row in enumerate(rows) if i not in tests], each)
    if (
        any(isinstance(row, x.While | x.Tally) for row in rows)
        or not (source.reads.isdisjoint((met, counter)) and b.is_idle(source))
        or each.high - each.low >= more.high
    ):
        return None
    var = scope.unit.local(each.low, each.high)
    return b.fold("sum", [x.Among(var, b.const(var.low), b.const(var.high), source)])


def _is_unmarked(row: Clause, place: Expr, met: Var, group: Group) -> bool:
    match row:
        case Guard(Binary("==", Load(var, index), Const(0))) if var is met and b.is_idle(index):
            return apart(index, place, group.rows) == 0
    return False


def _is_unlisted(row: Clause, value: Expr, met: Var, group: Group) -> bool:
    match row:
        case Guard(Binary("==", x.Fold("any", (Range(i, Const(0), last), Guard(test))), Const(0))):
            entry = b.load(met, b.plus(b.load(i), 1))
        case _:
            return False
    match last, test:
        case Binary("+", size, Const(-1)), Binary("==", listed, wanted) if _is_first(size, met):
            is_same = apart(wanted, value, group.rows) == 0 and b.is_idle(wanted)
            return is_same and apart(listed, entry, ()) == 0
    return False
