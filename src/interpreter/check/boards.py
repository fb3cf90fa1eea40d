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
from interpreter.program.expressions import Board, Const, Expr, Flood, Guard, Range, Tally, Walk
from interpreter.syntax import tree as s

_HINT = "a board is a component with `grid` or `hex`"


def _cell(scope: Scope, node: s.Expression) -> tuple[t.Items, Board, Expr]:
    kind, cell = item(scope, node)
    if kind.board is None:
        raise convert.mismatch(node, Value(kind, cell), "a cell of a board", _HINT)
    return kind, kind.board, cell


def _contents(scope: Scope, node: s.Expression) -> tuple[Place, t.Items, Board]:
    place = e.evaluate(scope, node)
    match place:
        case Place(type=t.Per(of, t.Items(board=Board() as board) as kind)) if isinstance(
            of, t.Scalar
        ):
            scope.looks_at(place, node)
            return place, kind, board
    hint = _HINT if convert.is_collection(place) else "the board comes first, and then the cell"
    if isinstance(place, Many):
        hint = "to ask about a board as a move would leave it, put the test in `after(...)`"
    raise convert.mismatch(node, place, "a variable with a value per cell of a board", hint)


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
    thing = e.evaluate(scope, way, DIRECTION)
    if by and isinstance(t.plain(e.element_type(thing) or DIRECTION), t.Number):
        right = convert.as_type(scope, thing, t.NUMBER, way)
        return Value(t.Maybe(kind), _offset(scope, kind, board, cell, right, e.integer(scope, by)))
    direction = convert.as_type(scope, thing, DIRECTION, way)
    if by is None:
        return Value(t.Maybe(kind), b.lookup(board.steps, b.plus(b.times(cell, 8), direction)))
    longest = max(board.columns, board.rows)

    def reach(n: Expr) -> Expr:
        var, passed = scope.unit.local(0, kind.high), scope.unit.local(0, longest)
        heading, far = direction, n
        if n.low < 0:
            back = b.times(b.binary("<", n, b.ZERO), 8)
            heading = b.lookup([*range(8), *reversed(range(8))], b.plus(back, direction))
            far = b.binary("max", n, b.binary("-", b.ZERO, n))
        there = Guard(b.equal(b.plus(b.load(passed), 1), far))
        clauses = Walk(var, board, cell, heading, longest - 1), Tally(passed), there
        return b.choose(b.equal(n, b.ZERO), cell, b.fold("first", clauses, b.load(var), -1))

    return Value(t.Maybe(kind), scope.share(e.integer(scope, by), reach))


def _offset(scope: Scope, kind: t.Items, board: Board, cell: Expr, right: Expr, up: Expr) -> Expr:
    """The cell so many columns and rows away, or none."""

    def moved(cell: Expr, part: str, by: Expr, size: int) -> Expr:
        by = b.binary("max", b.binary("min", by, b.const(size)), b.const(-size))
        return b.plus(b.lookup(kind.attributes[part][1], cell), by)

    def there(column: Expr, row: Expr) -> Expr:
        inside: Expr = b.TRUE
        for place, size in ((column, board.columns), (row, board.rows)):
            within = b.both(b.binary("<=", b.ONE, place), b.binary("<=", place, b.const(size)))
            inside = b.both(inside, within)
        number = b.plus(b.plus(b.times(row, board.columns), column), -board.columns - 1)
        number = b.binary("max", b.binary("min", number, b.const(kind.high)), b.ZERO)
        return b.choose(inside, number, b.const(kind.none))

    def reach(cell: Expr) -> Expr:
        column, row = (
            moved(cell, "column", right, board.columns),
            moved(cell, "row", up, board.rows),
        )
        return scope.share(column, lambda c: scope.share(row, lambda r: there(c, r)))

    if isinstance(right, Const) and isinstance(up, Const):
        any_cell = scope.unit.local(0, kind.high)
        every = Range(any_cell, b.ZERO, b.const(kind.high))
        if table := b.constants([every], reach(b.load(any_cell))):
            return b.lookup(table, cell)
    return scope.share(cell, reach)


def distance(scope: Scope, kind: t.Items, one: Expr, other: Expr) -> Expr:
    """In steps from side to side, with nothing in the way."""

    def size(n: Expr) -> Expr:
        return b.binary("max", b.binary("max", n, b.binary("-", b.ZERO, n)), b.ZERO)

    def between(one: Expr, other: Expr) -> Expr:
        tables = (kind.attributes[part][1] for part in ("column", "row"))
        right, up = (b.binary("-", b.lookup(each, one), b.lookup(each, other)) for each in tables)
        if kind.board and kind.board.hexagonal:
            return b.binary("max", b.binary("max", size(right), size(up)), size(b.plus(right, up)))
        return b.plus(size(right), size(up))

    return scope.share(one, lambda a: scope.share(other, lambda z: between(a, z)))


def neighbours(
    scope: Scope, kind: t.Items, cell: Expr, ways: s.Expression | None, given: Thing | None
) -> Thing:
    """`given` is what `ways` stands for."""
    board = kind.board
    assert board
    if ways is None or given is None:
        chosen = directions(scope, board.touching)
    else:
        chosen = collections.unique(scope, convert.one_or_many(scope, given, DIRECTION, ways))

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
