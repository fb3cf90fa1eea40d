"""Carries variables between the reference engine's memory and the bytes that machine code reads."""

from __future__ import annotations

import array
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from interpreter.native.llvm.module import FORMATS


class Entry(NamedTuple):
    """A variable. `width` is the bytes of a cell, or 0 if it is kept as masks."""

    offset: int
    size: int
    low: int
    high: int
    width: int


def pack(layout: Iterable[Entry], memory: Sequence[int]) -> bytes:
    data = bytearray()
    for offset, size, low, high, width in layout:
        # A dead local holds 0, whatever its range.
        cells = [min(max(cell, low), high) for cell in memory[offset : offset + size]]
        if width:
            data += array.array(FORMATS[width], cells).tobytes()
        else:
            for value in range(low + 1, high + 1):
                mask = sum(1 << i for i, cell in enumerate(cells) if cell == value)
                data += mask.to_bytes(8, "little")
        data += bytes(-len(data) % 8)
    return bytes(data)


def unpack(layout: Iterable[Entry], image: bytes | memoryview, memory: list[int]) -> None:
    at = 0
    for offset, size, low, high, width in layout:
        if width:
            cells = memoryview(image)[at : at + size * width].cast(FORMATS[width]).tolist()
            at += size * width + -size * width % 8
        else:
            cells = [low] * size
            for value in range(low + 1, high + 1):
                mask = int.from_bytes(image[at : at + 8], "little")
                at += 8
                while mask:
                    cells[(mask & -mask).bit_length() - 1] = value
                    mask &= mask - 1
        memory[offset : offset + size] = cells
