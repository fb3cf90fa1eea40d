"""The built-in functions on paths, for maps and grids alike. `ways` says which steps there are."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from interpreter.check import boards, collections, convert, enclosing, piles, tree, ways
from interpreter.check import expressions as e
from interpreter.check.names import DIRECTION
from interpreter.check.scope import Scope
from interpreter.check.values import Many, Rows, Thing, Value
from interpreter.diagnostics import error
from interpreter.program import build as b
from interpreter.program import types as t
from interpreter.program.expressions import Bind, Clause, Expr, Guard, Range, Spread, Var
from interpreter.program.machine import Each, Store
from interpreter.syntax import tree as s

Visit = Callable[[Scope, Expr, Expr], None]  # hears of each place and its distance, nearest first
DISTANCES = t.Maybe(t.NUMBER)


def links(scope: Scope, call: s.Call, node: s.Expression) -> Thing:
    kind, here = ways.place(scope, node)
    if (chart := ways.map_of(scope, kind, call)) is None or chart.places is not kind:
        hint = "a map is a component with `links`"
        raise convert.mismatch(node, Value(kind, here), "a place on a map", hint)
    return replace(collections.Lists(chart.link, chart.links).of(scope, here), ascending=True)


def neighbours(
    scope: Scope, call: s.Call, node: s.Expression, by: s.Expression | None = None
) -> Thing:
    kind, place = ways.place(scope, node)
    if kind.board and not ways.describes_steps(by, kind):
        given = e.evaluate(scope, by, DIRECTION) if by else None
        if given is None or t.plain(e.element_type(given) or DIRECTION) is not kind:
            return boards.neighbours(scope, kind, place, by, given)
    _refuse_lengths(call, by)
    leaving = ways.steps(scope.pure(), kind, by, call)

    def rows(repeats: bool) -> Rows:
        here = scope.unit.local(place.low, place.high)
        clauses, there, _ = leaving(b.load(here))
        return Rows((Bind(here, place), *clauses), there)

    return collections.unique(scope, Many(kind, b.extent(rows(False).clauses)[0], rows))


def _refuse_lengths(call: s.Call, node: s.Expression | None) -> None:
    if by := ways.lengths(node):
        message = f"`{call.callee.text}` takes no account of lengths"
        raise error(by.span, message, "drop the `by`, or compare a `distance` with a limit")


def _opened(scope: Scope, call: s.Call) -> Scope:
    if scope.unit.constraining:
        message = f"a constraint cannot use `{call.callee.text}`"
        raise error(call.span, message, "on a grid it can use `connected`")
    return enclosing.opened(scope)


def _array(scope: Scope, size: int, high: int, call: s.Call, first: int | None = None) -> Var:
    place = scope.unit.room("", t.Per(t.Number(0, high), t.Number(0, size - 1)), call.span)
    if first is not None:
        piles.assign(scope, place, convert.number(b.const(first)), call)
    return place.var


def _counter(scope: Scope, high: int, first: int = 0) -> Var:
    scope.emit(Store(var := scope.unit.local(0, high), b.ZERO, b.const(first)))
    return var


def _add(var: Var, amount: Expr) -> Store:
    """For a sum that is known to stay in the variable's range."""
    total = b.binary("min", b.plus(b.load(var), amount), b.const(var.high))
    return Store(var, b.ZERO, total if total.low >= 0 else b.binary("max", total, b.ZERO))


def _spread(
    scope: Scope, call: s.Call, kind: t.Items, start: Expr, by: s.Expression | None
) -> Spread:
    here, far = scope.unit.local(0, kind.high), scope.unit.local(0, len(kind.names))
    clauses, there, _ = ways.steps(scope, kind, by, call)(b.load(here))
    return Spread(here, far, start, b.source(clauses, there))


