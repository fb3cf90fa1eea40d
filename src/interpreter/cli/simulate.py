"""`rulesrun simulate`."""

from __future__ import annotations

import shlex
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import NamedTuple

import click

from interpreter.analysis.jobs import Job
from interpreter.analysis.simulation import Simulation, round_robin, series, simulations
from interpreter.analysis.workers import Plan, Progress
from interpreter.cli import sweeps
from interpreter.cli.options import Shared, echo, say
from interpreter.cli.reports import (
    Output,
    check_outputs,
    deliver,
    plan_options,
    playing,
    write_page,
)
from interpreter.diagnostics import OptionError
from interpreter.game import Game
from interpreter.play import record_files
from interpreter.play.records import Record
from interpreter.report import sweep as swept
from interpreter.report.blocks import Document
from interpreter.report.round_robin import round_robin as standings
from interpreter.report.simulation import simulation
from interpreter.report.spreadsheet import spreadsheet
from interpreter.wording import Phrases


class _Played(NamedTuple):
    answer: object
    report: Document
    results: dict[str, Simulation]
    column: str | None = None  # what tells the results apart in a spreadsheet


@click.command("simulate")
@click.argument("file")
@sweeps.option
@click.option(
    "--round-robin", "in_pairs", is_flag=True, help="Let each of --bots meet each of the others."
)
@click.option("--csv", "as_csv", is_flag=True, help="Print the result as CSV.")
@click.option("--record", type=Output(), metavar="OUT", help="Where to save a faulted game.")
@plan_options("How many games to play.")
def command(
    shared: Shared,
    plan: Plan,
    file: str,
    sweep: tuple[str, ...],
    in_pairs: bool,
    as_csv: bool,
    record: Path | None,
    html: Path | None,
) -> int:
    """Let bots play many games: who wins, how long it takes, and the file's measures."""
    if as_csv and shared.json:
        raise OptionError("choose one of --csv and --json")
    if sweep and in_pairs:
        raise OptionError("choose one of --sweep and --round-robin")
    values = sweeps.parse(shared, sweep)
    if in_pairs:  # for two if the game allows it, however many bots there are
        game = replace(shared, bots=["random", "random"]).load(file)
    else:
        game = values.first(file) if values else shared.seated(shared.read(file))
    check_outputs(html, record)
    with playing(game.words, "playing") as progress:
        if values:
            played = _sweep(game, values, plan, progress)
        elif in_pairs:
            played = _round_robin(game, shared.bots or [], plan, progress)
        else:
            played = _once(game, plan, progress)
    if not as_csv:
        deliver(shared, played.answer, played.report, html)
    else:
        echo(spreadsheet(played.results, played.column), nl=False)
        if html:
            write_page(played.report, html)
    fault = next((result.fault for result in played.results.values() if result.fault), None)
    if fault:
        if shared.json or as_csv:
            say(fault.text, err=True)
        _save(game.words, fault.record, record, Path(file).stem)
    return int(fault is not None)


def _once(game: Game, plan: Plan, progress: Progress) -> _Played:
    job = plan.job(game)
    with plan.pool(progress) as pool:
        (result,) = simulations([job], plan.games, pool)
    return _Played(result, simulation(game, result), {"": result})


def _sweep(first: Game, sweep: sweeps.Sweep, plan: Plan, progress: Progress) -> _Played:
    def job(value: str) -> Job:
        shared = sweep.at(value)
        game = first if sweep.bot or value == sweep.values[0] else shared.seated(first.rules)
        return replace(plan, bots=shared.bots).job(game)

    def keep(value: str, job: Job, result: Simulation) -> swept.Point:
        return swept.point(sweep.name, value, job.game, result)

    points = series(sweep.values, job, keep, plan, progress)
    runs = [{"value": each.value, **vars(each.result)} for each in points]
    bots = (sweep.shared.bots or [sweep.bot]) if sweep.bot else []
    report = swept.sweep(first, sweep.name, points, bots)
    results = {each.value: each.result for each in points}
    return _Played({"parameter": sweep.name, "sweep": runs}, report, results, sweep.name)


def _round_robin(game: Game, bots: list[str], plan: Plan, progress: Progress) -> _Played:
    result = round_robin(game, bots, plan, progress)
    matches = {",".join(match.bots): match for match in result.matches}
    return _Played(result, standings(game, result), matches, "bots")


def _save(words: Phrases, record: Record, path: Path | None, stem: str) -> None:
    """Unless told where, takes a name that is free, or that already holds this very record."""
    text = record_files.to_json(record)
    names = (Path(f"{stem}-fault{f'-{n}' if n > 1 else ''}.json") for n in count(1))
    path = path or next(
        each
        for each in names
        if not each.exists() or (each.is_file() and each.read_bytes() == text.encode())
    )
    try:
        record_files.save(record, path)
    except OSError as problem:
        facts = {"file": str(path), "reason": problem.strerror, "option": "--record"}
        say(words.phrase("report_not_saved", **facts), err=True)
    else:
        replay = shlex.join(["rulesrun", "replay", str(path)])
        say(words.phrase("report_saved_fault", command=replay), err=True)
