"""`rulesrun new`."""

from __future__ import annotations

import json
import re
import shlex
from importlib.resources import files
from pathlib import Path

import click

from interpreter.cli.options import say
from interpreter.diagnostics import OptionError
from interpreter.play import output


@click.command("new")
@click.argument("name")
def command(name: str) -> None:
    """Write NAME.yaml, a small commented game to start from."""
    whole = name if name.lower().endswith((".yaml", ".yml")) else f"{name}.yaml"
    path = Path(whole)
    title = " ".join(re.split(r"[\s_-]+", path.name.rpartition(".")[0])).strip()
    if not title.strip(".") or not whole.isprintable():
        raise OptionError(f"`{name}` cannot name a game; try `rulesrun new my-game`")
    typed = shlex.quote(f"./{path}" if str(path).startswith("-") else str(path))
    fill = {"FILE": typed, "NAME": json.dumps(title[0].upper() + title[1:], ensure_ascii=False)}
    starter = files("interpreter.cli").joinpath("starter.yaml").read_text("utf-8")
    text = re.sub("FILE|NAME", lambda blank: fill[blank[0]], starter)
    output.write(path, text, "rules")
    say(f"Wrote {path}. Open it in a text editor, and try:")
    say(f"  rulesrun {typed}\n  rulesrun test {typed}")
