"""The ways between places: a map's links, a grid's sides, or steps that the author describes."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from interpreter.check import collections, comprehensions, convert, names, piles
from interpreter.check import expressions as e
from interpreter.check.scope import Scope
from interpreter.check.values import Many, Rows, Value
from interpreter.diagnostics import RulesError, error
from interpreter.model import declarations as d
from interpreter.program import build as b
from interpreter.program import types as t
from interpreter.program.expressions import Bind, Clause, Expr, Guard, Range
from interpreter.program.machine import Each, Store
from interpreter.syntax import tree as s

LENGTH = t.Number(0, 2**32)


class Map(NamedTuple):
    places: t.Items
    link: t.Items
    links: list[list[int]]  # at each place
    ends: tuple[int, ...]  # of each link, added up: less one of them, that is the other

    def beyond(self, link: Expr, here: Expr) -> Expr:
        there = b.binary("max", b.binary("-", b.lookup(self.ends, link), here), b.ZERO)
        return b.binary("min", there, b.const(self.places.high))


class Steps(NamedTuple):
    """A row for each step from some place."""

    clauses: tuple[Clause, ...]
    there: Expr
    length: Expr


Gate = Callable[[Expr], tuple[tuple[Clause, ...], Expr]]  # a row if it may be used; and its length


def map_of(scope: Scope, kind: t.Items, node: s.Node) -> Map | None:
    """The map that has these as its places, or as its links."""
    components = scope.unit.model.components
    maps = (each for each in components.values() if each.link in components)
    if (owner := next((x for x in maps if kind.name in (x.name, x.link)), None)) is None:
        return None
    places, link = (names.items_of(scope, x, node) for x in (owner, components[owner.link]))
    if not {"from", "to"} <= set(link.attributes):
        raise RulesError
    pairs = [*zip(link.attributes["from"][1], link.attributes["to"][1], strict=True)]
    links: list[list[int]] = [[] for _ in places.names]
    for number, pair in enumerate(pairs):
        for place in pair:
            links[place].append(number)
    scope.unit.spend(len(pairs) // 8, node)
    return Map(places, link, links, tuple(map(sum, pairs)))


def _bare(node: s.Expression | None) -> s.Expression | None:
    return _bare(node.inner) if isinstance(node, s.Group) else node


def lengths(node: s.Expression | None) -> s.Expression | None:
    return node.by if isinstance(node := _bare(node), s.Comprehension) else None


def describes_steps(node: s.Expression | None, places: t.Items) -> bool:
    """`there for here in Cell ...`: its first `for` is the place left, and its value the next."""
    if not isinstance(node := _bare(node), s.Comprehension):
        return False
    first = node.clauses[0]
    return first.source.text == places.name and node.element.text != first.name.text


def steps(
    scope: Scope, places: t.Items, node: s.Expression | None, call: s.Call
) -> Callable[[Expr], Steps]:
    """Gives the steps from a place that is cheap to work out. If it can, `scope` may get statements
    that must run first."""
    node = _bare(node)
    if isinstance(node, s.Comprehension) and describes_steps(node, places):
        return lambda here: _described(scope, places, node, here)
    _refuse_hidden_steps(scope, places, node)
    board, chart = places.board, map_of(scope, places, call)
    if board is None and (chart is None or chart.places is not places):
        hint = f"give `{places.name}` some `links`; or say how to go on, as in"
        hint += f" `next(here) for here in {places.name}`"
        raise error(call.span, f"nothing joins one {places.name} to another", hint)
    kind, allows = gate(scope, node, [chart.link, places] if chart else [places])
    if chart:
        lists = collections.Lists(chart.link, chart.links)
    else:
        assert board
        sides = ([board.steps[c * 8 + way] for way in board.touching] for c in t.values(places))
        lists = collections.Lists(places, [[each for each in row if each >= 0] for row in sides])

    def leaving(here: Expr) -> Steps:
        (clauses, way), _ = collections.named(scope, lists.of(scope, here).open(True))
        there = way
        if chart:
            var = scope.unit.local(0, places.high)
            clauses, there = (*clauses, Bind(var, chart.beyond(way, here))), b.load(var)
        tests, length = allows(there if kind is places else way)
        return Steps((*clauses, *tests), there, length)

    return leaving


def _refuse_hidden_steps(scope: Scope, places: t.Items, node: s.Expression | None) -> None:
    """Behind a definition they would be taken for places, and that is another path altogether."""
    name = node.callee if isinstance(node, s.Call) else node
    define = scope.unit.model.binding(name) if isinstance(name, s.Name) else None
    if node and isinstance(define, d.Definition) and describes_steps(define.value, places):
        hint = "define the places one step from `here`, and write"
        hint += f" `there for here in {places.name} for there in {define.name}(here)`"
        raise error(node.span, "the steps of a path must be written out here", hint)


def _described(scope: Scope, places: t.Items, node: s.Comprehension, here: Expr) -> Steps:
    inner, (first, *clauses), _ = comprehensions.clauses_of(scope, node.clauses, False)
    if not isinstance(first, Range) or (first.var.low, first.var.high) != (0, places.high):
        source = node.clauses[0].source
        raise error(source.span, f"`{source.text}` is not the component here", "rename the other")
    reached = e.typed(inner, node.element, t.Maybe(places))
    var = scope.unit.local(reached.low, reached.high)
    is_place = Guard(b.binary("<=", b.ZERO, b.load(var)))
    there = b.binary("max", b.load(var), b.ZERO) if reached.low < 0 else b.load(var)
    rows = Bind(first.var, here), *clauses, Bind(var, reached), is_place
    return Steps(rows, there, _length(inner, node))


def _length(inner: Scope, node: s.Comprehension) -> Expr:
    return e.typed(inner, node.by, LENGTH) if node.by else b.ONE


def gate(scope: Scope, node: s.Expression | None, kinds: list[t.Items]) -> tuple[t.Items, Gate]:
    """For the links or places that may be used. With no `kinds`, any component's will do."""
    if (node := _bare(node)) is None:
        return kinds[0], lambda each: ((), b.ONE)
    plain = replace(node, by=None) if isinstance(node, s.Comprehension) else node
    source = e.many(scope.pure(), plain, kinds[0] if kinds else None)
    kind = t.plain(source.type)
    if not isinstance(kind, t.Items) or (kinds and kind not in kinds):
        wanted = " or ".join(f"`{each.name}`" for each in kinds) or "links"
        hint = "say which may be used, as in `x for x in C if ...`"
        message = f"each of these is {kind}, but a collection of {wanted} belongs here"
        raise error(node.span, message, hint)

    def rows() -> tuple[tuple[Clause, ...], Expr, Expr]:
        if not isinstance(node, s.Comprehension) or not node.by:
            return *source.open(False), b.ONE
        inner, clauses, _ = comprehensions.clauses_of(scope, node.clauses, False)
        return clauses, e.value(inner, node.element).expr, _length(inner, node)

    def tested(each: Expr) -> tuple[tuple[Clause, ...], Expr]:
        clauses, value, length = rows()
        if filters_all(source, kind, clauses):
            assert isinstance(clauses[0], Range)
            return (Bind(clauses[0].var, each), *clauses[1:]), length
        return _known(scope, b.fold("min", (*clauses, Guard(b.equal(value, each))), length, -1))

    clauses, value, length = rows()
    if scope.out is None or filters_all(source, kind, clauses):
        return kind, tested
    # Any other collection is gone through once, and not for each step. 0 marks what is not in it.
    table = scope.unit.room("", t.Per(t.Number(0, length.high + 1), kind), node.span)
    piles.clear(scope, table)
    (clauses, value), _ = collections.named(scope, Rows(clauses, value))
    is_item = Guard(b.binary("<=", b.ZERO, value))
    store = Store(table.var, b.binary("max", value, b.ZERO), b.plus(length, 1))
    scope.emit(Each((*clauses, is_item), (store,)))
    return kind, lambda each: _known(scope, b.plus(b.load(table.var, each), -1))


def _known(scope: Scope, length: Expr) -> tuple[tuple[Clause, ...], Expr]:
    """A gate that is open unless the length is -1."""
    var = scope.unit.local(length.low, length.high)
    is_open = Guard(b.binary("<=", b.ZERO, b.load(var)))
    return (Bind(var, length), is_open), b.binary("max", b.load(var), b.ZERO)


def filters_all(source: Many, kind: t.Items, clauses: tuple[Clause, ...]) -> bool:
    """Whether it is all of the component but for some tests, so that one can be tested alone."""
    match clauses:
        case [Range(_, first, last), *tests] if source.ascending and source.type is kind:
            is_whole = (first.high, last.low) == (0, kind.high) and source.at is None
            return (is_whole or source.domain is kind) and all(type(x) is Guard for x in tests)
    return False


def place(scope: Scope, node: s.Expression) -> tuple[t.Items, Expr]:
    value: Value = convert.present(scope, e.value(scope, node), node)
    if not isinstance(value.type, t.Items):
        hint = "for a place that is named by a number, write `City(3)`"
        raise convert.mismatch(node, value, "a place", hint)
    return value.type, value.expr
