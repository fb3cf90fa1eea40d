"""Fits the competent bot and the number of games to a game, so that a report takes minutes."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace

from interpreter import native
from interpreter.analysis.balance.answer import Contest
from interpreter.analysis.balance.cost import cost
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
FORESIGHT_GAMES = 4_000  # for each common choice
RUNGS = (0.1, 1 / 3, 1, 10 / 3)  # times the competent bot's budget
PILOT_GAMES = 64
ENDLESS, LEAST_MOVES = 10, 1_000  # a game is stopped at so many times the longest random one


@dataclass(frozen=True)
class Effort:
    game: Game
    contest: Contest
    bot: str  # the competent one
    simulations: int  # of a search that fits the time
    games: int
    foresight: int  # how many common choices there may be, for the time to allow it
    rungs: list[str]
    others: list[tuple[str, str]]  # bots beside the ladder, each with the one that it meets


def effort(game: Game, plan: Plan, among: int = 1, like: Effort | None = None) -> Effort:
    """`among` is the number of studies that share the time, and they all think `like` the first."""
    job = Job(game, "random", plan.seed, plan.engine)
    pilot = job.play(0, PILOT_GAMES)[0]
    game, contest, price = _with_an_end(game, pilot), _contest(game, pilot), cost(job.lineup, pilot)

    def affordable(simulations: int) -> float:
        return SECONDS / price.seconds(simulations)

    fitting = (each for each, wanted in BUDGETS if affordable(each) >= wanted)
    budget = like.simulations if like else next(fitting)
    goal = "score" if contest == Contest.SCORE else "win"
    lineup = Lineup(game, plan.bots or [_search(budget, goal)])
    bot, outside = lineup.names[0], lineup.outside[0]
    if len(set(lineup.names)) > 1 or outside == HUMAN:
        raise OptionError(game.words.phrase("report_balance_one_bot", option="--bots"))
    asked = getattr(outside, "simulations", 0)
    if is_search := isinstance(outside, Search):
        budget, goal = outside.simulations, outside.goal
    middle = bot if is_search else _search(budget, goal)
    rungs = {_rounded(budget * times, 1): times for times in RUNGS if times != 1}
    ladder = {**{each: _search(each, goal) for each in rungs}, budget: middle}
    others = dict.fromkeys([game.default_bot, bot])
    most = min(MOST_GAMES, affordable(asked))
    has_search = native.available()
    return Effort(
        game=game,
        contest=contest,
        bot=bot,
        simulations=budget,
        games=plan.games or max(LEAST_GAMES, _rounded(most / math.sqrt(among), 2)),
        foresight=int(most // FORESIGHT_GAMES) if is_search else 0,
        rungs=[ladder[each] for each in sorted(ladder)] if has_search else [],
        others=[
            (x, middle if has_search else "random") for x in others if x not in ("random", middle)
        ],
    )


def _rounded(number: float, digits: int) -> int:
    return max(1, int(float(f"{number:.{digits}g}")))


def _search(simulations: int, goal: str) -> str:
    return f"{SEARCH}:simulations={simulations}{'' if goal == 'win' else f':goal={goal}'}"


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
