"""Picks the bot that judges, by duels, and finds out whether the rule file's own bot beats it.

The duels have a seed of their own, so that studies with other seeds get the same judge.
"""

from __future__ import annotations

from dataclasses import replace
from statistics import fmean, stdev

from interpreter.analysis.balance.answer import Contest
from interpreter.analysis.balance.effort import Effort, effort
from interpreter.analysis.balance.games import Games, Order
from interpreter.analysis.balance.wins import Wins
from interpreter.analysis.workers import Plan, Workers
from interpreter.game import Game

SEED = 0
STEP, LEAST_STEP = 40, 12  # games, before a duel is looked at again
PLAIN, LIKELY = 3.0, 1.65  # standard errors: to end a duel early, and to replace a judge
PILOT_GAMES, NOTABLE, LEAST_STRETCH = 8, 1.5, 0.25


def auditioned(game: Game, plan: Plan, pool: Workers, among: int = 1) -> Effort:
    """`among` is the number of studies that share the time."""
    first = effort(game, plan, among)
    games, own = Games(first.game, SEED), game.default_bot
    better = (x for x in first.challengers if _beats(x.bot, first, games, pool, LIKELY))
    judge = next(better, first)
    if not plan.games and (stretch := _stretch(judge, games, pool)) != 1:
        judge = effort(game, plan, among, replace(judge, stretch=stretch))
    if judge.is_search and own != "random" and _beats(own, judge, games, pool, PLAIN):
        return replace(judge, beaten_by=own)
    return judge


def _stretch(judge: Effort, games: Games, pool: Workers) -> float:
    """Competent play can end a game much sooner than random play does, or survive much longer."""
    bots = (judge.bot,) * judge.game.players
    pool.planned = pool.played + PILOT_GAMES + judge.games
    outcomes = games.outcomes([Order(n, bots, noting=True) for n in range(PILOT_GAMES)], pool)
    ratio = (1 + fmean(len(each.moves) for each in outcomes)) / (1 + judge.decisions)
    return 1 if 1 / NOTABLE < ratio < NOTABLE else max(LEAST_STRETCH, ratio)


def _beats(bot: str, judge: Effort, games: Games, pool: Workers, errors: float) -> bool:
    """It takes one seat after another at the judge's table; or all, if there are no rivals."""
    program, players, gains = judge.game.program, judge.game.players, list[float]()
    is_rivalry = judge.contest == Contest.RIVALS
    plays_equals = not is_rivalry or bool(program.teams)  # or a seat's fair share is known

    def seated(number: int) -> Order:
        takes = (not is_rivalry or seat == number % players for seat in range(players))
        return Order(number, tuple(bot if each else judge.bot for each in takes))

    lead = error = 0.0
    most = judge.audition_games // (1 + plays_equals)
    step = max(LEAST_STEP, min(STEP, most)) // players * players or players
    for first in range(0, most - step + 1, step):
        numbers = range(first, first + step)
        equals = [Order(n, (judge.bot,) * players) for n in numbers if plays_equals]
        pool.planned = pool.played + step + len(equals) + judge.games
        outcomes = games.outcomes([*map(seated, numbers), *equals], pool)
        wins = Wins(program, judge.contest, outcomes[-step:])
        for n, mixed, usual in zip(numbers, outcomes, outcomes[-step:], strict=False):
            if not mixed.fault and not usual.fault:
                fair = wins(usual)[n % players] if plays_equals else fmean(wins(mixed))
                gains.append(wins(mixed)[n % players] - fair)
        if len(gains) > 1:
            lead, error = fmean(gains), stdev(gains) / len(gains) ** 0.5
        if abs(lead) >= PLAIN * error:
            break
    return lead > errors * error
