"""Numbers every move that a game's actions could ever make."""

from __future__ import annotations

from math import prod

from interpreter.diagnostics import IllegalMove, OptionError
from interpreter.engine import Move
from interpreter.program import types as t
from interpreter.program.machine import Program

MOST_ACTIONS = 2**24  # a mask has an entry for each


class Actions:
    """Actions come in declared order, and within one the last argument counts fastest."""

    def __init__(self, program: Program) -> None:
        self._blocks: dict[str, tuple[int, list[t.Plain]]] = {}
        self.count = 0
        for event in program.events.values():
            if event.is_move:
                kinds = [t.plain(field.type) for field in event.fields[1:]]
                self._blocks[event.name] = self.count, kinds
                self.count += prod(map(t.width, kinds))
        if not 0 < self.count <= MOST_ACTIONS:
            raise OptionError(
                f"this game's actions make {self.count:,} different moves, and an adapter takes"
                f" 1 to {MOST_ACTIONS:,}; an action of many arguments can be asked in parts"
            )

    def number(self, move: Move) -> int:
        first, kinds = self._blocks[move.name]
        index = 0
        for kind, value in zip(kinds, move.values, strict=True):
            index = index * t.width(kind) + value - kind.low
        return first + index

    def text(self, number: int) -> str:
        if not 0 <= number < self.count:
            raise IllegalMove(
                f"There is no action {number}: they count from 0 to {self.count - 1}."
            )
        name = next(name for name, (first, _) in reversed(self._blocks.items()) if first <= number)
        first, kinds = self._blocks[name]
        words, index = [], number - first
        for kind in reversed(kinds):
            index, digit = divmod(index, t.width(kind))
            words.append(kind.show(kind.low + digit))
        return " ".join([name, *reversed(words)])
