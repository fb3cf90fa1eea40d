"""Every bot meets every other, with seats rotated.

In a game for two, a pair plays one match. With more seats it plays two: each of them alone among
copies of the other. So a bot's share of wins always compares with one in the number of players.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations, permutations

from interpreter.analysis.jobs import Job
from interpreter.analysis.simulation.series import series
from interpreter.analysis.simulation.summary import Simulation
from interpreter.analysis.statistics import estimates
from interpreter.analysis.statistics.estimates import Estimate
from interpreter.analysis.workers import Plan, Progress
from interpreter.diagnostics import OptionError
from interpreter.game import Game
from interpreter.program.streams import MASK

MOST_BOTS = 30


@dataclass(frozen=True)
class Standing:
    """One bot's shares of the finished games: of all its matches, and `against` each rival."""

    bot: str
    finished: int
    wins: Estimate
    draws: Estimate
    against: dict[str, Estimate]


@dataclass(frozen=True)
class RoundRobin:
    game: str
    seed: int
    players: int
    standings: list[Standing]  # most wins first
    matches: list[Simulation]


def round_robin(
    game: Game, bots: Sequence[str], plan: Plan, progress: Progress | None = None
) -> RoundRobin:
    """Each match has a seed of its own, since adding up their wins needs independent games."""
    _refuse_unfit(game, bots)
    pairs = list((combinations if game.players == 2 else permutations)(bots, 2))

    def job(number: int) -> Job:
        one, other = pairs[number]
        seats, seed = [one, *[other] * (game.players - 1)], (plan.seed + number) & MASK
        return replace(plan, bots=seats, seed=seed, rotate=True).job(game)

    matches = series(range(len(pairs)), job, lambda _, __, match: match, plan, progress)
    standings = [_standing(bot, matches) for bot in bots]
    standings.sort(key=lambda each: -(each.wins.mean or 0))
    return RoundRobin(game.name, plan.seed, game.players, standings, matches)


def _refuse_unfit(game: Game, bots: Sequence[str]) -> None:
    if game.players < 2:
        raise OptionError("a round robin needs two seats; simulate each bot on its own")
    if not 2 <= len(bots) <= MOST_BOTS:
        raise OptionError(f"a round robin takes from 2 to {MOST_BOTS} bots, as in --bots A,B,C")
    if twice := [bot for bot in bots if bots.count(bot) > 1]:
        raise OptionError(f"a round robin takes each bot once, and `{twice[0]}` is named again")


def _standing(bot: str, matches: Sequence[Simulation]) -> Standing:
    against, finished, wins, draws = {}, 0, 0, 0
    for match in matches:
        if match.bots.count(bot) == 1:
            place = match.bots.index(bot)
            against[match.bots[place - 1]] = share = match.bot_wins[place]
            finished += match.finished
            wins += round((share.mean or 0) * match.finished)
            draws += round((match.draws.mean or 0) * match.finished)
    rates = estimates.rate(wins, finished), estimates.rate(draws, finished)
    return Standing(bot, finished, *rates, against)
