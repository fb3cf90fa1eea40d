"""The statements that change variables."""

from __future__ import annotations

from functools import partial

from interpreter.check import amounts, collections, components, convert, operators, piles, tree
from interpreter.check import expressions as e
from interpreter.check.convert import as_many, as_type, one_or_many
from interpreter.check.scope import Scope
from interpreter.check.values import Many, Named, Nothing, Place, Value
from interpreter.diagnostics import error
from interpreter.program import build as b
from interpreter.program import types as t
from interpreter.program.machine import Store
from interpreter.syntax import tree as s


def _target(scope: Scope, node: s.Expression) -> Place:
    return piles.writable(scope, e.place(scope, node), node)


def draws(node: s.Expression) -> bool:
    return any(isinstance(part, s.Draw) for part in node.walk())


def assign(scope: Scope, node: s.Assign) -> None:
    target, operator, source = node.target, node.operator, node.value
    place = _target(scope, target)
    if operator.text == "=":
        thing = e.evaluate(scope, source, e.element_type(place))
        if isinstance(place.type, t.Per) and not convert.is_collection(thing) and draws(source):
            message = f"this would draw once, and give every entry of `{target.text}` that value"
            hint = "draw for each entry in a `for` loop; or if that is meant, draw with `let` first"
            raise error(source.span, message, hint)
        piles.assign(scope, place, thing, source)
        return
    if isinstance(place.type, t.Pile | t.List):
        hint = f"write `add {source.text} to {target.text}`, or `remove ... from ...`"
        raise convert.mismatch(target, place, "a number", hint)
    if amounts.keys_of(place):
        combine = partial(operators.arithmetic, node, operator.text[0], scope=scope)
        amounts.change(scope, node, place, combine)
        return
    change = e.integer(scope, source)
    place = scope.fix(place)
    result = operators.arithmetic(
        node, operator.text[0], as_type(scope, place, t.NUMBER, target), change, scope
    )
    piles.assign(scope, place, convert.number(result), node)


def let(scope: Scope, node: s.Let) -> Named:
    name, operator, source = node.name, node.operator, node.value
    changes = scope.unit.model.local(name).changes
    if operator.text != "=":
        raise error(operator.span, "`let` takes a plain `=`", "drop the `let` to change a value")
    thing = e.evaluate(scope, source)
    if isinstance(thing, Nothing):
        hint = f"write `let {name.text}: optional ...`, or declare it under `state`"
        raise error(source.span, "nothing here says what kind of `none` this is", hint)
    if not convert.is_collection(thing):
        kind, expr = convert.as_value(scope, thing, source)
        if not changes:
            return Value(kind, scope.keep(expr))
        if isinstance(t.plain(kind), t.Number):
            kind = t.Maybe(t.NUMBER) if isinstance(kind, t.Maybe) else t.NUMBER
        var = scope.unit.local(*t.stored_range(kind), name.text)
        scope.emit(Store(var, b.ZERO, expr))
        return Place(name.text, kind, var, b.ZERO)
    if isinstance(thing, Many) and not changes:
        return collections.snapshot(scope, thing, node.span)
    assert isinstance(thing, Many | Place)
    copy = thing.type
    if isinstance(thing, Many):
        if isinstance(source, s.Listing) and not source.items:
            hint = f"write `let {name.text}: list of 10 ...`, or declare it under `state`"
            raise error(source.span, f"nothing could ever be put in `{name.text}`", hint)
        room = collections.room_for(scope, thing)
        copy = t.Per(thing.type, thing.keys) if thing.keys else t.List(thing.type, room)
    place = scope.scratch(name.text, copy, node.span)
    piles.assign(scope, place, thing, source)
    return place


def declare(scope: Scope, node: s.Declare) -> Place:
    if node.operator and node.operator.text != "=":
        raise error(node.operator.span, "`let` takes a plain `=`", "it gives the first value")
    kind, name = components.type_of(scope, node.type), node.name.text
    if isinstance(kind, t.Scalar):
        place = Place(name, kind, scope.unit.local(*t.stored_range(kind), name), b.ZERO)
    else:
        place = scope.scratch(name, kind, node.span)
    if node.value:
        piles.assign(scope, place, e.evaluate(scope, node.value, e.element_type(place)), node.value)
    else:
        piles.clear(scope, place)
    return place


def clear(scope: Scope, node: s.Clear) -> None:
    for part in node.places:
        piles.clear(scope, _target(scope, part))


