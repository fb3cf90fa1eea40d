"""Lines and floods on a board, by shifts where the board is kept as masks.

With a bit for each cell, shifting a mask by a direction's stride moves all its cells one step that
way. So the cells that start a run of 2n are those that start a run of n, and have another n steps
on. A flood adds its mask's neighbours to the mask until it stops growing. Other boards are walked
cell by cell.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache

from interpreter.native.code import Code, Value
from interpreter.native.emitter import Emitter
from interpreter.native.module import width_for
from interpreter.program import expressions as x
from interpreter.program.evaluator import walk
from interpreter.program.expressions import DIRECTIONS, Board, Expr, Var

TABULATED_CELLS = 12  # on a board this small, a table holds the answer for every mask


def size(board: Board) -> int:
    return board.columns * board.rows


def stride(board: Board, direction: int) -> int:
    right, up = DIRECTIONS[direction]
    return up * board.columns + right


@lru_cache(64)
def rays(board: Board, most: int) -> tuple[int, ...]:
    """At `cell * 8 + direction`: the cells of that walk, as a mask."""
    return tuple(
        sum(1 << cell for cell in walk(board, start, direction, most))
        for start in range(size(board))
        for direction in range(8)
    )


def from_next(code: Code, board: Board, direction: int, mask: Value) -> Value:
    """The cells whose neighbour in that direction is in the mask."""
    inland = sum(1 << c for c in range(size(board)) if board.steps[c * 8 + direction] >= 0)
    return code.both(code.shift(mask, -stride(board, direction)), inland)


def reaches(e: Emitter, node: x.Binary) -> Value | None:
    """`<` or `<=` between a `Line` and a constant, if masks can tell."""
    match node:
        case x.Binary(op, x.Const(bound), x.Line() as run):
            length, wanted = bound + (op == "<"), True
        case x.Binary(op, x.Line() as run, x.Const(bound)):
            length, wanted = bound + (op == "<="), False
        case _:
            return None
    code, board = e.code, run.board
    if not e.storage.masks(run.var) or not 1 < length <= run.high or not e.optimising:
        return None
    base, cell = _operands(e, board, run.var, run.base, run.cell)
    equal = _equal(e, board, run.var, base, cell)
    if size(board) <= TABULATED_CELLS:
        found = code.bit(e.module.look_up(_cells_in_runs(board, length), equal), cell)
    else:
        hits = []
        for axis, runs in _runs(board, length).items():
            starts, reach = equal, 1
            while reach < length:
                more = min(reach, length - reach)
                starts = code.both(starts, code.shift(starts, -more * stride(board, axis)))
                reach += more
            through = [sum(r & -r for r in runs if r >> c & 1) for c in range(size(board))]
            hits.append(code.both(starts, e.module.look_up(through, cell)))
        found = code.compare("ne", code.either(*hits), 0)
    return found if wanted else code.negate(found)


def _runs(board: Board, length: int) -> dict[int, list[int]]:
    """For each upward direction, every run of that length as a mask."""
    found = {}
    for axis in range(4, 8):
        runs = (ray | 1 << cell for cell, ray in enumerate(rays(board, length - 1)[axis::8]))
        found[axis] = [run for run in runs if run.bit_count() == length]
    return {axis: runs for axis, runs in found.items() if runs}


@lru_cache(64)
def _cells_in_runs(board: Board, length: int) -> list[int]:
    table = [0] * (1 << size(board))
    for runs in _runs(board, length).values():
        for run in runs:
            table = [
                cells | run if mask & run == run else cells for mask, cells in enumerate(table)
            ]
    return table


def _operands(e: Emitter, board: Board, var: Var, base: Expr, cell: Expr) -> tuple[Value, Value]:
    return e.inside(base, 0, var.size - size(board)), e.inside(cell, 0, size(board) - 1)


def _equal(e: Emitter, board: Board, var: Var, base: Value, cell: Value) -> Value:
    """The board's cells that hold the same as this one, for a variable in masks."""
    cells = e.storage.equal_to(var, e.code.add(base, cell))
    return e.code.both(e.code.down(cells, base), (1 << size(board)) - 1)


def line(e: Emitter, node: x.Line) -> Value:
    code, steps = e.code, e.module.table(node.board.steps)
    base, cell = _operands(e, node.board, node.var, node.base, node.cell)
    wanted, longest = e.storage.load(node.var, code.add(base, cell)), code.slot(1)
    for axis in code.count(0, 3):
        length = code.slot(1)
        for direction in (axis, code.sub(7, axis)):
            at = code.slot(cell)
            for after in code.repeat():
                near = steps.load(code, code.add(code.mul(code.get(at), 8), direction))
                code.leave(code.compare("slt", near, 0), after)
                held = e.storage.load(node.var, code.add(base, near))
                code.leave(code.compare("ne", held, wanted), after)
                code.set(at, near)
                code.bump(length)
        code.set(longest, code.op("smax", code.get(longest), code.get(length)))
    return code.get(longest)


def flood(e: Emitter, clause: x.Flood) -> Iterator[Value]:
    """A loop over the joined cells, ascending."""
    code, board, cells = e.code, clause.board, size(clause.board)
    base, start = _operands(e, board, clause.array, clause.base, clause.start)
    if e.storage.masks(clause.array):
        equal = _equal(e, board, clause.array, base, start)
        joined = code.slot(code.up(1, start))
        for after in code.repeat():
            old = code.get(joined)
            around = code.either(*(from_next(code, board, d, old) for d in board.touching))
            code.set(joined, new := code.either(old, code.both(around, equal)))
            code.leave(code.compare("eq", new, old), after)
        yield from code.places(code.get(joined))
        return
    wanted = e.storage.load(clause.array, code.add(base, start))
    marks = e.module.array(-(-cells // 64))
    queue, length = e.module.array(cells + 1, width_for(0, cells)), code.slot(0)

    def visit(cell: Value, joins: Value) -> None:
        joins = code.both(joins, code.negate(marks.mark(code, cell, joins)))
        queue.store(code, code.bump(length, joins), cell)

    marks.clear(code)
    visit(start, 1)
    done = code.slot(0)
    for after in code.repeat():
        cell = queue.load(code, code.bump(done))
        for direction in board.touching:
            near = e.module.table(board.steps).load(code, code.add(code.mul(cell, 8), direction))
            near = code.select(code.compare("slt", near, 0), cell, near)
            held = e.storage.load(clause.array, code.add(base, near))
            visit(near, code.compare("eq", held, wanted))
        code.leave(code.compare("eq", code.get(done), code.get(length)), after)
    yield from marks.marked(code)
