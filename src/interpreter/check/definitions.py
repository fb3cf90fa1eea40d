"""Checks the use of a definition.

A small one is written out in place, where constants fold and ranges stay tight. One that turns out
large becomes a function from then on, if it gives a single value.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import reduce
from typing import NamedTuple

from interpreter.check import collections, enclosing, names, returning
from interpreter.check.convert import as_many, as_value, is_collection
from interpreter.check.expressions import Expect, count_arguments, evaluate
from interpreter.check.frames import frame_for
from interpreter.check.scope import Names, Scope, Sight, is_cheap
from interpreter.check.values import Many, Nothing, Place, Rows, Thing, Value
from interpreter.diagnostics import RulesError, Span
from interpreter.model import declarations as d
from interpreter.model.binding import Local
from interpreter.program import build as b
from interpreter.program import expressions as x
from interpreter.program.expressions import Expr
from interpreter.syntax import tree as s

LARGE = 300  # operations
DEAR = 20_000  # loop steps at worst; a cheaper collection is quicker worked out at each use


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
    unit = scope.unit
    things = [evaluate(scope, argument) for argument in arguments]
    given: Names = dict(zip(unit.model.locals(define), things, strict=True))
    unit.used.add(define)
    within = scope.pure().entering(".".join(define.path[1::2]), node.span, {})

    def body(inside: Scope) -> Thing:
        try:
            if define.do:
                return returning.function(inside, define, expect)
            return evaluate(inside, define.value, expect)
        except RulesError as problem:
            note = ((node.span, f"`{define.name}` is used here"),)
            if not arguments or isinstance(problem, names.Ambiguous):
                raise
            noted = (each._replace(notes=each.notes or note) for each in problem.diagnostics)
            raise RulesError(*noted) from None

    is_function = define in unit.large and all(map(_can_be_passed, things))
    if is_function and (applied := _applied(within, define, given, node, body, expect)):
        return applied
    shared: list[x.Bind] = []
    for name, thing in given.items():
        if isinstance(thing, Value) and not is_cheap(thing.expr):
            shared.append(x.Bind(unit.local(thing.expr.low, thing.expr.high), thing.expr))
            given[name] = Value(thing.type, b.load(shared[-1].var))
        elif isinstance(thing, Many) and _is_reused(name) and (once := _once(scope, thing, node)):
            shared.append(once[0])
            given[name] = once[1]
    operations, result = unit.operations, body(within.naming(given))
    if unit.operations - operations > LARGE and isinstance(result, Value):
        unit.large.add(define)
    is_seated = define.path[0] == "bots" or (
        scope.player and isinstance(scope.player.expr, x.Const)
    )
    if not arguments and not is_seated:
        return _as_table(scope, define, expect, result)
    if not shared or isinstance(result, Nothing):
        return result

    def bound(expr: Expr) -> Expr:
        if any(x.gives(bind.value) for bind in shared):
            return b.fold("first", shared, expr, expr.low)
        return reduce(lambda e, bind: b.let(bind.var, bind.value, e), shared[::-1], expr)

    # A bot's draw must be made just once, and a place works its address out at each use.
    if isinstance(result, Place) and not any(scope.stream in bind.value.reads for bind in shared):
        base, entry = bound(result.base), result.entry and bound(result.entry)
        return replace(result, base=base, entry=entry, within=None)
    if is_collection(result):
        inner = as_many(scope, result, node)
        if prepare := inner.prepare:

            def prepare_all() -> tuple[tuple[x.Clause, ...], Many]:
                first, ready = prepare()
                return (*shared, *first), ready

            return collections.prepared(inner, prepare_all)

        def rows(repeats: bool) -> Rows:
            clauses, each = inner.open(repeats)
            return Rows((*shared, *clauses), each)

        return replace(inner, open=rows, count=None, at=None, copies=None, domain=None)
    kind, expr = as_value(scope, result, node)
    return Value(kind, bound(expr))


def _is_reused(name: object) -> bool:
    return isinstance(name, Local) and name.reads > 1


def _once(scope: Scope, many: Many, node: s.Node) -> tuple[x.Bind, Many] | None:
    """Makes a copy of a dear collection, unless doing so beforehand could bring on a fault."""
    if many.at or scope.unit.constraining or many.most > scope.unit.limits.cells:
        return None
    whole = b.source(*many.open(True))
    if whole.cost <= DEAR or not whole.reads or not b.is_idle(whole):
        return None
    inside = enclosing.opened(scope)
    kept = collections.Kept.room(inside, many, node.span)
    kept.fill(inside, replace(many, open=lambda _: Rows(whole.clauses, whole.value)))
    return enclosing.filled(scope, inside, many, kept)


def _can_be_passed(thing: Thing) -> bool:
    """A function's arguments are worked out first, which must not bring on a fault."""
    if isinstance(thing, Value):
        return not (thing.expr.may_fault and is_cheap(thing.expr))
    if isinstance(thing, Place):
        return not thing.base.may_fault and all(v.role != "stream" for v in thing.base.reads)
    return isinstance(thing, Nothing) or b.constants(*thing.open(True)) is not None


class _Function(NamedTuple):
    result: Thing
    secrets: list[tuple[Span, str]]
    fits: bool
    made: list[x.Function]  # one, once its parameters are known


def _applied(
    scope: Scope,
    define: d.Definition,
    given: Names,
    node: s.Node,
    body: Callable[[Scope], Thing],
    expect: Expect,
) -> Value | None:
    """None if it gives no single value here."""

    def check(inside: Scope) -> _Function:
        sight = inside.sight and Sight(inside.sight.seat, inside.sight.refuser)
        result = body(inside.but(sight=sight))
        return _Function(result, sight.secrets if sight else [], bool(sight and sight.fits), [])

    frame, use = frame_for(scope, define, given, node.span, check, expect)
    result, secrets, fits, made = frame.body
    if not isinstance(result, Value):
        return None
    if scope.sight:
        scope.sight.secrets += secrets[:1]
        scope.sight.fits |= fits
    if isinstance(result.expr, x.Const) and not any(each.may_fault for each in use.values):
        return result
    skipped = use.passes_player and not frame.reads_player
    if not made:
        made.append(x.Function(define.name, tuple(frame.slots[skipped:]), result.expr))
    return Value(result.type, b.apply(made[0], use.values[skipped:]))


def _as_table(scope: Scope, define: d.Definition, expect: Expect, result: Thing) -> Thing:
    """A computed list that never changes is worked out once, however often it is used."""
    if not isinstance(result, Many) or result.at or result.ascending or result.unordered:
        return result
    if (values := b.constants(*result.open(True))) is None:
        return result
    table = collections.listed(scope, result.type, [b.const(value) for value in values])
    scope.unit.constants[define, expect] = table
    return table
