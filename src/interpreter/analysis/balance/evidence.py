"""What the games so far say about one choice, or about one seat or team.

A *free* game has nothing forbidden. A seat that never picked the choice in it loses nothing by a
ban. For one that did, the game is played again from that pick on, with the choice forbidden. So

    worth = how often a seat picks it · the wins that such a seat loses.

All free games tell the first factor. They also bound the product with no second playing at all,
since a seat can lose no more than it won. The seats of one game depend on each other, so together
they make one observation.

What a seat had done in preparation for the choice then counts towards its worth. With *foresight*
it does not: every game is played again from its start, which takes many more of them.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from interpreter.analysis.balance.choices import Group
from interpreter.analysis.balance.games import Outcome, Use
from interpreter.analysis.statistics.estimates import Estimate
from interpreter.analysis.statistics.sequential import Ratio
from interpreter.engine import Move

OTHERWISE = 0.05  # the most games in which a choice that follows another is offered without it


class Free(NamedTuple):
    number: int
    wins: list[float]
    moves: Sequence[Move]
    firsts: list[dict[int, int]]  # for each seat, the `Use.first` of each choice that it picked

    @classmethod
    def of(cls, number: int, wins: list[float], outcome: Outcome, known: dict[Move, Move]) -> Free:
        """Thousands are kept, so they share their moves, which are `known`."""
        moves = [known.setdefault(move, move) for move in outcome.moves]
        firsts = [{x: use.first for x, use in uses.items() if use.picks} for uses in outcome.uses]
        return cls(number, wins, moves, firsts)


class _Picks:
    """How often it is picked, and how often that goes with a win or a loss, among some seats."""

    def __init__(self) -> None:
        self.picked, self.won, self.lost = Ratio(0, 1), Ratio(0, 1), Ratio(0, 1)

    def add(self, wins: Sequence[float], among: int) -> None:
        """`wins` are those of the seats that picked it."""
        self.picked.add(len(wins), among)
        self.won.add(sum(wins), among)
        self.lost.add(len(wins) - sum(wins), among)

    def worth(self, loss: Ratio, risk: float) -> Estimate:
        rates = self.picked.ends(risk)
        ends = [rate * end for rate in rates for end in loss.ends(risk)]
        low, high = max(min(ends), -self.lost.ends(risk)[1]), min(max(ends), self.won.ends(risk)[1])
        mean = (self.picked.mean or 0) * (loss.mean or 0)
        return Estimate(max(low, min(high, mean)), low, high)


class Evidence:
    def __init__(self, number: int, group: Group, players: int) -> None:
        self.number, self.group, self._players = number, group, players
        self.foreseeing: list[int] = []  # the seats that play again with foresight
        self.seats = set[int]()  # to which it has been offered
        self.offered = self.taken = 0  # in how many free games, for each seat anew
        self.is_asked_for = False  # by its action's name
        self._followed = 0  # of those `offered`
        self.wins_if_offered = 0.0  # their sum
        self.popularity = Ratio()  # picks over blind picks
        self.loss = Ratio()  # of a seat that played again
        self.gain = Ratio()  # of a seat that was made to take it
        self._all, self._if_offered = _Picks(), _Picks()
        self.games = 0  # played again
        self.next = 0  # the first free game that has not been looked at
        self.credit = 0.0  # games that it may still have played

    def note(self, wins: Sequence[float], by_seat: Sequence[dict[int, Use]]) -> None:
        """A free game."""
        uses = {seat: use for seat, each in enumerate(by_seat) if (use := each.get(self.number))}
        picked = [wins[seat] for seat, use in uses.items() if use.picks]
        self._all.add(picked, self._players)
        if not uses:
            return
        self._if_offered.add(picked, len(uses))
        self.seats.update(uses)
        self.offered += len(uses)
        self._followed += sum(use.follows for use in uses.values())
        self.taken += sum(use.taken for use in uses.values())
        self.wins_if_offered += sum(wins[seat] for seat in uses)
        picks, blind = (
            sum(x.picks for x in uses.values()),
            sum(x.blind_picks for x in uses.values()),
        )
        scale = max(1, picks, blind)  # so that no one game counts for much
        self.popularity.add(picks / scale, blind / scale)

    def to_replay(self, free: Free) -> dict[int, int]:
        """The seats whose game could go otherwise without it, each with the moves that stay."""
        if self.foresight:
            return dict.fromkeys(self.foreseeing, 0)
        firsts = enumerate(free.firsts)
        return {seat: first[self.number] for seat, first in firsts if self.number in first}

    def add(self, free: Free, wins_without: dict[int, float]) -> None:
        lost = sum(free.wins[seat] - wins for seat, wins in wins_without.items())
        self.loss.add(lost, self._players if self.foresight else len(wins_without))
        self.games += len(wins_without)

    @property
    def foresight(self) -> bool:
        return bool(self.foreseeing)

    @property
    def follows(self) -> bool:
        """It uses an item that the seat chose to gain, whose price a ban would count as well."""
        is_later = self._followed > (1 - OTHERWISE) * self.offered
        return is_later and not self.foresight and not self.is_asked_for

    @property
    def is_tested(self) -> bool:
        return bool(self.popularity.weights) and not self.follows

    @property
    def is_measured(self) -> bool:
        """Otherwise only the bounds of its worth are known."""
        return bool(self.games) or not self.rate

    @property
    def chances(self) -> float:
        """The free games, for each seat that ever has it on offer."""
        return self._all.picked.weights * len(self.seats) / self._players

    @property
    def rate(self) -> float:
        """Of the games that a seat plays, the share that a ban can change."""
        return 1.0 if self.foresight else self._all.picked.mean or 0.0

    @property
    def rate_if_offered(self) -> float:
        return self.rate * self._all.picked.weights / self.offered

    def _of_any_seat(self, risk: float) -> Estimate:
        if self.foresight:
            return Estimate(self.loss.mean or 0.0, *self.loss.ends(risk))
        return self._all.worth(self.loss, risk)

    def worth(self, risk: float) -> Estimate:
        """To a seat that ever has it on offer."""
        return _over(self._of_any_seat(risk), len(self.seats) / self._players or 1)

    def worth_if_offered(self, risk: float) -> Estimate:
        if not self.offered:
            return Estimate()
        if self.foresight:
            return _over(self._of_any_seat(risk), self.offered / self._all.picked.weights)
        return self._if_offered.worth(self.loss, risk)


def _over(estimate: Estimate, share: float) -> Estimate:
    ends = estimate.mean, estimate.low, estimate.high
    return Estimate(*(max(-1.0, min(1.0, (each or 0) / share)) for each in ends))


class Standing:
    """A seat's or a team's wins, and its lead over the mean of the sides in the same games."""

    def __init__(self) -> None:
        self.wins, self.lead = Ratio(0, 1), Ratio()

    def add(self, wins: float, mean: float) -> None:
        self.wins.add(wins)
        self.lead.add(wins - mean)
