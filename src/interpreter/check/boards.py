"""The built-in functions on square and hex grids."""

from __future__ import annotations

from interpreter.check import collections, convert
from interpreter.check import expressions as e
from interpreter.check.functions import item
from interpreter.check.names import DIRECTION
from interpreter.check.scope import Scope
from interpreter.check.values import Many, Place, Rows, Thing, Value
from interpreter.program import build as b
from interpreter.program import types as t
from interpreter.program.expressions import Board, Expr, Flood, Guard, Tally, Walk
from interpreter.syntax import tree as s

_HINT = "a board is a component with `grid` or `hex`"


def _cell(scope: Scope, node: s.Expression) -> tuple[t.Items, Board, Expr]:
    kind, cell = item(scope, node)
    if kind.board is None:
        raise convert.mismatch(node, Value(kind, cell), "a cell of a board", _HINT)
    return kind, kind.board, cell


def _contents(scope: Scope, node: s.Expression) -> tuple[Place, t.Items, Board]:
    place = e.place(scope, node)
    match place.type:
        case t.Per(of, t.Items(board=Board() as board) as kind) if isinstance(of, t.Scalar):
            scope.looks_at(place, node)
            return place, kind, board
    raise convert.mismatch(node, place, "a variable with a value per cell of a board", _HINT)


def directions(scope: Scope, which: tuple[int, ...]) -> Many:
    return collections.unique(scope, collections.listed(scope, DIRECTION, [*map(b.const, which)]))


def ray(scope: Scope, call: s.Call, node: s.Expression, way: s.Expression) -> Many:
    kind, board, cell = _cell(scope, node)
    direction, most = e.typed(scope, way, DIRECTION), max(board.columns, board.rows) - 1

    def rows(repeats: bool) -> Rows:
        var = scope.unit.local(0, kind.high)
        return Rows((Walk(var, board, cell, direction, most),), b.load(var))

    return Many(kind, most, rows)


def step(
    scope: Scope,
    call: s.Call,
    node: s.Expression,
    way: s.Expression,
    by: s.Expression | None = None,
) -> Thing:
    kind, board, cell = _cell(scope, node)
    direction = e.typed(scope, way, DIRECTION)
    if by is None:
        return Value(t.Maybe(kind), b.lookup(board.steps, b.plus(b.times(cell, 8), direction)))
    longest = max(board.columns, board.rows)

    def reach(n: Expr) -> Expr:
        var, passed = scope.unit.local(0, kind.high), scope.unit.local(0, longest)
        there = Guard(b.equal(b.plus(b.load(passed), 1), n))
        clauses = Walk(var, board, cell, direction, longest - 1), Tally(passed), there
        return b.choose(b.equal(n, b.ZERO), cell, b.fold("first", clauses, b.load(var), -1))

    return Value(t.Maybe(kind), scope.share(e.typed(scope, by, t.Number(0, t.NUMBER.high)), reach))


def neighbours(
    scope: Scope, call: s.Call, node: s.Expression, ways: s.Expression | None = None
) -> Thing:
    kind, board, cell = _cell(scope, node)
    if ways is None:
        chosen = directions(scope, board.touching)
    else:
        given = convert.one_or_many(scope, e.evaluate(scope, ways, DIRECTION), DIRECTION, ways)
        chosen = collections.unique(scope, given)

    def rows(repeats: bool) -> Rows:
        clauses, direction = chosen.open(False)
        var = scope.unit.local(0, kind.high)
        return Rows((*clauses, Walk(var, board, cell, direction, 1)), b.load(var))

    return Many(kind, chosen.most, rows, ascending=True)


def opposite(scope: Scope, call: s.Call, way: s.Expression) -> Thing:
    return Value(DIRECTION, b.binary("-", b.const(7), e.typed(scope, way, DIRECTION)))


def line(scope: Scope, call: s.Call, node: s.Expression, cell: s.Expression) -> Thing:
    place, kind, board = _contents(scope, node)
    return convert.number(b.line(board, place.var, place.base, e.typed(scope, cell, kind)))


def connected(scope: Scope, call: s.Call, node: s.Expression, cell: s.Expression) -> Thing:
    place, kind, board = _contents(scope, node)
    start = e.typed(scope, cell, kind)

    def rows(repeats: bool) -> Rows:
        var = scope.unit.local(0, kind.high)
        return Rows((Flood(var, board, place.var, place.base, start),), b.load(var))

    return Many(kind, len(kind.names), rows, ascending=True)