def arrange(scope: Scope, node: s.Arrange) -> None:
    constrained = []
    for part in node.places:
        place = e.place(scope, part)
        leaf = t.innermost(place.type)
        if (
            not isinstance(part, s.Name)
            or place.var.role != "state"
            or not isinstance(leaf, t.Scalar)
        ):
            hint = "a list is put in random order by `shuffle`"
            raise error(
                part.span, "`arrange` takes whole state variables, and no piles or lists", hint
            )
        if place.var in scope.unit.constrained:
            constrained.append(place.var)
        else:
            piles.draw_each(scope, place, leaf, part)
    scope.emit(tree.Arrange(constrained, node.span))


def rotate(scope: Scope, node: s.Rotate) -> None:
    over, by = node.over, node.by
    places = [_target(scope, part) for part in node.places]
    index = places[0].type.index if isinstance(places[0].type, t.Per) else t.BOOL
    for place, part in zip(places, node.places, strict=True):
        if not isinstance(place.type, t.Per) or place.type.index != index:
            hint = "variables that rotate together are all `per` the same component"
            raise convert.mismatch(part, place, "a `per` variable", hint)
    ring = collections.whole(scope, index)
    if over:
        ring = one_or_many(scope, e.many(scope, over, index), index, over)
    ring, steps = collections.snapshot(scope, ring, node.span), scope.keep(e.integer(scope, by))
    for place in places:
        piles.rotate(scope, place, ring, steps, node)


def _container(scope: Scope, node: s.Expression) -> tuple[Place, t.Scalar]:
    place = e.place(scope, node)
    if isinstance(keys := amounts.keys_of(place), t.Items) and keys is not scope.unit.player:
        hint = f"it holds a number for each, so write `{node.text}[...] += 1`, or `-= 1`"
        raise convert.mismatch(node, place, "a pile or a list", hint)
    place, kind = piles.container(scope, place, node)
    return place, kind.of


def transfer(scope: Scope, node: s.Transfer) -> None:
    """`add`, `remove` and `move`."""
    what, empties = node.what or node.origin, node.what is None
    assert what
    if not node.origin and not node.target:
        entry = e.evaluate(scope, what)
        if not isinstance(entry, Place) or not entry.within:
            hint = (
                f"write `remove {what.text} from ...`, or name an entry of a list: `remove row[2]`"
            )
            raise error(node.span, "this does not say where to remove it from", hint)
        piles.take_entry(scope, entry, what)
        return
    is_named = empties and isinstance(what, s.Name)  # which draws nothing, so it can be read twice
    if is_named and not convert.is_collection(e.evaluate(scope, what)):
        hint = f"write `move {what.text} from ... to ...`, or `add {what.text} to ...`"
        raise error(node.span, f"this does not say where to move {convert.quoted(what)} from", hint)
    source = _container(scope, node.origin) if node.origin else None
    sink = _container(scope, node.target) if node.target else None
    kind = (source or sink or (None, t.BOOL))[1]
    thing = source[0] if source and empties else e.evaluate(scope, what, kind)

    def one(inner: Scope, each: Value) -> None:
        each = Value(each.type, inner.keep(each.expr))
        if source and not empties:
            piles.remove(inner, source[0], as_type(inner, each, source[1], what), node)
        if sink:
            piles.add(inner, sink[0], as_type(inner, each, sink[1], what), node)

    if not convert.is_collection(thing):
        one(scope, Value(kind, as_type(scope, thing, kind, what)))
        return
    values = convert.contents(scope, as_many(scope, thing, what), kind, what)
    values = collections.snapshot(scope, values, node.span)
    if source and empties:
        piles.clear(scope, source[0])
    piles.for_each(scope, values, node, one)


def deal(scope: Scope, node: s.Deal) -> None:
    number, origin, target = node.number, node.origin, node.target
    (source, _), (sink, kind) = _container(scope, origin), _container(scope, target)

    def one(inner: Scope) -> None:
        taken = piles.take(inner, source, origin)
        piles.add(inner, sink, as_type(inner, taken, kind, origin), node)

    rounds = e.integer(scope, number)
    if node.may_run_out:
        rounds = b.binary("min", rounds, convert.size_of(source))
    piles.repeat(scope, rounds, node, one)


def shuffle(scope: Scope, node: s.Shuffle) -> None:
    piles.shuffle(scope, e.place(scope, node.place), node)
