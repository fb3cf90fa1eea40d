"""`rulesrun new`."""

from __future__ import annotations

import json
import re
import shlex
from importlib.resources import files
from pathlib import Path

import click

from interpreter.cli.options import language_option, say
from interpreter.diagnostics import OptionError
from interpreter.limits import DEFAULT_LIMITS
from interpreter.play import output
from interpreter.read import read_rules
from interpreter.read.copies import copy_of
from interpreter.wording import Phrases


@click.command("new")
@click.argument("name")
@click.option("--from", "game", metavar="GAME", help="Copy this game, with all that it needs.")
@language_option
def command(name: str, game: str | None, lang: str | None) -> None:
    """Write NAME.yaml: a small commented game to start from, or a copy of another."""
    whole = name if name.lower().endswith((".yaml", ".yml")) else f"{name}.yaml"
    path = Path(whole)
    title = " ".join(re.split(r"[\s_-]+", path.name.rpartition(".")[0])).strip()
    if not title.strip(".") or not whole.isprintable():
        raise OptionError(f"`{name}` cannot name a game; try `rulesrun new my-game`")
    typed = shlex.quote(f"./{path}" if str(path).startswith("-") else str(path))
    texts: dict[Path, str | bytes]
    if game is None:
        fill = {"FILE": typed, "NAME": json.dumps(title[0].upper() + title[1:], ensure_ascii=False)}
        starter = files("interpreter.cli").joinpath("starter.yaml").read_text("utf-8")
        texts = {path: re.sub("FILE|NAME", lambda blank: fill[blank[0]], starter)}
    else:
        texts = copy_of(read_rules(game), path, DEFAULT_LIMITS)
    for place in texts:
        output.check(place, "rules")
    words = Phrases(lang or "en")
    for place, text in reversed(texts.items()):
        output.write(place, text, "rules")
        say(words.phrase("command_try" if place == path else "command_wrote", file=place))
    say(f"  rulesrun {typed}\n  rulesrun test {typed}")
