"""Floods and breadth-first searches, a whole mask of places at a time.

On a grid, all steps in one direction are the same shift. So lanes work out once which steps are
open, and each round of the search is then a few shifts.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence
from functools import partial
from itertools import permutations, product
from math import prod

from interpreter.native.llvm.code import Unsuitable, Value
from interpreter.native.llvm.masks import MOST_BITS, MaskCode, mask_code
from interpreter.native.rewriting.snapshots import is_load
from interpreter.native.writers import boards, routes, sieves
from interpreter.native.writers.emitter import MASK_LINES, Emitter
from interpreter.native.writers.lane_values import Lane, Tabulated
from interpreter.native.writers.lanes import INNER_PASSES, Lanes
from interpreter.program import build, shapes
from interpreter.program import expressions as x
from interpreter.program.machine import Rule, Shortcut

ROWS = 16  # for each place

Steps = dict[int, Value]  # see `MaskCode.moved`


class StepLanes(Lanes):
    """For the steps from each place."""

    def __init__(self, emitter: Emitter, var: x.Var, origin: int, count: int) -> None:
        super().__init__(emitter, var, origin, count)
        self._collections: dict[Hashable, Value] = {}

    def members(self, rows: Sequence[x.Clause], each: x.Expr, origin: int) -> Value:
        """Each direction's step tends to look in the same one, such as where walls lie."""
        (form, variables), read = shapes.shape((rows, each)), build.free(rows, each)
        key = form, origin, *((v, self.e.bound.get(v)) for v in variables if v in read)
        if key not in self._collections:
            self._collections[key] = super().members(rows, each, origin)
        return self._collections[key]

    def _look_in(self, node: x.Fold, active: int) -> Lane | None:
        """With the one test that differs between lanes put last."""
        loop, *tests = build.separate(node.clauses)
        if not build.is_idle(node) or not all(isinstance(test, x.Guard) for test in tests):
            return None
        tests.sort(key=lambda test: not build.free([test]).isdisjoint(self.varying))
        turned = build.fold("any", (loop, *tests))
        return self._belongs(turned, active) if isinstance(turned, x.Fold) else None

    def at_once(self, node: x.Fold, active: int) -> Lane | None:
        """Every lane is needed here, so even a long loop pays, such as one over a list of walls."""
        match node:
            case x.Fold("any", (x.Range(var, first, last) as loop, *rest)) if (
                build.passes(loop) > INNER_PASSES
                and not (self.varies(first) or self.varies(last))
                and not any(isinstance(clause, x.While) for clause in rest)
            ):
                if at_once := self._look_in(node, active):
                    return at_once
                e, m, found, before = self.e, self.m, self.m.slot(0), dict(self._collections)
                for e.bound[var] in self.code.count(*sieves.bounds(e, loop)):
                    m.set(found, m.either(m.get(found), *self.rows(rest, active, [m.all])))
                self._collections = before  # what the loop made does not outlive it
                return self.from_mask(m.get(found, active))
        return super().at_once(node, active)


def steps(e: Emitter, loop: x.Spread) -> Steps | None:
    rows, value = loop.source.clauses, loop.source.value
    if loop.var.high >= MOST_BITS or not _are_few(rows):
        return None
    lanes = StepLanes(e, loop.var, 0, loop.var.high + 1)
    return e.attempt(lambda: lanes.leads_to(rows, value, lanes.all), MASK_LINES)


def _are_few(rows: Sequence[x.Clause]) -> bool:
    return build.extent(rows)[0] <= ROWS


