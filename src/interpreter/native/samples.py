"""Adds up one number from each game, exactly, for a `Sample`; and how each team has done."""

from __future__ import annotations

import sys
from itertools import compress, count

from interpreter.native.llvm.code import Value
from interpreter.native.llvm.module import Module
from interpreter.native.writers.storage import Storage
from interpreter.program.machine import Program, Teams
from interpreter.program.totals import EXACT_BITS, Sample, TeamTotals

PER_POWER = 1 << EXACT_BITS - 1  # buckets between one power of two and the next
WIDE = 32  # bytes, for sums of squares that cannot overflow


def _index(value: int) -> int:
    spare = max(0, abs(value).bit_length() - EXACT_BITS)
    return (spare * PER_POWER + (abs(value) >> spare)) * (1 if value >= 0 else -1)


class SampleTotals:
    """A count for each bucket. Values too large for a bucket of their own are also summed."""

    def __init__(self, module: Module, low: int, high: int) -> None:
        self.code, self.first = module.code, _index(low)
        self.counts = module.heap(_index(high) - self.first + 1)
        self.sums = module.heap(2 * WIDE, 1)
        self.exact = max(-low, high) < 2 * PER_POWER

    def add(self, value: Value) -> None:
        code, index = self.code, self.code.slot(value)
        small = code.compare("ult", code.add(value, 2 * PER_POWER - 1), 4 * PER_POWER - 1)
        for _ in code.when(0 if self.exact else code.negate(small)):
            sign = code.select(code.compare("slt", value, 0), -1, 1)
            size = code.mul(value, sign)
            spare = code.sub(code.highest(size), EXACT_BITS - 1)
            code.set(
                index, code.mul(code.add(code.mul(spare, PER_POWER), code.down(size, spare)), sign)
            )
            wide = code.pure(f"sext i64 {value} to i256")
            for at, term in ((0, wide), (WIDE, code.pure(f"mul i256 {wide}, {wide}"))):
                cell = self.sums.address(code, at)
                before = code.fresh(f"load i256, ptr {cell}, align 8")
                code.do(
                    f"store i256 {code.pure(f'add i256 {before}, {term}')}, ptr {cell}, align 8"
                )
        self.counts.bump(code, code.sub(code.get(index), self.first))

    def read(self, heap: memoryview) -> Sample:
        sums, counts = self.sums.within(heap).tobytes(), self.counts.within(heap)
        total, squares = (
            int.from_bytes(part, sys.byteorder, signed=True) for part in (sums[:WIDE], sums[WIDE:])
        )
        sample = Sample(total, squares)
        reach = (
            len(counts) + abs(self.first) if squares else 2 * PER_POWER
        )  # no need to scan zeroes
        first, end = max(0, -reach - self.first), max(0, reach - self.first)
        for at in compress(count(first), counts[first:end]):
            index = at + self.first
            spare = max(0, abs(index) // PER_POWER - 1)
            value = (abs(index) - spare * PER_POWER << spare) * (1 if index >= 0 else -1)
            if spare:
                sample.histogram[value] += counts[at]
                sample.games += counts[at]
            else:
                sample.add(value, counts[at])
        return sample


class TeamCounts:
    """A row for each team: its games, its wins, and how often each seat was in it."""

    def __init__(self, module: Module, program: Program, teams: Teams) -> None:
        self.code, self.program, self.teams = module.code, program, teams
        self.width = 2 + program.players
        self.counts = module.heap(len(teams.names) * self.width)

    def add(self, storage: Storage) -> None:
        code, kind, var = self.code, self.teams.type, self.teams.var
        for seat in code.count(0, self.program.players - 1):
            team = storage.load(var, seat)
            for _ in code.when(code.compare("sle", kind.low, team)):
                row, is_first = code.mul(code.sub(team, kind.low), self.width), code.slot(1)
                for earlier in code.count(0, code.sub(seat, 1)):
                    apart = code.compare("ne", storage.load(var, earlier), team)
                    code.set(is_first, code.both(code.get(is_first), apart))
                won = code.both(code.get(is_first), storage.load(self.program.winners, seat))
                self.counts.bump(code, row, code.get(is_first))
                self.counts.bump(code, code.add(row, 1), won)
                self.counts.bump(code, code.add(row, 2, seat))

    def read(self, heap: memoryview) -> dict[str, TeamTotals]:
        counts, found = self.counts.within(heap), {}
        for i, name in enumerate(self.teams.names):
            games, wins, *seats = counts[i * self.width : (i + 1) * self.width]
            found[name] = TeamTotals(seats, games, wins)
        return found
