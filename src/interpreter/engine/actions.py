"""Numbers every move that a game's actions could ever make."""

from __future__ import annotations

from math import prod
from typing import NamedTuple

from interpreter.diagnostics import IllegalMove, OptionError
from interpreter.engine.runner import Move
from interpreter.program import types as t
from interpreter.program.machine import Program

MOST_ACTIONS = 2**24  # a mask has an entry for each


class Block(NamedTuple):
    """The numbers of one action, and the types of its arguments."""

    numbers: range
    kinds: list[t.Plain]


class Actions:
    """Actions come in declared order, and within one the last argument counts fastest."""

    def __init__(self, program: Program) -> None:
        self.blocks: dict[str, Block] = {}
        self.count = 0
        for event in program.events.values():
            if event.is_move:
                kinds = [t.plain(field.type) for field in event.fields[1:]]
                end = self.count + prod(map(t.width, kinds))
                self.blocks[event.name], self.count = Block(range(self.count, end), kinds), end
        if not 0 < self.count <= MOST_ACTIONS:
            raise OptionError(
                f"this game's actions make {self.count:,} different moves, and an adapter takes"
                f" 1 to {MOST_ACTIONS:,}; an action of many arguments can be asked in parts"
            )

    def number(self, move: Move) -> int:
        numbers, kinds = self.blocks[move.name]
        index = 0
        for kind, value in zip(kinds, move.values, strict=True):
            index = index * t.width(kind) + value - kind.low
        return numbers.start + index

    def move(self, number: int) -> Move:
        if not 0 <= number < self.count:
            raise IllegalMove(
                f"There is no action {number}: they count from 0 to {self.count - 1}."
            )
        name = next(name for name, block in self.blocks.items() if number < block.numbers.stop)
        numbers, kinds = self.blocks[name]
        values, index = list[int](), number - numbers.start
        for kind in reversed(kinds):
            index, digit = divmod(index, t.width(kind))
            values.insert(0, kind.low + digit)
        words = (kind.show(value) for kind, value in zip(kinds, values, strict=True))
        return Move(" ".join([name, *words]), name, tuple(values))

    def text(self, number: int) -> str:
        return self.move(number).text