def around(e: Emitter, clauses: Sequence[x.Clause], value: x.Expr, count: int) -> Value | None:
    """The cells that a few steps lead to from those of a flood, such as a group's liberties."""
    loop, rest = clauses[0], clauses[1:]
    if isinstance(loop, x.Spread) and not rest and is_load(value, loop.var):
        return _reached(e, loop) if count == loop.var.high + 1 else None
    if not isinstance(loop, x.Flood) or not boards.floods(e, loop) or not _are_few(rest):
        return None
    if count != boards.size(loop.board) or any(isinstance(c, x.While) for c in rest):
        return None
    lanes = Lanes(e, loop.var, 0, count)

    def write() -> Value:
        joined = boards.flooded(e, loop, sieves.bounds(e, loop))
        return lanes.m.either(*lanes.leads_to(rest, value, joined).values())

    return e.attempt(write, MASK_LINES)


def _reached(e: Emitter, loop: x.Spread) -> Value | None:
    mark, (start, _) = e.code.mark(), sieves.bounds(e, loop)
    if (ways := steps(e, loop)) is None:
        e.code.undo(mark)
        return None
    return boards.reached(mask_code(e.module, loop.var.high + 1), start, ways)


def count_past(e: Emitter, count: x.Expr, most: int) -> Value | None:
    """A count that grows with a flood; or, if it passes `most`, some number that does."""
    if not _flood_of(count) or _seeks_places(count) or not e.optimising:
        return None
    count = e.simple.value(count)  # in which no flood stands in two places
    loop = _flood_of(count)
    if not loop or loop in e.flooded or not boards.floods(e, loop):
        return None
    if not build.free([loop]) <= count.reads:
        return None
    code, result = e.code, e.code.slot()
    m, where = mask_code(e.module, boards.size(loop.board)), sieves.bounds(e, loop)
    for after, joined, is_whole in boards.growing(m, where[1], boards.sides(e, loop, where)):
        e.flooded[loop] = joined
        try:
            code.set(result, number := e.value(count))
        finally:
            del e.flooded[loop]
        code.leave(code.either(is_whole, code.compare("slt", most, number)), after)
    return code.get(result)


def _seeks_places(node: x.Expr) -> bool:
    """Whether it looks in a flood for cells that no board decides, such as those of one edge."""
    match node:
        case x.Fold("any", (x.Flood(board=board), *rest)):
            return all(var.size < boards.size(board) for var in build.free(rest))
    return False


def _flood_of(count: x.Expr) -> x.Flood | None:
    match count:
        case x.Fold("sum" | "any", clauses, x.Const(1)) if build.is_idle(count):
            return next(_growing(clauses), None)
    return None


def _growing(clauses: Sequence[x.Clause]) -> Iterator[x.Flood]:
    """The floods with which the rows can only become more."""
    if any(isinstance(clause, x.While | x.Tally) for clause in clauses):
        return
    for clause in build.separate(clauses):
        match clause:
            case x.Flood():
                yield clause
            case x.Among(source=inner) | x.Guard(x.Fold("any") as inner):
                yield from _growing(inner.clauses)


def rounds(m: MaskCode, start: Value, ways: Steps) -> Iterator[tuple[Value, Value]]:
    """A loop over the distances, each with the places that lie so far away."""
    code = m.code
    seen, newest, far = m.slot(m.single(start)), m.slot(m.single(start)), code.slot(0)
    for after in code.repeat():
        yield code.bump(far), m.get(newest, m.all)
        old = m.get(seen)
        m.set(seen, grown := boards.grown(m, old, ways))
        m.set(newest, new := m.without(grown, old))
        code.leave(code.negate(m.any(new)), after)


def distance(m: MaskCode, start: Value, ways: Steps, goal: Value, otherwise: int) -> Value:
    code = m.code
    result, done = code.slot(otherwise), code.name()
    for far, places in rounds(m, start, ways):
        code.leave(m.any(m.both(places, goal)), done, setting={result: far})
    code.place(done)
    return code.get(result)


