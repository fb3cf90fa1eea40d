"""Amounts: a number for each item of a component, such as a cost in several resources.

They are collections with `keys`, like the values of a `per` variable, and are added, subtracted
and compared entry by entry.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace

from interpreter.check import collections, convert, names, piles
from interpreter.check import expressions as e
from interpreter.check.constants import fixed
from interpreter.check.scope import Scope
from interpreter.check.values import Many, Place, Thing, Value
from interpreter.diagnostics import error, suggest
from interpreter.model import declarations as d
from interpreter.program import build as b
from interpreter.program import types as t
from interpreter.program.expressions import Expr, Guard
from interpreter.program.machine import Each, Store
from interpreter.syntax import tree as s

Combine = Callable[[Expr, Expr], Expr]


def keys_of(thing: Thing) -> t.Plain | None:
    """What the thing has a number for each of, if it is amounts."""
    match thing:
        case Place(type=t.Per(t.Number(), index)):
            return index
        case Many(type=t.Number()):
            return thing.keys
    return None


def keyed(scope: Scope, keys: t.Plain, get: Callable[[Expr], Expr]) -> Many:
    """`get` takes a place from 0."""
    sample = get(b.load(scope.unit.local(0, t.width(keys) - 1)))
    kind = t.Number(sample.low, sample.high)
    return replace(collections.indexed(scope, kind, b.const(t.width(keys)), get), keys=keys)


def home(scope: Scope, words: Sequence[s.Word]) -> t.Items:
    """The component that has all these items. Of several, one that state counts things by."""
    model, found = scope.unit.model, list[d.Component | d.Parameter]()
    for word in words:
        if (item := model.names.items.get(word.text)) is None:
            hint = suggest(word.text, model.names.items, "declare it under `components`")
            raise error(word.span, f"no component has an item `{word.text}`", hint)
        if not (left := [each for each in item.homes if each in found or not found]):
            hint = "amounts count the items of one component"
            raise error(word.span, f"`{found[0].name}` has no item `{word.text}`", hint)
        found = left
    types = (part for each in model.state.values() for part in each.type.walk())
    counted = {p.index.text for p in types if isinstance(p, s.Per) and isinstance(p.of, s.Range)}
    return names.items_of(scope, max(found, key=lambda each: each.name in counted), words[0])


def row(scope: Scope, node: s.Amounts, keys: t.Items) -> list[Expr]:
    given: dict[str, Expr] = {}
    for key, value in zip(node.keys, node.values, strict=True):
        if key.text not in keys.index:
            hint = suggest(key.text, keys.names)
            raise error(key.span, f"`{keys.name}` has no item `{key.text}`", hint)
        if key.text in given:
            raise error(key.span, f"`{key.text}` is written twice", "join the two")
        given[key.text] = e.integer(scope.pure(), value)
    scope.unit.spend(len(keys.names) // 8, node)
    return [given.get(name, b.ZERO) for name in keys.names]


def known_row(scope: Scope, node: s.Amounts, keys: t.Plain, kind: t.Number) -> list[int]:
    """Amounts that must be known before play."""
    if not isinstance(keys, t.Items):
        raise error(node.span, "amounts count the items of a component", "write a `[list]`")
    found = [each.low for each in row(scope, node, keys)]
    for key, value in zip(node.keys, node.values, strict=True):
        found[keys.index[key.text]] = fixed(e.typed(scope, value, kind), value)
    if not kind.low <= min(found) <= max(found) <= kind.high:
        message = f"what is left out counts as 0, which is outside {kind.low}..{kind.high}"
        raise error(node.span, message, "give an amount for each item")
    return found


def literal(scope: Scope, node: s.Amounts, keys: t.Items | None = None) -> Many:
    if not node.keys and keys is None:
        raise error(node.span, "these amounts are empty", "write 0")
    keys = keys or home(scope, node.keys)
    values = row(scope, node, keys)
    kind = t.Number(min(each.low for each in values), max(each.high for each in values))
    return replace(collections.listed(scope, kind, values), keys=keys)


def _entries(
    scope: Scope, thing: Thing, node: s.Expression, keys: t.Plain
) -> Callable[[Expr], Expr]:
    """A pile counts as the amounts of what it holds."""
    if isinstance(node, s.Amounts) and isinstance(keys, t.Items):
        thing = literal(scope, node, keys)
    if isinstance(thing, Place) and isinstance(thing.type, t.Pile) and thing.type.of == keys:
        pile = convert.as_many(scope, thing, node)
        return lambda i: collections.copies(pile, b.plus(i, keys.low))
    if keys_of(thing) != keys:
        hint = "amounts are added and compared entry by entry, so both sides need the same entries"
        if isinstance(thing, Many) and thing.type == keys:
            hint = f"count them one by one, under `for x in {node.text}:`"
        raise convert.mismatch(node, thing, t.Per(t.NUMBER, keys), hint)
    many = convert.as_many(scope, thing, node)

    def entry(i: Expr) -> Expr:
        return convert.as_type(
            scope, Value(many.type, collections.at(scope, many, i)), t.NUMBER, node
        )

    return entry


def combined(
    scope: Scope, nodes: Sequence[s.Expression], things: Sequence[Thing], combine: Combine
) -> Many:
    """Two sides, of which at least one is amounts."""
    sides = [*zip(things, nodes, strict=True)]
    surest_first = sorted(sides, key=lambda side: isinstance(side[1], s.Amounts))
    keys = next(filter(None, (keys_of(thing) for thing, _ in surest_first)))
    left, right = (_entries(scope, *side, keys) for side in sides)
    return keyed(scope, keys, lambda i: combine(left(i), right(i)))


def calculation(
    scope: Scope, node: s.Arithmetic, things: Sequence[Thing], combine: Combine
) -> Many:
    nodes, op = (node.left, node.right), node.operator.text
    if op in ("+", "-") and all(map(convert.is_collection, things)):
        return combined(scope, nodes, things, combine)
    side = 0 if keys_of(things[0]) else 1
    if op in ("+", "-", "**") or (side and op != "*"):
        raise convert.mismatch(nodes[side], things[side], t.NUMBER)
    return _with_number(scope, nodes, things, combine)


def bounded(
    scope: Scope, nodes: Sequence[s.Expression], things: Sequence[Thing], combine: Combine
) -> Many:
    """`min` and `max`, of other amounts or of one number."""
    way = combined if all(map(convert.is_collection, things)) else _with_number
    return way(scope, nodes, things, combine)


def _with_number(
    scope: Scope, nodes: Sequence[s.Expression], things: Sequence[Thing], combine: Combine
) -> Many:
    side = 0 if keys_of(things[0]) else 1
    number = convert.as_type(scope, things[1 - side], t.NUMBER, nodes[1 - side])
    keys = keys_of(things[side])
    assert keys
    entry = _entries(scope, things[side], nodes[side], keys)
    return keyed(scope, keys, lambda i: combine(entry(i), number))


def covers(
    scope: Scope, op: s.Word, nodes: Sequence[s.Expression], things: Sequence[Thing]
) -> Expr:
    """`>=` and `<=`, which must hold for every entry."""
    if op.text in ("<", ">"):
        opposite = f"{nodes[0].text} {'>=' if op.text == '<' else '<='} {nodes[1].text}"
        hint = f"`{op.text}=` holds for every entry, and `not {opposite}` for at least one"
        raise error(op.span, f"between amounts, `{op.text}` could mean one entry or all", hint)

    def fails(left: Expr, right: Expr) -> Expr:
        return b.binary("<", *((left, right) if op.text == ">=" else (right, left)))

    clauses, failed = combined(scope, nodes, things, fails).open(True)
    return b.negate(b.fold("any", (*clauses, Guard(failed))))


def change(scope: Scope, node: s.Assign, place: Place, combine: Combine) -> None:
    """`+=` and `-=`."""
    kind = t.innermost(place.type)
    assert isinstance(kind, t.Number)
    thing = e.evaluate(scope, node.value, t.NUMBER)
    if not convert.is_collection(thing):
        raise convert.mismatch(node.target, place, t.NUMBER)
    place = scope.fix(place)
    result = combined(scope, (node.target, node.value), (place, thing), combine)
    if place.var in b.free(*convert.as_many(scope, thing, node.value).open(True)):
        piles.assign(scope, place, result, node)
        return
    assert result.at
    clauses, i = collections.whole(scope, t.Number(0, result.most - 1)).open(True)
    value = convert.as_type(scope, convert.number(result.at(i)), kind, node)
    scope.emit(Each(clauses, (Store(place.var, b.plus(place.base, i), value),)))
