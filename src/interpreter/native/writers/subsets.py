"""Counts the moves of a countable choice and finds the kth, as `program.pools` does."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from interpreter.native.llvm.code import Value
from interpreter.native.writers.emitter import Emitter
from interpreter.native.writers.loops import Loops
from interpreter.native.writers.moves import CountedRows
from interpreter.program import expressions as x
from interpreter.program.pools import Split

BODY_SIZE = 1_000  # too large for the loops around it to be written out


class Counter:
    """`_past[i]` is the first place after i with another value, and `_ways` is `pools.ways`."""

    def __init__(self, e: Emitter, parts: Split, wanted: Sequence[x.Var]) -> None:
        self.e, self.code, self.parts, self.wanted = e, e.code, parts, wanted
        places, self._width = parts.pool.length.high + 1, parts.pool.kind.most + 1
        self._values, self._past = e.module.array(places), e.module.array(places)
        self._ways = e.module.array(places * self._width)
        self._by_size, self._slots = e.module.array(self._width), e.module.array(self._width)

    def rows(self) -> CountedRows:
        number = self.code.slot(0)
        for subsets, later in self._runs():
            self.code.bump(number, self.code.mul(subsets, later))
        is_alone = len(self.wanted) == 1 and not self.parts.after  # so its tables are still there
        return CountedRows(self.code.get(number), self._hold if is_alone else self._enter)

    def _runs(self) -> Iterator[tuple[Value, Value]]:
        """For each pool: its subsets, and the ways to choose the later arguments."""
        e, code = self.e, self.code
        for _ in Loops(e, BODY_SIZE, self._ways.size).rows(self.parts.before):
            subsets = self._count()
            for _ in code.when(subsets):
                later = code.slot(0)
                for _ in Loops(e, 1).rows(self.parts.after):
                    code.bump(later)
                yield subsets, code.get(later)

    def _at(self, place: Value, size: Value) -> Value:
        return self.code.add(self.code.mul(place, self._width), size)

    def _count(self) -> Value:
        e, code, pool, ways = self.e, self.code, self.parts.pool, self._ways
        length = e.value(pool.length)
        most = code.op("smin", length, pool.kind.most)
        for size in code.count(0, most):
            ways.store(code, self._at(length, size), code.compare("eq", size, 0))
        self._values.store(code, length, 0)  # no value, since they are kept as slots hold them
        for back in code.count(1, length):
            e.bound[pool.var] = onward = code.add(place := code.sub(length, back), 1)
            value = code.add(e.value(pool.member), 1 - pool.kind.of.low)
            self._values.store(code, place, value)
            repeats = code.compare("eq", value, self._values.load(code, onward))
            past = code.select(repeats, self._past.load(code, onward), onward)
            self._past.store(code, place, past)
            ways.store(code, self._at(place, 0), 1)
            for size in code.count(1, most):
                taking = ways.load(code, self._at(onward, code.sub(size, 1)))
                leaving = ways.load(code, self._at(past, size))
                ways.store(code, self._at(place, size), code.add(taking, leaving))
        total = code.slot(0)
        for size in code.count(0, most):
            e.bound[pool.size] = size
            allowed = code.select(e.test(pool.allows), ways.load(code, size), 0)
            self._by_size.store(code, size, allowed)
            code.bump(total, allowed)
        return code.get(total)

    def _enter(self, k: Value) -> None:
        e, code = self.e, self.code
        left, found = code.slot(k), code.name()
        kept = {var: code.slot(var.low) for var in self.wanted}
        for subsets, later in self._runs():
            k, run = code.get(left), code.mul(subsets, later)
            for _ in code.when(code.compare("slt", k, run)):
                self._hold(code.op("udiv", k, later))
                code.set(left, code.op("urem", k, later))
                for refill in self.parts.before[:1]:  # counting has paid for the later rows
                    if isinstance(refill, x.Bind) and refill.var.role == "budget":
                        e.bind(refill.var, refill.value)
                for _ in Loops(e, 3 * len(kept)).rows(self.parts.after):
                    for var, slot in kept.items():
                        code.set(slot, e.bound[var])
                    code.leave(code.negate(code.bump(left, -1)), found)
            code.set(left, code.sub(k, run))
        code.place(found)
        e.bound.update({var: code.get(slot) for var, slot in kept.items()})

    def _hold(self, k: Value) -> None:
        """Binds the variables of the kth subset."""
        e, code, pool = self.e, self.code, self.parts.pool
        rank, size, place = code.slot(k), code.slot(0), code.slot(0)
        for found in code.repeat():
            count = self._by_size.load(code, code.get(size))
            code.leave(code.compare("slt", code.get(rank), count), found)
            code.set(rank, code.sub(code.get(rank), count))
            code.bump(size)
        self._slots.clear(code)
        for found in code.repeat():
            left, at, k = code.get(size), code.get(place), code.get(rank)
            code.leave(code.negate(left), found)
            taking = self._ways.load(code, self._at(code.add(at, 1), code.sub(left, 1)))
            takes = code.compare("slt", k, taking)
            self._slots.store(code, code.sub(pool.kind.most, left), self._values.load(code, at))
            code.set(size, code.sub(left, takes))
            code.set(rank, code.select(takes, k, code.sub(k, taking)))
            code.set(place, code.select(takes, code.add(at, 1), self._past.load(code, at)))
        e.bound.update({var: self._slots.load(code, i) for i, var in enumerate(pool.slots)})
        for bind in self.parts.loops[-2:]:
            assert isinstance(bind, x.Bind)
            e.bind(bind.var, bind.value)
