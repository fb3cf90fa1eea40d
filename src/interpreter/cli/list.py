"""`rulesrun list`."""

from __future__ import annotations

import click

from interpreter.cli.options import language_option, say, say_json
from interpreter.model import model_of
from interpreter.read import bundled, read_rules
from interpreter.wording.lexicon import Lexicon
from interpreter.wording.words import phrases_of


@click.command("list")
@language_option
@click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
def command(lang: str | None, as_json: bool) -> None:
    """Show the bundled games and their variants."""
    games = []
    for path in bundled():
        model = model_of(read_rules(path))
        lexicon = Lexicon(model, lang or "en")
        name, players = lexicon.title().text, model.players
        games.append(
            {
                "file": path.name,
                "name": name,
                "players": model.heading.written["players"].text,
                "variants": list(model.variants),
                "bots": ["random", *model.bots],
            }
        )
        if not as_json:
            words = phrases_of(lexicon)
            key = "command_game_range" if players[1:] else "command_game"
            counts = {"players": players[0], "least": players[0], "most": players[-1]}
            say(f"{path.name:<20}{words.phrase(key, name=name, **counts)}")
            for variant, declared in model.variants.items():
                say(f"    --variant {variant:<28}{lexicon.note(declared, 'about').text}".rstrip())
    if as_json:
        say_json({"games": games})
