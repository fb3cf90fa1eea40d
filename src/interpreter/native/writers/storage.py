"""Where each variable lives: in a register, as bit masks, or in an array of narrow cells.

A board that is too large or too varied for masks in registers has both: its array is *mirrored* by
a mask for each value. The array tells what lies in a cell, and the masks where a value lies.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Container, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import NamedTuple

from interpreter.native.llvm.code import Value
from interpreter.native.llvm.masks import MOST_BITS, MaskCode, mask_code
from interpreter.native.llvm.module import VECTOR, Array, Module, width_for
from interpreter.native.writers import images
from interpreter.program.expressions import Var
from interpreter.program.machine import Program, Shortcut
from interpreter.program.types import Items, Per

MASKED_CELLS = range(6, 65)
MASKED_VALUES = 5
MIRRORED_VALUES = 32


class Masks(NamedTuple):
    """For each value above the lowest, a slot with a bit set for each cell that holds it."""

    slots: dict[int, str]


@dataclass
class Watch:
    """For some arrays, a slot with the mask of the cells that have been read."""

    cells: dict[Var, str]
    is_exact: bool = True  # or else some were read many at once, and are missing


def _slots(place: str | Masks | Array) -> list[str]:
    if isinstance(place, Masks):
        return [*place.slots.values()]
    return [place] if isinstance(place, str) else []


def _bytes(part: Array | str) -> int:
    size = part.size * part.width if isinstance(part, Array) else 8
    return size + -size % 8


class Storage:
    def __init__(self, module: Module, program: Program) -> None:
        self.module, self.code = module, module.code
        placed = program.layouts.placed
        self._shared = {*placed, *placed.values()}  # `fits` reads these in a function of its own
        self._stored: dict[tuple[Value, ...], Value] = {}  # by a cell, and its masks just after
        self._places: dict[Var, str | Masks | Array] = {}
        self._boards = {
            each.var
            for each in (*program.variables.values(), *program.internals.values())
            if isinstance(kind := each.type, Per) and isinstance(kind.index, Items)
            if kind.index.board and len(kind.index.names) == each.var.size <= MOST_BITS
            if each.var.role == "state" and each.var.high - each.var.low < MIRRORED_VALUES
        }
        statements = (each for block in program.blocks for each in block.statements)
        flooded = (each.marks for each in statements if isinstance(each, Shortcut))
        self._boards |= {var for var in flooded if var.role == "state" and var.size <= MOST_BITS}
        self._mirrors: dict[Var, Array] = {}
        self.watch: Watch | None = None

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
        if var in self._boards:
            self._add_mirror(var)
        return self.module.array(var.size, width)

    def _add_mirror(self, var: Var) -> None:
        words = (var.high - var.low + 1) * self.mask_code(var).words
        self._mirrors[var] = self.module.array(words + -words % 8)  # whole vectors copy best

    @contextmanager
    def mirroring(self, var: Var) -> Iterator[None]:
        """Gives an array masks for the time being, if it has none."""
        if lacks := not self.has_masks(var):
            self._add_mirror(var)
            self._reflect(var)
        try:
            yield
        finally:
            if lacks:
                del self._mirrors[var]

    def mask_code(self, var: Var) -> MaskCode:
        return mask_code(self.module, var.size)

    def has_masks(self, var: Var) -> bool:
        """Whether `holding` and `equal` can be asked."""
        return self.masked(var) or self.mirrored(var)

    def mirrored(self, var: Var) -> bool:
        return not self.masked(var) and var in self._mirrors

    def note(self, var: Var, index: Value | None = None) -> None:
        """Whoever reads an array without `load` says so: one cell, or else many at once."""
        if self.watch and (slot := self.watch.cells.get(var)):
            if index is None:
                self.watch.is_exact = False
            else:
                m = self.mask_code(var)
                m.set(slot, m.either(m.get(slot), m.single(index)))

    def holds(self, var: Var, index: Value, value: Value) -> Value:
        """Whether that cell does, by one bit."""
        self.note(var, index)
        watch, self.watch = self.watch, None
        cells, self.watch = self.equal(var, value), watch
        return self.code.bit(cells, index)

    def holding(self, var: Var, values: Collection[int]) -> Value:
        """The cells that hold one of these values."""
        self.note(var)
        place, m = self.place(var), self.mask_code(var)
        others = [value for value in range(var.low, var.high + 1) if value not in values]
        wanted = [value for value in range(var.low, var.high + 1) if value in values]
        if var.low in values if isinstance(place, Masks) else len(others) < len(wanted):
            return m.without(m.all, self.holding(var, others))
        if isinstance(place, Masks):
            return m.either(*(m.get(place.slots[value], m.all) for value in wanted))
        return m.either(*(m.load(self._mirror(var, value), m.all) for value in wanted))

    def equal(self, var: Var, value: Value) -> Value:
        """The cells that hold this value, which may be any number."""
        code, m = self.code, self.mask_code(var)
        self.note(var)
        if isinstance(value, int):
            return self.holding(var, [value])
        if self.masked(var):
            return m.pick({v: self.holding(var, [v]) for v in range(var.low, var.high + 1)}, value)
        inside = code.clamp(value, var.low, var.high)
        found = m.load(self._mirror(var, inside), m.all)
        return m.select(code.compare("eq", value, inside), found, 0)

    def _mirror(self, var: Var, value: Value) -> str:
        at = self.code.mul(self.code.sub(value, var.low), self.mask_code(var).words)
        return self._mirrors[var].address(self.code, at)

    def _reflect(self, var: Var) -> None:
        """Makes the mirror anew."""
        cells = self.place(var)
        assert isinstance(cells, Array)
        code, m, count = self.code, self.mask_code(var), -(-var.size // VECTOR) * VECTOR
        held, kind = cells.vector(code, 0, count), f"<{count} x {cells.cell}>"
        for value in code.count(var.low, var.high):
            flags = code.pure(f"icmp eq {kind} {held}, {code.spread(value, count, cells.cell)}")
            m.store(self._mirror(var, value), m.from_flags(flags, count))

    def load(self, var: Var, index: Value = 0) -> Value:
        place, code = self.place(var), self.code
        self.note(var, index)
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
            if var in self._mirrors:
                m, old = self.mask_code(var), self._mirror(var, place.load(self.code, index))
                m.store(old, m.without(m.load(old), cell := m.single(index)))
                m.store(new := self._mirror(var, value), m.either(m.load(new), cell))
            place.store(self.code, index, value)
        else:
            self.fill(place, self.code.up(1, index), value)
            self._stored[self._cell(place, index)] = value

    @contextmanager
    def rewriting(self, boards: Mapping[Var, Mapping[int, Value] | None]) -> Iterator[None]:
        """Makes their mirrors only afterwards: from the masks by value if given, else anew."""
        mirrors = {var: self._mirrors.pop(var) for var in boards}
        yield
        self._mirrors |= mirrors
        for var, masks in boards.items():
            if masks is None:
                self._reflect(var)
                continue
            m = self.mask_code(var)
            for value in range(var.low, var.high + 1):
                m.store(self._mirror(var, value), m.both(masks.get(value, 0), m.all))

    def _cell(self, place: Masks, index: Value) -> tuple[Value, ...]:
        return index, *place.slots.values(), *map(self.code.get, place.slots.values())

    def equal_to(self, var: Var, index: Value) -> Value:
        """The cells that hold the same as this one."""
        code, place, m = self.code, self.place(var), self.mask_code(var)
        self.note(var)
        if not isinstance(place, Masks):
            return m.load(self._mirror(var, self.load(var, index)), m.all)
        if isinstance(stored := self._stored.get(self._cell(place, index)), int):
            return self.holding(var, [stored])
        *others, equal = (self.holding(var, [value]) for value in range(var.low, var.high + 1))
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

    def store_all(self, var: Var, cells: Value, value: Value) -> None:
        """The same, wherever the variable lives."""
        code, m, place = self.code, self.mask_code(var), self.place(var)
        if isinstance(place, Masks):
            self.fill(place, cells, value)
        elif var in self._mirrors or not isinstance(place, Array):
            for cell in m.places(cells):
                self.store(var, cell, value)
        else:
            kind, new = f"<{VECTOR} x {place.cell}>", code.spread(value, VECTOR, place.cell)
            for first in range(0, var.size, VECTOR):
                flags, old = m.to_flags(cells, first), place.vector(code, first, VECTOR)
                held = code.pure(f"select <{VECTOR} x i1> {flags}, {kind} {new}, {kind} {old}")
                code.do(f"store {kind} {held}, ptr {place.address(code, first)}, align 1")

    def mark(self, var: Var, cells: Value) -> None:
        """Has a variable of truths hold in just these cells."""
        code, m, place = self.code, self.mask_code(var), self.place(var)
        if isinstance(place, Masks):
            code.set(place.slots[1], cells)
            return
        assert isinstance(place, Array)
        if var in self._mirrors:
            m.store(self._mirror(var, 1), cells)
            m.store(self._mirror(var, 0), m.without(m.all, cells))
        for first in range(0, var.size, VECTOR):
            kind = f"<{VECTOR} x {place.cell}>"
            held = code.pure(f"zext <{VECTOR} x i1> {m.to_flags(cells, first)} to {kind}")
            code.do(f"store {kind} {held}, ptr {place.address(code, first)}, align 1")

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

    def scratch(self, read: Container[Var]) -> set[str]:
        """The slots of the locals that an expression may use but whose values it does not read."""
        places = (p for var, p in self._places.items() if var.role == "local" and var not in read)
        return {slot for place in places for slot in _slots(place)}

    def save(self, var: Var, cells: bool = True) -> Callable[[], None]:
        """Keeps what it holds now, or of an array only the mirror, and gives the way back."""
        place, code = self.place(var), self.code
        parts = self._mirrors.get(var), place if cells else None
        arrays = [each for each in parts if isinstance(each, Array)]
        spares = {array: self.module.array(array.size, array.width) for array in arrays}
        for array, spare in spares.items():
            spare.copy(code, array.pointer)
        held = {slot: code.get(slot) for slot in _slots(place)}

        def put_back() -> None:
            for array, spare in spares.items():
                array.copy(code, spare.pointer)
            for slot, value in held.items():
                code.set(slot, value)

        return put_back

    # An image is some variables as bytes, as they are kept here but without mirrors.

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

    def image_bytes(self, variables: Iterable[Var]) -> int:
        return sum(map(_bytes, self._pieces(variables)))

    def differing(self, var: Var, image: str) -> Value:
        """The cells of an array that are not as in its image."""
        code, m, found = self.code, self.mask_code(var), list[Value]()
        for part, address in self._parts([var], image):
            if isinstance(part, Array):
                count = var.size + -var.size % VECTOR
                now, then = (
                    a.vector(code, 0, count) for a in (part, part._replace(pointer=address))
                )
                flags = code.pure(f"icmp ne <{count} x {part.cell}> {now}, {then}")
                found.append(m.from_flags(flags, count))
            else:
                found.append(code.op("xor", code.get(part), m.load(address)))
        return m.either(*found)

    def _pieces(self, variables: Iterable[Var]) -> Iterator[Array | str]:
        for place in map(self.place, variables):
            yield from place.slots.values() if isinstance(place, Masks) else [place]

    def _parts(self, variables: Iterable[Var], image: str) -> Iterator[tuple[Array | str, str]]:
        """Each array or slot, with its address in the image."""
        offset = 0
        for part in self._pieces(variables):
            yield part, self.code.pure(f"getelementptr i8, ptr {image}, i64 {offset}")
            offset += _bytes(part)

    def restore(self, variables: Sequence[Var], image: str) -> None:
        """Reads them from the image at that address."""
        for part, address in self._parts(variables, image):
            if isinstance(part, Array):
                part.copy(self.code, address)
            else:
                self.code.set(part, self.code.fresh(f"load i64, ptr {address}"))
        for var in variables:
            if var in self._mirrors:
                self._reflect(var)

    def keep(self, variables: Iterable[Var], image: str) -> None:
        """Writes them as an image at that address."""
        for part, address in self._parts(variables, image):
            if isinstance(part, Array):
                part._replace(pointer=address).copy(self.code, part.pointer)
            else:
                self.code.do(f"store i64 {self.code.get(part)}, ptr {address}")
