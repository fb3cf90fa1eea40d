"""Moves that one seat is not to make, though the rules allow them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from interpreter.program.machine import Program
from interpreter.program.subsets import Subsets


class Ban(NamedTuple):
    """Of a whole action, or of its moves whose `argument`, counted from 0, is or holds `value`.

    A seat that has no other move may make a banned one.
    """

    seat: int
    action: str
    argument: int | None = None
    value: int = 0

    def forbids(self, program: Program, move: tuple[str, str, Sequence[int]]) -> bool:
        _, action, values = move
        if action != self.action or self.argument is None:
            return action == self.action
        kind, value = program.events[action].fields[1 + self.argument].type, values[self.argument]
        return self.value in (kind.members(value) if isinstance(kind, Subsets) else [value])
