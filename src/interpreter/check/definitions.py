"""Checks the use of a definition."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import reduce

from interpreter.check import collections, names
from interpreter.check.convert import as_many, as_value, is_collection
from interpreter.check.expressions import Expect, count_arguments, evaluate
from interpreter.check.scope import Names, Scope, is_cheap
from interpreter.check.values import Many, Nothing, Place, Rows, Thing, Value
from interpreter.diagnostics import RulesError
from interpreter.model import declarations as d
from interpreter.program import build as b
from interpreter.program import expressions as x
from interpreter.program.expressions import Expr
from interpreter.syntax import tree as s


def use(
    scope: Scope,
    define: d.Definition,
    node: s.Expression,
    arguments: Sequence[s.Expression],
    expect: Expect,
) -> Thing:
    if define.broken:
        raise RulesError
    count_arguments(node, define.name, define.parameters, arguments)
    if known := scope.unit.constants.get((define, expect)):
        return known
    given: Names = {}
    shared: list[x.Bind] = []
    for name, argument in zip(scope.unit.model.locals(define), arguments, strict=True):
        given[name] = thing = evaluate(scope, argument)
        if isinstance(thing, Value) and not is_cheap(thing.expr):
            shared.append(x.Bind(scope.unit.local(thing.expr.low, thing.expr.high), thing.expr))
            given[name] = Value(thing.type, b.load(shared[-1].var))
    scope.unit.used.add(define)
    within = scope.pure().entering(define.name, node.span, given)
    try:
        result = evaluate(within, define.value, expect)
    except RulesError as problem:
        note = ((node.span, f"`{define.name}` is used here"),)
        if not arguments or isinstance(problem, names.Ambiguous):
            raise
        raise RulesError(
            *(each._replace(notes=each.notes or note) for each in problem.diagnostics)
        ) from None
    if not arguments and not (scope.player and isinstance(scope.player.expr, x.Const)):
        return _as_table(scope, define, expect, result)
    if not shared or isinstance(result, Nothing):
        return result

    def bound(expr: Expr) -> Expr:
        return reduce(lambda e, bind: b.let(bind.var, bind.value, e), shared[::-1], expr)

    # A bot's draw must be made just once, and a place works its address out at each use.
    if isinstance(result, Place) and not any(scope.stream in bind.value.reads for bind in shared):
        return replace(result, base=bound(result.base), entry=result.entry and bound(result.entry))
    if is_collection(result):
        inner = as_many(scope, result, node)

        def rows(repeats: bool) -> Rows:
            clauses, each = inner.open(repeats)
            return Rows((*shared, *clauses), each)

        return replace(inner, open=rows, count=None, at=None, copies=None, domain=None)
    kind, expr = as_value(scope, result, node)
    return Value(kind, bound(expr))


def _as_table(scope: Scope, define: d.Definition, expect: Expect, result: Thing) -> Thing:
    """A computed list that never changes is worked out once, however often it is used."""
    if not isinstance(result, Many) or result.at or result.ascending or result.unordered:
        return result
    if (values := b.constants(*result.open(True))) is None:
        return result
    table = collections.listed(scope, result.type, [b.const(value) for value in values])
    scope.unit.constants[define, expect] = table
    return table
