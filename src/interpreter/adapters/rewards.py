"""What the end of a game is worth to each seat."""

from __future__ import annotations

from interpreter.diagnostics import OptionError
from interpreter.engine import State
from interpreter.program import build as b
from interpreter.program.expressions import Expr
from interpreter.program.machine import DRAWN, Program


class Rewards:
    """`scores` pays the result's score, negated if the lowest is best. `wins` pays 1, 0 or -1."""

    def __init__(self, program: Program, kind: str | None) -> None:
        self.kind = kind or ("scores" if program.best and not program.teams else "wins")
        if self.kind not in ("scores", "wins"):
            raise OptionError(f"rewards are `scores` or `wins`, not `{kind}`")
        self._sign = -1 if program.best == "lowest" else 1
        ends = (-1, 1) if self.kind == "wins" else (program.scores.low, program.scores.high)
        self.bounds = sorted(float(self._sign * end) for end in ends)
        self._players = program.players

    def __call__(self, state: State) -> list[float]:
        if not state.over or state.truncated:
            return [0.0] * self._players
        if self.kind == "scores":
            return [float(self._sign * score) for score in state.scores]
        winners, loss = state.winners, 0.0 if state.ending == DRAWN else -1.0
        return [1.0 if seat in winners else loss for seat in range(self._players)]


def expressions(program: Program, kind: str) -> list[Expr]:
    """The same for machine code: each seat's reward in a game that has ended."""
    seats = map(b.const, range(program.players))
    if kind == "scores":
        sign = -1 if program.best == "lowest" else 1
        return [b.times(b.load(program.scores, seat), sign) for seat in seats]
    loss = b.choose(b.equal(b.load(program.ending), b.const(DRAWN)), b.ZERO, b.const(-1))
    return [b.choose(b.load(program.winners, seat), b.const(1), loss) for seat in seats]
