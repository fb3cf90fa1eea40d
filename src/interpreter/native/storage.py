"""Where each variable lives: in a register, as bit masks, or in an array of narrow cells."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from interpreter.native import images
from interpreter.native.code import Value
from interpreter.native.module import Array, Module, width_for
from interpreter.program.expressions import Var
from interpreter.program.machine import Program

MASKED_CELLS = range(6, 65)
MASKED_VALUES = 5


class Masks(NamedTuple):
    """For each value above the lowest, a slot with a bit set for each cell that holds it."""

    slots: dict[int, str]


class Storage:
    def __init__(self, module: Module, program: Program) -> None:
        self.module, self.code = module, module.code
        placed = program.layouts.placed
        self._shared = {*placed, *placed.values()}  # `fits` reads these in a function of its own
        self._stored: dict[tuple[Value, ...], Value] = {}  # by a cell, and its masks just after
        self._places: dict[Var, str | Masks | Array] = {}

    def place(self, var: Var) -> str | Masks | Array:
        if var not in self._places:
            self._places[var] = self._allot(var)
        return self._places[var]

    def _allot(self, var: Var) -> str | Masks | Array:
        width = width_for(var.low, var.high)
        if var in self._shared:
            return self.module.heap(var.size, width)
        if var.size == 1:
            return self.module.slot(var.low)
        if var.size in MASKED_CELLS and var.high - var.low < MASKED_VALUES:
            values = range(var.low + 1, var.high + 1)
            return Masks({value: self.module.slot() for value in values})
        return self.module.array(var.size, width)

    def masks(self, var: Var) -> dict[int, Value] | None:
        """For each value, which cells hold it, if the variable is kept that way."""
        place, code, cells = self.place(var), self.code, (1 << var.size) - 1
        if not isinstance(place, Masks):
            return None
        found = {value: code.get(slot, cells) for value, slot in place.slots.items()}
        return {var.low: code.both(code.flip(code.either(*found.values())), cells), **found}

    def load(self, var: Var, index: Value = 0) -> Value:
        place, code = self.place(var), self.code
        if isinstance(place, str):
            return code.get(place, 1 if (var.low, var.high) == (0, 1) else -1)
        if isinstance(place, Array):
            return place.load(code, index)
        above = (
            code.mul(code.bit(code.get(slot), index), value - var.low)
            for value, slot in place.slots.items()
        )
        return code.add(*above, var.low)

    def store(self, var: Var, index: Value, value: Value) -> None:
        place = self.place(var)
        if isinstance(place, str):
            self.code.set(place, value)
        elif isinstance(place, Array):
            place.store(self.code, index, value)
        else:
            self.fill(place, self.code.up(1, index), value)
            self._stored[self._cell(place, index)] = value

    def _cell(self, place: Masks, index: Value) -> tuple[Value, ...]:
        return index, *place.slots.values(), *map(self.code.get, place.slots.values())

    def equal_to(self, var: Var, index: Value) -> Value:
        """The cells of a variable in masks that hold the same as this one."""
        code, place, masks = self.code, self.place(var), self.masks(var)
        assert masks and isinstance(place, Masks)
        if isinstance(stored := self._stored.get(self._cell(place, index)), int):
            return masks.get(stored, 0)
        *others, equal = masks.values()
        for mask in others:
            equal = code.select(code.bit(mask, index), mask, equal)
        return equal

    def fill(self, place: Masks, cells: Value, value: Value) -> None:
        """Stores one value in all the cells of a mask."""
        code = self.code
        for each, slot in place.slots.items():
            mask = code.get(slot)
            gained, lost = code.either(mask, cells), code.both(mask, code.flip(cells))
            code.set(slot, code.select(code.compare("eq", value, each), gained, lost))

    def wipe(self, var: Var) -> None:
        """A variable that cannot hold 0 will not be read again, so it may keep what it has."""
        place = self.place(var)
        if not var.low <= 0 <= var.high:
            return
        if isinstance(place, Array):
            place.clear(self.code)
        elif isinstance(place, Masks):
            self.fill(place, (1 << var.size) - 1, 0)
        else:
            self.code.set(place, 0)

    def save(self, var: Var) -> Callable[[], None]:
        """Keeps what the variable holds now, and gives the means to put that back."""
        place, code = self.place(var), self.code
        if isinstance(place, Array):
            spare = self.module.array(place.size, place.width)
            spare.copy(code, place.pointer)
            return lambda: place.copy(code, spare.pointer)
        slots = [place] if isinstance(place, str) else place.slots.values()
        held = {slot: code.get(slot) for slot in slots}

        def put_back() -> None:
            for slot, value in held.items():
                code.set(slot, value)

        return put_back

    # An image is some variables as bytes, in the form in which they are kept here.

    def image(self, variables: Iterable[Var], memory: Sequence[int]) -> bytes:
        return images.pack(self.layout(variables), memory)

    def layout(self, variables: Iterable[Var]) -> tuple[images.Entry, ...]:
        """What `images` needs to read and write them. It holds nothing but numbers."""
        entries = []
        for var in variables:
            place = self.place(var)
            width = place.width if isinstance(place, Array) else 0 if self.masked(var) else 8
            entries.append(images.Entry(var.offset, var.size, var.low, var.high, width))
        return tuple(entries)

    def masked(self, var: Var) -> bool:
        return isinstance(self.place(var), Masks)

    def _parts(self, variables: Iterable[Var], image: str) -> Iterator[tuple[Array | str, str]]:
        """Each array or slot, with its address in the image."""
        offset = 0
        for place in map(self.place, variables):
            for part in place.slots.values() if isinstance(place, Masks) else [place]:
                yield part, self.code.pure(f"getelementptr i8, ptr {image}, i64 {offset}")
                size = part.size * part.width if isinstance(part, Array) else 8
                offset += size + -size % 8

    def restore(self, variables: Iterable[Var], image: str) -> None:
        """Reads them from the image at that address."""
        for part, address in self._parts(variables, image):
            if isinstance(part, Array):
                part.copy(self.code, address)
            else:
                self.code.set(part, self.code.fresh(f"load i64, ptr {address}"))

    def keep(self, variables: Iterable[Var], image: str) -> None:
        """Writes them as an image at that address."""
        for part, address in self._parts(variables, image):
            if isinstance(part, Array):
                part._replace(pointer=address).copy(self.code, part.pointer)
            else:
                self.code.do(f"store i64 {self.code.get(part)}, ptr {address}")
