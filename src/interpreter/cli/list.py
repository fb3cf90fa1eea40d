"""`rulesrun list`."""

from __future__ import annotations

import click

from interpreter.cli.options import say, say_json
from interpreter.read import bundled, read_rules


@click.command("list")
@click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
def command(as_json: bool) -> None:
    """Show the bundled games and their variants."""
    games = []
    for path in bundled():
        rules = read_rules(path)
        document, _ = rules.resolve()
        name, players = document.string("name"), document.string("players")
        games.append(
            {
                "file": path.name,
                "name": name,
                "players": players,
                "variants": list(rules.variants),
                "bots": ["random", *document.map("bots").values],
            }
        )
        if not as_json:
            say(f"{path.name:<20}{name}, for {players.replace('..', ' to ')} players")
            for variant, declaration in rules.variants.items():
                say(f"    --variant {variant:<28}{declaration.string('about')}".rstrip())
    if as_json:
        say_json({"games": games})
