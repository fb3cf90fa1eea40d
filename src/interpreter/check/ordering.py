"""Puts collections in order: `sorted`, `best`, and one after another with `+`."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace

from interpreter.check import collections, comprehensions, convert, enclosing, tree
from interpreter.check import expressions as e
from interpreter.check.collections import Kept
from interpreter.check.scope import Scope
from interpreter.check.values import Many, Rows, Thing, Value
from interpreter.diagnostics import Span, error
from interpreter.program import build as b
from interpreter.program import types as t
from interpreter.program.expressions import Clause, Expr, Guard
from interpreter.program.machine import Each, Store
from interpreter.syntax import tree as s


def _ranked(
    scope: Scope, call: s.Call, node: s.Comprehension, repeats: bool
) -> tuple[tuple[Clause, ...], Value, list[Value]]:
    """The rows of a `for` expression with `by`, its value, and its keys."""
    assert node.by
    inner, clauses, _ = comprehensions.clauses_of(scope, node.clauses, repeats)
    value, keys = e.value(inner, node.element), []
    for key in (node.by.items if isinstance(node.by, s.Listing) else ()) or (node.by,):
        keys.append(convert.present(scope, e.value(inner, key), key))
    if scope.stream in b.free(clauses, *(key.expr for key in keys)):  # they are gone through twice
        hint = "leave chance out of it; `prefers` already breaks ties at random"
        raise error(call.span, f"`{call.callee.text}` cannot rank or filter by chance", hint)
    return clauses, value, keys


def best(scope: Scope, call: s.Call, node: s.Expression) -> Thing:
    if not isinstance(node, s.Comprehension) or node.by is None:
        hint = "write `best(x for x in C by score)`"
        raise error(node.span, "`best` needs to know what makes a value good", hint)
    every, (kind, each), keys = _ranked(scope, call, node, False)

    def among(clauses: tuple[Clause, ...], keys: Sequence[Value]) -> Expr:
        if not keys:
            return b.fold("first", clauses, each, kind.none)
        rank = keys[0].expr
        return scope.share(
            b.fold("max", clauses, rank, rank.low),
            lambda top: among((*clauses, Guard(b.equal(rank, top))), keys[1:]),
        )

    return Value(t.optional(kind), among(every, keys))


def in_order(scope: Scope, call: s.Call, node: s.Expression) -> Thing:
    if not isinstance(node, s.Comprehension) or node.by is None:
        return ascending(scope, e.many(scope, node), call.span)

    def columns() -> list[Many]:
        clauses, value, keys = _ranked(scope, call, node, True)
        most = min(b.extent(clauses)[0], _most(scope, node))
        return [_column(kind, most, Rows(clauses, expr)) for kind, expr in (value, *keys)]

    return _sorted(scope, columns, call.span)


def _most(scope: Scope, node: s.Comprehension) -> int:
    """The loops over a pile could make far more rows than it has room for."""
    return e.many(scope, replace(node, by=None)).most


def _column(kind: t.Scalar, most: int, rows: Rows) -> Many:
    return Many(kind, most, lambda repeats: rows)


def ascending(scope: Scope, source: Many, span: Span) -> Many:
    return _sorted(scope, lambda: [source], span)


def _sorted(scope: Scope, columns: Callable[[], list[Many]], span: Span) -> Many:
    """The first column by the others, or else by itself. Each value goes straight to its place,
    which is the number of those that come before it."""

    def make() -> tuple[Scope, Many, Kept]:
        inside, sources = enclosing.opened(scope), columns()
        outline = replace(sources[0], unordered=False, keys=None)
        copies = [Kept.room(inside, source, span) for source in sources]
        for copy, source in zip(copies, sources, strict=True):
            copy.fill(inside, source)
        if outline.ascending:
            return inside, outline, copies[0]
        kept, length = Kept.room(inside, outline, span), b.load(copies[0].length)
        places = collections.indexed(scope, t.NUMBER, length, lambda i: i)
        (each, i), (others, j) = places.open(True), places.open(True)
        earlier = b.binary("<", j, i)
        for key in copies[:0:-1] or copies:
            own, other = b.load(key.values, i), b.load(key.values, j)
            earlier = b.choose(b.equal(other, own), earlier, b.binary("<", other, own))
        place = b.fold("sum", (*others, Guard(earlier)))
        place = b.binary("min", place, b.const(kept.values.size - 1))
        placing = Store(kept.values, place, b.load(copies[0].values, i))
        inside.emit(Each(each, (placing,)), Store(kept.length, b.ZERO, length))
        return inside, outline, kept

    return enclosing.collection(scope, make)


def either(scope: Scope, span: Span, test: Expr, one: Many, other: Many, kind: t.Scalar) -> Many:
    """`one if test else other`."""

    def at(i: Expr) -> Expr:
        found = [
            collections.at(scope, side, b.binary("min", i, b.const(side.most - 1)))
            for side in (one, other)
            if side.most
        ] or [b.ZERO]
        return b.choose(test, found[0], found[-1])

    def make() -> tuple[Scope, Many, Kept]:
        inside, arms = enclosing.opened(scope), tree.When(test, [], [])
        kept = Kept.room(inside, outline, span)
        kept.fill(inside.into(arms.then, span), one)
        kept.fill(inside.into(arms.otherwise, span), other)
        inside.emit(arms)
        return inside, outline, kept

    keys, unordered = one.keys if one.keys == other.keys else None, one.unordered or other.unordered
    outline = Many(kind, max(one.most, other.most), one.open, unordered=unordered, keys=keys)
    if not (one.at and other.at):  # each place would take a loop of its own
        return enclosing.collection(scope, make)
    length = b.choose(test, collections.count(one), collections.count(other))
    return replace(collections.indexed(scope, kind, length, at), unordered=unordered, keys=keys)


def joined(scope: Scope, node: s.Arithmetic, one: Many, other: Many) -> Many:
    if not convert.alike(one.type, other.type):
        if isinstance(one.type, t.Number):  # `[1, 2]` may name items, and `[]` is of any type
            one = convert.one_or_many(scope, one, other.type, node.left)
        else:
            other = convert.one_or_many(scope, other, one.type, node.right)
        for side in (one, other):
            side.open(False)  # which is where a value of another kind shows
    if not one.most or not other.most:
        return one if one.most else other
    kind, most = convert.join([one.type, other.type]), one.most + other.most
    unordered = one.unordered or other.unordered
    if one.at and other.at and most <= collections.MOST_VALUES:
        split = collections.count(one)

        def at(i: Expr) -> Expr:
            beyond = b.binary("max", b.binary("-", i, split), b.ZERO)
            first, second = (
                collections.at(scope, side, b.binary("min", place, b.const(side.most - 1)))
                for side, place in ((one, i), (other, beyond))
            )
            return b.choose(b.binary("<", i, split), first, second)

        both = collections.indexed(scope, kind, b.plus(split, collections.count(other)), at)
        return replace(both, unordered=unordered)

    def make() -> tuple[Scope, Many, Kept]:
        inside = enclosing.opened(scope)
        outline = Many(kind, most, one.open, unordered=unordered)
        kept = Kept.room(inside, outline, node.span)
        kept.fill(inside, replace(one, most=most))
        kept.extend(inside, replace(other, most=most))
        return inside, outline, kept

    return enclosing.collection(scope, make)
