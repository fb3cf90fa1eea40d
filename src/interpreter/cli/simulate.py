"""`rulesrun simulate`."""

from __future__ import annotations

import re
import shlex
from dataclasses import replace
from itertools import count
from pathlib import Path

import click

from interpreter.analysis.simulation import simulations
from interpreter.analysis.workers import Plan
from interpreter.cli.options import Shared, echo, pairs, say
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
from interpreter.report.simulation import simulation
from interpreter.report.spreadsheet import spreadsheet
from interpreter.report.sweep import sweep as swept
from interpreter.wording import Phrases

MOST_VALUES = 100


@click.command("simulate")
@click.argument("file")
@click.option(
    "--sweep", multiple=True, metavar="NAME=A,B,C", help="Try values of a parameter, or `players`."
)
@click.option("--csv", "as_csv", is_flag=True, help="Print the result as CSV.")
@click.option("--record", type=Output(), metavar="OUT", help="Where to save a faulted game.")
@plan_options("How many games to play.")
def command(
    shared: Shared,
    plan: Plan,
    file: str,
    sweep: tuple[str, ...],
    as_csv: bool,
    record: Path | None,
    html: Path | None,
) -> int:
    """Let bots play many games: who wins, how long it takes, and the file's measures."""
    if as_csv and shared.json:
        raise OptionError("choose one of --csv and --json")
    parameter, ways = _sweep(shared, file, sweep) if sweep else (None, {"": shared.load(file)})
    check_outputs(html, record)
    words = next(iter(ways.values())).words
    with playing(words, "playing") as progress:
        jobs = [plan.job(game) for game in ways.values()]
        with plan.pool(progress) as pool:
            results = dict(zip(ways, simulations(jobs, plan.games, pool), strict=True))
    answer: object
    if parameter is None:
        answer, report = results[""], simulation(ways[""], results[""])
    else:
        runs = [{"value": value, **vars(result)} for value, result in results.items()]
        answer = {"parameter": parameter, "sweep": runs}
        report = swept(parameter, {v: (ways[v], results[v]) for v in ways})
    if not as_csv:
        deliver(shared, answer, report, html)
    else:
        echo(spreadsheet(results, parameter), nl=False)
        if html:
            write_page(report, html)
    fault = next((result.fault for result in results.values() if result.fault), None)
    if fault:
        if shared.json or as_csv:
            say(fault.text, err=True)
        _save(words, fault.record, record, Path(file).stem)
    return int(fault is not None)


def _sweep(shared: Shared, file: str, texts: tuple[str, ...]) -> tuple[str, dict[str, Game]]:
    if len(texts) > 1:
        raise OptionError("--sweep takes one parameter at a time")
    ((name, text),) = pairs(texts, "--sweep").items()
    options, values = shared.options, list[str]()
    for value in map(str.strip, re.split(r",(?![^\[\]]*\])", text)):  # a [list] is one value
        if ends := re.fullmatch(r"(-?[0-9]{1,18})\s*\.\.\s*(-?[0-9]{1,18})", value):
            values += map(str, range(int(ends[1]), int(ends[2]) + 1)[: MOST_VALUES + 1])
        elif value:
            values.append(value)
    if not 1 <= len(values) <= MOST_VALUES:
        raise OptionError(f"--sweep takes from 1 to {MOST_VALUES} values, as in {name}=1,2,3")
    if name in options.parameters or (name == "players" and options.players is not None):
        raise OptionError(f"`{name}` cannot be both set and swept")
    games = {}
    for value in dict.fromkeys(values):
        if name != "players":
            way = replace(options, parameters={**options.parameters, name: value})
        elif re.fullmatch("[0-9]{1,9}", value):
            way = replace(options, players=int(value))
        else:
            raise OptionError(f"`{value}` is no number of players")
        games[value] = replace(shared, options=way).load(file)
    return name, games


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
