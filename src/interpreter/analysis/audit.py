"""Tries each alternative to what a rule file assumes, and says whether the choice matters.

Games are added in doubling rounds until every alternative is settled or the budget is spent. The
5% risk is divided beforehand among all alternatives, quantities and rounds, so the intervals hold
together wherever the rounds stop.
"""

from __future__ import annotations

from typing import NamedTuple

from interpreter.analysis import audit_ties
from interpreter.analysis.comparison import (
    Quantity,
    Side,
    effect,
    extend,
    quantities,
    worth_showing,
)
from interpreter.analysis.estimates import RISK, Figures
from interpreter.analysis.jobs import Bots, Job, whole_number
from interpreter.analysis.simulation import MOST_GAMES
from interpreter.analysis.workers import Progress, Workers
from interpreter.diagnostics import RulesError
from interpreter.game import Game
from interpreter.program.shapes import wholly_alike
from interpreter.program.totals import Sample

VERDICTS = ("matters", "inconclusive", "negligible", "untested")  # as they are ranked
FIRST_ROUND = 2_000
BUDGET = 256_000  # gives a win rate's change to within 0.6 points, among a few dozen intervals


class Threshold(NamedTuple):
    """The least change that matters: in points of a share of games, and in percent of a mean."""

    points: float = 1
    percent: float = 2


class _Trial(NamedTuple):
    result: Figures
    side: Side
    compared: list[Quantity]


def audit(
    game: Game,
    games: int = BUDGET,
    seed: int = 1,
    bots: Bots = None,
    workers: int | None = 1,
    engine: str = "native",
    *,
    threshold: Threshold | None = None,
    cluster: str | None = None,
    progress: Progress | None = None,
) -> Figures:
    """`games` is the most that are played of each alternative, and of the rules as they stand."""
    games, threshold = whole_number("games", games, 1, MOST_GAMES), threshold or Threshold()
    base = Side(Job(game, bots, seed, engine))
    findings, trials = [], []
    for facts, alternatives in audit_ties.doubts(game):
        findings.append(Figures(facts, verdict="untested", size=0, alternatives=[]))
        for value, options in alternatives:
            result = Figures(value=value, verdict="inconclusive", size=0, games=0, effects=[])
            result.update(same_rules=False, problem=None)
            findings[-1].alternatives.append(result)
            try:
                other = game.changed(**options)
                job = Job(other, bots, seed, engine)
            except RulesError as mistake:
                result["problem"] = str(mistake)
                continue
            if not _same_rules(base.job, job):
                trials.append(_Trial(result, Side(job), quantities(game, other)))
            elif facts.path.startswith("bots."):  # of a bot that is not seated, or is overruled
                result["verdict"] = "untested"
            else:
                result.update(verdict="negligible", same_rules=True)
    with Workers(workers, cluster, progress) as pool:
        _play(base, trials, games, threshold, pool)
    problem = _problem(base)
    for finding in findings:
        for result in finding.alternatives:
            for judged in (result, *result.effects) if problem or result.problem else ():
                if judged.verdict == "negligible":  # but the games that went wrong are in no figure
                    judged["verdict"] = "inconclusive"
        finding.alternatives.sort(key=_rank)
        for gravest in finding.alternatives[:1]:
            finding.update(verdict=gravest.verdict, size=gravest.size)
    return Figures(
        game=game.name,
        seed=base.job.seed,
        bots=base.job.lineup.names,
        games=base.totals.games,
        budget=games,
        threshold=Figures(threshold._asdict()),
        problem=problem,
        findings=sorted(findings, key=_rank),
        in_other_variants=audit_ties.doubts_elsewhere(game),
        sections_without_scenario=audit_ties.sections_without_scenario(game),
        uncited=audit_ties.uncited(game),
    )


def _rank(judged: Figures) -> tuple[int, float]:
    return VERDICTS.index(judged.verdict), -judged.size


def _play(base: Side, trials: list[_Trial], most: int, threshold: Threshold, pool: Workers) -> None:
    rounds = [most >> n for n in reversed(range(max(1, (most // FIRST_ROUND).bit_length())))]
    risk = RISK / len(rounds) / max(1, sum(len(trial.compared) for trial in trials))
    for games in rounds:
        if not trials:
            break
        pool.planned = pool.played + (most - base.totals.games) * (len(trials) + 1)
        extend([base, *(trial.side for trial in trials)], games, pool)
        for trial in trials:
            _judge(trial, base, threshold, risk)
        trials = [
            trial
            for trial in trials
            if trial.result.verdict == "inconclusive"
            and trial.side.totals.finished  # or else more games would be in vain
            and base.totals.finished
        ]


def _judge(trial: _Trial, base: Side, threshold: Threshold, risk: float) -> None:
    # `moves` also counts each draw, which depends on how a shuffle happens to be written.
    decided = base.totals.decisions.total or trial.side.totals.decisions.total
    judged = []
    for quantity in trial.compared:
        if quantity.key != ("moves" if decided else "decisions"):
            found = effect(quantity, base, trial.side, risk)
            least = threshold.points / 100
            if not quantity.rate:
                usual = _magnitude(quantity, base) or _magnitude(quantity, trial.side) or 1
                least = threshold.percent / 100 * usual
            size = abs(found.difference.mean or 0) / least
            found.update(threshold=least, size=size, verdict=_verdict(found.difference, least))
            if found.a.mean is not None or found.b.mean is not None or quantity.key != "measures":
                judged.append((quantity, found))  # one that no game had is judged by that share
    gravest = min((found for _, found in judged), key=_rank)
    trial.result.update(
        verdict=gravest.verdict,
        size=gravest.size,
        games=trial.side.totals.games,
        effects=worth_showing(judged),
        problem=_problem(trial.side),
    )


def _magnitude(quantity: Quantity, side: Side) -> float:
    """The mean, with any signs dropped: payoffs that cancel out still have a scale."""
    sample, games = quantity.sample(side.totals)
    assert isinstance(sample, Sample)
    negative = sum(value * times for value, times in sample.histogram.items() if value < 0)
    return abs(sample.total - 2 * negative) / max(1, games)


def _verdict(difference: Figures, least: float) -> str:
    if difference.low is None:
        return "inconclusive"
    if difference.low > least or difference.high < -least:
        return "matters"
    return "negligible" if -least <= difference.low <= difference.high <= least else "inconclusive"


def _problem(side: Side) -> str | None:
    number = side.totals.first_fault
    return None if number is None else str(side.job.faulted(number)[1])


def _same_rules(a: Job, b: Job) -> bool:
    """Whether the programs are equal, bots included. It may miss equal ones, which are played."""
    if any(each is not None for job in (a, b) for each in job.lineup.outside):
        return False  # a bot outside the program could tell them apart by their wording
    return wholly_alike(a.lineup.game.program, b.lineup.game.program)
