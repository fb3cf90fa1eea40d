"""`rulesrun audit`."""

from __future__ import annotations

from pathlib import Path

import click

from interpreter.analysis.audit import BUDGET, Threshold, audit
from interpreter.analysis.simulation import MOST_GAMES
from interpreter.cli.options import Shared, say_json, shared_options
from interpreter.cli.reports import check_outputs, playing, playing_options, show, write_page
from interpreter.diagnostics import OptionError
from interpreter.report import audit as reports

USUAL = Threshold()


@click.command("audit", context_settings={"show_default": True})
@click.argument("file")
@click.option(
    "--games",
    type=click.IntRange(1, MOST_GAMES),
    default=BUDGET,
    metavar="N",
    help="The most games to play of each alternative.",
)
@click.option(
    "--points", type=float, default=USUAL.points, help="A win rate's least change that matters."
)
@click.option(
    "--percent", type=float, default=USUAL.percent, help="A mean's least change that matters."
)
@playing_options
@shared_options
def command(
    shared: Shared,
    file: str,
    games: int,
    points: float,
    percent: float,
    workers: int | None,
    engine: str,
    cluster: str | None,
    html: Path | None,
) -> int:
    """Try the alternatives to all that is assumed or ambiguous, and rank them by effect."""
    if not (0.001 <= points <= 100 and 0.001 <= percent <= 100):
        raise OptionError("--points and --percent each take a number from 0.001 to 100")
    game = shared.load(file)
    check_outputs(html)
    with playing("Trying alternatives") as progress:
        result = audit(
            game,
            games,
            shared.fixed_seed,
            shared.bots,
            workers,
            engine,
            threshold=Threshold(points, percent),
            cluster=cluster,
            progress=progress,
        )
    report = reports.audit(game, result)
    if shared.json:
        say_json(result)
    else:
        show(report)
    if html:
        write_page(report, html)
    tried = (each for finding in result.findings for each in finding.alternatives)
    return int(any(each.problem for each in (result, *tried)))
