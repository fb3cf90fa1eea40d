"""What the commands that play many games share: options, a progress bar, and showing a report."""

from __future__ import annotations

import os
import time
import warnings
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import fields
from functools import reduce, wraps
from pathlib import Path
from typing import Any

import click
from rich import progress
from rich.console import Console
from rich.text import Text

from interpreter.analysis.answers import as_json
from interpreter.analysis.workers import MOST_GAMES, MOST_WORKERS, Plan, Progress
from interpreter.cli.options import Shared, echo, say, say_json, shared_options
from interpreter.diagnostics import OptionError, printable
from interpreter.game import ENGINES, EngineNotice, Game
from interpreter.play import output
from interpreter.report.blocks import Document, Drawing
from interpreter.report.paths import command_line
from interpreter.report.writers import text
from interpreter.scene.still import still
from interpreter.terminal import drawing
from interpreter.wording import Phrases

WIDEST = 100  # columns of running text
_ROTATE = click.option("--rotate", is_flag=True, help="Move the bots on one seat after each game.")
_WHERE = (
    click.option(
        "--workers",
        type=click.IntRange(1, MOST_WORKERS),
        metavar="N",
        help="How many games run at once.  [default: one for each core]",
    ),
    click.option("--engine", type=click.Choice(ENGINES), default="native", show_default=True),
    click.option("--cluster", metavar="ADDRESS", help="Play on a Dask scheduler's workers."),
)
Command = Callable[..., Any]


class Output(click.Path):
    """A file to write."""

    def __init__(self) -> None:
        super().__init__(dir_okay=False, readable=False, writable=True, path_type=Path)

    def convert(self, value: Any, param: Any, ctx: Any) -> Any:
        path = Path(os.fsdecode(super().convert(value, param, ctx)))
        if not path.name or not path.parent.is_dir():
            self.fail(f"there is no folder `{path.parent}` to write `{path.name}` in", param, ctx)
        return path


def check_outputs(html: Path | None, record: Path | None = None) -> None:
    """Once the rules are read, and before the work that fills the files."""
    if html and record and os.path.realpath(html) == os.path.realpath(record):
        raise OptionError(f"--html and --record both name `{html}`; name two files")
    if html:
        output.check(html, "page")
    if record:
        output.check(record, "record")


def plan_options(
    games: str, usual: int | None = 10_000, least: int = 1, rotate: bool = True
) -> Callable[[Command], Command]:
    """Adds the shared options and those of a `plan`, and `html`. `games` is that option's help."""
    count = click.IntRange(least, MOST_GAMES)
    options = [
        click.option(
            "--games", type=count, default=usual, show_default=True, metavar="N", help=games
        ),
        *([_ROTATE] if rotate else []),
        *_WHERE,
        click.option("--html", type=Output(), metavar="OUT", help="Write a page with charts."),
    ]

    def decorate(command: Command) -> Command:
        @wraps(command)
        def run(shared: Shared, **given: Any) -> Any:
            chosen = {
                each.name: given.pop(each.name) for each in fields(Plan) if each.name in given
            }
            plan = Plan(seed=shared.fixed_seed, bots=shared.bots, **chosen)
            return command(shared=shared, plan=plan, **given)

        return reduce(lambda inner, option: option(inner), reversed(options), shared_options(run))

    return decorate


@contextmanager
def playing(words: Phrases, doing: str) -> Iterator[Progress]:
    """On stderr: the engine's notices, a progress bar in a terminal, and at last the time taken."""
    console, played, began = Console(stderr=True), 0, time.perf_counter()
    columns = (progress.BarColumn(), progress.TaskProgressColumn(), progress.TimeRemainingColumn())
    bar = progress.Progress(
        progress.TextColumn("{task.description}", markup=False),
        *columns,
        console=console,
        transient=True,
        redirect_stdout=False,
        disable=not console.is_terminal,
    )
    task, noted = bar.add_task(printable(words.phrase(f"report_{doing}")), total=None), set()

    def advance(done: int, planned: int) -> None:
        nonlocal played
        played = done
        bar.update(task, completed=done, total=planned)

    def notice(message: Warning | str, *where: Any, **more: Any) -> None:
        if str(message) not in noted:
            noted.add(str(message))
            note = words.phrase("report_note", text=str(message))
            console.print(Text(printable(note)), soft_wrap=True)

    with warnings.catch_warnings(), bar:
        warnings.simplefilter("always", EngineNotice)
        warnings.showwarning = notice
        yield advance
    if played:
        seconds = words.number(time.perf_counter() - began, 1)
        say(words.phrase("report_played", games=played, seconds=seconds), err=True)


def deliver(shared: Shared, answer: object, document: Document, html: Path | None = None) -> None:
    """Prints the answer as JSON or else its document, and writes the page if one is wanted."""
    if shared.json:
        say_json(as_json(answer))
    else:
        show(document)
    if html:
        write_page(document, html)


def write_page(document: Document, path: Path) -> None:
    from interpreter.report.writers import html

    arguments = click.get_current_context().meta["arguments"]
    output.write(path, html.write(document, command_line(arguments)), "page")
    say(document.words.phrase("command_wrote", file=str(path)), err=True)


def show(document: Document) -> None:
    echo(text.write(document, _console()), color=True)


def drawn(game: Game, layout: Mapping[str, Any]) -> Drawing:
    """A layout of the setup, for a terminal and for a page."""
    lines = Text("\n").join(drawing.draw(game, layout, _console().width - 4))
    return Drawing(lines.plain, still(game, layout), lines)


def _console() -> Console:
    console = Console(highlight=False)
    console.width = min(console.width, WIDEST) if console.is_terminal else WIDEST
    return console
