"""Fits the competent bot and the number of games to a game, so that a report takes minutes."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

from interpreter import native
from interpreter.analysis.balance.answer import Contest
from interpreter.analysis.balance.cost import Cost, cost
from interpreter.analysis.jobs import Job
from interpreter.analysis.workers import Plan
from interpreter.diagnostics import OptionError
from interpreter.game import Game
from interpreter.limits import DEFAULT_LIMITS
from interpreter.play.lineup import HUMAN, Lineup
from interpreter.play.search import SEARCH, Search
from interpreter.program.totals import Totals

SECONDS = 450  # of one core
LEAST_GAMES, MOST_GAMES = 100, 60_000
# The budgets of the search, each with the games that it must leave time for.
BUDGETS = ((1_000, 100_000), (300, 30_000), (100, 10_000), (50, 7_000), (30, 0))
LEAST_BUDGET = BUDGETS[-1][0]
HASTY = 3  # simulations that may do after practice, where time is short
PRACTICE_SECONDS, LEAST_PRACTICE, MOST_PRACTICE = 8, 2_000, 100_000
LADDER_PART, AUDITION_PART, MOST_AUDITION = 0.15, 0.04, 400
SHORT_AUDITION, SHORT_PART = 80, 0.1  # a slow game, which needs practice most, may spend more
FORESIGHT_GAMES = 4_000  # for each common choice
RUNGS = (0.1, 1 / 3, 1, 10 / 3)  # times the competent bot's budget
PILOT_GAMES = 64
ENDLESS, LEAST_MOVES = 10, 1_000  # a game is stopped at so many times the longest random one


class Strength(NamedTuple):
    """Of a `search`."""

    simulations: int
    practice: int = 0

    def bot(self, goal: str) -> str:
        practice = f":practice={self.practice}" if self.practice else ""
        aim = "" if goal == "win" else f":goal={goal}"
        return f"{SEARCH}:simulations={self.simulations}{practice}{aim}"


@dataclass(frozen=True)
class Effort:
    game: Game
    contest: Contest
    bot: str  # the competent one
    is_search: bool
    strength: Strength  # of a search that fits the time
    games: int
    ladder_games: int
    audition_games: int  # the most for one duel
    foresight: int  # how many common choices there may be, for the time to allow it
    rungs: list[str]
    others: list[tuple[str, str]]  # bots beside the ladder, each with the one that it meets
    decisions: float  # in a random game
    stretch: float  # how many times as long the bot's games are taken to be
    challengers: Sequence[Effort] = ()  # the first whose bot beats this one's should replace it
    beaten_by: str | None = None  # a bot of the rule file

    @property
    def is_practised(self) -> bool:
        return self.is_search and bool(self.strength.practice)


def effort(game: Game, plan: Plan, among: int = 1, like: Effort | None = None) -> Effort:
    """`among` is the number of studies that share the time, and they all think `like` the first."""
    job = Job(game, "random", plan.seed, plan.engine)
    pilot = job.play(0, PILOT_GAMES)[0]
    game, contest, price = _with_an_end(game, pilot), _contest(game, pilot), cost(job.lineup, pilot)
    fitted = partial(_fitted, game, contest, price, plan, among)
    if like:
        return fitted(like.strength, like.stretch)
    budget = next(each for each, wanted in BUDGETS if SECONDS / price.seconds(each) >= wanted)
    practice = min(MOST_PRACTICE, _rounded(PRACTICE_SECONDS / price.of_practice, 1))
    if plan.bots or practice < LEAST_PRACTICE:
        return fitted(Strength(budget))
    budgets = (HASTY, budget) if budget == LEAST_BUDGET else (budget,)
    challengers = [fitted(Strength(each, practice)) for each in budgets]
    return replace(fitted(Strength(budget)), challengers=challengers)


def _fitted(
    game: Game,
    contest: Contest,
    price: Cost,
    plan: Plan,
    among: int,
    strength: Strength,
    stretch: float = 1,
) -> Effort:
    goal = "score" if contest == Contest.SCORE else "win"
    lineup = Lineup(game, plan.bots or [strength.bot(goal)])
    bot, outside = lineup.names[0], lineup.outside[0]
    if len(set(lineup.names)) > 1 or outside == HUMAN:
        raise OptionError(game.words.phrase("report_balance_one_bot", option="--bots"))
    seconds = price.seconds(getattr(outside, "simulations", 0), getattr(outside, "practice", 0))
    if is_search := isinstance(outside, Search):
        strength, goal = Strength(outside.simulations, outside.practice), outside.goal
    usual = price.seconds(LEAST_BUDGET) if strength.practice else seconds
    seconds *= stretch ** (2 if is_search else 1)  # more decisions, each with longer playouts
    middle = bot if is_search else strength.bot(goal)
    others = dict.fromkeys([game.default_bot, bot])
    most = min(MOST_GAMES, SECONDS / seconds)
    games = plan.games or max(LEAST_GAMES, _rounded(most / math.sqrt(among), 2))
    haste = min(1, seconds / usual)  # the ladder of a quick bot is mostly slower ones
    audition = max(most * haste * AUDITION_PART, min(SHORT_AUDITION, most * haste * SHORT_PART))
    has_search = native.available()
    return Effort(
        game=game,
        contest=contest,
        bot=bot,
        is_search=is_search,
        strength=strength,
        games=games,
        ladder_games=int(games * LADDER_PART * haste),
        audition_games=int(min(MOST_AUDITION, audition, games / 4)),
        foresight=int(most * haste // FORESIGHT_GAMES) if is_search else 0,
        rungs=[middle if x == strength else x.bot(goal) for x in _rungs(strength) if has_search],
        others=[
            (x, middle if has_search else "random") for x in others if x not in ("random", middle)
        ],
        decisions=price.decisions,
        stretch=stretch,
    )


def _rungs(strength: Strength) -> list[Strength]:
    """Practice may gain more than any budget, so the rungs below it go without."""
    budget, practice = strength
    if not practice:
        budgets = {budget if times == 1 else _rounded(budget * times, 1) for times in RUNGS}
        return [Strength(each) for each in sorted(budgets)]
    plain, top = max(budget, LEAST_BUDGET), max(_rounded(budget * RUNGS[-1], 1), LEAST_BUDGET)
    lowest = _rounded(plain * RUNGS[0], 1)
    return [Strength(lowest), Strength(plain), strength, Strength(top, practice)]


def _rounded(number: float, digits: int) -> int:
    return max(1, int(float(f"{number:.{digits}g}")))


def _contest(game: Game, pilot: Totals) -> Contest:
    program = game.program
    may_share = game.players == 1 or program.shared_fate or program.teams
    decided = pilot.finished - pilot.draws - pilot.shared_losses
    if not may_share or any(wins != decided for wins in pilot.wins):
        return Contest.RIVALS
    return Contest.SCORE if program.best else Contest.TOGETHER


def _with_an_end(game: Game, pilot: Totals) -> Game:
    """A player who may not make the last move could go on for ever, and search all the while."""
    limits = game.options.limits
    most = max(LEAST_MOVES, ENDLESS * max(pilot.moves.histogram, default=0))
    if limits.game_moves != DEFAULT_LIMITS.game_moves or most >= limits.game_moves:
        return game
    return game.changed(limits=replace(limits, game_moves=_rounded(most, 1)))
