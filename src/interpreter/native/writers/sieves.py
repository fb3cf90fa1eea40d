"""A loop as a mask of the values that it takes, less those that fail the tests after it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from itertools import product
from math import prod
from typing import NamedTuple, cast

from interpreter.native.llvm.code import Value
from interpreter.native.llvm.masks import MOST_BITS, MaskCode
from interpreter.native.writers import boards, verdicts
from interpreter.native.writers.emitter import MASK_LINES, UNROLLED_SIZE, Emitter
from interpreter.native.writers.lanes import Lanes
from interpreter.program import build
from interpreter.program import expressions as x
from interpreter.program.evaluator import Evaluator, Memory
from interpreter.program.expressions import Clause, Expr, Var

FEW_LANES = 4  # up to here, one lane at a time is quickest
SINGLE_LANES = 16
RAY_CELLS = 256  # a larger board's rays would crowd the processor's cache
PATTERN_ROWS = 8_000  # that are gone through now, to make one table


class Sieve(NamedTuple):
    """What is left of a loop after the tests that follow it: bit i for `var` = `origin + i`."""

    m: MaskCode
    var: Var
    origin: int
    mask: Value
    rest: tuple[Clause, ...]  # what each value has still to pass
    descending: Value = 0
    ended: Value = 0  # not 0 if a `While` failed
    tested: bool = False  # whether any test was applied
    sure: tuple[tuple[Var, Value], ...] = ()  # flags that spare guards in `rest`, and their lanes

    @property
    def complete(self) -> bool:
        """Whether each bit is exactly one row."""
        return only_names(self.rest)

    def visit(self, e: Emitter, place: Value) -> None:
        """Sets what `rest` reads."""
        e.bound[self.var] = e.code.add(place, self.origin)
        e.bound.update({flag: self.m.bit(lanes, place) for flag, lanes in self.sure})

    def enter(self, e: Emitter, place: Value) -> None:
        """Sets the variables to those of one row of a complete sieve."""
        self.visit(e, place)
        for clause in self.rest:
            assert isinstance(clause, x.Bind)
            e.bind(clause.var, clause.value)


def only_names(clauses: Sequence[Clause]) -> bool:
    return all(isinstance(c, x.Bind) and not c.value.may_fault for c in clauses)


def bounds(e: Emitter, loop: x.Loop) -> tuple[Value, Value]:
    """The loop's two operands."""
    if isinstance(loop, x.Walk):
        return e.inside(loop.start, 0, boards.size(loop.board) - 1), e.inside(loop.direction, 0, 7)
    if isinstance(loop, x.Spread):
        return e.inside(loop.start, 0, loop.var.high), 0
    if isinstance(loop, x.Flood):
        return boards.operands(e, loop.board, loop.array, loop.base, loop.start)
    first, last = (e.inside(end, end.low, end.high) for end in (loop.first, loop.last))
    return first, last


