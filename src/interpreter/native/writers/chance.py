"""Lays out a draw's outcomes as rows, one for each unit of weight.

A draw takes a number k below the total weight, and the outcome is the first whose running sum of
weights exceeds k. Weights that are known while compiling give a table by k. A pile's counts are
summed in vectors, and compared with k all at once. Any others are summed in a loop and bisected.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from interpreter.native.llvm.code import Unsuitable, Value
from interpreter.native.llvm.masks import MaskCode
from interpreter.native.llvm.module import VECTOR, Array, width_for
from interpreter.native.writers import moves
from interpreter.native.writers.emitter import MASK_LINES, Emitter
from interpreter.native.writers.lane_values import Tabulated, Window
from interpreter.native.writers.lanes import Lanes
from interpreter.native.writers.loops import Loops
from interpreter.native.writers.moves import CountedRows
from interpreter.program import build
from interpreter.program import expressions as x
from interpreter.program.expressions import Var
from interpreter.program.machine import Draw

TABULATED_WEIGHT = 4096
FEW_OUTCOMES = 8


def weigh(
    e: Emitter, draw: Draw, scale: Callable[[Value, Value], Value] | None = None
) -> CountedRows:
    """`scale` gives the weight to use, from an outcome and its own weight."""
    code, var, weight = e.code, draw.var, draw.weight
    outcomes = x.Range(var, build.const(var.low), build.const(var.high))
    width = var.high - var.low + 1
    if not scale:
        if weight.high <= 1:
            test = () if build.is_true(weight) else (x.Guard(weight),)
            return moves.count_rows(e, (outcomes, *test), [var])
        if rows := e.attempt(partial(_at_once, e, draw), MASK_LINES):
            return rows
    sums = e.module.array(width, 8 if scale else width_for(0, weight.high * width))
    running = code.slot(0)
    for _ in Loops(e, weight.size + 4, weight.cost).rows([outcomes]):
        outcome, own = e.bound[var], e.value(weight)
        code.bump(running, scale(outcome, own) if scale else own)
        sums.store(code, code.sub(outcome, var.low), code.get(running))
    return _searched(e, draw, sums)


def _searched(e: Emitter, draw: Draw, sums: Array) -> CountedRows:
    """Finds the first running sum above k, without a branch."""
    code = e.code

    def enter(k: Value) -> None:
        place: Value = 0
        left = sums.size
        while left > FEW_OUTCOMES:
            half = left // 2
            passed = code.compare("sle", sums.load(code, code.add(place, half - 1)), k)
            place, left = code.add(place, code.select(passed, half, 0)), left - half
        rest = (
            code.compare("sle", sums.load(code, code.add(place, i)), k) for i in range(left - 1)
        )
        e.bound[draw.var] = code.add(place, *rest, draw.var.low)

    return CountedRows(sums.load(code, sums.size - 1), enter)


def _at_once(e: Emitter, draw: Draw) -> CountedRows:
    var, count = draw.var, draw.var.high - draw.var.low + 1
    if count <= 64:
        lanes = Lanes(e, var, var.low, count)
        match lanes.value(draw.weight, lanes.all):
            case Tabulated(rows) as table:
                if len(rows) * max(sum(map(abs, row)) for row in rows) <= TABULATED_WEIGHT:
                    return _from_table(e, var, rows, lanes.row(table))
            case Window(array=array, stride=1) as window if array.width == 1:
                return _from_bytes(e, var, window, count)
    raise Unsuitable


def _from_table(e: Emitter, var: Var, weights: list[list[int]], key: Value) -> CountedRows:
    """Weights that are known now give a table with an outcome for each unit of weight."""
    rows = [[i for i, times in enumerate(row, var.low) for _ in range(times)] for row in weights]
    longest = max(1, *map(len, rows))
    outcomes = [outcome for row in rows for outcome in row + [var.low] * (longest - len(row))]

    def enter(k: Value) -> None:
        e.bound[var] = e.module.look_up(outcomes, e.code.add(e.code.mul(key, longest), k))

    return CountedRows(e.module.look_up([len(row) for row in rows], key), enter)


def _from_bytes(e: Emitter, var: Var, window: Window, count: int) -> CountedRows:
    """Weights that lie side by side, as a pile's do, are summed in vectors."""
    code = e.code
    kind, total = f"<{VECTOR} x i16>", code.add()
    parts: list[tuple[str, Value]] = []  # running sums within a vector, and the sum before it
    for start in range(0, count, VECTOR):
        cells = window.array.address(code, code.add(window.start, start))
        weights = code.fresh(f"load <{VECTOR} x i8>, ptr {cells}, align 1")
        wanted = ", ".join(f"i8 {-(start + i < count)}" for i in range(VECTOR))
        weights = code.pure(f"and <{VECTOR} x i8> {weights}, <{wanted}>")
        sums = code.pure(f"zext <{VECTOR} x i8> {weights} to {kind}")
        whole = code.pure(f"call i16 @llvm.vector.reduce.add.v{VECTOR}i16({kind} {sums})")
        for half in (1, 2, 4, 8):  # the upper half of each block adds the last sum of the lower
            picks = (f"i32 {(i & -half) - 1 if i & half else VECTOR}" for i in range(VECTOR))
            order = f"<{VECTOR} x i32> <{', '.join(picks)}>"
            earlier = code.pure(f"shufflevector {kind} {sums}, {kind} zeroinitializer, {order}")
            sums = code.pure(f"add {kind} {sums}, {earlier}")
        parts.append((sums, total))
        total = code.add(total, code.pure(f"zext i16 {whole} to i64"))

    def enter(k: Value) -> None:
        passed = []
        for sums, before in parts:
            rest = code.spread(code.sub(k, before), VECTOR, "i16")
            flags = code.pure(f"icmp sle {kind} {sums}, {rest}")
            passed.append(MaskCode(e.module, VECTOR).from_flags(flags, VECTOR))
        e.bound[var] = code.add(*map(code.population, passed), var.low)

    return CountedRows(total, enter)
