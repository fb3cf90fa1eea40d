"""`rulesrun balance`."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path

import click

from interpreter.analysis.answers import as_json
from interpreter.analysis.balance import Study, run_all
from interpreter.analysis.balance.audition import auditioned
from interpreter.analysis.balance.choices import about_item, check_names
from interpreter.analysis.balance.effort import effort
from interpreter.analysis.workers import Plan, Workers
from interpreter.cli import INTERRUPTED, sweeps
from interpreter.cli.options import Shared, say
from interpreter.cli.reports import check_outputs, deliver, plan_options, playing
from interpreter.diagnostics import OptionError
from interpreter.game import Game
from interpreter.report import balance as reports

MOST_VALUES = 50


@click.command("balance")
@click.argument("file")
@click.option(
    "--only", multiple=True, metavar="CHOICE", help="A choice, action or item; may be repeated."
)
@sweeps.option
@plan_options("The most games to play.  [default: enough for a few minutes]", None, rotate=False)
def command(
    shared: Shared,
    plan: Plan,
    file: str,
    only: tuple[str, ...],
    sweep: tuple[str, ...],
    html: Path | None,
) -> int:
    """Let competent bots play: what each seat, skill and each choice is worth."""
    values = sweeps.parse(shared, sweep)
    if values and len(values.values) > MOST_VALUES:
        raise OptionError(f"balance sweeps at most {MOST_VALUES} values, since each takes a study")
    game = values.first(file) if values else shared.load(file)
    check_outputs(html)
    check_names(game, only)
    with playing(game.words, "playing") as progress, plan.pool(progress) as pool:
        if values:
            studies = _swept(game, values, plan, only, pool)
        else:
            studies = [Study(auditioned(game, plan, pool), plan.seed, only)]
        stopped = False
        try:
            run_all(studies, pool)
        except KeyboardInterrupt:
            if not studies[0].has_begun:
                raise
            stopped, html = True, None  # a page of a whole study may lie there
    results = [each.answer() for each in studies if each.has_begun]
    if values:
        runs = [*zip(values.values, (each.game for each in studies), results, strict=False)]
        each = [{"value": value, **as_json(result)} for value, _, result in runs]
        report = reports.sweep(values.name, runs, values.bot)
        deliver(shared, {"parameter": values.name, "sweep": each}, report, html)
    else:
        deliver(shared, results[0], reports.balance(game, results[0]), html)
    fault = next((result.fault for result in results if result.fault), None)
    if fault and shared.json:
        say(fault, err=True)
    return INTERRUPTED if stopped else int(fault is not None)


def _swept(
    first: Game, sweep: sweeps.Sweep, plan: Plan, only: tuple[str, ...], pool: Workers
) -> list[Study]:
    """An item's attribute is about that item's choices. All values get the same bot."""
    wanted, among, studies = only or about_item(first, sweep.name), len(sweep.values), list[Study]()
    for shared in map(sweep.at, sweep.values):
        game = shared.seated(first.rules) if studies and not sweep.bot else first
        own = replace(plan, bots=shared.bots)
        if studies:
            fitted = effort(game, own, among, studies[0].effort)
        else:
            fitted = auditioned(game, own, pool, among)
        studies.append(Study(fitted, plan.seed, wanted, among))
    return studies
