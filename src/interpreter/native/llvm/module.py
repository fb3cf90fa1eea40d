"""What surrounds the functions: memory, constant tables, and the ways in which play breaks off.

The entry point is `run(heap, stop)`. The heap is one block of zeroes that the caller provides.
It carries the arguments and results, and any array that would crowd the stack.
"""

from __future__ import annotations

import array
import operator
import re
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from functools import reduce
from typing import Literal, NamedTuple

from interpreter.native.llvm.code import Code, Value, signed
from interpreter.program.expressions import Site

STACK_ARRAY_BYTES = 2048
STACK_BYTES = 32 * 1024
VECTOR = 16  # lanes; an array has this many spare cells, so that a vector may overhang its end
FAULT, STOPPED = "%fault", "%stopped"
FORMATS: dict[int, Literal["b", "h", "i", "q"]] = {1: "b", 2: "h", 4: "i", 8: "q"}

_COMMON = """
!0 = !{!"branch_weights", i32 1, i32 100000}
"""


def width_for(low: int, high: int) -> int:
    """The bytes that a signed cell needs."""
    return next(
        w for w in FORMATS if w == 8 or -(128 << 8 * w - 8) <= low <= high < 128 << 8 * w - 8
    )


class Array(NamedTuple):
    pointer: str
    size: int
    width: int
    offset: int = -1  # in the heap, if it lies there

    @property
    def cell(self) -> str:
        return f"i{8 * self.width}"

    def address(self, code: Code, index: Value) -> str:
        # A constant index can be out of range only in code that never runs.
        index = min(max(index, 0), self.size - 1) if isinstance(index, int) else index
        return code.pure(f"getelementptr inbounds {self.cell}, ptr {self.pointer}, i64 {index}")

    def load(self, code: Code, index: Value = 0) -> Value:
        value = code.load(f"{self.cell}, ptr {self.address(code, index)}")
        return value if self.width == 8 else code.pure(f"sext {self.cell} {value} to i64")

    def narrow(self, code: Code, value: Value) -> Value:
        value = signed(value) if isinstance(value, int) else value
        return value if self.width == 8 else code.pure(f"trunc i64 {value} to {self.cell}")

    def store(self, code: Code, index: Value, value: Value) -> None:
        value = self.narrow(code, value)
        code.do(f"store {self.cell} {value}, ptr {self.address(code, index)}")

    def bump(self, code: Code, index: Value, by: Value = 1) -> None:
        self.store(code, index, code.add(self.load(code, index), by))

    def mark(self, code: Code, place: Value, bit: Value) -> Value:
        """Takes the words for a row of bits, and adds one. Gives whether it was there before."""
        word = self.load(code, at := code.shift(place, -6))
        self.store(code, at, code.either(word, code.up(bit, place)))
        return code.bit(word, place)

    def marked(self, code: Code) -> Iterator[Value]:
        """A loop over the places of the 1s."""
        for word in code.count(0, self.size - 1):
            for place in code.places(self.load(code, word)):
                yield code.add(code.mul(word, 64), place)

    def vector(self, code: Code, start: Value, count: int) -> str:
        return code.load(f"<{count} x {self.cell}>, ptr {self.address(code, start)}, align 1")

    def spaced(self, code: Code, start: Value, count: int, stride: int) -> str:
        """So many cells that lie so far apart, and junk up to a multiple of `VECTOR`."""
        length = count + -count % VECTOR
        if stride == 1:
            return self.vector(code, start, length)
        last = (count - 1) * stride
        span = last + VECTOR - last % VECTOR
        kind, whole = f"<{span} x {self.cell}>", self.vector(code, start, span)
        picks = ", ".join(f"i32 {min(i * stride, last)}" for i in range(length))
        return code.pure(f"shufflevector {kind} {whole}, {kind} poison, <{length} x i32> <{picks}>")

    def clear(self, code: Code) -> None:
        size = self.size * self.width
        code.do(f"call void @llvm.memset.p0.i64(ptr {self.pointer}, i8 0, i64 {size}, i1 false)")

    def copy(self, code: Code, source: str) -> None:
        """Fills the array from that address."""
        arguments = f"ptr {self.pointer}, ptr {source}, i64 {self.size * self.width}, i1 false"
        code.do(f"call void @llvm.memcpy.p0.p0.i64({arguments})")

    def within(self, heap: memoryview) -> memoryview:
        return heap[self.offset : self.offset + self.size * self.width].cast(FORMATS[self.width])


def _names(code: Code) -> list[str]:
    return list(dict.fromkeys(re.findall(r"%n\w+", "\n".join(code.lines))))


