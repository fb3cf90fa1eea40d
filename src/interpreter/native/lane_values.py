"""A value for each of up to 64 lanes, and arithmetic on all of them at once.

A lane is one value of a loop's variable. A truth value for each lane is a bit mask; any other
value has one of the forms here. `active` always names the lanes that matter: the rest hold junk.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass

from interpreter.native.code import ALL, Code, Unsuitable, Value
from interpreter.native.emitter import COMPARISONS, Emitter
from interpreter.native.module import VECTOR, Array, width_for
from interpreter.program.evaluator import OPERATORS
from interpreter.program.expressions import Op, Var

TABLE_ROWS = 130
FEW_VALUES = 8
PAIRS = 256
SHIFTS = 8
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
    """`rows[key][lane]`: known now, but for a key that all lanes share."""

    rows: list[list[int]]
    key: Value = 0


@dataclass
class Window:
    """Consecutive cells of a variable that lies in an array."""

    var: Var
    array: Array
    start: Value


Cases = dict[int, Value]  # for each value, the lanes that have it
Lane = Same | Tabulated | Window | Cases


def constant(value: int) -> Same:
    return Same(value, value, value)


class LaneArithmetic:
    def __init__(self, emitter: Emitter, count: int) -> None:
        self.e, self.code, self.count = emitter, emitter.code, count
        self.all = (1 << count) - 1

    def lanes(self, mask: int) -> list[int]:
        return [lane for lane in range(self.count) if mask >> lane & 1]

    def from_mask(self, mask: Value) -> Lane:
        if isinstance(mask, int):
            return Tabulated([[mask >> lane & 1 for lane in range(self.count)]])
        return {0: self.code.flip(mask), 1: mask}

    def inside(self, same: Same) -> Value:
        return same.value if same.plain else self.code.clamp(same.value, same.low, same.high)

    def table(self, lane: Lane) -> Tabulated | None:
        match lane:
            case Tabulated():
                return lane
            case Same(int(value)):
                return Tabulated([[value] * self.count])
            case Same(_, low, high) if high - low < TABLE_ROWS:
                rows = [[each] * self.count for each in range(low, high + 1)]
                return Tabulated(rows, self.code.sub(self.inside(lane), low))
            case dict() if all(isinstance(mask, int) for mask in lane.values()):
                found = {i: each for each, mask in lane.items() for i in self.lanes(int(mask))}
                return Tabulated([[found.get(i, 0) for i in range(self.count)]])
        return None

    def tabulate(self, function: Callable[..., int], *operands: Lane) -> Tabulated | None:
        tables = [table for operand in operands if (table := self.table(operand))]
        keys = {(table.key, len(table.rows)) for table in tables if len(table.rows) > 1}
        if len(tables) < len(operands) or len(keys) > 1:
            return None
        key, height = keys.pop() if keys else (0, 1)
        self.e.add_effort(height * self.count // 16)
        rows = zip(*(table.rows * (height // len(table.rows)) for table in tables), strict=True)
        return Tabulated([[int(v) for v in map(function, *row)] for row in rows], key)

    def cases(self, lane: Lane, active: int) -> Cases:
        match lane:
            case dict():
                return {v: mask for v, mask in lane.items() if self.code.ones(mask) & active}
            case Same(int(value)):
                return {value: ALL}
            case Same(value, low, high) if high - low < FEW_VALUES:
                values = range(low, high + 1)
                return {v: self.code.sub(0, self.code.compare("eq", value, v)) for v in values}
            case Window(var) if var.high - var.low < FEW_VALUES:
                values = range(var.low, var.high + 1)
                return {v: self.compare("==", lane, constant(v), active) for v in values}
            case Tabulated(rows, key):
                masks: dict[int, list[int]] = defaultdict(lambda: [0] * len(rows))
                for i in self.lanes(active):
                    for k, row in enumerate(rows):
                        masks[row[i]][k] |= 1 << i
                if len(rows) == 1 or len(masks) <= FEW_VALUES:
                    return {v: self.e.module.look_up(by_key, key) for v, by_key in masks.items()}
        raise Unsuitable

    def mask(self, lane: Lane, active: int) -> Value:
        """The lanes whose value is not 0."""
        if isinstance(lane, Same):
            return self.code.sub(0, self.code.compare("ne", lane.value, 0))
        if isinstance(lane, Window):
            return self.compare("!=", lane, constant(0), active)
        if isinstance(lane, Tabulated):
            masks = [sum(1 << i for i, value in enumerate(row) if value) for row in lane.rows]
            return self.e.module.look_up(masks, lane.key)
        return self.code.either(*(mask for value, mask in lane.items() if value))

    def apply(self, function: Callable[..., int], active: int, *operands: Lane) -> Lane:
        if table := self.tabulate(function, *operands):
            return table
        combined: dict[tuple[int, ...], Value] = {(): ALL}
        for operand in operands:
            cases = self.cases(operand, active)
            if len(combined) * len(cases) > PAIRS:
                raise Unsuitable
            combined = {
                (*values, value): self.code.both(mask, other)
                for values, mask in combined.items()
                for value, other in cases.items()
            }
        result: Cases = {}
        for values, mask in combined.items():
            value = int(function(*values))
            result[value] = self.code.either(result.get(value, 0), mask)
        return result

    def blend(self, mask: Value, then: Lane, otherwise: Lane, active: int) -> Lane:
        code = self.code
        if isinstance(mask, int) and (
            table := self.tabulate(if_else, self.from_mask(mask), then, otherwise)
        ):
            return table
        result: Cases = {}
        for lanes, lane in ((mask, then), (code.flip(mask), otherwise)):
            for value, held in self.cases(lane, active & code.ones(lanes)).items():
                result[value] = code.either(result.get(value, 0), code.both(held, lanes))
        return result

    def compare(self, op: Op, left: Lane, right: Lane, active: int) -> Value:
        code = self.code
        if isinstance(left, Window) or isinstance(right, Window):
            return self._compare_vectors(op, left, right)
        if op == "!=":
            return code.flip(self.compare("==", left, right, active))
        if op == "==":
            for one, other in ((left, right), (right, left)):
                if isinstance(one, dict) and isinstance(other, Same):
                    possible = {v: mask for v, mask in one.items() if other.low <= v <= other.high}
                    return code.pick(possible, other.value)
            if isinstance(left, dict) or isinstance(right, dict):
                a, b = self.cases(left, active), self.cases(right, active)
                return code.either(*(code.both(a[value], b[value]) for value in a if value in b))
        return self.mask(self.apply(OPERATORS[op], active, left, right), active)

    def _compare_vectors(self, op: Op, left: Lane, right: Lane) -> Value:
        code, count = self.code, -(-self.count // VECTOR) * VECTOR
        array = next(side.array for side in (left, right) if isinstance(side, Window))
        kind = f"<{count} x {array.cell}>"

        def vector(side: Lane) -> str:
            if isinstance(side, Window) and side.array.width == array.width:
                return code.fresh(
                    f"load {kind}, ptr {side.array.address(code, side.start)}, align 1"
                )
            if isinstance(side, Same) and width_for(side.low, side.high) <= array.width:
                return spread(code, side.value, count, array.cell)
            raise Unsuitable

        flags = code.pure(f"icmp {COMPARISONS[op]} {kind} {vector(left)}, {vector(right)}")
        return code.both(as_mask(code, flags, count), self.all)

    def gather(self, var: Var, base: Same, index: Lane, active: int) -> Lane:
        """Each lane's cell of the variable, at `base + index`."""
        code, storage, table = self.code, self.e.storage, self.table(index)
        if table is None or len(table.rows) > 1:
            raise Unsuitable
        masks, place, (cells,) = storage.masks(var), storage.place(var), table.rows
        if masks and base.low >= 0:
            shifts: dict[int, int] = defaultdict(int)
            for lane in self.lanes(active):
                shifts[lane - cells[lane]] |= 1 << lane
            if len(shifts) > SHIFTS or (
                base.high and min(cells[i] for i in self.lanes(active)) < 0
            ):
                raise Unsuitable
            found: Cases = {}
            for value, mask in masks.items():
                mask = code.down(mask, base.value)
                parts = (code.both(code.shift(mask, up), lanes) for up, lanes in shifts.items())
                found[value] = code.either(*parts)
            return found
        if (
            isinstance(place, Array)
            and self.count >= VECTOR_LANES
            and cells == list(range(cells[0], cells[0] + self.count))
            and 0 <= base.low + cells[0] <= base.high + cells[-1] < var.size
        ):
            return Window(var, place, code.add(self.inside(base), cells[0]))
        raise Unsuitable


def spread(code: Code, value: Value, count: int, cell: str) -> str:
    """A vector with the value in every lane."""
    kind = f"<{count} x {cell}>"
    value = value if cell == "i64" else code.pure(f"trunc i64 {value} to {cell}")
    one = code.pure(f"insertelement {kind} poison, {cell} {value}, i32 0")
    return code.pure(f"shufflevector {kind} {one}, {kind} poison, <{count} x i32> zeroinitializer")


def as_mask(code: Code, flags: str, count: int) -> Value:
    bits = code.pure(f"bitcast <{count} x i1> {flags} to i{count}")
    return bits if count == 64 else code.pure(f"zext i{count} {bits} to i64", (1 << count) - 1)


def if_else(test: int, then: int, otherwise: int) -> int:
    return then if test else otherwise
