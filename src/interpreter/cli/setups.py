"""`rulesrun setups`."""

from __future__ import annotations

import sys

import click

from interpreter.analysis.answers import as_json
from interpreter.analysis.setups import count_setups
from interpreter.cli.options import Shared, say_json, shared_options
from interpreter.cli.reports import drawn, show
from interpreter.report.setups import setups

MOST_EXAMPLES = 10_000


@click.command("setups")
@click.argument("file")
@click.option(
    "--examples",
    type=click.IntRange(0, MOST_EXAMPLES),
    default=3,
    metavar="N",
    help="How many layouts to draw.  [default: 3]",
)
@shared_options
def command(shared: Shared, file: str, examples: int) -> None:
    """Count the layouts that the setup constraints allow, and draw some."""
    sys.set_int_max_str_digits(0)  # a large deck's count has more digits than Python will print
    game = shared.load(file)
    found = count_setups(game, examples, shared.fixed_seed)
    if shared.json:
        say_json(as_json(found))
    else:
        show(setups(game, found, drawn))
