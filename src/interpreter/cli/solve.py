"""`rulesrun solve`."""

from __future__ import annotations

import click

from interpreter.analysis.solve import solve
from interpreter.cli.options import Shared, shared_options
from interpreter.cli.reports import deliver, playing
from interpreter.diagnostics import OptionError
from interpreter.report.solution import solution


@click.command("solve")
@click.argument("file")
@click.option(
    "--play",
    type=click.Choice(["best", "random"]),
    default="best",
    show_default=True,
    help="How the players choose.",
)
@shared_options
def command(shared: Shared, file: str, play: str) -> None:
    """Work out the exact chances of winning, as fractions."""
    game = shared.load(file)
    if shared.bots:
        ways = {"option": "`--play`", "command": "`rulesrun simulate`"}
        raise OptionError(game.words.phrase("report_solve_seats_no_bots", **ways))
    with playing(game.words, "solving") as progress:
        found = solve(game, play == "best", progress)
        progress(0, 0)  # there are no games played to report
    deliver(shared, {"play": play, **found.to_json()}, solution(game, found))
