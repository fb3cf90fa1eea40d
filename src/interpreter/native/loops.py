"""Writes the loops of a list of clauses.

A loop over at most 64 values first has its guards worked out for all values at once, and then
visits only the bits that are left. A short loop with constant bounds is written out.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

from interpreter.native import boards
from interpreter.native.code import ALL, Value
from interpreter.native.emitter import Emitter
from interpreter.native.lanes import Lanes
from interpreter.program import build
from interpreter.program import expressions as x
from interpreter.program.expressions import Clause, Expr, Var

WORDS = 6  # a longer range is cut into at most this many masks
FEW_LANES = 4  # up to here, one lane at a time is quickest
SINGLE_LANES = 16
MASK_LINES = 6000
UNROLLED_PASSES, UNROLLED_SIZE = 9, 600
UNPOLLED_STEPS = 100_000


class Sieve(NamedTuple):
    """What is left of a loop after the tests that follow it: bit i for `var` = `origin + i`."""

    var: Var
    origin: int
    mask: Value
    descending: Value
    ended: Value  # not 0 if a `While` failed
    rest: tuple[Clause, ...]  # what each value has still to pass

    @property
    def complete(self) -> bool:
        """Whether each bit is exactly one row."""
        return all(isinstance(c, x.Bind) and not c.value.may_fault for c in self.rest)

    def enter(self, e: Emitter, place: Value) -> None:
        """Sets the variables to those of one row of a complete sieve."""
        e.bound[self.var] = e.code.add(place, self.origin)
        for clause in self.rest:
            assert isinstance(clause, x.Bind)
            e.bind(clause.var, clause.value)


def separate(clauses: Sequence[Clause]) -> tuple[Clause, ...]:
    """The clauses with a guard for each side of an `and`, so that one side may sieve alone."""
    found: list[Clause] = []
    waiting = list(reversed(clauses))
    while waiting:
        match waiting.pop():
            case x.Guard(x.If(left, right, x.Const(0))):
                waiting += [x.Guard(right), x.Guard(left)]
            case clause:
                found.append(clause)
    return tuple(found)


def split_range(clauses: Sequence[Clause]) -> list[tuple[Clause, ...]]:
    """The clauses as one or more runs, so that a longish first range fits a mask in each."""
    match clauses:
        case [x.Range(var, x.Const(first), x.Const(last)), x.Guard(), *_] if (
            64 <= last - first < 64 * WORDS
        ):
            return [
                (x.Range(var, build.const(at), build.const(min(at + 63, last))), *clauses[1:])
                for at in range(first, last + 1, 64)
            ]
    return [tuple(clauses)]


def bounds(e: Emitter, loop: x.Range | x.Walk) -> tuple[Value, Value]:
    """The loop's two operands."""
    if isinstance(loop, x.Walk):
        return e.inside(loop.start, 0, boards.size(loop.board) - 1), e.inside(loop.direction, 0, 7)
    first, last = (e.inside(end, end.low, end.high) for end in (loop.first, loop.last))
    return first, last


def open_lanes(
    e: Emitter, loop: x.Range | x.Walk, operands: tuple[Value, Value]
) -> tuple[Lanes, int, Value] | None:
    """Lanes for the loop, the value of the first, and the mask of those that it visits."""
    code = e.code
    if not e.optimising:
        return None
    if isinstance(loop, x.Walk):
        if boards.size(loop.board) > 64 or loop.most < 2:
            return None
        at = code.add(code.mul(operands[0], 8), operands[1])
        ray = e.module.look_up(boards.rays(loop.board, loop.most), at)
        return Lanes(e, loop.var, 0, boards.size(loop.board)), 0, ray
    first, last = operands
    low = first if isinstance(first, int) else loop.first.low
    high = last if isinstance(last, int) else loop.last.high
    if not 0 <= high - low < 64:
        return None
    lanes = Lanes(e, loop.var, low, high - low + 1)
    begun = code.up(ALL, code.sub(first, low))
    going = code.down(ALL, code.sub(63, code.sub(last, low)))
    visited = code.both(code.both(begun, going), lanes.all)
    return lanes, low, code.select(code.compare("sle", first, last), visited, 0)


def sieve(e: Emitter, clauses: Sequence[Clause], operands: tuple[Value, Value]) -> Sieve | None:
    """Applies as many as it can of the tests after the first clause, a `Range` or a `Walk`."""
    code, loop = e.code, clauses[0]
    assert isinstance(loop, x.Range | x.Walk)
    if not (opened := open_lanes(e, loop, operands)):
        return None
    lanes, origin, mask = opened
    descending = code.compare("slt", operands[1], 4) if isinstance(loop, x.Walk) else 0
    ended: Value = 0
    binds: list[Clause] = []
    done = 1
    for clause in clauses[1:]:
        active = code.ones(mask) & lanes.all
        if isinstance(clause, x.Bind):
            if not e.attempt(partial(lanes.bind, clause.var, clause.value, active), MASK_LINES):
                break
            binds.append(clause)
        elif isinstance(clause, x.Guard | x.While):
            if (holds := _test(e, lanes, clause.test, active)) is None:
                break
            if isinstance(clause, x.While):
                failed = code.both(mask, code.flip(holds))
                below = code.sub(code.both(failed, code.sub(0, failed)), 1)
                above = code.select(failed, code.up(ALL, code.highest(failed)), ALL)
                mask = code.both(mask, code.select(descending, above, below))
                ended = code.either(ended, failed)
            mask = code.both(mask, holds)
        else:
            break
        done += 1
    return Sieve(loop.var, origin, mask, descending, ended, (*binds, *clauses[done:]))


