"""What each position is worth when every player picks evenly among the legal moves."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Mapping, Sequence
from fractions import Fraction

from interpreter.analysis.solve.chains import Equation, Vector, eliminate, mix
from interpreter.analysis.solve.graph import Component, Position
from interpreter.engine import State
from interpreter.program import machine

# The entries of a position's vector. From WINS on come each seat's wins, then each seat's score.
MOVES, ENDLESS, DRAWN, LOST, WINS = range(1, 6)

Odds = Sequence[tuple[int, Hashable]]  # the weight and key of each position that may come next


class RandomPlay:
    def __init__(self, players: int, spend: Callable[[int], None]) -> None:
        self.values: dict[Hashable, Vector] = {}
        self.spend = spend
        rest = (0,) * (2 + 2 * players)
        self._one_move: Vector = (1, 1, 0, *rest)
        self._endless: Vector = (1, 0, 1, *rest)

    def settle(self, component: Component) -> None:
        key, position = next(iter(component.items()))
        if position.children:
            self._follow({key: even_odds(each) for key, each in component.items()})
        else:
            self.values[key] = _ending(position.state)

    def _follow(self, odds: Mapping[Hashable, Odds]) -> None:
        self.expect(odds, self.values, lambda _: self._one_move, self._endless)

    def expect(
        self,
        odds: Mapping[Hashable, Odds],
        values: dict[Hashable, Vector],
        gain: Callable[[Hashable], Vector],
        endless: Vector,
    ) -> None:
        """Gives each position the mean value of those that follow it, plus its own `gain`."""
        equations = {}
        for key, following in odds.items():
            total = sum(weight for weight, _ in following)
            terms = [(total, gain(key))]
            unknown: dict[Hashable, Fraction] = {}
            for weight, child in following:
                if child in odds:
                    unknown[child] = unknown.get(child, 0) + Fraction(weight, total)
                else:
                    terms.append((weight, values[child]))
            values[key] = mix(terms, total)
            equations[key] = Equation(values[key], unknown)
        if any(equation.unknown for equation in equations.values()):
            values.update(eliminate(equations, endless, self.spend))


def even_odds(position: Position) -> Odds:
    weights = position.state.weights or [1] * len(position.children)
    return list(zip(weights, position.children, strict=True))


def _ending(state: State) -> Vector:
    ending, winners = state.ending, state.winners
    wins = (int(seat in winners) for seat in range(state.program.players))
    return 1, 0, 0, int(ending == machine.DRAWN), int(ending == machine.LOST), *wins, *state.scores
