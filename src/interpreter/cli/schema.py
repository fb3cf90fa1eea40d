"""`rulesrun schema`."""

from __future__ import annotations

import click

from interpreter.cli.options import say_json
from interpreter.read import schemas


@click.command("schema")
def command() -> None:
    """Print the JSON Schema of rule files, as one document that needs no other."""
    say_json(schemas.self_contained("rules"))
