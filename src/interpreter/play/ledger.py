"""Keeps what is needed to explain a game's end: the rules that ran, and how the scores grew."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from interpreter.diagnostics import Span
from interpreter.engine import Heard, State
from interpreter.game import Game
from interpreter.program import types as t
from interpreter.program.machine import Mark, Variable
from interpreter.syntax import tree as s


class Gain(NamedTuple):
    """A change to a seat's number, and what everyone was told with it."""

    name: str
    seat: int
    amount: int
    told: Sequence[Heard]


def is_tally(game: Game, variable: Variable) -> bool:
    """Whether it is one number for each player."""
    kind = variable.type
    is_each = isinstance(kind, t.Per) and kind.index is game.program.player
    return is_each and isinstance(kind, t.Per) and isinstance(kind.of, t.Number)


class Ledger:
    def __init__(self, game: Game) -> None:
        result, known = game.model.result, game.program.variables
        nodes = result.score.walk() if result and result.score else ()
        read = [known[x.text] for x in nodes if isinstance(x, s.Name) and x.text in known]
        self._tallies = {each.name: each.var for each in read if is_tally(game, each)}
        self._last = {name: [0] * game.players for name in self._tallies}
        self.entered: dict[Span, None] = {}  # the latest last
        self.is_set_up = False
        self.gains: list[Gain] = []

    def enter(self, mark: Mark) -> None:
        self.is_set_up |= mark.kind == "flow"
        self.entered.pop(mark.span, None)
        self.entered[mark.span] = None

    def note(self, state: State) -> None:
        """After each move and draw."""
        for name, var in self._tallies.items():
            now = [int(each) for each in state.memory[var.offset : var.offset + var.size]]
            for seat, (was, has) in enumerate(zip(self._last[name], now, strict=True)):
                if was != has:
                    self.gains.append(Gain(name, seat, has - was, state.heard(None)))
            self._last[name] = now
