"""Writes out draws, loops over collections, and changes to piles, lists and whole variables."""

from __future__ import annotations

from collections.abc import Callable

from interpreter.check import collections, convert, tree
from interpreter.check.convert import as_many, as_type, quoted, size_of
from interpreter.check.scope import Scope
from interpreter.check.values import Many, Place, Thing, Value
from interpreter.diagnostics import error
from interpreter.limits import raise_hint
from interpreter.program import build as b
from interpreter.program import types as t
from interpreter.program.expressions import Bind, Expr, Guard, Range, Site, Var
from interpreter.program.machine import Draw, Each, Store
from interpreter.syntax import tree as s


def chance(scope: Scope, source: Many, node: s.Node) -> Value:
    site = scope.site(node.span, "there is nothing to draw from", "test it with `empty(...)` first")
    if scope.stream and not scope.trying:
        bound = b.check(collections.count(source), 1, max(1, source.most), site)
        drawn = collections.at(scope, source, b.random(scope.stream, bound))
        return Value(source.type, drawn if scope.out is None else scope.keep(drawn))
    _may_draw(scope, node)
    kind = source.type
    low = kind.low - isinstance(kind, t.Maybe)
    if kind.high - low >= scope.unit.limits.choices:
        message = f"this draw ranges over more than {scope.unit.limits.choices:,} values"
        hint = raise_hint("choices")
        if kind.high - low > 2**62:
            hint = "a `let` that changes may be any number; bound it, as in `1..min(n, 100)`"
        raise error(node.span, message, hint)
    var = scope.unit.local(low, kind.high)
    drawn, shown = b.load(var), kind
    if isinstance(kind, t.Maybe) and kind.none != low:  # drawn as the number below the range
        drawn, shown = b.choose(b.equal(drawn, b.const(low)), b.const(kind.none), drawn), kind.of
    weight = b.tabulate(collections.copies(source, drawn), var)
    scope.emit(Draw(var, shown, weight, site, during_race=scope.racing))
    return Value(kind, drawn)


def _may_draw(scope: Scope, node: s.Node) -> None:
    if scope.enclosure:
        raise scope.enclosure.refusal(node, "draw by chance")
    if scope.out is None:
        hint = "draw in a statement of the setup, flow, a step or an action: `let x = chance ...`"
        raise error(node.span, "nothing can be drawn here", hint)


def writable(scope: Scope, place: Place, node: s.Node) -> Place:
    enclosure = scope.enclosure
    if enclosure and enclosure.function and not enclosure.owns(place.var):
        hint = "it changes only its own `let`s; work on a copy, or make this a step"
        raise error(node.span, f"a function cannot change `{place.name}`", hint)
    if scope.stream and place.var.role == "state" and not scope.trying:
        hint = "a bot changes only its `memory`"
        raise error(node.span, f"a bot cannot change `{place.name}`", hint)
    return place


def container(scope: Scope, place: Place, node: s.Node) -> tuple[Place, t.Pile | t.List]:
    if not isinstance(place.type, t.Pile | t.List):
        raise convert.mismatch(node, place, "a pile or a list")
    return scope.fix(writable(scope, place, node)), place.type


def _change(place: Place, cell: Expr, by: int, site: Site) -> Store:
    assert isinstance(place.type, t.Pile | t.List)
    capacity, index = place.type.capacity, b.plus(place.base, cell)
    changed = b.plus(b.load(place.var, index, (0, capacity)), by)
    return Store(place.var, index, b.check(changed, 0, capacity, site))


