"""Plays many games between bots, and estimates who wins, how long it takes and each measure."""

from __future__ import annotations

import json
from dataclasses import dataclass
from typing import Any

from interpreter.analysis.faults import faulted
from interpreter.analysis.jobs import Job
from interpreter.analysis.statistics import estimates
from interpreter.analysis.statistics.estimates import Bins, Estimate
from interpreter.analysis.statistics.reach import is_rate, reach
from interpreter.analysis.workers import Run, Workers
from interpreter.diagnostics import Diagnostic
from interpreter.play import record_files, records
from interpreter.program.totals import Totals


@dataclass(frozen=True)
class FirstFault:
    """The first faulted game: its number, what went wrong, and a record that replays it."""

    game: int
    text: str
    diagnostic: Diagnostic
    record: records.Record

    def to_json(self) -> dict[str, Any]:
        return {**vars(self), "record": json.loads(record_files.to_json(self.record))}


@dataclass(frozen=True)
class Histograms:
    moves: Bins
    decisions: Bins
    measures: dict[str, Bins]


@dataclass(frozen=True)
class Simulation:
    """Every estimate is of the finished games: neither truncated nor faulted."""

    game: str
    seed: int
    bots: list[str]
    rotate: bool
    games: int
    finished: int
    truncated: int
    faulted: int
    searches: int
    lost_searches: int
    wins: list[Estimate]
    bot_wins: list[Estimate]
    team_wins: dict[str, Estimate]  # of the games in which the team had a member
    team_games: dict[str, int]
    draws: Estimate
    shared_losses: Estimate
    scores: list[Estimate]
    moves: Estimate
    decisions: Estimate
    measures: dict[str, Estimate]
    measured: dict[str, int]  # how many games have each measure
    histograms: Histograms
    fault: FirstFault | None


def simulations(jobs: list[Job], games: int, pool: Workers) -> list[Simulation]:
    totals = {job: Totals.empty(job.lineup.game.program) for job in jobs}
    pool.planned = max(pool.planned, games * len(jobs))
    if pool.is_local:
        Job.share_compiles(jobs)
    for run, piece in pool.play(Run(job, 0, games) for job in jobs):
        totals[run.job].merge(piece)
    return [summary(job, totals[job]) for job in jobs]


def summary(job: Job, totals: Totals) -> Simulation:
    finished, program = totals.finished, job.game.program
    measures = {
        name: estimates.rate(sample.total, sample.games)
        if is_rate(program.measures[name])
        else estimates.mean(sample, sample.games, reach(program, "measures", name))
        for name, sample in totals.measures.items()
    }
    scores = reach(program, "scores")
    teams = {name: team for name, team in totals.teams.items() if team.games}
    return Simulation(
        game=job.game.name,
        seed=job.seed,
        bots=job.lineup.names,
        rotate=job.rotate,
        games=totals.games,
        finished=finished,
        truncated=totals.truncated,
        faulted=totals.faulted,
        searches=totals.searches,
        lost_searches=totals.lost_searches,
        wins=[estimates.rate(wins, finished) for wins in totals.wins],
        bot_wins=[estimates.rate(wins, finished) for wins in totals.bot_wins],
        team_wins={name: estimates.rate(team.wins, team.games) for name, team in teams.items()},
        team_games={name: team.games for name, team in teams.items()},
        draws=estimates.rate(totals.draws, finished),
        shared_losses=estimates.rate(totals.shared_losses, finished),
        scores=[estimates.mean(sample, finished, scores) for sample in totals.scores],
        moves=estimates.mean(totals.moves, finished, reach(program, "moves")),
        decisions=estimates.mean(totals.decisions, finished, reach(program, "decisions")),
        measures=measures,
        measured={name: sample.games for name, sample in totals.measures.items()},
        histograms=Histograms(
            moves=estimates.histogram(totals.moves),
            decisions=estimates.histogram(totals.decisions),
            measures={k: estimates.histogram(v) for k, v in totals.measures.items()},
        ),
        fault=None if totals.first_fault is None else _fault(job, totals.first_fault),
    )


def _fault(job: Job, number: int) -> FirstFault:
    fault, record = faulted(job, number)
    return FirstFault(number, str(fault), fault.diagnostics[0], record)
