"""Loops that store in many cells of a board, whose masks can then be changed all at once."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial

from interpreter.native.llvm.code import Unsuitable
from interpreter.native.writers import sieves
from interpreter.native.writers.emitter import MASK_LINES, Emitter
from interpreter.native.writers.lane_values import Cases
from interpreter.native.writers.lanes import Lanes
from interpreter.native.writers.storage import Masks
from interpreter.program import build
from interpreter.program import expressions as x
from interpreter.program import machine as m
from interpreter.program.expressions import Clause, Expr, Var

Stores = Sequence[tuple[Var, Expr, Expr]]


@contextmanager
def storing(e: Emitter, clauses: Sequence[Clause], stores: Stores) -> Iterator[None]:
    """Around a loop that stores. One over a whole board makes its mirror afterwards."""
    read = build.free(clauses, *(part for _, *parts in stores for part in parts))
    whole: dict[Var, Cases | None] = {}
    match clauses:
        case [x.Range(_, x.Const(first), x.Const(last)), *names] if sieves.only_names(names):
            for var, _, _ in stores:
                if (
                    var not in read
                    and 2 * (last - first + 1) > var.size
                    and e.storage.mirrored(var)
                ):
                    whole[var] = e.attempt(partial(_cases, e, clauses, stores, var), MASK_LINES)
    with e.storage.rewriting(whole):
        yield


def _cases(e: Emitter, clauses: Sequence[Clause], stores: Stores, var: Var) -> Cases:
    """What the board will hold, if that can be told before the loop and it stores in every cell."""
    match clauses, stores:
        case [x.Range(cell, x.Const(0), x.Const(last)), *names], [(_, index, value)] if (
            last + 1 == var.size
        ):
            lanes = Lanes(e, cell, 0, var.size)
            for _ in lanes.rows(names, lanes.all, [lanes.all]):
                if lanes.fixed(lanes.value(index, lanes.all)) == [*range(var.size)]:
                    return lanes.cases(lanes.value(value, lanes.all), lanes.all)
    raise Unsuitable


def fill(e: Emitter, each: m.Each) -> bool:
    """Stores one value in a whole mask of cells at once, if that is what the loop does."""
    match each:
        case m.Each((x.Range() | x.Walk() as loop, *_), (m.Store(var, index, value),)):
            place = e.storage.place(var)
        case _:
            return False
    bound = {c.var for c in each.clauses if not isinstance(c, x.Guard | x.While)}
    if not isinstance(place, Masks) or not value.reads.isdisjoint({var, *bound}):
        return False

    def write() -> bool:
        sieved = sieves.sieve(e, build.separate(each.clauses), sieves.bounds(e, loop))
        if not sieved or not sieved.complete or sieved.m.words > 1 or var in index.reads:
            return False
        shifts = set()
        for lane in range(64):
            if e.code.ones(sieved.mask) >> lane & 1:
                sieved.enter(e, lane)
                cell = e.value(index)
                shifts.add(cell - lane if isinstance(cell, int) else None)
        if len(shifts) != 1 or (shift := shifts.pop()) is None:
            return False
        e.storage.fill(place, e.code.shift(sieved.mask, shift), e.value(value))
        return True

    return bool(e.attempt(write, MASK_LINES))
