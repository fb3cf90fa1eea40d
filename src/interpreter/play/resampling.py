"""Whole games so far that one seat cannot tell from the true one."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from interpreter.engine import Move
from interpreter.game import Game

if TYPE_CHECKING:
    from interpreter.native.planning.mind import Mind

SIMULATIONS = 300  # it takes as much trouble as a `search` with so many


class NoHistory(RuntimeError):
    """No history was found that fits all that the seat has seen."""


class Resampler:
    """Of the true moves and draws it uses only what they showed the seat. It needs llvmlite.

    Histories come by their odds, if other seats pick evenly among their moves. Successive ones are
    steps of the same Markov chains, and so depend on the earlier seeds too.
    """

    def __init__(self, game: Game, seat: int, moves: Sequence[Move]) -> None:
        self._game, self._seat, self._moves = game, seat, [*moves]
        self._mind: Mind | None = None

    def sample(self, seed: int) -> list[Move]:
        from interpreter.native.planning.mind import Mind

        self._mind = self._mind or Mind(self._game.runner, self._seat, seed % 2**64, SIMULATIONS)
        history = self._mind.sample(self._moves, seed)
        if self._mind.is_lost:
            raise NoHistory(self._game.words.phrase("search_no_history"))
        return history
