"""Lays out a draw's outcomes as rows, one for each unit of weight."""

from __future__ import annotations

from collections.abc import Callable
from itertools import accumulate

from interpreter.native import moves
from interpreter.native.code import Value
from interpreter.native.emitter import Emitter
from interpreter.native.module import Array, width_for
from interpreter.native.moves import Rows
from interpreter.program import build
from interpreter.program import expressions as x
from interpreter.program.machine import Draw

TABULATED_WEIGHT = 1024


def weigh(e: Emitter, draw: Draw, adjust: Callable[[Array], None] | None = None) -> Rows:
    """`adjust` may change the weights before they are added up."""
    code, var, weight = e.code, draw.var, draw.weight
    values = x.Range(var, build.const(var.low), build.const(var.high))
    width = var.high - var.low + 1
    if not adjust and weight.high <= 1:
        test = () if build.is_true(weight) else (x.Guard(weight),)
        return moves.survey(e, (values, *test), [var])
    fixed = None if adjust or not e.lavish else build.constants([values], weight)
    if fixed and 0 < sum(fixed) <= TABULATED_WEIGHT:
        table = [var.low + i for i, times in enumerate(fixed) for _ in range(times)]
        return Rows(len(table), lambda k: e.bound.update({var: e.module.look_up(table, k)}))
    total: Value
    if fixed:
        sums, total = e.module.table(list(accumulate(fixed))), sum(fixed)
    else:
        cell = 8 if adjust else width_for(0, weight.high * width)
        sums, running = e.module.array(width, cell), code.slot(0)

        def add(i: Value, more: Value) -> None:
            code.bump(running, more)
            sums.store(code, i, code.get(running))

        for i in code.count(0, width - 1):
            e.bound[var] = code.add(i, var.low)
            if adjust:
                sums.store(code, i, e.value(weight))
            else:
                add(i, e.value(weight))
        if adjust:
            adjust(sums)
            for i in code.count(0, width - 1):
                add(i, sums.load(code, i))
        total = code.get(running)

    def enter(k: Value) -> None:
        # A binary search without branches, for the first running sum above k.
        place: Value = 0
        left = width
        while left > 1:
            half = left // 2
            passed = code.compare("sle", sums.load(code, code.add(place, half - 1)), k)
            place, left = code.add(place, code.select(passed, half, 0)), left - half
        e.bound[var] = code.add(place, var.low)

    return Rows(total, enter)