def search(e: Emitter, node: x.Fold, clauses: Sequence[x.Clause]) -> Value | None:
    """Whether a flood has a row, or how far away a search's first row lies."""
    code, loop, rest = e.code, clauses[0], clauses[1:]
    match loop, node.op, node.value:
        case x.Among(
            var, x.Const(0), x.Const(), x.Fold(_, (x.Spread() as spread,), place)
        ), "any", _ if (
            is_load(place, spread.var)
            and build.passes(loop) > spread.var.high
            and build.is_idle(node)
        ):
            return search(e, node, (spread, x.Bind(var, place), *rest))
        case x.Among(), "any", _ if _flood_of(node) not in e.flooded:
            return count_past(e, node, 0)
        case x.Flood(), "any", _ if boards.floods(e, loop):
            m = mask_code(e.module, boards.size(loop.board))
            if (goal := _goal(e, loop.var, m.count, rest)) is not None:
                where = sieves.bounds(e, loop)
                if loop in e.flooded or not _seeks_places(node):
                    return m.any(m.both(boards.flooded(e, loop, where, goal), goal))
                return routes.exists(m, where[1], boards.sides(e, loop, where), goal)
        case x.Spread(var, far), op, value if far not in build.free(rest) and (
            op == "any" or (op == "first" and is_load(value, far))
        ):
            mark, goal = code.mark(), _goal(e, var, var.high + 1, rest)
            if goal is not None and (ways := steps(e, loop)) is not None:
                m, (start, _) = mask_code(e.module, var.high + 1), sieves.bounds(e, loop)
                if op == "any":
                    return routes.exists(m, start, ways, goal)
                return distance(m, start, ways, goal, node.empty)
            code.undo(mark)
    return None


def _goal(e: Emitter, var: x.Var, count: int, rest: Sequence[x.Clause]) -> Value | None:
    """The places for which the clauses have a row."""
    if count > MOST_BITS or not _are_few(rest) or any(type(c) is x.While for c in rest):
        return None
    lanes = Lanes(e, var, 0, count)
    return e.attempt(lambda: lanes.m.either(*lanes.rows(rest, lanes.all, [lanes.all])), MASK_LINES)


def close(e: Emitter, shortcut: Shortcut) -> Value:
    """Applies the rules to all cells at once, round after round. Gives whether it could."""
    var, storage = shortcut.marks, e.storage
    if not 1 < var.size <= MOST_BITS or var in e.fitting.watched:
        return 0
    m = storage.mask_code(var)

    def write() -> Value:
        for after in e.code.repeat():
            old = storage.holding(var, [1])
            for rule in shortcut.rules:
                storage.mark(var, m.either(storage.holding(var, [1]), _marked(e, rule, var.size)))
            e.code.leave(e.code.negate(m.any(m.without(storage.holding(var, [1]), old))), after)
        return 1

    with storage.mirroring(var):
        return e.attempt(write, MASK_LINES) or 0


def _marked(e: Emitter, rule: Rule, count: int) -> Value:
    """The cells that it marks now. Its loop over all cells becomes the lanes, wherever it is.

    So do two loops, over columns and over rows, in whichever order suits the marks.
    """
    cell = build.name_for(rule.cell)
    clauses = e.simple.rows((*rule.clauses, x.Bind(cell, rule.cell)))
    ranges = [c for c in clauses if isinstance(c, x.Range) and _is_fixed(c)]

    def write(loops: Sequence[x.Range]) -> Value:
        lanes, rest = Lanes(e, cell, 0, count), [c for c in clauses if c not in loops]
        places = product(*(range(loop.first.low, loop.last.high + 1) for loop in loops))
        columns = zip(loops, zip(*places, strict=True), strict=True)
        lanes.varying = {loop.var: Tabulated([[*values]]) for loop, values in columns}
        return lanes.m.either(*lanes.leads_to(rest, build.load(cell), lanes.all).values())

    for loops in (*permutations(ranges, 1), *permutations(ranges, 2)):
        fits = prod(map(build.passes, loops)) == count
        if fits and (found := e.attempt(partial(write, loops), MASK_LINES)) is not None:
            return found
    raise Unsuitable


def _is_fixed(loop: x.Range) -> bool:
    return isinstance(loop.first, x.Const) and isinstance(loop.last, x.Const)
