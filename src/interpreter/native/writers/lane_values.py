"""A value for each lane, and arithmetic on all of them at once.

A lane is one value of a loop's variable. A truth value for each lane is a bit mask; any other
value has one of the forms here. `active` always names the lanes that matter: the rest hold junk.
"""

from __future__ import annotations

import marshal
import math
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from hashlib import blake2b
from itertools import product

from interpreter.native.llvm.code import ALL, Unsuitable, Value
from interpreter.native.llvm.masks import mask_code
from interpreter.native.llvm.module import VECTOR, Array, width_for
from interpreter.native.writers.emitter import COMPARISONS, Emitter
from interpreter.program.evaluator import OPERATORS
from interpreter.program.expressions import Op, Var

TABLE_ROWS = 130
TABLE_CELLS = 16_384  # with several keys
FEW_VALUES = 8
PAIRS = 256
SHIFTS = 8
MOST_STRIDE = 16
VECTOR_LANES = 8  # a vector load waits for recent stores, which a few lanes do not repay


@dataclass
class Same:
    """One value in all lanes. Unless it is `plain`, speculation may take it out of its range."""

    value: Value
    low: int
    high: int
    plain: bool = True


@dataclass
class Tabulated:
    """Known now, but for some numbers that all lanes share. Each combination of them has a row.

    A key is a number, from 0, and how many values it has. The last key counts fastest.
    """

    rows: list[list[int]]
    keys: tuple[tuple[Value, int], ...] = ()

    def rows_for(self, keys: tuple[tuple[Value, int], ...]) -> list[list[int]]:
        """Its rows in a table that has more keys."""
        if keys == self.keys:
            return self.rows
        heights = [height for _, height in self.keys]
        strides = {key: math.prod(heights[i + 1 :]) for i, key in enumerate(self.keys)}
        offsets = ([n * strides.get(key, 0) for n in range(key[1])] for key in keys)
        return [self.rows[sum(each)] for each in product(*offsets)]


@dataclass
class Held:
    """Each lane's cell of a variable that has masks, and what each value there stands for."""

    var: Var
    base: Value
    shifts: dict[int, int]  # see `MaskCode.moved`
    values: dict[int, int]


@dataclass
class Window:
    """Evenly spaced cells of a variable that lies in an array."""

    var: Var
    array: Array
    start: Value
    stride: int = 1


Cases = dict[int, Value]  # for each value, the lanes that have it
Lane = Same | Tabulated | Held | Window | Cases


def constant(value: int) -> Same:
    return Same(value, value, value)


