"""Checks the measures. One that is a collection becomes a measure for each seat or item."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import product
from math import prod

from interpreter.check import collections, convert
from interpreter.check import expressions as e
from interpreter.check.scope import Scope
from interpreter.check.values import Place, Thing, Value
from interpreter.diagnostics import error
from interpreter.limits import MEASURE_ENTRIES
from interpreter.program import build as b
from interpreter.program import types as t
from interpreter.program.expressions import Expr, Function, Var
from interpreter.program.machine import Query
from interpreter.syntax import tree as s

Axis = tuple[t.Plain, Var, list[int]]


def measure(scope: Scope, name: str, node: s.Expression) -> Iterator[Query]:
    axes, (kind, value) = (_for_each if isinstance(node, s.Comprehension) else _whole)(scope, node)
    if not axes:
        yield Query(name, node.span, kind, value)
        return
    if prod(len(values) for _, _, values in axes) > MEASURE_ENTRIES:
        message = f"this measure has more than {MEASURE_ENTRIES:,} entries"
        raise error(node.span, message, "measure fewer things, or their sum")
    function = Function(name, tuple(var for _, var, _ in axes), value)
    for values in product(*(values for _, _, values in axes)):
        entry = tuple((of, each) for (of, _, _), each in zip(axes, values, strict=True))
        label = name + "".join(f"[{of.show(each)}]" for of, each in entry)
        applied = b.apply(function, [*map(b.const, values)])
        yield Query(label, node.span, kind, applied, entry=entry)


def _single(scope: Scope, thing: Thing, node: s.Expression) -> Value:
    """A number or a truth value, which may be `none`."""
    kind = e.element_type(thing)
    if kind == t.BOOL or (isinstance(kind, t.Maybe) and not isinstance(kind.of, t.Items)):
        return convert.as_value(scope, thing, node)
    return Value(t.NUMBER, convert.as_type(scope, thing, t.NUMBER, node))


def _axis(scope: Scope, kind: t.Plain, values: list[int]) -> Axis:
    return kind, scope.unit.local(kind.low, kind.high), values


def _whole(scope: Scope, node: s.Expression) -> tuple[list[Axis], Value]:
    """A single value, or a `per` variable."""
    thing, axes = e.evaluate(scope, node), []
    while isinstance(thing, Place) and isinstance(thing.type, t.Per):
        axes.append(_axis(scope, thing.type.index, t.values(thing.type.index)))
        thing = convert.entry(thing, b.load(axes[-1][1]))
    if convert.is_collection(thing):
        hint = "`count` or `sum` it; for a figure for each, write `... for x in Component` here"
        raise convert.mismatch(node, thing, "a number", hint)
    return axes, _single(scope, thing, node)


def _for_each(scope: Scope, node: s.Expression) -> tuple[list[Axis], Value]:
    """Where an `if` fails, the entry is `none`."""
    assert isinstance(node, s.Comprehension)
    axes: list[Axis] = []
    counts: Expr = b.TRUE
    if node.by or any(each.word == "while" for c in node.clauses for each in c.filters):
        raise error(node.span, "a measure for each takes no `by` or `while`", "use `if`")
    for clause in node.clauses:
        source = collections.unique(scope, e.many(scope, clause.source))
        kind = t.plain(source.type)
        if (values := b.constants(*source.open(True))) is None:
            message = (
                f"a measure for each needs to know {convert.quoted(clause.source)} before play"
            )
            hint = "loop over a component, and narrow it with `if`; or write `sum(...)` around it"
            raise error(clause.source.span, message, hint)
        axes.append(_axis(scope, kind, values))
        each = Value(kind, b.load(axes[-1][1]))
        scope = scope.naming({scope.unit.model.local(clause.name): each})
        for test in clause.filters:
            counts = b.both(counts, e.truth(scope, test.test))
    value = _single(scope, e.evaluate(scope, node.element), node.element)
    if b.is_true(counts):
        return axes, value
    return axes, Value(
        t.optional(value.type), b.choose(counts, value.expr, b.const(value.type.none))
    )