class Module:
    def __init__(self) -> None:
        self.code = Code()
        self.parts = [_COMMON]
        self.heap_bytes = 64
        self.sites: list[Site] = []
        self._stack_bytes = 0
        self._constants: dict[bytes, str] = {}
        self._tables: dict[tuple[int, ...], Array] = {}
        self._pointers: dict[str, str] = {}  # how each array in the heap is found
        self._slots: dict[str, int] = {}  # with their first values
        self._stack_arrays: set[str] = set()
        self.site, self.culprit = self.slot(), self.slot()  # of the latest fault

    def text(self) -> str:
        header = "void @run(ptr noalias %heap, ptr %stop)"
        return "\n".join([*self.parts, self.code.function(header, [*self._pointers.values()])])

    def add_function(self, header: str, code: Code) -> None:
        """Adds a function whose first parameter is `%heap`."""
        pointers = [self._pointers[name] for name in _names(code) if name in self._pointers]
        self.parts.append(code.function(header, pointers))

    def function(
        self,
        count: int,
        body: Callable[[list[str]], Value],
        own: Callable[[], Container[str]],
        cold: bool,
    ) -> Callable[..., Value]:
        """Writes a function of `count` numbers, and gives the means to write calls of it.

        The body may use the game's slots and arrays. Giving a slot's address away would keep it out
        of the registers everywhere, so the function gets copies of the slots that it names, and
        hands back through the heap those that it stores to, other than its `own`. It returns how it
        ended. A `cold` one is not optimised.
        """
        code, name = self.code, f"@f{self.code.name()[1:]}"
        with code.inner_function(counts=not cold):
            parameters, ending, last = [code.name() for _ in range(count)], code.slot(), code.name()
            result = code.slot(body(parameters))
            for number, label in enumerate((code.name(), FAULT, STOPPED)):
                code.place(label)
                code.set(ending, number)
                code.jump(last)
            code.place(last)
            named, private = [each for each in _names(code) if each in self._slots], own()
            slots = [each for each in named if each not in private]
            arrays = [f"ptr {each}" for each in _names(code) if each in self._stack_arrays]
            stored = {line.split()[-1] for line in code.lines if line.startswith("store")}
            changed = [slot for slot in slots if slot in stored]
            results = self.heap(1 + len(changed))
            for i, slot in enumerate([result, *changed]):
                results.store(code, i, code.get(slot))
            code.end(f"ret i64 {code.get(ending)}")
            for slot in named:
                first = self._slots[slot] if slot in private else f"{slot}.given"
                code.prologue += [f"{slot} = alloca i64", f"store i64 {first}, ptr {slot}"]

            def signature(numbers: Iterable[Value]) -> str:
                typed = ["ptr %heap", "ptr %stop", *arrays, *(f"i64 {each}" for each in numbers)]
                return f"i64 {name}({', '.join(typed)})"

            given = [f"{slot}.given" for slot in slots]
            manner = " cold noinline optnone" if cold else ""
            self.add_function(f"internal {signature(parameters + given)}{manner}", code)

        def call(*arguments: Value) -> Value:
            ended = code.fresh(f"call {signature([*arguments, *map(code.get, slots)])}")
            for i, slot in enumerate(changed, 1):
                code.set(slot, results.load(code, i))
            for number, label in enumerate((FAULT, STOPPED), 1):
                code.leave(code.compare("eq", ended, number), label, rarely=True)
            return results.load(code, 0)

        return call

    def slot(self, first: int = 0) -> str:
        """A slot that every function may use. Its first value makes it safe to read early."""
        self._slots[slot := self.code.name()] = first
        self.code.lasting += [f"{slot} = alloca i64", f"store i64 {first}, ptr {slot}"]
        return slot

    def include(self, text: str) -> None:
        if text not in self.parts:
            self.parts.append(text)

    def heap(self, size: int, width: int = 8) -> Array:
        found = Array(self.code.name() + "h", max(size, 1), width, self.heap_bytes)
        address = f"getelementptr i8, ptr %heap, i64 {found.offset}"
        self._pointers[found.pointer] = f"{found.pointer} = {address}"
        self.heap_bytes += -(-(found.size + VECTOR) * width // 32) * 32
        return found

    def array(self, size: int, width: int = 8) -> Array:
        """Zeroes, on the stack if there is room: LLVM can tell such arrays apart."""
        if size * width > STACK_ARRAY_BYTES or self._stack_bytes > STACK_BYTES:
            return self.heap(size, width)
        self._stack_bytes += (size + VECTOR) * width
        found, start = Array(self.code.name(), max(size, 1), width), Code()
        whole = found._replace(size=size + VECTOR)
        whole.clear(start)
        self.code.lasting += [f"{found.pointer} = alloca [{whole.size} x {found.cell}], align 64"]
        self.code.lasting += start.lines
        self._stack_arrays.add(found.pointer)
        return found

    def constant(self, data: bytes) -> str:
        if data not in self._constants:
            name, text = f"@c{len(self.parts)}", "\\" + data.hex("\\") if data else ""
            self.parts.append(f'{name} = private constant [{len(data)} x i8] c"{text}", align 8')
            self._constants[data] = name
        return self._constants[data]

    def table(self, values: Sequence[int]) -> Array:
        key = tuple(values)
        if key not in self._tables:
            numbers = [signed(value) for value in values]
            width = width_for(min(numbers), max(numbers))
            pointer = self.constant(array.array(FORMATS[width], numbers).tobytes())
            self._tables[key] = Array(pointer, len(numbers), width)
        return self._tables[key]

    def look_up(self, values: Sequence[int], index: Value) -> Value:
        if isinstance(index, int):
            return signed(values[min(max(index, 0), len(values) - 1)])
        step = values[1] - values[0] if len(values) > 1 else 0
        if all(value == values[0] + i * step for i, value in enumerate(values)):
            return self.code.add(self.code.mul(index, step), values[0])
        code, table, ones = self.code, self.table(values), reduce(operator.or_, values)
        value = code.pure(f"load {table.cell}, ptr {table.address(code, index)}")
        value = value if table.width == 8 else code.pure(f"sext {table.cell} {value} to i64")
        return code.within(value, ones)

    def fault(self, test: Value, site: Site, value: Value = 0) -> None:
        """Leaves for `FAULT` if the test holds."""
        if test != 0:
            details = {self.site: len(self.sites), self.culprit: value}
            self.code.leave(test, FAULT, rarely=True, setting=details)
            self.sites.append(site)

    def poll(self) -> None:
        """Leaves for `STOPPED` if the caller has been interrupted."""
        flag = self.code.fresh("load volatile i64, ptr %stop")
        self.code.leave(flag, STOPPED, rarely=True)
