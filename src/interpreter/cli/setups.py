"""`rulesrun setups`."""

from __future__ import annotations

import sys

import click
from rich.text import Text

from interpreter.analysis.setups import setups
from interpreter.cli.options import Shared, say, say_json, shared_options
from interpreter.explain import retold
from interpreter.report.numbers import listing
from interpreter.terminal import screen
from interpreter.terminal.drawing import draw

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
    found = setups(game, examples, shared.fixed_seed)
    if shared.json:
        say_json(found)
        return
    if not found["variables"]:
        say(f"{game.name} has no setup constraints on its variables, so there is nothing to count.")
        return
    count, names = (
        found["count"],
        listing([f"`{game.words.name(name)}`" for name in found["variables"]]),
    )
    say(f"{game.name} has {count:,} legal layout{'s' * (count > 1)} of {names}.")
    for rule in found["constraints"]:
        say(f"\n{rule['name']}" + (f" ({rule['cite']})" if rule["cite"] else ""))
        meaning = rule["because"] or retold(game, ("setup", "constraints", rule["name"]))
        lines = [meaning, *rule["rule"].split("\n")]
        if rule["without"] == count:
            lines.append("Leaving it out would change nothing.")
        elif rule["without"]:
            lines.append(f"Without it there would be {rule['without']:,}.")
        say("\n".join(f"    {line}" for line in lines if line))
    for number, example in enumerate(found["examples"], 1):
        whole = len(found["examples"]) == count
        say(f"\nLayout {number} of {count}" if whole else f"\nExample {number}")
        screen.show(Text("    ") + line for line in draw(game, example, screen.width() - 4))
