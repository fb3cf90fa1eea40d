"""`rulesrun perft`."""

from __future__ import annotations

import click

from interpreter.analysis.perft import DEEPEST, perft
from interpreter.cli.options import Shared, shared_options
from interpreter.cli.reports import deliver, playing
from interpreter.diagnostics import OptionError
from interpreter.game import ENGINES
from interpreter.report.perft import sequences
from interpreter.testing import positions


@click.command("perft")
@click.argument("file")
@click.option(
    "--depth",
    type=click.IntRange(1, DEEPEST),
    required=True,
    metavar="N",
    help="The longest sequences to count.",
)
@click.option("--from", "scenario", metavar="SCENARIO", help="Start where that scenario ends.")
@click.option("--divide", is_flag=True, help="Also count for each first move.")
@click.option("--engine", type=click.Choice(ENGINES), default="native", show_default=True)
@shared_options
def command(
    shared: Shared, file: str, depth: int, scenario: str | None, divide: bool, engine: str
) -> None:
    """Count the move sequences of each length, to compare with known values.

    Each outcome of a draw counts as one move, and so does each seat's sealed choice.
    """
    if shared.bots:
        raise OptionError("`perft` tries every move, so it takes no `--bots`")
    if scenario is None:
        game = shared.load(file)
        start = game.start()
    else:
        rules = shared.read(file)
        chosen = positions.named(rules, shared.options, scenario)
        game, start = positions.reach(rules, shared.options, chosen)
        scenario = chosen.name.value
    with playing(game.words, "counting_moves") as progress:
        found = perft(game, start, depth, engine, progress)
        progress(0, 0)  # there are no games played to report
    answer = {"counts": found.counts, "engine": found.engine}
    by_move = {"divide": found.divide} if divide else {}
    deliver(shared, answer | by_move, sequences(game.words, found, scenario, divide))
