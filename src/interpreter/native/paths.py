"""Floods and breadth-first searches, a whole mask of places at a time.

On a grid, all steps in one direction are the same shift. So lanes work out once which steps are
open, and each round of the search is then a few shifts.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence

from interpreter.native import boards, sieves
from interpreter.native.code import Unsuitable, Value
from interpreter.native.emitter import MASK_LINES, Emitter
from interpreter.native.lanes import Lanes
from interpreter.native.masks import MOST_BITS, MaskCode, mask_code
from interpreter.program import build
from interpreter.program import expressions as x

SHIFTS = 16
ROWS = 16  # for each place

Steps = dict[int, Value]  # see `MaskCode.moved`


def steps(e: Emitter, loop: x.Spread) -> Steps | None:
    def write() -> Steps:
        lanes = Lanes(e, loop.var, 0, loop.var.high + 1)
        m, found = lanes.m, Steps()
        for row in lanes.rows(loop.source.clauses, lanes.all, [lanes.all]):
            active = m.ones(row) & lanes.all
            ends, starts = (
                lanes.fixed(lanes.value(loop.source.value, active)),
                defaultdict[int, int](int),
            )
            for lane in lanes.lanes(active):
                starts[ends[lane] - lane] |= 1 << lane
            for up, some in starts.items():
                found[up] = m.either(found.get(up, 0), m.shift(m.both(row, some), up))
            if len(found) > SHIFTS:
                raise Unsuitable
        return found

    is_small = loop.var.high < MOST_BITS and build.extent(loop.source.clauses)[0] <= ROWS
    return e.attempt(write, MASK_LINES) if is_small else None


def rounds(
    e: Emitter, loop: x.Spread, start: Value, ways: Steps
) -> Iterator[tuple[MaskCode, Value]]:
    """A loop that sets the distance, and gives the places that lie so far away."""
    code, m = e.code, mask_code(e.module, loop.var.high + 1)
    seen, newest, far = m.slot(m.single(start)), m.slot(m.single(start)), code.slot(0)
    for after in code.repeat():
        e.bound[loop.far] = code.bump(far)
        yield m, m.get(newest, m.all)
        old = m.get(seen)
        m.set(seen, grown := boards.grown(m, old, ways))
        m.set(newest, new := m.without(grown, old))
        code.leave(code.negate(m.any(new)), after)


def search(e: Emitter, node: x.Fold, clauses: Sequence[x.Clause]) -> Value | None:
    """Whether a flood has a row, or how far away a search's first row lies."""
    code, loop, rest = e.code, clauses[0], clauses[1:]
    match loop, node.op, node.value:
        case x.Flood(), "any", _ if boards.floods(e, loop):
            m = mask_code(e.module, boards.size(loop.board))
            if (goal := _goal(e, loop.var, m.count, rest)) is not None:
                return m.any(m.both(boards.flooded(e, loop, sieves.bounds(e, loop), goal), goal))
        case x.Spread(var, far), "first", x.Load(read) if read is far and far not in build.free(
            rest
        ):
            mark, goal = code.mark(), _goal(e, var, var.high + 1, rest)
            if goal is not None and (ways := steps(e, loop)) is not None:
                result, done = code.slot(node.empty), code.name()
                for m, places in rounds(e, loop, sieves.bounds(e, loop)[0], ways):
                    code.leave(m.any(m.both(places, goal)), done, setting={result: e.bound[far]})
                code.place(done)
                return code.get(result)
            code.undo(mark)
    return None


def _goal(e: Emitter, var: x.Var, count: int, rest: Sequence[x.Clause]) -> Value | None:
    """The places for which the clauses have a row."""
    if count > MOST_BITS or build.extent(rest)[0] > ROWS or any(type(c) is x.While for c in rest):
        return None
    lanes = Lanes(e, var, 0, count)
    return e.attempt(lambda: lanes.m.either(*lanes.rows(rest, lanes.all, [lanes.all])), MASK_LINES)
