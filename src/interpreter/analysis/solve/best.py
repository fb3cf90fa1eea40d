"""What each position is worth when every player picks the best move.

The first seat's *merit* is its chance of winning less that of losing; alone, it is the score if
there is one. A game that never ends has none. Of moves of equal merit, the one ahead picks the
quickest and the one behind the slowest. Where positions recur, that is what keeps a winner from
going round in circles: choices that nobody can better in merit or haste are optimal.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable
from fractions import Fraction

from interpreter.analysis.solve.chains import Vector
from interpreter.analysis.solve.graph import Component, Position
from interpreter.analysis.solve.values import ENDLESS, WINS, RandomPlay, even_odds
from interpreter.engine import CHANCE
from interpreter.game import Game

NOTHING: Vector = (1, 0)


class BestPlay(RandomPlay):
    def __init__(self, game: Game, spend: Callable[[int], None]) -> None:
        super().__init__(game.players, spend)
        self.choices: dict[Hashable, int] = {}
        self._delays: dict[Hashable, Vector] = {}  # the mean of merit times moves still to come
        best, scores = game.program.best, game.program.scores
        self._alone, self._scored = game.players == 1, best is not None
        self._sign = -1 if best == "lowest" else 1
        self._worst = min(self._sign * scores.low, self._sign * scores.high)

    def settle(self, component: Component) -> None:
        key, position = next(iter(component.items()))
        if not position.children:
            super().settle(component)
            self._delays[key] = NOTHING
            return
        choosers = {key: each for key, each in component.items() if each.state.actor != CHANCE}
        self.choices |= dict.fromkeys(choosers, 0)
        if len(component) == 1 and key not in position.children:
            self._improve(choosers, position.state.actor, by_margin=True)
            self._evaluate(component)
            return
        self._evaluate(component)
        while self._improve(choosers, 1) or self._improve(choosers, 0):
            self.spend(len(component))
            self._evaluate(component)

    def _evaluate(self, component: Component) -> None:
        odds = {
            key: [(1, each.children[self.choices[key]])] if key in self.choices else even_odds(each)
            for key, each in component.items()
        }
        self._follow(odds)
        self.expect(odds, self._delays, self._merit, NOTHING)

    def _improve(self, choosers: Component, seat: int | None, by_margin: bool = False) -> bool:
        """Lets one seat switch to better moves, and tells whether it found any."""
        improved = False
        for key, position in choosers.items():
            if position.state.actor == seat:
                ranks = self._ranks(position, by_margin)
                best = min(ranks) if seat else max(ranks)
                if ranks[self.choices[key]] != best:
                    self.choices[key], improved = ranks.index(best), True
        return improved

    def _ranks(self, position: Position, by_margin: bool) -> list[tuple[Fraction | int, ...]]:
        ranks: list[tuple[Fraction | int, ...]] = []
        for child in position.children:
            value = self.values[child]
            lead = self._sign * (value[-2] - value[-1]) if by_margin and not self._alone else 0
            merit, delay = _number(self._merit(child)), _number(self._delays[child])
            ranks.append((merit, _number((value[0], lead)), -delay))
        return ranks

    def _merit(self, key: Hashable) -> Vector:
        value = self.values[key]
        if not self._alone:
            return value[0], value[WINS] - value[WINS + 1]
        if not self._scored:
            return value[0], value[WINS]
        # Counted up from below the worst score, so that any ending beats playing for ever.
        return value[0], self._sign * value[-1] + (1 - self._worst) * (value[0] - value[ENDLESS])


def _number(vector: Vector) -> Fraction | int:
    return vector[1] if vector[0] == 1 else Fraction(vector[1], vector[0])
