"""What the end of a game is worth to each seat."""

from __future__ import annotations

from interpreter.diagnostics import OptionError
from interpreter.engine import State
from interpreter.game import Game
from interpreter.program.machine import DRAWN


class Rewards:
    """`scores` pays the result's score, negated if the lowest is best. `wins` pays 1, 0 or -1."""

    def __init__(self, game: Game, kind: str | None) -> None:
        self._program = game.program
        self.scored = game.program.best is not None
        self.kind = kind or ("scores" if self.scored and not game.program.teams else "wins")
        if self.kind not in ("scores", "wins"):
            raise OptionError(f"rewards are `scores` or `wins`, not `{kind}`")
        self._sign = -1 if game.program.best == "lowest" else 1

    @property
    def bounds(self) -> list[float]:
        scores = self._program.scores
        ends = (-1, 1) if self.kind == "wins" else (scores.low, scores.high)
        return sorted(float(self._sign * end) for end in ends)

    def __call__(self, state: State) -> list[float]:
        seats = range(self._program.players)
        if not state.over or state.truncated:
            return [0.0 for _ in seats]
        if self.kind == "scores":
            return [float(self._sign * score) for score in state.scores]
        loss = 0.0 if state.ending == DRAWN else -1.0
        return [1.0 if seat in state.winners else loss for seat in seats]
