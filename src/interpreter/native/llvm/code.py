"""Writes one LLVM function as text, folding constants on the way.

Every value is a 64-bit integer: a Python `int` if it is known now, else the name of a register.
Control flow reads as Python's own: `for _ in code.when(test)` writes its body under a branch, and
`for i in code.count(first, last)` writes it inside a loop. Names are ours or numbers, never text
from a rule file.
"""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager

Value = int | str
ALL = -1
WORD = 2**64 - 1

_ARITHMETIC: dict[str, Callable[[int, int], int]] = {
    "add": operator.add,
    "sub": operator.sub,
    "mul": operator.mul,
    "xor": operator.xor,
    "and": operator.and_,
    "or": operator.or_,
    "shl": operator.lshift,
    "lshr": lambda a, b: (a & WORD) >> b,
    "smin": min,
    "smax": max,
    "umin": lambda a, b: min(a & WORD, b & WORD),
}
_COMPARISONS: dict[str, Callable[[int, int], bool]] = {
    "eq": operator.eq,
    "ne": operator.ne,
    "slt": operator.lt,
    "sle": operator.le,
    "ult": lambda a, b: a & WORD < b & WORD,
}


APART = 4  # LLVM's time is quadratic in each function, so finished ones count for so much less


class Unsuitable(Exception):
    """An optimisation does not apply after all. `Emitter.attempt` takes back what it wrote."""


def signed(number: int) -> int:
    return ((number + 2**63) & WORD) - 2**63


