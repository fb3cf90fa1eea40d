"""Tries each alternative to what a rule file assumes, and says whether the choice matters.

Games are added in doubling rounds until every alternative is settled or the budget is spent. The
5% risk is divided beforehand among all alternatives, quantities and rounds, so the intervals hold
together wherever the rounds stop.
"""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import get_args

from interpreter.analysis.audit import ties
from interpreter.analysis.audit.answer import (
    Alternative,
    Assumption,
    Audit,
    Finding,
    JudgedEffect,
    Threshold,
    Verdict,
)
from interpreter.analysis.faults import faulted
from interpreter.analysis.jobs import Job
from interpreter.analysis.statistics.effects import (
    Quantity,
    Side,
    effect,
    extend,
    is_unseen,
    quantities,
    worth_showing,
)
from interpreter.analysis.statistics.estimates import RISK, Estimate
from interpreter.analysis.workers import Plan, Progress, Workers
from interpreter.diagnostics import RulesError
from interpreter.game import Game
from interpreter.program.shapes import wholly_alike
from interpreter.program.totals import Sample

FIRST_ROUND = 2_000
BUDGET = 256_000  # gives a win rate's change to within 0.6 points, among a few dozen intervals


@dataclass
class _Experiment:
    """An alternative as it is judged so far. One that needs no games has no `side`."""

    result: Alternative
    side: Side | None = None
    compared: list[Quantity] = field(default_factory=list)


def audit(
    game: Game, plan: Plan, threshold: Threshold | None = None, progress: Progress | None = None
) -> Audit:
    """The plan's `games` are the most of each alternative, and of the rules as they stand."""
    base, threshold = Side(plan.job(game)), threshold or Threshold()
    experiments = [
        (assumption, [_prepare(base, plan, assumption, each) for each in readings])
        for assumption, readings in ties.assumptions(game)
    ]
    with plan.pool(progress) as pool:
        _play(base, [x for _, each in experiments for x in each], plan.games, threshold, pool)
    problem = _problem(base)
    findings = [
        _finding(assumption, [_qualified(x.result, problem) for x in each])
        for assumption, each in experiments
    ]
    sides = [base, *(x.side for _, each in experiments for x in each if x.side)]
    return Audit(
        searches=sum(side.totals.searches for side in sides),
        lost_searches=sum(side.totals.lost_searches for side in sides),
        game=game.name,
        seed=base.job.seed,
        bots=base.job.lineup.names,
        games=base.totals.games,
        budget=plan.games,
        threshold=threshold,
        problem=problem,
        findings=sorted(findings, key=_rank),
        in_other_variants=ties.assumptions_elsewhere(game),
        sections_without_scenario=ties.sections_without_scenario(game),
        uncited=ties.uncited(game),
    )


def _prepare(base: Side, plan: Plan, assumption: Assumption, reading: ties.Reading) -> _Experiment:
    game = base.job.game
    try:
        job = plan.job(game.changed(**reading.options))
    except RulesError as mistake:
        return _Experiment(Alternative(reading.value, problem=str(mistake)))
    untried = Alternative(reading.value, game=job.game)
    if not _same_rules(base.job, job):
        return _Experiment(untried, Side(job), quantities(game, job.game))
    if assumption.path.startswith("bots."):  # of a bot that is not seated, or is overruled
        return _Experiment(replace(untried, verdict="untested"))
    return _Experiment(replace(untried, verdict="negligible", same_rules=True))


def _qualified(result: Alternative, problem: str | None) -> Alternative:
    """Games that went wrong are in no figure, so beside them nothing is called negligible."""

    def weakened(verdict: Verdict) -> Verdict:
        return (
            "inconclusive" if verdict == "negligible" and (problem or result.problem) else verdict
        )

    effects = [replace(each, verdict=weakened(each.verdict)) for each in result.effects]
    return replace(result, verdict=weakened(result.verdict), effects=effects)


def _finding(assumption: Assumption, alternatives: list[Alternative]) -> Finding:
    ranked = sorted(alternatives, key=_rank)
    gravest = ranked[0] if ranked else Alternative("", "untested")
    return Finding(
        **vars(assumption), verdict=gravest.verdict, size=gravest.size, alternatives=ranked
    )


def _rank(judged: Finding | Alternative | JudgedEffect) -> tuple[int, float]:
    return get_args(Verdict).index(judged.verdict), -judged.size


def _play(
    base: Side, experiments: list[_Experiment], most: int, threshold: Threshold, pool: Workers
) -> None:
    rounds = [most >> n for n in reversed(range(max(1, (most // FIRST_ROUND).bit_length())))]
    risk = RISK / len(rounds) / max(1, sum(len(each.compared) for each in experiments))
    unsettled = {each.side: each for each in experiments if each.side}
    for games in rounds:
        if not unsettled:
            break
        pool.planned = pool.played + (most - base.totals.games) * (len(unsettled) + 1)
        extend([base, *unsettled], games, pool)
        for side, experiment in list(unsettled.items()):
            experiment.result = _judge(experiment, base, side, threshold, risk)
            in_vain = not side.totals.finished or not base.totals.finished
            if experiment.result.verdict != "inconclusive" or in_vain:
                del unsettled[side]


def _judge(
    experiment: _Experiment, base: Side, side: Side, threshold: Threshold, risk: float
) -> Alternative:
    # `moves` also counts each draw, which depends on how a shuffle happens to be written.
    decided = base.totals.decisions.total or side.totals.decisions.total
    judged = []
    for quantity in experiment.compared:
        if quantity.key == ("moves" if decided else "decisions"):
            continue
        found = effect(quantity, base, side, risk)
        if quantity.key in ("measures", "team_wins") and is_unseen(found):
            continue  # one that no game had is judged by the share of games that have it
        least = threshold.points / 100
        if not quantity.rate:
            usual = _magnitude(quantity, base) or _magnitude(quantity, side) or 1
            least = threshold.percent / 100 * usual
        size, verdict = abs(found.difference.mean or 0) / least, _verdict(found.difference, least)
        outcome = JudgedEffect(**vars(found), threshold=least, size=size, verdict=verdict)
        judged.append((quantity, outcome))
    gravest = min((found for _, found in judged), key=_rank)
    return Alternative(
        experiment.result.value,
        gravest.verdict,
        gravest.size,
        side.totals.games,
        worth_showing(judged),
        problem=_problem(side),
        game=side.job.game,
    )


def _magnitude(quantity: Quantity, side: Side) -> float:
    """The mean, with any signs dropped: payoffs that cancel out still have a scale."""
    sample, games = quantity.sample(side.totals)
    assert isinstance(sample, Sample)
    negative = sum(value * times for value, times in sample.histogram.items() if value < 0)
    return abs(sample.total - 2 * negative) / max(1, games)


def _verdict(difference: Estimate, least: float) -> Verdict:
    if difference.low is None or difference.high is None:
        return "inconclusive"
    if difference.low > least or difference.high < -least:
        return "matters"
    return "negligible" if -least <= difference.low <= difference.high <= least else "inconclusive"


def _problem(side: Side) -> str | None:
    number = side.totals.first_fault
    return None if number is None else str(faulted(side.job, number)[0])


def _same_rules(a: Job, b: Job) -> bool:
    """Whether the programs are equal, bots included. It may miss equal ones, which are played."""
    if any(each is not None for job in (a, b) for each in job.lineup.outside):
        return False  # a bot outside the program could tell them apart by their wording
    return wholly_alike(a.lineup.game.program, b.lineup.game.program)
