"""The ladder of skill: what each rise in a bot's budget gains, from `random` upwards."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import pairwise

from interpreter.analysis.balance.answer import Contest, Rung
from interpreter.analysis.balance.effort import Effort
from interpreter.analysis.balance.games import Order, Outcome
from interpreter.analysis.balance.wins import Wins
from interpreter.analysis.statistics import estimates
from interpreter.analysis.statistics.estimates import RISK, Estimate
from interpreter.analysis.statistics.sequential import Ratio

RANDOM = "random"
MOST_EACH = 1_000  # games of one pairing

Pairing = tuple[str, str]  # a bot, and the one that plays the other seats


class Ladder:
    """The one bot moves on a seat with each game."""

    def __init__(self, effort: Effort, budget: int) -> None:
        game = effort.game
        self._players, self._rivals = game.players, effort.contest == Contest.RIVALS
        # Among equals without teams, a seat's fair share is known without playing.
        self._plays_equals = not self._rivals or bool(game.program.teams)
        self._steps = [(bot, below) for below, bot in pairwise([RANDOM, *effort.rungs])]
        self._steps += effort.others
        pairings = [(RANDOM, RANDOM)]
        for bot, against in self._steps:
            pairings += [self._pairing(bot, RANDOM), self._pairing(bot, against)]
            pairings += [(against, against)] if self._plays_equals else []
        self._pairings = list(dict.fromkeys(pairings))
        each = min(MOST_EACH, budget // len(self._pairings))
        self._each = each - each % game.players
        self.games = self._each * len(self._pairings)

    def _pairing(self, bot: str, against: str) -> Pairing:
        return bot, against if self._rivals else bot

    def _order(self, pairing: Pairing, number: int) -> Order:
        seats = range(self._players)
        return Order(number, tuple(pairing[seat != number % self._players] for seat in seats))

    def climb(self, play: Callable[[Sequence[Order]], list[Outcome]], wins: Wins) -> list[Rung]:
        each, shares = self._each, dict[Pairing, dict[int, list[float]]]()
        if not each:
            return []
        outcomes = iter(play([self._order(x, n) for x in self._pairings for n in range(each)]))
        for pairing in self._pairings:
            numbered = zip(range(each), outcomes, strict=False)
            shares[pairing] = {n: wins(outcome) for n, outcome in numbered if not outcome.fault}

        def own(pairing: Pairing) -> dict[int, float]:
            return {n: seats[n % self._players] for n, seats in shares[pairing].items()}

        means = [sum(seats) / len(seats) for seats in shares[RANDOM, RANDOM].values()]
        is_certain = not self._plays_equals and {round(x * self._players, 9) for x in means} == {1}
        rungs = [Rung(RANDOM, Estimate(*[1 / self._players] * 3) if is_certain else _share(means))]
        for bot, against in self._steps:
            pairing = self._pairing(bot, against)
            fair = {n: sum(seats) / len(seats) for n, seats in shares[pairing].items()}
            fair = own((against, against)) if self._plays_equals else fair
            gains = [won - fair[n] for n, won in own(pairing).items() if n in fair]
            among_random = _share([*own(self._pairing(bot, RANDOM)).values()])
            rungs.append(Rung(bot, among_random, against, _gain(gains, RISK / len(self._steps))))
        return rungs


def _share(wins: Sequence[float]) -> Estimate:
    """Parts of wins vary less than whole ones, so the interval of a rate holds for them too."""
    if not wins:
        return Estimate()
    total = math.fsum(wins)
    least, most = (estimates.rate(end(total), len(wins)) for end in (math.floor, math.ceil))
    return replace(least, mean=total / len(wins), high=most.high)


def _gain(gains: Sequence[float], risk: float) -> Estimate:
    ratio = Ratio()
    for gain in gains:
        ratio.add(gain)
    if (mean := ratio.mean) is None or len(gains) < 2:
        return Estimate(mean)
    half = estimates.student(risk, len(gains) - 1) * ratio.error
    return Estimate(mean, max(-1.0, mean - half), min(1.0, mean + half))