def open_lanes(
    e: Emitter, loop: x.Loop, operands: tuple[Value, Value]
) -> tuple[Lanes, int, Value] | None:
    """Lanes for the loop, the value of the first, and the mask of those that it visits."""
    code, (first, last) = e.code, operands
    if not e.optimising or isinstance(loop, x.Spread):
        return None
    if isinstance(loop, x.Walk | x.Flood):
        lanes = Lanes(e, loop.var, 0, cells := boards.size(loop.board))
        if isinstance(loop, x.Flood):
            return (lanes, 0, boards.flooded(e, loop, operands)) if boards.floods(e, loop) else None
        if cells > (RAY_CELLS if isinstance(last, int) else RAY_CELLS // 2) or loop.most < 2:
            return None
        rays = boards.rays(loop.board, loop.most)
        if isinstance(last, int):
            return lanes, 0, lanes.m.look_up(rays[last::8], first)
        return lanes, 0, lanes.m.look_up(rays, code.add(code.mul(first, 8), last))
    low = first if isinstance(first, int) else loop.first.low
    high = last if isinstance(last, int) else loop.last.high
    is_whole = (low, high) == operands or isinstance(loop, x.Among)  # else often short
    if not 0 <= high - low < (MOST_BITS if is_whole else 64):
        return None
    lanes = Lanes(e, loop.var, low, high - low + 1)
    mask = lanes.m.between(code.sub(first, low), code.sub(last, low))
    if isinstance(loop, x.Among):
        mask = lanes.m.both(mask, e.members(loop.source.clauses, loop.source.value, low, lanes.m))
    return lanes, low, mask


def sieve(e: Emitter, clauses: Sequence[Clause], operands: tuple[Value, Value]) -> Sieve | None:
    """Applies as many as it can of the tests after the first clause, which is a loop."""
    loop = cast(x.Loop, clauses[0])
    if not (opened := open_lanes(e, loop, operands)):
        return None
    lanes, origin, mask = opened
    descending = e.code.compare("slt", operands[1], 4) if isinstance(loop, x.Walk) else 0
    return _sift(lanes, Sieve(lanes.m, loop.var, origin, mask, tuple(clauses[1:]), descending))


def _sift(lanes: Lanes, whole: Sieve) -> Sieve:
    e, m, mask, ended, tested = lanes.e, lanes.m, whole.mask, whole.ended, False
    risky: Value = 0  # lanes that must meet an earlier guard one by one, whatever follows
    kept: list[Clause] = []
    flags: list[tuple[Var, Value]] = []
    done = 0
    for clause in whole.rest:
        active = m.ones(mask) & lanes.all
        if isinstance(clause, x.Bind):
            if not e.attempt(partial(lanes.bind, clause.var, clause.value, active), MASK_LINES):
                break
            kept.append(clause)
        elif isinstance(clause, x.While) and not flags:
            if (holds := _test(lanes, clause.test, active)) is None:
                break
            failed = m.without(mask, holds)
            mask = m.both(mask, m.before(failed, whole.descending))
            ended, tested = e.code.either(ended, m.any(failed)), True
        elif isinstance(clause, x.Guard):
            if (holds := _test(lanes, clause.test, active)) is not None:
                verdict = verdicts.Verdict(holds, holds)
            elif lanes.count > FEW_LANES:
                verdict = verdicts.judge(lanes, clause.test, active)
            else:
                break
            if isinstance(verdict.risky, int) and not active & ~verdict.risky:
                break
            risky = m.either(risky, verdict.risky)
            sure = m.without(verdict.sure, risky)
            mask = m.both(mask, m.either(verdict.maybe, risky))
            tested |= sure != 0 or not isinstance(verdict.maybe, int) or sure == verdict.maybe
            if risky != 0 or verdict.sure != verdict.maybe:
                flags.append((flag := Var("", "local", -1, 1, 0, 1), sure))
                kept.append(x.Guard(build.either(build.load(flag), clause.test)))
        else:
            break
        done += 1
    rest = (*kept, *whole.rest[done:])
    return whole._replace(mask=mask, rest=rest, ended=ended, tested=tested, sure=tuple(flags))


def _test(lanes: Lanes, test: Expr, active: int) -> Value | None:
    e, ways = lanes.e, [lanes.test]
    if lanes.count <= SINGLE_LANES and e.copies * lanes.count * test.size <= 2 * UNROLLED_SIZE:
        ways.insert(lanes.count > FEW_LANES, lanes.test_singly)
    lines = min(MASK_LINES, 100 + 4 * lanes.count * (test.size + test.cost))
    masks = (e.attempt(partial(way, test, active), lines) for way in ways)
    return next((mask for mask in masks if mask is not None), None)


def pattern(e: Emitter, clauses: Sequence[Clause], value: Expr) -> Sieve | None:
    """For loops that lead to cells by geometry alone, such as a knight's leaps: a table of masks.

    It forgets the order of the cells, and how often each comes.
    """
    if not e.optimising:
        return None
    head: Sequence[Clause] = ()
    for end, clause in enumerate(clauses, 1):
        keys = [var for var in build.free(clauses[:end]) if not isinstance(e.bound.get(var), int)]
        heights = prod(var.high - var.low + 1 for var in keys)
        if (
            not isinstance(clause, x.Range | x.Walk | x.Bind | x.Guard)
            or not all(map(build.is_idle, x.operands(clause)))
            or any(var.size > 1 for var in build.free([clause]))
            or heights * build.extent(clauses[:end])[0] > PATTERN_ROWS
        ):
            break
        head = clauses[:end]
    loops = [clause for clause in head if isinstance(clause, x.Loop)]
    if len(loops) < 2 or not isinstance(last := loops[-1], x.Walk):
        return None
    while isinstance(head[-1], x.Bind):
        head = head[:-1]
    others = {var for clause in head for var in x.bound_by(clause)} - {last.var}
    rest = tuple(clauses[len(head) :])
    if (
        others & build.free(rest, value)
        or boards.size(last.board) > MOST_BITS
        or not all(isinstance(c, x.Guard | x.Bind) and build.is_idle(*x.operands(c)) for c in rest)
    ):
        return None
    given = {var: e.read(var) for var in sorted(build.free(head), key=lambda var: var.offset)}
    options = [[n] if isinstance(n, int) else range(v.low, v.high + 1) for v, n in given.items()]
    rows, masks, memory = Evaluator().rows(head), [], cast(Memory, defaultdict(int))
    for values in product(*options):
        for var, number in zip(given, values, strict=True):
            memory[var.offset] = number
        try:
            masks.append(sum({1 << memory[last.var.offset] for _ in rows(memory)}))
        except (IndexError, ArithmeticError):  # an earlier test rules these values out
            masks.append(0)
    key: Value = 0
    for (var, held), each in zip(given.items(), options, strict=True):
        if len(each) > 1:
            key = e.code.add(e.code.mul(key, len(each)), e.code.sub(held, var.low))
    lanes = Lanes(e, last.var, 0, boards.size(last.board))
    return _sift(lanes, Sieve(lanes.m, last.var, 0, lanes.m.look_up(masks, key), rest))
