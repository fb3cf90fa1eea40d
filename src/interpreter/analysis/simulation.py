"""Plays many games between bots, and estimates who wins, how long it takes and each measure."""

from __future__ import annotations

import json

from interpreter.analysis import estimates
from interpreter.analysis.estimates import Figures
from interpreter.analysis.jobs import Bots, Job, whole_number
from interpreter.analysis.reach import reach
from interpreter.analysis.workers import Progress, Run, Workers
from interpreter.game import Game
from interpreter.play import record_files, records
from interpreter.program.machine import Query
from interpreter.program.totals import Totals

MOST_GAMES = 10**15


def simulate(
    game: Game,
    games: int = 10_000,
    seed: int = 1,
    bots: Bots = None,
    workers: int | None = 1,
    engine: str = "native",
    *,
    rotate: bool = False,
    cluster: str | None = None,
    progress: Progress | None = None,
) -> Figures:
    """What `rulesrun simulate --json` prints, as a dict whose keys are attributes too.

    One bot fills every seat, and none means the game's default. `workers=None` uses every core.
    The figures depend on neither `workers`, `engine` nor `cluster`.
    """
    job = Job(game, bots, seed, engine, rotate)
    with Workers(workers, cluster, progress) as pool:
        return play_out([job], games, pool)[0]


def play_out(jobs: list[Job], games: int, pool: Workers) -> list[Figures]:
    games = whole_number("games", games, 1, MOST_GAMES)
    totals = {job: Totals.empty(job.lineup.game.program) for job in jobs}
    pool.planned = games * len(jobs)
    for run, piece in pool.play(Run(job, 0, games) for job in jobs):
        totals[run.job].merge(piece)
        if totals[run.job].games == games and len(jobs) > 1:
            run.job.release()
    return [summary(job, totals[job]) for job in jobs]


def is_rate(measure: Query) -> bool:
    """A measure that is true or false gives a share of the games."""
    return measure.bounds == (0, 1)


def summary(job: Job, totals: Totals) -> Figures:
    """Every estimate is of the finished games: neither truncated nor faulted."""
    finished, program = totals.finished, job.game.program
    measures = {
        name: estimates.rate(sample.total, sample.games)
        if is_rate(program.measures[name])
        else estimates.mean(sample, sample.games, reach(program, "measures", name))
        for name, sample in totals.measures.items()
    }
    scores = reach(program, "scores")
    return Figures(
        game=job.game.name,
        seed=job.seed,
        bots=job.lineup.names,
        rotate=job.rotate,
        games=totals.games,
        finished=finished,
        truncated=totals.truncated,
        faulted=totals.faulted,
        wins=[estimates.rate(wins, finished) for wins in totals.wins],
        bot_wins=[estimates.rate(wins, finished) for wins in totals.bot_wins],
        draws=estimates.rate(totals.draws, finished),
        shared_losses=estimates.rate(totals.shared_losses, finished),
        scores=[estimates.mean(sample, finished, scores) for sample in totals.scores],
        moves=estimates.mean(totals.moves, finished, reach(program, "moves")),
        decisions=estimates.mean(totals.decisions, finished, reach(program, "decisions")),
        measures=Figures(measures),
        measured=Figures({name: sample.games for name, sample in totals.measures.items()}),
        histograms=Figures(
            moves=estimates.histogram(totals.moves),
            decisions=estimates.histogram(totals.decisions),
            measures=Figures({k: estimates.histogram(v) for k, v in totals.measures.items()}),
        ),
        fault=None if totals.first_fault is None else _fault(job, totals.first_fault),
    )


def _fault(job: Job, number: int) -> Figures:
    """The first faulted game: what went wrong, and a record that replays it."""
    match, fault = job.faulted(number)
    if match:
        record = records.of_match(match, faulted=True)
    else:
        record = records.of_seed(job.lineup, job.seed, number, job.rotate)
    return Figures(
        game=number,
        text=str(fault),
        diagnostic=fault.diagnostics[0].to_json(),
        record=json.loads(record_files.to_json(record)),
    )