class Code:
    def __init__(self) -> None:
        self.prologue: list[str] = []  # runs once, so it holds the stack's variables
        self.lines: list[str] = []
        self.lasting = self.prologue  # the outermost function's, even while another is written
        self.elsewhere = 0  # the lines of the other functions, weighed by their cost to optimise
        self.names = 0
        self.blocks = 0
        self._recent: dict[str, Value] = {}  # what this block has already worked out
        self._targets: set[str] = set()
        self.possible: dict[str, int] = {}  # the bits of a register that may be 1
        self.certain: dict[str, int] = {}  # and those that are sure to be
        self._effects = 0  # counts the instructions that may have changed memory
        self._flags: dict[str, str] = {}  # the i1 behind a truth value

    def function(self, header: str, first: Sequence[str]) -> str:
        body = [*first, *self.prologue, *self.lines, "unreachable"]
        return "\n".join([f"define {header} {{", *body, "}"])

    @property
    def length(self) -> int:
        return self.elsewhere + len(self.lines)

    @contextmanager
    def inner_function(self, counts: bool) -> Iterator[None]:
        """Puts this function by while another is written. No name is used in both."""
        prologue, lines, recent, targets = self.prologue, self.lines, self._recent, self._targets
        self.elsewhere += len(lines)
        self.prologue, self.lines, self._recent, self._targets = [], [], {}, set()
        yield
        self.elsewhere += counts * len(self.lines) // APART - len(lines)
        self.prologue, self.lines, self._recent, self._targets = prologue, lines, recent, targets

    def name(self) -> str:
        self.names += 1
        return f"%n{self.names}"

    def do(self, instruction: str) -> None:
        self._effects += 1
        self.lines.append(instruction)

    def fresh(self, instruction: str) -> str:
        name = self.name()
        self._effects += instruction.startswith("call") and "@llvm." not in instruction
        self.lines.append(f"{name} = {instruction}")
        return name

    def pure(self, instruction: str, ones: int = ALL) -> str:
        name = self._recent.get(instruction)
        if not isinstance(name, str):
            name = self._recent[instruction] = self.fresh(instruction)
            self.within(name, ones)
        return name

    def load(self, operands: str) -> str:
        """Reads memory, unless it has just been read there."""
        if (key := f"{operands} {self._effects}") not in self._recent:
            self._recent[key] = self.fresh(f"load {operands}")
        return str(self._recent[key])

    def mark(self) -> int:
        return len(self.lines)

    def undo(self, mark: int) -> None:
        del self.lines[mark:]
        self._recent = {}

    # Arithmetic

    def ones(self, value: Value) -> int:
        """The bits that may be 1."""
        return signed(value) if isinstance(value, int) else self.possible.get(value, ALL)

    def sure_ones(self, value: Value) -> int:
        return value if isinstance(value, int) else self.certain.get(value, 0)

    def holding(self, value: Value, ones: int) -> Value:
        """Notes that the value has all these 1s."""
        if isinstance(value, str) and ones:
            self.certain[value] = ones
        return value

    def within(self, value: Value, ones: int) -> Value:
        """Notes that the value has no 1 outside `ones`."""
        if isinstance(value, str) and ones != ALL:
            self.possible[value] = signed(ones)
        return value

    def op(self, op: str, a: Value, b: Value, ones: int = ALL) -> Value:
        if isinstance(a, int) and isinstance(b, int) and op in _ARITHMETIC:
            return signed(_ARITHMETIC[op](signed(a), signed(b)))
        a, b = (signed(v) if isinstance(v, int) else v for v in (a, b))
        if b == 0 and op in ("add", "sub", "xor", "or", "shl", "lshr"):
            return a
        if a == 0 and op in ("add", "xor", "or"):
            return b
        if op in ("smin", "smax", "umin"):
            return self.pure(f"call i64 @llvm.{op}.i64(i64 {a}, i64 {b})")
        return self.pure(f"{op} i64 {a}, {b}", ones)

    def add(self, *terms: Value) -> Value:
        total: Value = 0
        for term in terms:
            total = self.op("add", total, term)
        return total

    def sub(self, a: Value, b: Value) -> Value:
        return self.op("sub", a, b)

    def mul(self, a: Value, b: Value) -> Value:
        return b if a == 1 else a if b == 1 else 0 if 0 in (a, b) else self.op("mul", a, b)

    def both(self, a: Value, b: Value) -> Value:
        ones = self.ones(a) & self.ones(b)
        if not ones:
            return 0
        for kept, other in ((a, b), (b, a)):
            if kept == other or (isinstance(other, int) and ones == self.ones(kept)):
                return kept
        return self.holding(self.op("and", a, b, ones), self.sure_ones(a) & self.sure_ones(b))

    def either(self, *masks: Value) -> Value:
        result: Value = 0
        for mask in masks:
            ones = self.ones(result) | self.ones(mask)
            whole = any(isinstance(m, int) and signed(m) == ones for m in (result, mask))
            sure = self.sure_ones(result) | self.sure_ones(mask)
            result = ones if whole else self.holding(self.op("or", result, mask, ones), sure)
        return result

    def flip(self, mask: Value) -> Value:
        return self.holding(self.op("xor", mask, ALL, ~self.sure_ones(mask)), ~self.ones(mask))

    def shift(self, mask: Value, up: int) -> Value:
        if abs(up) > 63:
            return 0
        op = "shl" if up > 0 else "lshr"
        ones = signed(_ARITHMETIC[op](self.ones(mask), abs(up)))
        return self.op(op, mask, abs(up), ones) if ones else 0

    def up(self, mask: Value, by: Value) -> Value:
        return self.op("shl", mask, self.both(by, 63))

    def down(self, mask: Value, by: Value) -> Value:
        return self.op("lshr", mask, self.both(by, 63))

    def bit(self, mask: Value, place: Value) -> Value:
        return self.both(self.down(mask, place), 1) if mask != 0 else 0

    def population(self, mask: Value) -> Value:
        if isinstance(mask, int):
            return (mask & WORD).bit_count()
        return mask if self.ones(mask) == 1 else self.pure(f"call i64 @llvm.ctpop.i64(i64 {mask})")

    def lowest(self, mask: Value) -> Value:
        """The place of the lowest 1, or 64."""
        if isinstance(mask, int):
            return (mask & -mask).bit_length() - 1 if mask else 64
        return self.pure(f"call i64 @llvm.cttz.i64(i64 {mask}, i1 false)")

    def highest(self, mask: Value) -> Value:
        """The place of the highest 1, or -1."""
        if isinstance(mask, int):
            return (mask & WORD).bit_length() - 1
        return self.sub(63, self.pure(f"call i64 @llvm.ctlz.i64(i64 {mask}, i1 false)"))

    def compare(self, op: str, a: Value, b: Value) -> Value:
        if isinstance(a, int) and isinstance(b, int):
            return int(_COMPARISONS[op](signed(a), signed(b)))
        if (op, b) == ("ne", 0) and self.ones(a) == 1:
            return a
        a, b = (signed(v) if isinstance(v, int) else v for v in (a, b))
        return self.truth(self.pure(f"icmp {op} i64 {a}, {b}"))

    def truth(self, flag: str) -> str:
        value = self.pure(f"zext i1 {flag} to i64", 1)
        self._flags[value] = flag
        return value

    def negate(self, test: Value) -> Value:
        return self.compare("eq", test, 0)

    def select(self, test: Value, a: Value, b: Value) -> Value:
        if isinstance(test, int) or a == b:
            return a if test else b
        if self.ones(test) == 1 and (a, b) == (1, 0):
            return test
        a, b = (signed(v) if isinstance(v, int) else v for v in (a, b))
        ones = self.ones(a) | self.ones(b)
        return self.pure(f"select i1 {self.flag(test)}, i64 {a}, i64 {b}", ones)

    def clamp(self, value: Value, low: int, high: int) -> Value:
        """The value if it is in the range, else some number that is."""
        return self.add(self.op("umin", self.sub(value, low), max(high - low, 0)), low)

    def flag(self, test: str) -> str:
        return self._flags.get(test) or self.pure(f"icmp ne i64 {test}, 0")

    def spread(self, value: Value, count: int, cell: str) -> str:
        """A vector with the value in every lane."""
        kind = f"<{count} x {cell}>"
        value = value if cell == "i64" else self.pure(f"trunc i64 {value} to {cell}")
        one = self.pure(f"insertelement {kind} poison, {cell} {value}, i32 0")
        return self.pure(
            f"shufflevector {kind} {one}, {kind} poison, <{count} x i32> splat (i32 0)"
        )

    # Slots: variables on the stack, which LLVM moves to registers

    def slot(self, value: Value | None = None, kind: str = "i64") -> str:
        slot = self.name()
        self.prologue.append(f"{slot} = alloca {kind}")
        if value is not None:
            self.set(slot, value)
        return slot

    def get(self, slot: str, ones: int = ALL) -> Value:
        if slot not in self._recent:
            self._recent[slot] = self.within(self.fresh(f"load i64, ptr {slot}"), ones)
        return self._recent[slot]

    def set(self, slot: str, value: Value) -> None:
        value = self._recent[slot] = signed(value) if isinstance(value, int) else value
        self.do(f"store i64 {value}, ptr {slot}")

    def bump(self, slot: str, by: Value = 1) -> Value:
        """Adds to a slot, and gives what it held before."""
        before = self.get(slot)
        self.set(slot, self.add(before, by))
        return before

    # Control flow. After a jump comes a block that nothing reaches, so writing can always go on.

    def _open(self, label: str) -> None:
        self.do(f"{label[1:]}:")
        self.blocks += 1
        self._recent = {}

    def join(self, label: str) -> None:
        """Places a label that only earlier code jumps to, unless none does."""
        if label in self._targets:
            self.place(label)

    def place(self, label: str) -> None:
        self.do(f"br label {label}")
        self._open(label)

    def end(self, instruction: str) -> None:
        self.do(instruction)
        self._open(self.name())

    def jump(self, label: str) -> None:
        self._targets.add(label)
        self.end(f"br label {label}")

    def leave(
        self, test: Value, label: str, rarely: bool = False, setting: Mapping[str, Value] = {}
    ) -> None:
        """Jumps if the test holds, setting some slots on the way."""
        if test == 0:
            return
        self._targets.add(label)
        recent, stay, way = self._recent, self.name(), self.name() if setting else label
        flag = self.flag(test) if isinstance(test, str) else "true"
        self.do(f"br i1 {flag}, label {way}, label {stay}" + ", !prof !0" * rarely)
        if setting:
            self._open(way)
            for slot, value in setting.items():
                self.set(slot, value)
            self.do(f"br label {label}")
        self._open(stay)
        self._recent = recent

    def switch(self, value: Value, labels: Mapping[int, str]) -> None:
        *others, (_, last) = labels.items()
        cases = " ".join(f"i64 {key}, label {label}" for key, label in others)
        self.end(f"switch i64 {value}, label {last} [{cases}]")

    def when(self, test: Value) -> Iterator[None]:
        if isinstance(test, str):
            after = self.name()
            self.leave(self.negate(test), after)
            yield
            self.place(after)
        elif test:
            yield

    def repeat(self) -> Iterator[str]:
        """An endless loop. Gives the label that follows it."""
        top, after = self.name(), self.name()
        self.place(top)
        yield after
        self.do(f"br label {top}")
        self._open(after)

    def count(self, first: Value, last: Value) -> Iterator[Value]:
        for _ in self.when(self.compare("sle", first, last)):
            slot = self.slot(first)
            for after in self.repeat():
                index = self.bump(slot)
                yield index
                self.leave(self.compare("eq", index, last), after)

    def places(self, mask: Value, descending: Value = 0) -> Iterator[Value]:
        """A loop over the places of the 1s."""
        slot = self.slot(mask)
        for after in self.repeat():
            left = self.get(slot)
            self.leave(self.negate(left), after)
            place = self.select(descending, self.highest(left), self.lowest(left))
            others = self.sub(left, 1) if descending == 0 else self.flip(self.up(1, place))
            self.set(slot, self.both(left, others))
            yield place
