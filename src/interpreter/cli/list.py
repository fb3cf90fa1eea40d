"""`rulesrun list`."""

from __future__ import annotations

import click

from interpreter.cli.options import say, say_json
from interpreter.model import model_of
from interpreter.read import bundled, read_rules


@click.command("list")
@click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
def command(as_json: bool) -> None:
    """Show the bundled games and their variants."""
    games = []
    for path in bundled():
        model = model_of(read_rules(path))
        name, players = model.title, model.heading.written["players"].text
        games.append(
            {
                "file": path.name,
                "name": name,
                "players": players,
                "variants": list(model.variants),
                "bots": ["random", *model.bots],
            }
        )
        if not as_json:
            say(f"{path.name:<20}{name}, for {players.replace('..', ' to ')} players")
            for variant, declaration in model.variants.items():
                say(f"    --variant {variant:<28}{declaration.about}".rstrip())
    if as_json:
        say_json({"games": games})
