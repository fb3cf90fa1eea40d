"""What the end of a game is worth to each seat, as a share of one win."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Hashable, Iterable

from interpreter.analysis.balance.answer import Contest
from interpreter.analysis.balance.games import Outcome
from interpreter.program.machine import DRAWN, Program


def sides(outcome: Outcome) -> list[Hashable]:
    """Each seat's team, or else the seat itself."""
    teams = outcome.teams or [None] * len(outcome.scores)
    return [seat if team is None else team for seat, team in enumerate(teams)]


class Wins:
    """Rivals split a shared win and a draw. A game that does not end is lost for all.

    `usual` are games of competent players, against which a `SCORE` is ranked.
    """

    def __init__(self, program: Program, contest: Contest, usual: Iterable[Outcome]) -> None:
        self._contest, self._sign = contest, -1 if program.best == "lowest" else 1
        self._ranks = sorted(self._rank(each) for each in usual if not each.fault)

    def _rank(self, outcome: Outcome) -> tuple[bool, int]:
        return bool(outcome.winners), self._sign * sum(outcome.scores)

    def __call__(self, outcome: Outcome) -> list[float]:
        seats = range(len(outcome.scores))
        if outcome.truncated:
            return [0.0 for _ in seats]
        if self._contest == Contest.SCORE:
            rank, usual = self._rank(outcome), self._ranks
            beaten = (bisect_left(usual, rank) + bisect_right(usual, rank)) / 2
            return [beaten / max(1, len(usual)) for _ in seats]
        side, alone = sides(outcome), self._contest == Contest.TOGETHER
        if outcome.ending == DRAWN:
            return [1 / (2 if alone else max(2, len(set(side)))) for _ in seats]
        among = 1 if alone else len({side[seat] for seat in outcome.winners})
        return [1 / among if seat in outcome.winners else 0.0 for seat in seats]