def add(scope: Scope, place: Place, value: Expr, node: s.Node) -> None:
    kind = place.type
    assert isinstance(kind, t.Pile | t.List)
    hint = f"give it more room, as in `{str(kind)[2:]} of {kind.capacity + 1} ...`"
    if place.var.role == "local":
        hint = "a `let` has only the room of its first value, or its type: `let x: list of ...`"
    site = scope.site(node.span, f"`{place.name}` is full: it holds {kind.capacity}", hint)
    value = scope.keep(value)
    scope.emit(_change(place, b.ZERO, 1, site))
    if isinstance(kind, t.Pile):
        scope.emit(_change(place, b.plus(value, 1 - kind.of.low), 1, site))
    else:
        scope.emit(Store(place.var, b.plus(place.base, size_of(place)), value))


def remove(scope: Scope, place: Place, value: Expr, node: s.Node) -> None:
    kind = place.type
    assert isinstance(kind, t.Pile | t.List)
    site = scope.site(node.span, f"that is not in `{place.name}`", "test it with `in` first")
    value = scope.keep(value)
    scope.looks_at(place, node)
    if isinstance(kind, t.Pile):
        scope.emit(_change(place, b.plus(value, 1 - kind.of.low), -1, site))
        scope.emit(_change(place, b.ZERO, -1, site))
        return
    length, i = scope.keep(size_of(place)), scope.unit.local(1, kind.capacity)
    here = b.plus(place.base, b.load(i))
    matches = Range(i, b.ONE, length), Guard(b.equal(b.load(place.var, here), value))
    found = scope.keep(b.check(b.fold("first", matches, b.load(i)), 1, kind.capacity, site))
    _close_up(scope, place, found, length, site)


def take_entry(scope: Scope, entry: Place, node: s.Node) -> Value:
    """Removes one entry of a list, and gives it."""
    assert entry.within
    cell = scope.keep(entry.base)
    place, kind = container(scope, entry.within, node)
    site = scope.site(node.span, f"`{place.name}` has no entry there", "entries count from 1")
    found = scope.keep(b.check(b.binary("-", cell, place.base), 1, kind.capacity, site))
    taken = scope.keep(b.load(place.var, cell, t.stored_range(kind.of)))
    _close_up(scope, place, found, scope.keep(size_of(place)), site)
    return Value(kind.of, taken)


def _close_up(scope: Scope, place: Place, found: Expr, length: Expr, site: Site) -> None:
    kind = place.type
    assert isinstance(kind, t.List)
    i = scope.unit.local(1, kind.capacity - 1)
    here = b.plus(place.base, b.load(i))
    if kind.capacity > 1:
        close_up = Store(place.var, here, b.load(place.var, b.plus(here, 1)))
        scope.emit(Each((Range(i, found, b.plus(length, -1)),), (close_up,)))
    _drop_top(scope, place, kind, site)


def _drop_top(scope: Scope, place: Place, kind: t.List, site: Site) -> None:
    top = b.plus(place.base, b.check(size_of(place), 1, kind.capacity, site))
    scope.emit(Store(place.var, top, b.const(t.blank(kind.of))), _change(place, b.ZERO, -1, site))


def take(scope: Scope, place: Place, node: s.Node) -> Value:
    if scope.out is None:
        _may_draw(scope, node)
    if place.within:
        return take_entry(scope, place, node)
    place, kind = container(scope, place, node)
    if isinstance(kind, t.Pile):
        drawn = chance(scope, as_many(scope, place, node), node)
        remove(scope, place, drawn.expr, node)
        return drawn
    scope.looks_at(place, node)
    site = scope.site(node.span, f"`{place.name}` is empty", "test it with `empty(...)` first")
    top = b.plus(place.base, b.check(size_of(place), 1, kind.capacity, site))
    taken = scope.keep(b.load(place.var, top, t.stored_range(kind.of)))
    _drop_top(scope, place, kind, site)
    return Value(kind.of, taken)


