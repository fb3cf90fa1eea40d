"""Whether steps lead to a goal, by first trying the route that did so before.

Rules often ask this for each move in turn, as when no wall may shut a pawn in, and few moves touch
any one route. A kept route is tested step by step, all at once, so a stale one does no harm.
"""

from __future__ import annotations

from collections.abc import Mapping

from interpreter.native.llvm.code import Value
from interpreter.native.llvm.masks import MaskCode
from interpreter.native.writers import boards

KEPT = 31  # routes, by their start; a prime, so that the cells of one column differ
RENEWING = 1 << 3 | 1 << 6  # a bit for each run of failures, modulo 64, that calls for a new route


def exists(m: MaskCode, start: Value, ways: Mapping[int, Value], goal: Value) -> Value:
    """A route is kept as masks: the cells that it enters in each way, and its last cell."""
    code, module, at = m.code, m.module, m.code.op("urem", start, KEPT)
    starts, failures = module.heap(KEPT), module.heap(KEPT)
    arrays = [module.heap(KEPT * m.words) for _ in range(len(ways) + 1)]
    *entered, last = kept = [each.address(code, code.mul(at, m.words)) for each in arrays]
    shut = (
        m.without(m.load(cells), way) for cells, way in zip(entered, ways.values(), strict=True)
    )
    is_open = code.both(code.negate(m.any(m.either(*shut))), m.any(m.both(m.load(last), goal)))
    holds = code.both(is_open, code.compare("eq", starts.load(code, at), start))
    failed = code.select(holds, 0, code.add(failures.load(code, at), 1))
    failures.store(code, at, failed)
    found = code.slot(1)
    for _ in code.when(failed):
        code.set(found, leads := m.any(m.both(boards.reached(m, start, ways, goal), goal)))
        for _ in code.when(code.both(leads, code.bit(RENEWING, failed))):
            starts.store(code, at, start)
            for address, cells in zip(kept, _route(m, start, ways, goal), strict=True):
                m.store(address, cells)
    return code.get(found, 1)


def _route(m: MaskCode, start: Value, ways: Mapping[int, Value], goal: Value) -> list[Value]:
    """A shortest one. There must be one."""
    code, seen = m.code, m.slot(m.single(start))
    entered = {up: m.slot(0) for up in ways}  # each cell is in the way that reached it first
    for after in code.repeat():
        cells = old = m.get(seen)
        code.leave(m.any(m.both(old, goal)), after)
        for up, way in ways.items():
            new = m.without(m.both(m.shift(old, up), way), cells)
            m.set(entered[up], m.either(m.get(entered[up]), new))
            cells = m.either(cells, new)
        m.set(seen, cells)
    last = m.single(m.end(m.both(m.get(seen), goal), 0))
    cell, route = m.slot(last), m.slot(0)
    for after in code.repeat():
        code.leave(code.negate(m.any(here := m.get(cell))), after)
        m.set(route, m.either(m.get(route), here))
        m.set(cell, m.either(*(m.shift(m.both(here, m.get(entered[up])), -up) for up in ways)))
    return [*(m.both(m.get(each), m.get(route)) for each in entered.values()), last]
