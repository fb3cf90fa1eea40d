"""Plays numbered games on the workers, also with a choice forbidden to one seat."""

from __future__ import annotations

import pickle
import threading
import time
from collections import Counter
from collections.abc import Sequence
from functools import cached_property, lru_cache, partial
from typing import NamedTuple

from interpreter.analysis.balance.choices import Groups
from interpreter.analysis.workers import Run, Workers
from interpreter.analysis.workers.work import Errand, Timed
from interpreter.engine import Move
from interpreter.game import Game
from interpreter.play.lineup import Lineup
from interpreter.play.trials import Ban, Trial, trial


class Order(NamedTuple):
    """The seats make the moves of the `opening` without thinking."""

    number: int
    bots: tuple[str, ...]
    ban: Ban | None = None
    opening: Sequence[Move] = ()
    noting: bool = False


class Use:
    """What one seat did with a choice that it was offered. To *pick* it, it must have another."""

    __slots__ = ("blind_picks", "first", "follows", "passed", "picks", "taken")

    def __init__(self, follows: bool) -> None:
        self.taken, self.picks = False, 0
        self.follows = follows  # it was first offered after the seat had picked its item elsewhere
        self.blind_picks = 0.0  # how often a random player would have, in its place
        self.first = 0  # how many moves the seats had made before its first pick
        self.passed: tuple[int, Move] | None = None  # where it let its first chance go, and what


class Outcome(NamedTuple):
    """With `noting`, it has the seats' `moves`, and each seat's `uses` by the choice's number."""

    ending: int
    winners: Sequence[int]
    scores: Sequence[int]
    teams: Sequence[str | None]
    truncated: bool
    fault: str | None
    moves: Sequence[Move] = ()
    uses: Sequence[dict[int, Use]] = ()


class Games:
    """The `Work` of a study. Its numbers are places in the list of orders that is being played."""

    engine, has_agents = "reference", False  # Python leads each game, so processes serve best

    def __init__(self, game: Game, seed: int) -> None:
        self._game, self._seed, self._groups = game, seed, Groups(game)
        self._lineups: dict[tuple[str, ...], Lineup] = {}
        self._orders: Sequence[Order] = ()

    def outcomes(self, orders: Sequence[Order], pool: Workers) -> list[Outcome]:
        self._orders = orders
        pieces = dict(piece for _, piece in pool.play([Run(self, 0, len(orders))]))
        return [outcome for first in sorted(pieces) for outcome in pieces[first]]

    def play(self, first: int, count: int, stop: threading.Event | None = None) -> Timed:
        return self.carry_out(first, self._orders[first : first + count])

    def errand(self, first: int, count: int) -> Errand:
        return partial(_elsewhere, self._parcel, first, self._orders[first : first + count])

    @cached_property
    def _parcel(self) -> bytes:
        return pickle.dumps((self._game, self._seed))

    def carry_out(self, first: int, orders: Sequence[Order]) -> Timed:
        began = time.perf_counter()
        return (first, [*map(self._outcome, orders)]), time.perf_counter() - began

    def _outcome(self, order: Order) -> Outcome:
        if order.bots not in self._lineups:
            self._lineups[order.bots] = Lineup(self._game, order.bots)
        lineup = self._lineups[order.bots]
        end = trial(lineup, self._seed, order.number, order.ban, order.noting, order.opening)
        outcome = Outcome(end.ending, end.winners, end.scores, end.teams, end.truncated, end.fault)
        if not order.noting:
            return outcome
        return outcome._replace(moves=[move for *_, move in end.decisions], uses=self._uses(end))

    def _uses(self, played: Trial) -> list[dict[int, Use]]:
        uses: list[dict[int, Use]] = [{} for _ in range(self._game.players)]
        of_move, things = self._groups.of_move, self._groups.things
        gained = set[tuple[int, object]]()  # seats, with the items that they have picked
        for at, (seat, offered, move) in enumerate(played.decisions):
            taken = of_move(move)
            for choice, moves in Counter(x for each in offered for x in of_move(each)).items():
                if not (use := uses[seat].get(choice)):
                    use = uses[seat][choice] = Use((seat, things[choice]) in gained)
                use.taken |= choice in taken
                if moves < len(offered):
                    if not use.blind_picks and choice not in taken:
                        use.passed = at, next(x for x in offered if choice in of_move(x))
                    use.blind_picks += moves / len(offered)
                    if choice in taken:
                        use.first = use.first if use.picks else at
                        use.picks += 1
            gained.update((seat, things[x]) for x in taken if things[x] and uses[seat][x].picks)
        return uses


_UNPACKING = threading.Lock()


@lru_cache(maxsize=2)
def _unpack(parcel: bytes) -> Games:
    return Games(*pickle.loads(parcel))


def _elsewhere(parcel: bytes, first: int, orders: Sequence[Order]) -> Timed:
    with _UNPACKING:
        games = _unpack(parcel)
    return games.carry_out(first, orders)
