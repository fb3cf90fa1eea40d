"""What the commands that play many games share: options, a progress bar, and showing a report."""

from __future__ import annotations

import os
import shlex
import time
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import click
from rich import progress
from rich.console import Console
from rich.text import Text

from interpreter.analysis.jobs import ENGINES, EngineNotice
from interpreter.analysis.workers import MOST_WORKERS, Progress
from interpreter.cli.options import echo, say
from interpreter.diagnostics import OptionError, printable
from interpreter.play import output
from interpreter.report.blocks import Document
from interpreter.report.numbers import counted
from interpreter.report.writers import text

WIDEST = 100  # columns of running text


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


def playing_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """Adds `workers`, `engine` and `cluster`, as `simulate` takes them, and `html`."""
    for option in (
        click.option("--html", type=Output(), metavar="OUT", help="Write a page with charts."),
        click.option("--cluster", metavar="ADDRESS", help="Play on a Dask scheduler's workers."),
        click.option("--engine", type=click.Choice(ENGINES), default="native", show_default=True),
        click.option(
            "--workers",
            type=click.IntRange(1, MOST_WORKERS),
            metavar="N",
            help="How many games run at once.  [default: one for each core]",
        ),
    ):
        command = option(command)
    return command


@contextmanager
def playing(label: str) -> Iterator[Progress]:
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
    task, noted = bar.add_task(printable(label), total=None), set()

    def advance(done: int, planned: int) -> None:
        nonlocal played
        played = done
        bar.update(task, completed=done, total=planned)

    def notice(message: Warning | str, *where: Any, **more: Any) -> None:
        if str(message) not in noted:
            noted.add(str(message))
            console.print(Text(printable(f"note: {message}")), soft_wrap=True)

    with warnings.catch_warnings(), bar:
        warnings.simplefilter("always", EngineNotice)
        warnings.showwarning = notice
        yield advance
    if played:
        say(f"Played {counted(played, 'game')} in {time.perf_counter() - began:.1f} s.", err=True)


def write_page(document: Document, path: Path) -> None:
    from interpreter.report.writers import html

    arguments = click.get_current_context().meta["arguments"]
    output.write(path, html.write(document, shlex.join(["rulesrun", *arguments])), "page")
    say(f"Wrote {path}.", err=True)


def show(document: Document) -> None:
    console = Console(highlight=False)
    console.width = min(console.width, WIDEST) if console.is_terminal else WIDEST
    echo(text.write(document, console), color=True)