def shuffle(scope: Scope, place: Place, node: s.Node) -> None:
    place, kind = container(scope, place, node)
    if not isinstance(kind, t.List) or isinstance(kind.of, t.Maybe):
        hint = "a pile has no order: `take` and `deal` already draw from it at random"
        raise error(node.span, "only a list without `none` can be shuffled", hint)
    rest = scope.scratch(place.name, t.Pile(kind.of, kind.capacity), node.span)
    assign(scope, rest, place, node)
    clear(scope, place)
    loop = tree.Section(node.span, repeats=True)
    inner = scope.into(loop.body, node.span)
    inner.emit(tree.When(b.equal(size_of(rest), b.ZERO), [tree.Leave(loop)]))
    add(inner, place, take(inner, rest, node).expr, node)
    scope.emit(loop)


def for_each(
    scope: Scope, source: Many, node: s.Node, body: Callable[[Scope, Value], object]
) -> None:
    """Runs `body` for each value that the collection has now."""
    loop = tree.Section(node.span, repeats=True, most=source.most)
    each = scope.unit.local(*t.stored_range(source.type))
    body(scope.into(loop.body, node.span).but(loop=loop), Value(source.type, b.load(each)))
    stores = tuple(statement for statement in loop.body if isinstance(statement, Store))
    if len(stores) == len(loop.body):  # no jumps, so one statement will do
        clauses, value = source.open(True)
        changed = {store.var for store in stores}
        if scope.unit.uses_fits and not changed.isdisjoint(scope.unit.constrained):
            changed.update(scope.unit.constrained)  # `fits` reads more than the one it is given
        if b.free(clauses, value) & changed:
            clauses, value = collections.snapshot(scope, source, node.span).open(True)
        scope.emit(Each((*clauses, Bind(each, value)), stores))
        return
    source = collections.snapshot(scope, source, node.span)
    done = scope.unit.local(0, source.most)
    index = b.load(done, within=(0, max(0, source.most - 1)))
    loop.body[:0] = [
        tree.When(b.binary("<=", collections.count(source), b.load(done)), [tree.Leave(loop)]),
        Store(each, b.ZERO, collections.at(scope, source, index)),
        Store(done, b.ZERO, b.plus(index, 1)),
    ]
    scope.emit(Store(done, b.ZERO, b.ZERO), loop)


def _fill(scope: Scope, place: Place, value: Callable[[Expr], Expr], unsets: bool = False) -> None:
    """Stores `value(i)` in the ith cell of the place."""
    if t.cells(place.type) == 1:
        scope.emit(Store(place.var, place.base, value(b.ZERO), unsets))
        return
    base = scope.keep(place.base)
    clauses, i = collections.whole(scope, t.Number(0, t.cells(place.type) - 1)).open(True)
    scope.emit(Each(clauses, (Store(place.var, b.plus(base, i), value(i), unsets),)))


def clear(scope: Scope, place: Place) -> None:
    blanks = t.blank_cells(t.innermost(place.type))
    _fill(scope, place, lambda i: b.lookup(blanks, b.binary("%", i, b.const(len(blanks)))), True)


def assign(scope: Scope, place: Place, thing: Thing, node: s.Node) -> None:
    kind, leaf = place.type, t.innermost(place.type)
    if isinstance(kind, t.Scalar):
        scope.emit(Store(place.var, place.base, as_type(scope, thing, kind, node)))
    elif isinstance(thing, Place) and thing.type == kind:
        scope.looks_at(thing, node)
        source = scope.fix(thing)
        _fill(scope, place, lambda i: b.load(source.var, b.plus(source.base, i)))
    elif isinstance(kind, t.Pile | t.List):
        place = scope.fix(place)
        values = convert.contents(scope, as_many(scope, thing, node), kind.of, node)
        values = collections.snapshot(scope, values, node.span)
        if scope.reached and (least := collections.count(values).low) > kind.capacity:
            message = f"these are {least} values, but `{place.name}` has room for {kind.capacity}"
            hint = f"play would stop here; write `{str(kind)[2:]} of {least} ...`"
            scope.unit.warn(node.span, message, hint)
        clear(scope, place)
        for_each(scope, values, node, lambda inner, each: add(inner, place, each.expr, node))
    elif not isinstance(leaf, t.Scalar):
        index = kind.index
        place = scope.fix(place)
        thing = collections.snapshot(scope, as_many(scope, thing, node), node.span)
        for_each(
            scope,
            collections.whole(scope, index),
            node,
            lambda inner, each: assign(inner, convert.entry(place, each.expr), thing, node),
        )
    elif convert.is_collection(thing):
        _assign_in_order(scope, place, convert.one_or_many(scope, thing, leaf, node), node)
    else:
        same = scope.keep(as_type(scope, thing, leaf, node))
        _fill(scope, place, lambda i: same)


