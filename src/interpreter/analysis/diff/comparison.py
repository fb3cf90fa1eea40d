"""What the difference between two games does to wins, length and measures, when bots play."""

from __future__ import annotations

from dataclasses import dataclass

from interpreter.analysis.simulation import Simulation, summary
from interpreter.analysis.statistics.effects import (
    Effect,
    Side,
    effect,
    extend,
    is_unseen,
    quantities,
    worth_showing,
)
from interpreter.analysis.statistics.estimates import RISK
from interpreter.analysis.workers import Plan, Progress
from interpreter.game import Game


@dataclass(frozen=True)
class Comparison:
    """Both simulations, and an effect wherever they have an estimate.

    `effects` lists those worth showing. All the differences' intervals hold together, at 95%.
    """

    a: Simulation
    b: Simulation
    wins: list[Effect]
    team_wins: dict[str, Effect]
    scores: list[Effect]
    draws: Effect
    shared_losses: Effect
    unfinished: Effect
    decisions: Effect
    moves: Effect
    measures: dict[str, Effect]
    effects: list[Effect]


def compare(a: Game, b: Game, plan: Plan, progress: Progress | None = None) -> Comparison:
    first, second = Side(plan.job(a)), Side(plan.job(b))
    with plan.pool(progress) as pool:
        pool.planned = 2 * plan.games
        extend([first, second], plan.games, pool)
    compared = quantities(a, b)
    effects = [(q, effect(q, first, second, RISK / len(compared))) for q in compared]
    return Comparison(
        a=summary(first.job, first.totals),
        b=summary(second.job, second.totals),
        wins=[each for q, each in effects if q.key == "wins"],
        team_wins={
            str(q.which): e for q, e in effects if q.key == "team_wins" and not is_unseen(e)
        },
        scores=[each for q, each in effects if q.key == "scores"],
        **{q.key: each for q, each in effects if q.which is None},
        measures={str(q.which): each for q, each in effects if q.key == "measures"},
        effects=worth_showing(effects),
    )
