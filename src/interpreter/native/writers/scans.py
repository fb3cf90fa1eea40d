"""Looks for a value in a long list, a vector of entries at a time."""

from __future__ import annotations

from collections.abc import Callable

from interpreter.native.llvm.code import Value
from interpreter.native.llvm.module import VECTOR, Array
from interpreter.native.rewriting.snapshots import is_load
from interpreter.native.writers import sieves
from interpreter.native.writers.emitter import Emitter
from interpreter.native.writers.lane_values import LaneArithmetic, Same, Window
from interpreter.program import build
from interpreter.program import expressions as x

SHORT = 8  # entries; a vector load waits for recent stores, which so few do not repay


def search(e: Emitter, node: x.Fold, plainly: Callable[[], Value]) -> Value | None:
    """Whether the list holds it, or where it first does."""
    match node.clauses:
        case x.Range(i) as loop, x.Guard(x.Binary("==", x.Load(var, at), x.Load() as wanted)):
            is_any = node.op == "any" and is_load(at, i, 1)
            is_first = node.op == "first" and is_load(at, i) and is_load(node.value, i)
        case _:
            return None
    if not (is_any or is_first) or i in wanted.reads or not build.is_idle(node):
        return None
    array = e.storage.place(var)
    is_long = build.passes(loop) > 64 and not isinstance(loop.last, x.Const)
    fits = var.low <= wanted.low <= wanted.high <= var.high and at.high < var.size
    if not (is_long and fits and isinstance(array, Array) and e.optimising and not e.speculating):
        return None
    e.storage.note(var)
    code, lanes, (first, last) = e.code, LaneArithmetic(e, VECTOR), sieves.bounds(e, loop)
    value = Same(e.value(wanted), wanted.low, wanted.high)
    found, done = code.slot(node.empty), code.name()
    for _ in code.when(int(is_first) and code.compare("slt", code.sub(last, first), SHORT)):
        code.set(found, plainly())
        code.jump(done)
    for chunk in code.count(0, code.op("ashr", code.sub(last, first), VECTOR.bit_length() - 1)):
        start = code.add(first, code.mul(chunk, VECTOR))
        equal = lanes.compare(
            "==", Window(var, array, code.add(start, int(is_any))), value, lanes.all
        )
        place = code.add(start, code.lowest(equal))
        answer = code.select(code.compare("sle", place, last), 1 if is_any else place, node.empty)
        code.leave(equal, done, setting={found: answer})
    code.place(done)
    return code.get(found, 1 if is_any else -1)