class LaneArithmetic:
    def __init__(self, emitter: Emitter, count: int) -> None:
        self.e, self.code, self.count = emitter, emitter.code, count
        self.m = mask_code(emitter.module, count)
        self.all = self.m.all

    def lanes(self, mask: int) -> list[int]:
        return [lane for lane in range(self.count) if mask >> lane & 1]

    def from_mask(self, mask: Value) -> Lane:
        if isinstance(mask, int):
            return Tabulated([[mask >> lane & 1 for lane in range(self.count)]])
        return {0: self.m.flip(mask), 1: mask}

    def inside(self, same: Same) -> Value:
        return same.value if same.plain else self.code.clamp(same.value, same.low, same.high)

    def row(self, table: Tabulated) -> Value:
        """The number of the row that holds."""
        number: Value = 0
        for key, height in table.keys:
            number = self.code.add(self.code.mul(number, height), key)
        return number

    def table(self, lane: Lane) -> Tabulated | None:
        match lane:
            case Tabulated():
                return lane
            case Same(int(value)):
                return Tabulated([[value] * self.count])
            case Same(_, low, high) if high - low < TABLE_ROWS:
                rows = [[each] * self.count for each in range(low, high + 1)]
                return Tabulated(rows, ((self.code.sub(self.inside(lane), low), len(rows)),))
            case dict() if all(isinstance(mask, int) for mask in lane.values()):
                found = {i: each for each, mask in lane.items() for i in self.lanes(int(mask))}
                return Tabulated([[found.get(i, 0) for i in range(self.count)]])
        return None

    def fixed(self, lane: Lane) -> list[int]:
        """The value in each lane, which must be known now."""
        table = self.table(lane)
        if table is None or len(table.rows) > 1:
            raise Unsuitable
        return table.rows[0]

    def tabulate(self, function: Callable[..., int], *operands: Lane) -> Tabulated | None:
        if any(isinstance(operand, Held | Window) for operand in operands):
            return None
        tables = [table for operand in operands if (table := self.table(operand))]
        keys = tuple(dict.fromkeys(key for table in tables for key in table.keys))
        cells = math.prod(height for _, height in keys) * self.count
        if len(tables) < len(operands) or (len(keys) > 1 and cells > TABLE_CELLS):
            return None
        given = [table.rows_for(keys) for table in tables]
        known = function, blake2b(marshal.dumps(given, 2)).digest()
        if (found := self.e.tables.get(known)) is None:
            self.e.add_effort(cells // 64)
            rows = zip(*given, strict=True)
            found = self.e.tables[known] = [[*map(int, map(function, *row))] for row in rows]
        self.e.add_effort(cells // 640)
        return Tabulated(found, keys)

    def _held(self, lane: Held, cells: Value) -> Value:
        own = self.e.storage.mask_code(lane.var)
        wide = max(self.m, own, key=lambda m: m.words)
        cells = wide.taken(self.code.down(cells, lane.base) if lane.base else cells, own)
        return self.m.taken(wide.moved(cells, lane.shifts), wide)

    def _where(self, lane: Held, test: Callable[[int], object]) -> Value:
        values = [held for held, value in lane.values.items() if test(value)]
        return self._held(lane, self.e.storage.holding(lane.var, values))

    def cases(self, lane: Lane, active: int) -> Cases:
        m = self.m
        match lane:
            case dict():
                return {v: mask for v, mask in lane.items() if m.ones(mask) & active}
            case Same(int(value)):
                return {value: ALL}
            case Same(value, low, high) if high - low < FEW_VALUES:
                return {v: m.every(self.code.compare("eq", value, v)) for v in range(low, high + 1)}
            case Held():
                return {v: self._where(lane, v.__eq__) for v in dict.fromkeys(lane.values.values())}
            case Window(var) if var.high - var.low < FEW_VALUES:
                values = range(var.low, var.high + 1)
                return {v: self.compare("==", lane, constant(v), active) for v in values}
            case Tabulated(rows):
                lanes = self.lanes(active)
                if len(rows) == 1 or len({row[i] for row in rows for i in lanes}) <= FEW_VALUES:
                    masks: dict[int, list[int]] = defaultdict(lambda: [0] * len(rows))
                    for i in lanes:
                        for k, row in enumerate(rows):
                            masks[row[i]][k] |= 1 << i
                    return {v: m.look_up(by_key, self.row(lane)) for v, by_key in masks.items()}
        raise Unsuitable

    def mask(self, lane: Lane, active: int) -> Value:
        """The lanes whose value is not 0."""
        match lane:
            case Same():
                return self.m.every(lane.value)
            case Held():
                return self._where(lane, bool)
            case Window():
                return self.compare("!=", lane, constant(0), active)
            case Tabulated(rows):
                masks = [sum(1 << i for i, value in enumerate(row) if value) for row in rows]
                return self.m.look_up(masks, self.row(lane))
        return self.m.either(*(mask for value, mask in lane.items() if value))

    def apply(self, function: Callable[..., int], active: int, *operands: Lane) -> Lane:
        if table := self.tabulate(function, *operands):
            return table
        known = [each.value if isinstance(each, Same) else "" for each in operands]
        unknown = [each for each, n in zip(operands, known, strict=True) if isinstance(n, str)]
        if len(unknown) == 1 and isinstance(lane := unknown[0], Held):
            results = {
                held: int(function(*(value if isinstance(n, str) else n for n in known)))
                for held, value in lane.values.items()
            }
            return replace(lane, values=results)
        combined: dict[tuple[int, ...], Value] = {(): ALL}
        for operand in operands:
            cases = self.cases(operand, active)
            if len(combined) * len(cases) > PAIRS:
                raise Unsuitable
            combined = {
                (*values, value): self.m.both(mask, other)
                for values, mask in combined.items()
                for value, other in cases.items()
            }
        result: Cases = {}
        for values, mask in combined.items():
            value = int(function(*values))
            result[value] = self.m.either(result.get(value, 0), mask)
        return result

    def blend(self, mask: Value, then: Lane, otherwise: Lane, active: int) -> Lane:
        m = self.m
        if isinstance(mask, int) and (
            table := self.tabulate(if_else, self.from_mask(mask), then, otherwise)
        ):
            return table
        result: Cases = {}
        for lanes, lane in ((mask, then), (m.flip(mask), otherwise)):
            for value, held in self.cases(lane, active & m.ones(lanes)).items():
                result[value] = m.either(result.get(value, 0), m.both(held, lanes))
        return result

    def compare(self, op: Op, left: Lane, right: Lane, active: int) -> Value:
        m = self.m
        if isinstance(left, Window) or isinstance(right, Window):
            cells, other = (left, right) if isinstance(left, Window) else (right, left)
            if op == "==" and isinstance(cells, Window) and isinstance(other, Same):
                return self._holding(cells, other)
            return self._compare_vectors(op, left, right)
        if op == "!=":
            return m.flip(self.compare("==", left, right, active))
        if op == "==":
            for one, other in ((left, right), (right, left)):
                if isinstance(other, Same) and (found := self._is(one, other, active)) is not None:
                    return found
            if isinstance(left, dict | Held) or isinstance(right, dict | Held):
                a, b = self.cases(left, active), self.cases(right, active)
                return m.either(*(m.both(a[value], b[value]) for value in a if value in b))
        return self.mask(self.apply(OPERATORS[op], active, left, right), active)

    def _is(self, lane: Lane, same: Same, active: int) -> Value | None:
        """The lanes that have a value which they all share."""
        code, m, number, possible = self.code, self.m, same.value, range(same.low, same.high + 1)
        match lane:
            case Held() if isinstance(number, int):
                return self._where(lane, number.__eq__)
            case Held(var) if all(held == value for held, value in lane.values.items()):
                if not self.e.storage.masked(var):
                    return self._held(lane, self.e.storage.equal(var, number))
            case Tabulated([row]) if isinstance(number, str) and same.high - same.low > FEW_VALUES:
                lanes = self.lanes(active)
                if len(shifts := {i - row[i] for i in lanes}) == 1:
                    place = code.add(number, shifts.pop())
                    return m.select(code.compare("ult", place, self.count), m.single(place), 0)
                low, high = min(row[i] for i in lanes), max(row[i] for i in lanes)
                if high - low <= 2 * self.count:
                    masks = [0] * (high - low + 2)
                    for i in lanes:
                        masks[row[i] - low] |= 1 << i
                    return m.look_up(masks, code.op("umin", code.sub(number, low), high - low + 1))
        if isinstance(lane, Held):
            values = dict.fromkeys(value for value in lane.values.values() if value in possible)
            return m.pick({value: self._where(lane, value.__eq__) for value in values}, number)
        if isinstance(lane, dict):
            return m.pick({v: mask for v, mask in lane.items() if v in possible}, number)
        return None

    def _holding(self, cells: Window, number: Same) -> Value:
        """Also of a number that is too wide for the cells."""
        if width_for(number.low, number.high) <= cells.array.width:
            return self._compare_vectors("==", cells, number)
        low, high = cells.var.low, cells.var.high
        held = Same(self.code.clamp(number.value, low, high), low, high)
        fits = self.code.compare("eq", held.value, number.value)
        return self.m.select(fits, self._compare_vectors("==", cells, held), 0)

    def _compare_vectors(self, op: Op, left: Lane, right: Lane) -> Value:
        code, m = self.code, self.m
        array = next(side.array for side in (left, right) if isinstance(side, Window))

        def vector(side: Lane, first: int, lanes: int) -> str:
            if isinstance(side, Window) and side.array.width == array.width:
                start = code.add(side.start, first * side.stride)
                return side.array.spaced(code, start, lanes, side.stride)
            if isinstance(side, Same) and width_for(side.low, side.high) <= array.width:
                return code.spread(side.value, lanes + -lanes % VECTOR, array.cell)
            raise Unsuitable

        def part(first: int, lanes: int) -> Value:
            count = lanes + -lanes % VECTOR
            a, b = vector(left, first, lanes), vector(right, first, lanes)
            flags = code.pure(f"icmp {COMPARISONS[op]} <{count} x {array.cell}> {a}, {b}")
            return m.shift(m.from_flags(flags, count), first)

        # LLVM takes a vector of 96 words apart into numbers if it outlives its block.
        most = 64 if array.width == 8 else self.count
        parts = (part(first, min(most, self.count - first)) for first in range(0, self.count, most))
        return m.both(m.either(*parts), self.all)

    def shifts(self, places: list[int], active: int) -> dict[int, int]:
        """How to move a mask so that each lane gets the bit in its place."""
        found: dict[int, int] = defaultdict(int)
        for lane in self.lanes(active):
            found[lane - places[lane]] |= 1 << lane
        if len(found) > SHIFTS:
            raise Unsuitable
        return found

    def gather(self, var: Var, base: Same, index: Lane, active: int) -> Lane:
        """Each lane's cell of the variable, at `base + index`."""
        code, storage, cells = self.code, self.e.storage, self.fixed(index)
        place, wanted = storage.place(var), [cells[lane] for lane in self.lanes(active)]
        words = {storage.mask_code(var).words, self.m.words} if storage.has_masks(var) else set()
        if words and (base.value == 0 or (words == {1} and base.low >= 0 and min(wanted) >= 0)):
            values = {value: value for value in range(var.low, var.high + 1)}
            with suppress(Unsuitable):
                return Held(var, base.value, self.shifts(cells, active), values)
        if not isinstance(place, Array) or self.count < VECTOR_LANES:
            raise Unsuitable
        storage.note(var)
        stride = cells[1] - cells[0]
        in_order = 0 < stride <= MOST_STRIDE and cells == [*range(cells[0], cells[-1] + 1, stride)]
        first = cells[0] if in_order else min(wanted) // self.count * self.count
        last = cells[-1] if in_order else first + self.count - 1
        if not 0 <= base.low + first <= base.high + last < var.size:
            raise Unsuitable
        window = Window(var, place, code.add(self.inside(base), first), stride if in_order else 1)
        if in_order:
            return window
        if max(wanted) >= first + self.count:
            raise Unsuitable
        shifts = self.shifts([cell - first for cell in cells], active)
        return {v: self.m.moved(mask, shifts) for v, mask in self.cases(window, self.all).items()}


def if_else(test: int, then: int, otherwise: int) -> int:
    return then if test else otherwise
