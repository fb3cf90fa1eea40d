"""Writes a `Search` or a `Wave`: a rule file's own search, as a flood of masks."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from interpreter.native.llvm.code import Unsuitable, Value
from interpreter.native.llvm.masks import MOST_BITS
from interpreter.native.writers import boards, paths, routes
from interpreter.native.writers.emitter import MASK_LINES, Emitter
from interpreter.native.writers.lane_values import Lane
from interpreter.native.writers.lanes import Lanes
from interpreter.program import build
from interpreter.program import expressions as x
from interpreter.program.machine import EXHAUSTED, FOUND, Marking, Quick, Rule, Search, Wave


class _Wary(paths.StepLanes):
    """Notes where a check fails, since only the position may keep a step on the board."""

    def __init__(self, emitter: Emitter, cell: x.Var) -> None:
        super().__init__(emitter, cell, 0, cell.high + 1)
        self.failing = self.m.slot(0)
        self._outermost: Sequence[x.Clause] = ()
        self._live: Value = 0
        self._lost = 0  # the lanes that are sure to fail in this clause, if they come so far

    def prepared(self, clauses: Sequence[x.Clause]) -> Sequence[x.Clause]:
        self._outermost = build.separate(self.e.simple.rows(clauses))
        return self._outermost

    def passes(self, clause: x.Clause, live: Value, going: list[Value]) -> Iterator[Value]:
        if clause not in self._outermost:
            yield from super().passes(clause, live, going)
            return
        self._live, self._lost, lost = live, 0, 0
        for lanes in super().passes(clause, live, going):
            yield self.m.without(lanes, lost := lost | self._lost)
            self._live, self._lost = live, 0

    def _check(self, node: x.Check, active: int) -> Lane:
        m, lane = self.m, self.value(node.value, active)
        fails = self.apply(lambda value: not node.least <= value <= node.most, active, lane)
        lanes = m.both(self.mask(fails, active), active)
        m.set(self.failing, m.either(m.get(self.failing), m.both(self._live, lanes)))
        self._lost |= lanes if isinstance(lanes, int) else 0
        return lane


def taken(e: Emitter, node: Quick) -> Value:
    """Gives what it stores."""
    if isinstance(node, Wave):
        wave(e, node)
        return 0
    return search(e, node) if isinstance(node, Search) else paths.close(e, node)


def numbers_changed(node: Quick) -> list[x.Var]:
    return [node.counter, *(each.var for each in node.flags)] if isinstance(node, Wave) else []


def wave(e: Emitter, node: Wave) -> bool:
    """Gives whether it could be written."""
    code, storage, marks = e.code, e.storage, node.marks
    if marks.size > MOST_BITS or not e.fitting.watched.isdisjoint([marks, *numbers_changed(node)]):
        return False
    place = x.Var("", "local", -1, 1, 0, marks.size - 1)
    cell = x.Bind(node.cell, build.plus(build.load(place), node.cell.low))
    ends = node.numbers.start, node.numbers.stop - 1

    def holding(number: x.Expr) -> Value:
        lanes = Lanes(e, place, 0, marks.size)
        return lanes.test(build.equal(build.load(marks, build.load(place)), number), lanes.all)

    def write() -> bool:
        lanes, done = _Wary(e, place), code.name()
        m, ways = lanes.m, _ways(lanes, [Rule((cell, *node.step.clauses), node.step.cell)])
        if node.pulls:
            ways = {-up: m.shift(cells, -up) for up, cells in ways.items()}
        code.leave(m.any(m.get(lanes.failing)), done)
        blanks = m.slot(m.both(holding(build.const(node.blank)), m.all))
        for after in code.repeat():
            new = m.both(m.moved(holding(build.load(node.counter)), ways), m.get(blanks))
            number, leaves = e.read(node.counter), e.test(e.simple.value(node.leaving))
            is_outside = code.compare("ne", code.clamp(number, *ends), number)
            is_blank = code.compare("ult", code.sub(node.blank, number), 2)
            is_over = code.either(leaves, code.get(doubt), is_outside, is_blank)
            code.leave(code.either(is_over, code.negate(m.any(new))), after)
            m.set(blanks, m.without(m.get(blanks), new))
            storage.store_all(marks, new, following := code.add(number, 1))
            storage.store(node.counter, 0, following)
            for flag in node.flags:
                storage.store(flag.var, 0, flag.value.low)
        code.place(done)
        return True

    with e.doubting() as doubt:
        return bool(node.numbers and e.attempt(write, MASK_LINES))


def search(e: Emitter, node: Search) -> Value:
    if node.cell.high >= MOST_BITS or (node.marking and node.marking.var in e.fitting.watched):
        return 0
    code = e.code

    def write() -> Value:
        answer, lanes = code.slot(0), _Wary(e, node.cell)
        m, ways = lanes.m, _ways(lanes, node.steps)
        rows = (lanes.rows(lanes.prepared(each), m.all, [m.all]) for each in node.goals)
        goal = m.either(*(row for each in rows for row in each))
        ready = e.test(node.ready)
        may_fault = code.either(code.get(doubt), m.any(m.get(lanes.failing)))
        for _ in code.when(code.both(ready, code.negate(may_fault))):
            code.set(answer, _answer(lanes, node, ways, m.both(goal, m.all)))
        return code.get(answer)

    with e.doubting() as doubt:
        return e.attempt(write, MASK_LINES) or 0


def _ways(lanes: _Wary, steps: Sequence[Rule]) -> paths.Steps:
    m, ways = lanes.m, paths.Steps()
    for clauses, cell in steps:
        target = build.name_for(cell)
        rows = lanes.prepared((*clauses, x.Bind(target, cell)))
        for up, ends in lanes.steps(rows, build.load(target), m.all):
            if len(ways) > paths.ROWS:
                raise Unsuitable
            twice = m.both(ways.get(up, 0), ends)  # such a cell could be put in twice
            m.set(lanes.failing, m.either(m.get(lanes.failing), twice))
            ways[up] = m.either(ways.get(up, 0), ends)
    return ways


def _answer(lanes: _Wary, node: Search, ways: paths.Steps, goal: Value) -> Value:
    e, m, code = lanes.e, lanes.m, lanes.code
    start = e.inside(node.start, 0, node.cell.high)
    if node.marking:
        return code.add(EXHAUSTED, m.any(m.both(_mark(lanes, node.marking, start, ways), goal)))
    if not node.measures:
        return code.add(EXHAUSTED, routes.exists(m, start, ways, goal))
    far = paths.distance(m, start, ways, goal, EXHAUSTED - FOUND)
    return code.add(far, FOUND)


def _mark(lanes: _Wary, marking: Marking, start: Value, ways: paths.Steps) -> Value:
    """Gives the cells that are reached."""
    m, code, storage, (var, first, more) = lanes.m, lanes.code, lanes.e.storage, marking
    if (var.low, first, var.high, more) == (0, 1, 1, 0) and var.size > 1:
        storage.mark(var, reached := boards.reached(m, start, ways))
        return reached
    seen = m.slot(0)
    for far, places in paths.rounds(m, start, ways):
        m.set(seen, m.either(m.get(seen), places))
        storage.store_all(var, places, code.add(first, code.mul(far, more)))
    return m.get(seen, m.all)