def _shortest_first(
    scope: Scope, call: s.Call, kind: t.Items, start: Expr, by: s.Expression | None, visit: Visit
) -> None:
    """Dijkstra's method."""
    size, here = len(kind.names), scope.unit.local(0, kind.high)
    clauses, there, length = ways.steps(scope, kind, by, call)(b.load(here))
    beyond = size * length.high + 1
    far, settled = _array(scope, size, beyond, call, beyond), _array(scope, size, 1, call, 0)
    scope.emit(Store(far, start, b.ZERO))
    loop = tree.Section(call.span, repeats=True, most=size)
    inner = scope.but(out=loop.body)

    def unsettled() -> Rows:
        every, each = collections.whole(scope, kind).open(True)
        return Rows((*every, Guard(b.negate(b.load(settled, each)))), each)

    rows, each = unsettled()
    least = inner.keep(b.fold("min", rows, b.load(far, each), beyond))
    inner.emit(tree.When(b.equal(least, b.const(beyond)), [tree.Leave(loop)]))
    rows, each = unsettled()
    nearest = b.fold("first", (*rows, Guard(b.equal(b.load(far, each), least))), each)
    inner.emit(Store(here, b.ZERO, nearest), Store(settled, b.load(here), b.ONE))
    visit(inner, b.load(here), least)
    shorter = b.binary("min", b.load(far, there), b.plus(least, length))
    inner.emit(Each(clauses, (Store(far, there, shorter),)))
    scope.emit(loop)


def reachable(
    scope: Scope, call: s.Call, node: s.Expression, by: s.Expression | None = None
) -> Thing:
    kind, start = ways.place(scope, node)
    _refuse_lengths(call, by)

    def make() -> tuple[tuple[Clause, ...], Many]:
        inside = _opened(scope, call)
        spread, seen = (
            _spread(inside, call, kind, start, by),
            _array(inside, len(kind.names), 1, call, 0),
        )
        inside.emit(Each((spread,), (Store(seen, b.load(spread.var), b.ONE),)))

        def rows(repeats: bool) -> Rows:
            clauses, each = collections.whole(scope, kind).open(True)
            return Rows((*clauses, Guard(b.load(seen, each))), each)

        filled = Bind(scope.unit.local(0, 0), enclosing.closed(inside, b.ZERO, call.span, (seen,)))
        marked = Many(kind, len(kind.names), rows, True, copies=lambda each: b.load(seen, each))
        return (filled,), marked

    unused = [make()]
    found = collections.prepared(unused[0][1], lambda: unused.pop() if unused else make())
    return replace(found, ascending=True)


def distance(
    scope: Scope, call: s.Call, node: s.Expression, to: s.Expression, by: s.Expression | None = None
) -> Thing:
    kind, start = ways.place(scope, node)
    thing = e.evaluate(scope, to, kind)
    if by is None and kind.board and not convert.is_collection(thing):
        goal = convert.as_type(scope, thing, kind, to)
        return convert.number(boards.distance(scope, kind, start, goal))
    inside = _opened(scope, call)
    start = inside.keep(start)
    arrived = _goal(inside, call, kind, thing, to)
    if ways.lengths(by):
        search, result = tree.Section(call.span), scope.unit.local(DISTANCES.none, 0)

        def visit(inner: Scope, here: Expr, far: Expr) -> None:
            result.high = far.high
            inner.emit(tree.When(arrived(here), [Store(result, b.ZERO, far), tree.Leave(search)]))

        _shortest_first(inside.but(out=search.body), call, kind, start, by, visit)
        inside.emit(Store(result, b.ZERO, b.const(DISTANCES.none)), search)
        found = b.load(result)
    else:
        spread = _spread(inside, call, kind, start, by)
        rows = spread, Guard(arrived(b.load(spread.var)))
        found = b.fold("first", rows, b.load(spread.far), DISTANCES.none)
    found = enclosing.closed(inside, found, call.span)
    return Value(t.Maybe(t.Number(0, max(found.high, 0))), found)