def _assign_in_order(scope: Scope, place: Place, values: Many, node: s.Node) -> None:
    values, wanted = collections.snapshot(scope, values, node.span), t.cells(place.type)
    message = f"`{place.name}` takes {wanted} values here, and {quoted(node)} has another number"
    site = scope.site(
        node.span, message, "give one value for each entry, or a single value for all"
    )
    length = collections.count(values)
    if scope.reached and not length.low <= wanted <= length.high:
        raise error(*site)
    scope.keep(b.check(length, wanted, wanted, site))
    if wanted <= length.high:
        _fill(scope, place, lambda i: collections.at(scope, values, i))


def rotate(scope: Scope, place: Place, over: Many, by: Expr, node: s.Node) -> None:
    """`over` is a snapshot of indices."""
    kind = place.type
    assert isinstance(kind, t.Per)
    place, length = scope.fix(place), collections.count(over)
    before = scope.scratch("", kind, node.span)
    assign(scope, before, place, node)
    ring = b.binary("max", length, b.ONE)
    clauses, i = collections.indexed(scope, t.NUMBER, length, lambda i: i).open(True)
    onward = b.binary("%", b.plus(i, b.binary("%", by, ring)), ring)
    source = convert.entry(before, collections.at(scope, over, i)).base
    target = convert.entry(place, collections.at(scope, over, onward)).base
    if t.cells(kind.of) > 1:
        more, cell = collections.whole(scope, t.Number(0, t.cells(kind.of) - 1)).open(True)
        clauses, source, target = clauses + more, b.plus(source, cell), b.plus(target, cell)
    scope.emit(Each(clauses, (Store(place.var, target, b.load(before.var, source)),)))


def count_up(scope: Scope, name: str) -> None:
    """Counts an action, event or step, if a measure asks how often it happens."""
    counter: Var | None = scope.unit.counters.get(name)
    if counter and not scope.stream and not scope.enclosure:
        scope.emit(Store(counter, b.ZERO, b.plus(b.load(counter), 1)))


def repeat(scope: Scope, rounds: Expr, node: s.Node, body: Callable[[Scope], object]) -> None:
    left = scope.unit.local(min(0, rounds.low), rounds.high)
    loop = tree.Section(node.span, repeats=True, most=max(0, rounds.high))
    inner = scope.into(loop.body, node.span).but(loop=loop)
    inner.emit(tree.When(b.binary("<=", b.load(left), b.ZERO), [tree.Leave(loop)]))
    inner.emit(Store(left, b.ZERO, b.plus(b.load(left, within=(1, max(1, left.high))), -1)))
    body(inner)
    scope.emit(Store(left, b.ZERO, rounds), loop)


def draw_each(scope: Scope, place: Place, kind: t.Scalar, node: s.Node) -> None:
    """Gives every cell any value of its type."""
    scope.unit.spend(t.width(t.plain(kind)), node)
    anything = collections.listed(scope, kind, [b.const(value) for value in t.values(kind)])

    def draw(inner: Scope, cell: Value) -> None:
        drawn = chance(inner, anything, node)
        inner.emit(Store(place.var, cell.expr, drawn.expr))

    for_each(scope, collections.whole(scope, t.Number(0, place.var.size - 1)), node, draw)
