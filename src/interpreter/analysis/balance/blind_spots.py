"""Makes a player take a choice that the bots pass over, to see whether they underrate it.

A ban cannot show the strength of a card that is seldom picked. So a free game is played again from
a seat's first chance to pick it, with that pick made for it. Only the game up to there decides
whether it is played again, so the luck of the rest selects nothing.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence

from interpreter.analysis.balance.answer import Verdict
from interpreter.analysis.balance.evidence import Evidence
from interpreter.analysis.balance.games import Order, Outcome
from interpreter.analysis.balance.verdicts import SELDOM
from interpreter.analysis.balance.wins import Wins
from interpreter.analysis.statistics.estimates import RISK

PASSED_OVER = 0.5  # a suspect is taken in less than this part of the games that offer it
STEP = 12  # games for a suspect, before it is looked at again
LEAST = 96  # for one that gains, since a figure that is proved early tends to be too high


class BlindSpots:
    """`free` are the first free games, in the order of their numbers."""

    def __init__(self, bots: tuple[str, ...], free: Sequence[Outcome], wins: Wins) -> None:
        self._bots, self._free, self._wins = bots, free, wins

    def probe(
        self,
        choices: Sequence[Evidence],
        play: Callable[[Sequence[Order]], list[Outcome]],
        budget: int,
        margin: float,
        risk: float,
    ) -> None:
        """Adds to each suspect's `gain`. It goes on with those that seem to have one."""
        waiting = {
            each: self._chances(each)
            for each in sorted(choices, key=lambda each: -each.offered)
            if not each.follows
            if each.offered >= SELDOM * each.chances and each.taken < PASSED_OVER * each.offered
        }
        waiting = dict([each for each in waiting.items() if each[1]][: budget // (2 * STEP)])
        while waiting and budget >= STEP:
            likeliest = sorted(waiting, key=lambda each: -(each.gain.mean or 0))[: budget // STEP]
            tries = [(each, *chance) for each in likeliest for chance in waiting[each][:STEP]]
            outcomes = play([self._order(*each) for each in tries])
            for (choice, number, seat), outcome in zip(tries, outcomes, strict=True):
                if not outcome.fault:
                    choice.gain.add(
                        self._wins(outcome)[seat] - self._wins(self._free[number])[seat]
                    )
            budget -= len(tries)
            for each in likeliest:
                del waiting[each][:STEP]
                is_proved = each.gain.weights >= LEAST and each.gain.ends(risk)[0] > margin / 2
                if is_proved or (each.gain.mean or 0) <= margin / 2 or not waiting[each]:
                    del waiting[each]

    def _chances(self, choice: Evidence) -> list[tuple[int, int]]:
        """The games in which a seat passed it over. Seats depend on each other, so one of each."""
        found = []
        for number, game in enumerate(self._free):
            uses = enumerate(each.get(choice.number) for each in game.uses)
            if seats := [seat for seat, use in uses if use and use.passed and not game.fault]:
                found.append((number, seats[number % len(seats)]))
        return found

    def _order(self, choice: Evidence, number: int, seat: int) -> Order:
        game = self._free[number]
        passed = game.uses[seat][choice.number].passed
        assert passed
        return Order(number, self._bots, opening=[*game.moves[: passed[0]], passed[1]])


def corrected(verdict: Verdict, choice: Evidence, margin: float, risk: float) -> Verdict:
    """What bans say of a choice holds only if the bots know its worth."""
    if verdict in (Verdict.ESSENTIAL, Verdict.STRONG, Verdict.FOLLOWS):
        return verdict
    if choice.gain.ends(risk)[0] > margin / 2:
        return Verdict.UNDERRATED
    return Verdict.OPEN if choice.gain.ends(RISK)[0] > 0 else verdict
