"""Lines and floods on a board, by shifts where the board is kept as masks.

With a bit for each cell, shifting a mask by a direction's stride moves all its cells one step that
way. So the cells that start a run of 2n are those that start a run of n, and have another n steps
on. A flood adds its mask's neighbours to the mask until it stops growing. Other boards are walked
cell by cell.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import lru_cache

from interpreter.native.llvm.code import Value
from interpreter.native.llvm.masks import MaskCode, mask_code
from interpreter.native.llvm.module import width_for
from interpreter.native.writers.emitter import Emitter
from interpreter.program import expressions as x
from interpreter.program.evaluator import walk
from interpreter.program.expressions import DIRECTIONS, Board, Expr, Var

STEPS_AT_ONCE = 2  # of a flood, since the branch that ends it is hard to guess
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


@lru_cache(64)
def inland(board: Board, direction: int) -> int:
    """The cells that have a neighbour in that direction."""
    return sum(1 << cell for cell, near in enumerate(board.steps[direction::8]) if near >= 0)


def from_next(m: MaskCode, board: Board, direction: int, mask: Value) -> Value:
    """The cells whose neighbour in that direction is in the mask."""
    return m.moved(mask, {-stride(board, direction): inland(board, direction)})


def reaches(e: Emitter, node: x.Binary) -> Value | None:
    """`<` or `<=` between a `Line` and a constant, if masks can tell."""
    match node:
        case x.Binary(op, x.Const(bound), x.Line() as run):
            length, wanted = bound + (op == "<"), True
        case x.Binary(op, x.Line() as run, x.Const(bound)):
            length, wanted = bound + (op == "<="), False
        case _:
            return None
    code, board, m = e.code, run.board, mask_code(e.module, size(run.board))
    if not e.storage.has_masks(run.var) or not 1 < length <= run.high or not e.optimising:
        return None
    base, cell = operands(e, board, run.var, run.base, run.cell)
    equal = _equal(e, board, run.var, base, cell)
    if size(board) <= TABULATED_CELLS:
        found = code.bit(e.module.look_up(_cells_in_runs(board, length), equal), cell)
    else:
        hits = []
        for axis, runs in _runs(board, length).items():
            starts, reach = equal, 1
            while reach < length:
                more = min(reach, length - reach)
                starts = m.both(starts, m.shift(starts, -more * stride(board, axis)))
                reach += more
            through = [sum(r & -r for r in runs if r >> c & 1) for c in range(size(board))]
            hits.append(m.both(starts, m.look_up(through, cell)))
        found = m.any(m.either(*hits))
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


def operands(e: Emitter, board: Board, var: Var, base: Expr, cell: Expr) -> tuple[Value, Value]:
    return e.inside(base, 0, var.size - size(board)), e.inside(cell, 0, size(board) - 1)


def _equal(e: Emitter, board: Board, var: Var, base: Value, cell: Value) -> Value:
    """The board's cells that hold the same as this one, for a variable in masks."""
    cells = e.storage.equal_to(var, e.code.add(base, cell))
    if var.size == size(board):
        return cells
    return e.code.both(e.code.down(cells, base), (1 << size(board)) - 1)


def line(e: Emitter, node: x.Line) -> Value:
    code, steps = e.code, e.module.table(node.board.steps)
    base, cell = operands(e, node.board, node.var, node.base, node.cell)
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


def floods(e: Emitter, clause: x.Flood) -> bool:
    """Whether `flooded` can be asked."""
    array = clause.array
    return e.storage.masked(array) or (
        e.storage.has_masks(array) and array.size == size(clause.board)
    )


def flooded(e: Emitter, clause: x.Flood, where: tuple[Value, Value], goal: Value = 0) -> Value:
    """The joined cells, or at least as many as it takes to meet the goal."""
    if clause in e.flooded:
        return e.flooded[clause]
    return reached(mask_code(e.module, size(clause.board)), where[1], sides(e, clause, where), goal)


def sides(e: Emitter, clause: x.Flood, where: tuple[Value, Value]) -> dict[int, Value]:
    """The steps that a flood may take. See `MaskCode.moved`."""
    board, m, (base, start) = clause.board, mask_code(e.module, size(clause.board)), where
    equal = _equal(e, board, clause.array, base, start)
    inlands: dict[int, int] = defaultdict(int)  # on a narrow board, two strides may be equal
    for direction in board.touching:
        inlands[-stride(board, direction)] |= inland(board, direction)
    return {up: m.both(equal, cells) for up, cells in inlands.items()}


def reached(m: MaskCode, start: Value, steps: Mapping[int, Value], goal: Value = 0) -> Value:
    """The places that steps lead to, or at least as many as it takes to meet the goal."""
    result = m.slot(0)
    for after, joined, is_whole in growing(m, start, steps):
        m.set(result, joined)
        m.code.leave(m.code.either(is_whole, m.any(m.both(joined, goal))), after)
    return m.get(result, m.all)


def growing(
    m: MaskCode, start: Value, steps: Mapping[int, Value]
) -> Iterator[tuple[str, Value, Value]]:
    """An endless loop. Gives the label after it, the cells so far, and whether they are all."""
    joined = m.slot(m.single(start))
    for after in m.code.repeat():
        new = old = m.get(joined, m.all)
        for _ in range(STEPS_AT_ONCE):
            new = grown(m, new, steps)
        m.set(joined, new)
        yield after, new, m.code.negate(m.any(m.without(new, old)))


def grown(m: MaskCode, cells: Value, steps: Mapping[int, Value]) -> Value:
    return m.either(cells, m.moved(cells, steps))


def flood(e: Emitter, clause: x.Flood, where: tuple[Value, Value]) -> Iterator[Value]:
    """A loop over the joined cells, ascending."""
    code, board, cells, (base, start) = e.code, clause.board, size(clause.board), where
    if floods(e, clause):
        yield from mask_code(e.module, cells).places(flooded(e, clause, where))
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
