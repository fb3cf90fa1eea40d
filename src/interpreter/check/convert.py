"""Turns what an expression stands for into what its context needs, or says why it cannot."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from interpreter.check import collections, pitfalls
from interpreter.check.scope import Scope
from interpreter.check.values import Many, Nothing, Place, Rows, Thing, Value
from interpreter.diagnostics import RulesError, error
from interpreter.program import build as b
from interpreter.program import types as t
from interpreter.program.expressions import Const, Expr, Guard, Range
from interpreter.syntax import tree as s


def quoted(node: s.Node) -> str:
    text = " ".join(node.text.split())
    return f"`{text}`" if 0 < len(text) <= 48 else "this"


def describe(thing: Thing) -> str:
    if isinstance(thing, Nothing):
        return "none"
    return "a collection" if isinstance(thing, Many) else str(thing.type)


def mismatch(node: s.Node, thing: Thing, wanted: object, hint: str = "") -> RulesError:
    if not hint and isinstance(thing, Place) and isinstance(thing.type, t.Per):
        hint = f"pick one entry with `{node.text}[...]`"
    elif not hint and is_collection(thing):
        hint = "reduce it with `count`, `any`, `all`, `sum`, `min`, `max` or `first`"
    message = f"{quoted(node)} is {describe(thing)}, but {wanted} belongs here"
    return error(node.span, message, hint or "check which name you meant")


def number(expr: Expr) -> Value:
    return Value(t.Number(expr.low, expr.high), expr)


def is_collection(thing: Thing) -> bool:
    return isinstance(thing, Many) or (
        isinstance(thing, Place) and not isinstance(thing.type, t.Scalar)
    )


def as_value(scope: Scope, thing: Thing, node: s.Node) -> Value:
    if isinstance(thing, Value):
        return thing
    if isinstance(thing, Place) and isinstance(thing.type, t.Scalar):
        stored = b.load(thing.var, thing.base, t.stored_range(thing.type))
        visible = scope.looks_at(thing, node, maskable=True)
        if b.is_true(visible):
            return Value(thing.type, stored)
        return Value(t.optional(thing.type), b.choose(visible, stored, b.const(thing.type.none)))
    if isinstance(thing, Nothing):
        hint = "`none` can be stored in, or compared with, an `optional` value"
        raise error(node.span, "nothing here says what kind of `none` this is", hint)
    raise mismatch(node, thing, "a single value")


def present(scope: Scope, value: Value, node: s.Node) -> Value:
    """The value, which faults if it is `none`."""
    if not isinstance(value.type, t.Maybe):
        return value
    pitfalls.missing_attribute(scope, value, node)
    site = scope.site(node.span, f"{quoted(node)} is none here", "test it with `!= none` first")
    return Value(value.type.of, b.check(value.expr, value.type.low, value.type.high, site))


def alike(one: t.Scalar, other: t.Scalar) -> bool:
    one, other = t.plain(one), t.plain(other)
    return one == other or (isinstance(one, t.Number) and isinstance(other, t.Number))


def retype(scope: Scope, thing: Thing, wanted: t.Scalar, node: s.Node) -> Value:
    """A value of the same kind as `wanted`, though it may be `none` or out of its range."""
    kind = t.plain(wanted)
    if isinstance(thing, Nothing):
        return Value(t.Maybe(kind), b.const(kind.none))
    if is_collection(thing):
        raise mismatch(node, thing, kind)
    value = as_value(scope, thing, node)
    if alike(value.type, kind):
        return value
    hint = ""
    if isinstance(kind, t.Items) and isinstance(value.type, t.Number):
        if isinstance(value.expr, Const) and str(value.expr.value) in kind.index:
            return Value(kind, b.const(kind.index[str(value.expr.value)]))
        if isinstance(value.expr, Const) and not scope.reached and kind.names[0].isdigit():
            return Value(kind, b.ZERO)  # such as seat 3, behind `if players > 2`
        hint = f"`{kind.name}(n)` is the nth {kind.name}, from 1 to {len(kind.names)}"
    elif isinstance(kind, t.Number):
        is_item = isinstance(t.plain(value.type), t.Items)
        hint = "an item's place is its `.number`" if is_item else "write `1 if test else 0`"
    elif isinstance(kind, t.Items) and isinstance(own := t.plain(value.type), t.Items):
        named = (name for name, (of, _) in kind.attributes.items() if t.plain(of) == own)
        hint = next((f"{kind} has {own} as its `.{name}`" for name in named), "")
    elif isinstance(kind, t.Bool):
        against = "none" if isinstance(value.type, t.Maybe) else "..."
        hint = f"compare it with something, as in `{node.text} != {against}`"
    raise mismatch(node, thing, kind, hint)


def as_type(scope: Scope, thing: Thing, wanted: t.Scalar, node: s.Node) -> Expr:
    """An expression whose result is sure to be of the type."""
    if isinstance(thing, Nothing) and not isinstance(wanted, t.Maybe):
        raise mismatch(node, thing, wanted, "only an `optional` type can hold `none`")
    value = retype(scope, thing, wanted, node)
    if not isinstance(wanted, t.Maybe):
        value = present(scope, value, node)
    if wanted.low <= value.type.low and value.type.high <= wanted.high:
        return value.expr
    outside = f"outside {wanted.low}..{wanted.high}"
    hint = "widen the range, or keep within it by a requirement, `min` or `max`"
    if isinstance(node, s.Number) and scope.reached:
        raise error(node.span, f"{node.text} is {outside}", hint)
    site = scope.site(node.span, f"{quoted(node)} comes to $value, which is {outside}", hint)
    if not isinstance(value.type, t.Maybe):
        return b.check(value.expr, wanted.low, wanted.high, site)
    none = b.const(wanted.none)
    return scope.share(
        value.expr,
        lambda v: b.choose(b.equal(v, none), none, b.check(v, wanted.low, wanted.high, site)),
    )


def join(kinds: Sequence[t.Scalar]) -> t.Scalar:
    """The smallest type that holds all of these, which are alike."""
    kind = t.plain(kinds[0])
    if isinstance(kind, t.Number):
        kind = t.Number(min(k.low for k in kinds), max(k.high for k in kinds))
    return t.Maybe(kind) if any(isinstance(k, t.Maybe) for k in kinds) else kind


def entry(place: Place, index: Expr) -> Place:
    """One entry of a `per` variable, for an index known to be in range."""
    assert isinstance(place.type, t.Per)
    offset = b.times(b.plus(index, -place.type.index.low), t.cells(place.type.of))
    outermost = index if place.entry is None else place.entry
    return replace(place, type=place.type.of, base=b.plus(place.base, offset), entry=outermost)


def size_of(place: Place) -> Expr:
    assert isinstance(place.type, t.Pile | t.List)
    return b.size(place.var, place.base, place.type.capacity)


def as_many(scope: Scope, thing: Thing, node: s.Node) -> Many:
    if isinstance(thing, Many):
        return thing
    if not isinstance(thing, Place) or isinstance(thing.type, t.Scalar):
        hint = "a collection is a component, a range, a pile, a list or a `for` expression"
        if isinstance(thing, Value) and isinstance(thing.type, t.Number):
            hint = (
                "write `everyone`"
                if node.text == "players"
                else f"to count, write `1..{node.text}`"
            )
        raise mismatch(node, thing, "a collection", hint)
    place, kind = thing, thing.type
    if isinstance(kind, t.Per):
        return _entries(scope, place, kind, node)
    scope.looks_at(place, node)
    if isinstance(kind, t.Pile):
        return _pile(scope, place, kind)
    within = t.stored_range(kind.of)
    return collections.indexed(
        scope,
        kind.of,
        size_of(place),
        lambda i: b.load(place.var, b.plus(b.plus(place.base, i), 1), within),
    )


def _entries(scope: Scope, place: Place, kind: t.Per, node: s.Node) -> Many:
    if not isinstance(kind.of, t.Scalar):
        raise mismatch(node, place, "a collection of single values")

    def at(i: Expr) -> Value:
        return as_value(scope, entry(place, b.plus(i, kind.index.low)), node)

    each = at(b.load(scope.unit.local(0, t.width(kind.index) - 1))).type
    values = collections.indexed(scope, each, b.const(t.width(kind.index)), lambda i: at(i).expr)
    return replace(values, keys=kind.index)


def _pile(scope: Scope, place: Place, kind: t.Pile) -> Many:
    def copies(value: Expr) -> Expr:
        cell = b.plus(b.plus(place.base, value), 1 - kind.of.low)
        return b.load(place.var, cell, (0, kind.capacity))

    def rows(repeats: bool) -> Rows:
        (each,), value = collections.whole(scope, kind.of).open(False)
        if repeats:
            copy = Range(scope.unit.local(1, kind.capacity), b.ONE, copies(value))
            return Rows((each, copy), value)
        return Rows((each, Guard(b.binary("!=", copies(value), b.ZERO))), value)

    return Many(kind.of, kind.capacity, rows, True, size_of(place), copies=copies, unordered=True)


def contents(scope: Scope, thing: Thing, wanted: t.Scalar, node: s.Node) -> Many:
    """What goes into a pile or comes out of it. Amounts stand for so many of each item."""
    amounts, is_seat = thing, wanted is scope.unit.player
    if not (
        isinstance(amounts, Many)
        and isinstance(amounts.type, t.Number)
        and isinstance(wanted, t.Items)
        and amounts.keys is wanted
        and not is_seat  # `order = points` is a slip
    ):
        return one_or_many(scope, thing, wanted, node)
    items, most = collections.whole(scope, wanted), max(0, amounts.type.high)

    def rows(repeats: bool) -> Rows:
        clauses, item = items.open(False)
        copy = Range(scope.unit.local(1, max(1, most)), b.ONE, collections.at(scope, amounts, item))
        return Rows((*clauses, copy), item)

    return Many(wanted, min(items.most * most, collections.MOST_VALUES), rows)


def one_or_many(scope: Scope, thing: Thing, wanted: t.Scalar, node: s.Node) -> Many:
    """A collection whose values are sure to be of the type. One value is a collection of one."""
    if not is_collection(thing):
        pitfalls.number_for_seats(scope, wanted, node)
        return collections.listed(scope, wanted, [as_type(scope, thing, wanted, node)])
    many = as_many(scope, thing, node)
    if many.type == wanted:
        return many
    names_items = isinstance(many.type, t.Number) and isinstance(t.plain(wanted), t.Items)
    if names_items and (known := b.constants(*many.open(True))) is not None:
        items = [as_type(scope, number(b.const(each)), wanted, node) for each in known]
        return collections.listed(scope, wanted, items)
    return collections.mapped(
        many, wanted, lambda each: as_type(scope, Value(many.type, each), wanted, node)
    )
