"""`rulesrun explain`."""

from __future__ import annotations

import click

from interpreter.cli.options import Shared, echo, say, say_json, shared_options
from interpreter.explain import rules_sheet
from interpreter.report.rules_sheet import document
from interpreter.report.writers import markdown as markdown_writer
from interpreter.report.writers import text as text_writer
from interpreter.terminal import screen


@click.command("explain")
@click.argument("file")
@click.option("--markdown", is_flag=True, help="Write the sheet as Markdown.")
@shared_options
def command(shared: Shared, file: str, markdown: bool) -> None:
    """Print the rules in plain words, to hold beside the rulebook."""
    sheet = rules_sheet(shared.load(file))
    if shared.json:
        say_json(sheet.to_json())
    elif markdown:
        say(markdown_writer.write(document(sheet)))
    else:
        console = screen.console()
        console.width = screen.width()
        echo(text_writer.write(document(sheet), console), color=True)
