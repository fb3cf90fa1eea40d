"""The different values of a few rows, such as the groups around a cell, kept in registers."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial, reduce

from interpreter.native.llvm.code import Value
from interpreter.native.writers.emitter import Emitter
from interpreter.native.writers.lanes import Lanes
from interpreter.program import build
from interpreter.program import expressions as x

MOST_ROWS = 8
MOST_LINES = 400


def ascending(e: Emitter, loop: x.Loop, first: Value, last: Value) -> Iterator[Value] | None:
    """A loop over them, if they range too widely for a mask of one word."""
    if not isinstance(loop, x.Among) or build.passes(loop) <= 64:
        return None
    code, source, past = e.code, loop.source, loop.last.high + 1

    def write() -> list[Value]:
        rows = Lanes(e, loop.var, 0, 1).rows(source.clauses, 1, [1])
        return [past, *(code.select(there, e.value(source.value), past) for there in rows)]

    def each(values: list[Value]) -> Iterator[Value]:
        slot = code.slot(first)
        for after in code.repeat():
            least = code.get(slot)
            gaps = (code.sub(value, least) for value in values)  # unsigned, a lesser one is far
            value = code.add(least, reduce(partial(code.op, "umin"), gaps))
            code.leave(code.compare("slt", last, value), after)
            code.set(slot, code.add(value, 1))
            yield value

    is_few = build.extent(source.clauses)[0] <= MOST_ROWS
    values = e.attempt(write, MOST_LINES, branches=False) if is_few else None
    return each(values) if values else None