def _goal(
    scope: Scope, call: s.Call, kind: t.Items, thing: Thing, node: s.Expression
) -> Callable[[Expr], Expr]:
    """Gives the test of whether a place is the goal, or one of them."""
    if not convert.is_collection(thing):
        goal = scope.keep(convert.as_type(scope, thing, kind, node))
        return lambda here: b.equal(here, goal)
    goals = convert.one_or_many(scope, thing, kind, node)
    clauses, each = goals.open(False)
    if ways.filters_all(goals, kind, clauses) and isinstance(every := clauses[0], Range):
        return lambda here: b.fold("any", (Bind(every.var, here), *clauses[1:]))
    marks = _array(scope, len(kind.names), 1, call, 0)
    scope.emit(Each(clauses, (Store(marks, each, b.ONE),)))
    return lambda here: b.load(marks, here)


def longest(
    scope: Scope, call: s.Call, node: s.Expression, through: s.Expression | None = None
) -> Thing:
    """Tries every route from every place, depth first. The arrays are the route so far."""
    inside = _opened(scope, call)
    link, allows = ways.gate(inside, node, [])
    if (chart := ways.map_of(scope, link, call)) is None or chart.link is not link:
        hint = "write `longest(road for road in Road if owner[road] == player)`"
        raise error(node.span, "these are not the links of a map", hint)
    _refuse_lengths(call, through)
    _, passes = ways.gate(inside, through, [chart.places])
    size, lists = len(link.names), collections.Lists(link, chart.links)
    every, each = collections.whole(scope, link).open(True)
    tests, length = allows(each)
    free, lengths = _array(inside, size, 1, call, 0), _array(inside, size, length.high, call)
    inside.emit(Each((*every, *tests), (Store(free, each, b.ONE), Store(lengths, each, length))))
    came_by, tried = (_array(inside, size + 1, high, call) for high in (link.high, lists.longest))
    top, here = _counter(inside, size), _counter(inside, chart.places.high)
    total, best = (_counter(inside, size * length.high) for _ in range(2))
    loop, taken = tree.Section(call.span, repeats=True), scope.unit.local(0, link.high)
    depth, place, way = b.load(top), b.load(here), b.load(taken)
    choices, turn = lists.of(scope, place), b.load(tried, depth)

    def cross(sign: int) -> tree.Body:
        return [
            Store(free, way, b.const(sign < 0)),
            Store(here, b.ZERO, chart.beyond(way, place)),
            _add(total, b.times(b.load(lengths, way), sign)),
            _add(top, b.const(sign)),
        ]

    may_pass = b.fold("any", passes(place)[0]) if through else b.TRUE
    forth: tree.Body = [
        *cross(1),
        Store(came_by, depth, way),
        Store(tried, depth, b.choose(may_pass, b.ZERO, b.const(lists.longest))),
        Store(best, b.ZERO, b.binary("max", b.load(best), b.load(total))),
    ]
    turn_within = b.binary("min", turn, b.const(lists.longest - 1))
    onward: tree.Body = [
        Store(taken, b.ZERO, collections.at(scope, choices, turn_within)),
        Store(tried, depth, b.plus(turn_within, 1)),
        tree.When(b.load(free, way), forth),
    ]
    afresh: tree.Body = [
        tree.When(b.equal(place, b.const(chart.places.high)), [tree.Leave(loop)]),
        _add(here, b.ONE),
        Store(tried, b.ZERO, b.ZERO),
    ]
    back: tree.Body = [Store(taken, b.ZERO, b.load(came_by, depth)), *cross(-1)]
    stuck = tree.When(b.equal(depth, b.ZERO), afresh, back)
    loop.body.append(tree.When(b.binary("<", turn, collections.count(choices)), onward, [stuck]))
    inside.emit(Store(tried, b.ZERO, b.ZERO), loop)
    return convert.number(enclosing.closed(inside, b.load(best), call.span))
