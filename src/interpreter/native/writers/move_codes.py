"""Gives each move of a program one number, its code, so that a listing is a row of words.

A code is a number in mixed radix. Its last digit is the kind of move: an action, or the draws of
one type. The other digits are the arguments. If their ranges are too wide for a word, only a window
of each gets digits, and a move outside the windows has no code.
"""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from math import prod
from typing import NamedTuple

from interpreter.engine import Move, Runner
from interpreter.native.llvm.code import Code, Value
from interpreter.program import machine as m
from interpreter.program.expressions import Var
from interpreter.program.types import Number

CODES = 2**62

Offered = m.Choice | m.Draw


class Window(NamedTuple):
    low: int
    size: int

    def halved(self) -> Window:
        """The half that lies nearest to 0."""
        size = self.size // 2
        return Window(min(max(-size // 2, self.low), self.low + self.size - size), size)


def variables(offered: Offered) -> list[Var]:
    """Where a move's values go."""
    return [offered.var] if isinstance(offered, m.Draw) else [a.var for a in offered.arguments]


def offers(jump: m.Exit) -> Sequence[Offered]:
    return jump.choices if isinstance(jump, m.Ask) else [jump] if isinstance(jump, m.Draw) else []


def _family(offered: Offered) -> Hashable:
    """Equal moves must have one code, and a die's 3 equals any other die's."""
    if isinstance(offered, m.Choice):
        return offered.action
    return offered.race, None if isinstance(offered.type, Number) else offered.type


class MoveCodes:
    def __init__(self, runner: Runner) -> None:
        self._runner = runner
        families: dict[Hashable, list[Offered]] = {}
        for jump in runner.exits:
            for offered in offers(jump):
                families.setdefault(_family(offered), []).append(offered)
        self._kinds = {family: kind for kind, family in enumerate(families)}
        self._examples = [members[0] for members in families.values()]
        self._windows = [self._fit(members) for members in families.values()]

    def _fit(self, members: list[Offered]) -> list[Window]:
        windows = []
        for column in zip(*map(variables, members), strict=True):
            low = min(var.low for var in column)
            windows.append(Window(low, max(1, max(var.high for var in column) - low + 1)))
        while prod(window.size for window in windows) * len(self._kinds) > CODES:
            widest = windows.index(max(windows, key=lambda window: window.size))
            windows[widest] = windows[widest].halved()
        return windows

    def kind(self, offered: Offered) -> int:
        return self._kinds[_family(offered)]

    @property
    def kinds(self) -> int:
        return len(self._kinds)

    def write(self, code: Code, offered: Offered, values: Sequence[Value]) -> tuple[Value, Value]:
        """The code, and whether there is none after all. Known values give known answers."""
        kind = self.kind(offered)
        number: Value = 0
        outside: Value = 0
        for var, (low, size), value in zip(
            variables(offered), self._windows[kind], values, strict=True
        ):
            digit = code.sub(value, low)
            number = code.add(code.mul(number, size), digit)
            if var.low < low or var.high >= low + size:
                outside = code.either(outside, code.compare("ult", size - 1, digit))
        return code.add(code.mul(number, self.kinds), kind), outside

    def code(self, offered: Offered, move: Move) -> int | None:
        number, outside = self.write(Code(), offered, move.values)
        return None if outside else int(number)

    def read(self, code: Code, offered: Offered, number: Value) -> list[Value]:
        """The values of the move with that code."""
        values, unit = [], self.kinds
        for low, size in reversed(self._windows[self.kind(offered)]):
            values.append(code.add(code.op("urem", code.op("udiv", number, unit), size), low))
            unit *= size
        return values[::-1]

    def move(self, code: int) -> Move:
        rest, kind = divmod(code, self.kinds)
        values = []
        for low, size in reversed(self._windows[kind]):
            rest, digit = divmod(rest, size)
            values.append(low + digit)
        return self._runner.move(self._examples[kind], tuple(reversed(values)))
