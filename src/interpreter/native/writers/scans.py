"""Looks for a value in a long list, a vector of entries at a time."""

from __future__ import annotations

from interpreter.native.llvm.code import Value
from interpreter.native.llvm.module import VECTOR, Array
from interpreter.native.rewriting.snapshots import is_load
from interpreter.native.writers import sieves
from interpreter.native.writers.emitter import Emitter
from interpreter.native.writers.lane_values import LaneArithmetic, Same, Window
from interpreter.program import build
from interpreter.program import expressions as x


def holds(e: Emitter, node: x.Fold) -> Value | None:
    match node:
        case x.Fold(
            "any",
            (x.Range(i) as loop, x.Guard(x.Binary("==", x.Load(var, at), x.Load() as wanted))),
        ) if is_load(at, i, 1) and i not in wanted.reads and build.is_idle(node):
            array = e.storage.place(var)
        case _:
            return None
    is_long = build.passes(loop) > 64 and not isinstance(loop.last, x.Const)
    fits = var.low <= wanted.low <= wanted.high <= var.high and loop.last.high + 1 < var.size
    if not (is_long and fits and isinstance(array, Array) and e.optimising and not e.speculating):
        return None
    e.storage.note(var)
    code, lanes, (first, last) = e.code, LaneArithmetic(e, VECTOR), sieves.bounds(e, loop)
    value, found, done = Same(e.value(wanted), wanted.low, wanted.high), code.slot(0), code.name()
    for chunk in code.count(0, code.op("ashr", code.sub(last, first), VECTOR.bit_length() - 1)):
        start = code.add(first, code.mul(chunk, VECTOR))
        equal = lanes.compare("==", Window(var, array, code.add(start, 1)), value, lanes.all)
        is_listed = code.compare("sle", code.add(start, code.lowest(equal)), last)
        code.leave(equal, done, setting={found: is_listed})
    code.place(done)
    return code.get(found, 1)
