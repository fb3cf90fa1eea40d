"""What surrounds the functions: memory, constant tables, and the ways in which play breaks off.

The entry point is `run(heap, stop)`. The heap is one block of zeroes that the caller provides.
It carries the arguments and results, and any array that would crowd the stack.
"""

from __future__ import annotations

import array
import operator
from collections.abc import Sequence
from functools import reduce
from typing import Literal, NamedTuple

from interpreter.native.code import Code, Value, signed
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
        value = code.fresh(f"load {self.cell}, ptr {self.address(code, index)}")
        return value if self.width == 8 else code.pure(f"sext {self.cell} {value} to i64")

    def narrow(self, code: Code, value: Value) -> Value:
        value = signed(value) if isinstance(value, int) else value
        return value if self.width == 8 else code.pure(f"trunc i64 {value} to {self.cell}")

    def store(self, code: Code, index: Value, value: Value) -> None:
        value = self.narrow(code, value)
        code.do(f"store {self.cell} {value}, ptr {self.address(code, index)}")

    def bump(self, code: Code, index: Value, by: Value = 1) -> None:
        self.store(code, index, code.add(self.load(code, index), by))

    def clear(self, code: Code) -> None:
        size = self.size * self.width
        code.do(f"call void @llvm.memset.p0.i64(ptr {self.pointer}, i8 0, i64 {size}, i1 false)")

    def within(self, heap: memoryview) -> memoryview:
        return heap[self.offset : self.offset + self.size * self.width].cast(FORMATS[self.width])


class Module:
    def __init__(self) -> None:
        self.code = Code()
        self.parts = [_COMMON]
        self.heap_bytes = 64
        self.sites: list[Site] = []
        self.site, self.culprit = self.code.slot(), self.code.slot()  # of the latest fault
        self._stack_bytes = 0
        self._tables: dict[tuple[int, ...], Array] = {}
        self._pointers: list[str] = []

    def text(self) -> str:
        run = self.code.function("void @run(ptr noalias %heap, ptr %stop)", self._pointers)
        return "\n".join([*self.parts, run])

    def add_function(self, header: str, code: Code) -> None:
        """Adds a function whose first parameter is `%heap`."""
        self.parts.append(code.function(header, self._pointers))

    def include(self, text: str) -> None:
        if text not in self.parts:
            self.parts.append(text)

    def heap(self, size: int, width: int = 8) -> Array:
        found = Array(self.code.name() + "h", max(size, 1), width, self.heap_bytes)
        self._pointers.append(f"{found.pointer} = getelementptr i8, ptr %heap, i64 {found.offset}")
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
        self.code.prologue += [f"{found.pointer} = alloca [{whole.size} x {found.cell}], align 8"]
        self.code.prologue += start.lines
        return found

    def constant(self, data: bytes) -> str:
        name, text = f"@c{len(self.parts)}", "\\" + data.hex("\\") if data else ""
        self.parts.append(f'{name} = private constant [{len(data)} x i8] c"{text}", align 8')
        return name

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
        ones = reduce(operator.or_, values)
        return self.code.within(self.table(values).load(self.code, index), ones)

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