def _test(e: Emitter, lanes: Lanes, test: Expr, active: int) -> Value | None:
    ways = [lanes.test]
    if lanes.count <= SINGLE_LANES and e.copies * lanes.count * test.size <= 2 * UNROLLED_SIZE:
        ways.insert(lanes.count > FEW_LANES, lanes.test_singly)
    lines = min(MASK_LINES, 100 + 4 * lanes.count * (test.size + test.cost))
    masks = (e.attempt(partial(way, test, active), lines) for way in ways)
    return next((mask for mask in masks if mask is not None), None)


class Loops:
    """The loops of one list of clauses. `size` and `cost` are those of the work for each row.

    With `soft`, a last guard makes no branch: the row is written all the same, and is told
    whether it counts.
    """

    def __init__(self, e: Emitter, size: int, cost: int = 0, soft: bool = False) -> None:
        self.e, self.code, self.size, self.cost, self.soft = e, e.code, size, cost, soft
        self.done = self.code.name()  # the label after all the loops
        self._tallies: dict[Var, str] = {}

    def rows(self, clauses: Sequence[Clause], sieved: Sieve | None = None) -> Iterator[Value]:
        self._tallies = {c.var: self.code.slot(0) for c in clauses if isinstance(c, x.Tally)}
        yield from self._sieved(sieved) if sieved else self._rows(separate(clauses))
        self.code.join(self.done)

    def _rows(self, clauses: Sequence[Clause]) -> Iterator[Value]:
        e, code, skip = self.e, self.code, None
        for i, clause in enumerate(clauses):
            if isinstance(clause, x.Bind):
                e.bind(clause.var, clause.value)
            elif isinstance(clause, x.Tally):
                e.bound[clause.var] = code.bump(self._tallies[clause.var])
            elif isinstance(clause, x.Guard | x.While):
                holds = e.test(clause.test)
                if isinstance(clause, x.While):
                    code.leave(code.negate(holds), self.done)
                elif holds != 0 and self.soft and i == len(clauses) - 1:
                    yield holds
                    break
                elif isinstance(holds, str):
                    code.leave(code.negate(holds), skip := skip or code.name())
                if holds == 0:
                    break
            else:
                runs = split_range(clauses[i:]) if e.optimising and e.copies == 1 else [clauses[i:]]
                for run in runs:
                    yield from self._loop(run)
                break
        else:
            yield 1
        if skip:
            code.place(skip)

    def _loop(self, clauses: Sequence[Clause]) -> Iterator[Value]:
        e, loop, rest = self.e, clauses[0], clauses[1:]
        if isinstance(loop, x.Flood):
            yield from self._each(loop.var, boards.flood(e, loop), clauses)
            return
        if isinstance(loop, x.Among):
            yield from self._each(loop.var, self._among(loop), clauses)
            return
        assert isinstance(loop, x.Range | x.Walk)
        a, b = bounds(e, loop)
        sieved = sieve(e, clauses, (a, b)) if rest else None
        if sieved and len(sieved.rest) < len(rest):
            yield from self._sieved(sieved)
        elif isinstance(loop, x.Walk):
            yield from self._each(loop.var, self._walk(loop, a, b), clauses)
        elif isinstance(a, int) and isinstance(b, int) and self._unrolls(b - a + 1, rest):
            copies = e.copies
            for e.bound[loop.var] in range(a, b + 1):
                e.copies = copies * (b - a + 1)
                yield from self._rows(rest)
            e.copies = copies
        else:
            yield from self._each(loop.var, self.code.count(a, b), clauses)

    def _unrolls(self, passes: int, rest: Sequence[Clause]) -> bool:
        size = self.size + sum(4 + operand.size for c in rest for operand in x.operands(c))
        small = passes <= UNROLLED_PASSES and self.e.copies * passes * size <= UNROLLED_SIZE
        return passes <= 1 or (small and self.e.optimising)

    def _sieved(self, sieved: Sieve) -> Iterator[Value]:
        code = self.code
        for place in code.places(sieved.mask, sieved.descending):
            self.e.bound[sieved.var] = code.add(place, sieved.origin)
            self._poll(sieved.rest, 64)
            yield from self._rows(sieved.rest)
        code.leave(sieved.ended, self.done)

    def _each(
        self, var: Var, values: Iterator[Value], clauses: Sequence[Clause]
    ) -> Iterator[Value]:
        for self.e.bound[var] in values:
            self._poll(clauses)
            yield from self._rows(clauses[1:])

    def _poll(self, clauses: Sequence[Clause], times: int = 1) -> None:
        if times * build.extent(clauses, self.cost)[1] > UNPOLLED_STEPS:
            self.e.module.poll()

    def _among(self, loop: x.Among) -> Iterator[Value]:
        e, code, origin, source = self.e, self.code, loop.first.low, loop.source
        first, last = e.value(loop.first), e.value(loop.last)
        marks = e.module.array(-(-build.passes(loop) // 64))
        marks.clear(code)
        for _ in Loops(e, source.value.size + 9, source.value.cost).rows(source.clauses):
            value = e.value(source.value)
            inside = code.both(code.compare("sle", first, value), code.compare("sle", value, last))
            marks.mark(code, code.select(inside, code.sub(value, origin), 0), inside)
        for place in marks.marked(code):
            yield code.add(place, origin)

    def _walk(self, loop: x.Walk, start: Value, direction: Value) -> Iterator[Value]:
        code = self.code
        at, edge = code.slot(start), code.name()
        for _ in code.count(1, loop.most):
            index = code.add(code.mul(code.get(at), 8), direction)
            cell = self.e.module.look_up(loop.board.steps, index)
            code.leave(code.compare("slt", cell, 0), edge)
            code.set(at, cell)
            yield cell
        code.place(edge)
