"""`rulesrun explain`."""

from __future__ import annotations

from functools import partial
from pathlib import Path

import click

from interpreter.cli.options import Shared, echo, say, say_json, shared_options
from interpreter.cli.reports import Output, check_outputs, drawn, write_page
from interpreter.explain import concordance, rules_sheet
from interpreter.explain.rulebook import read_rulebook
from interpreter.report.rules_sheet import document
from interpreter.report.writers import markdown as markdown_writer
from interpreter.report.writers import text as text_writer
from interpreter.terminal import screen


@click.command("explain")
@click.argument("file")
@click.option(
    "--rulebook",
    type=click.Path(dir_okay=False, readable=False, path_type=Path),
    metavar="TEXT",
    help="Set the rules beside this rulebook, in plain text or Markdown.",
)
@click.option("--html", type=Output(), metavar="OUT", help="Write the sheet as a page to print.")
@click.option("--markdown", is_flag=True, help="Write the sheet as Markdown.")
@shared_options
def command(
    shared: Shared, file: str, rulebook: Path | None, html: Path | None, markdown: bool
) -> None:
    """Print the rules in plain words, to hold beside the rulebook."""
    game = shared.load(file)
    book = concordance(game, read_rulebook(rulebook, game.options.limits)) if rulebook else None
    check_outputs(html)
    sheet = rules_sheet(game, shared.fixed_seed)

    written = document(game, sheet, partial(drawn, game), book)
    if shared.json:
        say_json(sheet.to_json() | ({"rulebook": book.to_json()} if book else {}))
    elif markdown:
        say(markdown_writer.write(written))
    else:
        console = screen.console()
        console.width = screen.width()
        echo(text_writer.write(written, console), color=True)
    if html:
        write_page(written, html)
