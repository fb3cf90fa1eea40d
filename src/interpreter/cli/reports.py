"""What the commands that play many games share: options, a progress bar, and showing a report."""

from __future__ import annotations

import os
import shlex
import time
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import zip_longest
from pathlib import Path
from typing import Any

import click
from rich import box, progress
from rich import table as tables
from rich.console import Console
from rich.padding import Padding
from rich.text import Text

from interpreter.analysis.jobs import ENGINES, EngineNotice
from interpreter.analysis.workers import MOST_WORKERS, Progress
from interpreter.cli.options import echo, say
from interpreter.diagnostics import OptionError, printable
from interpreter.play import output
from interpreter.report import blocks
from interpreter.report.numbers import counted

STYLES = {"good": "green", "bad": "bold red", "unsure": "yellow", "quiet": "dim"}
WIDEST = 100  # columns of running text
BAR_ROWS = 4
LEVELS, PLAIN_LEVELS = " ▁▂▃▄▅▆▇█", " ...::::#"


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


def write_page(report: blocks.Report, path: Path) -> None:
    from interpreter.report.page import page

    arguments = click.get_current_context().meta["arguments"]
    output.write(path, page(report, shlex.join(["rulesrun", *arguments])), "page")
    say(f"Wrote {path}.", err=True)


def show(report: blocks.Report) -> None:
    """Of the charts, a terminal gets the histograms; the tables hold the figures of the rest."""
    console = Console(highlight=False)
    console.width = min(console.width, WIDEST) if console.is_terminal else WIDEST
    with console.capture() as shown:
        console.print(_text(report.answer, "bold"))
        console.print(_text(f"{report.title} - {report.setting}", "dim"))
        for before, block in zip([None, *report.blocks], report.blocks, strict=False):
            if isinstance(before, blocks.Table) and isinstance(block, blocks.Table | blocks.Code):
                console.print()
            _show(console, block)
    echo("\n".join(line.rstrip() for line in shown.get().splitlines()), color=True)


def _text(text: str | blocks.Toned, style: str = "") -> Text:
    if isinstance(text, blocks.Toned):
        return _text(text.text, STYLES[text.tone])
    return Text("\n".join(map(printable, text.split("\n"))), style)


def _show(console: Console, block: blocks.Block) -> None:
    match block:
        case blocks.Heading(text, level, badge):
            heading = _text(text, "bold underline" if level == 2 else "bold")
            console.print(Text.assemble("\n", heading, *(("  ", _text(badge)) if badge else ())))
        case blocks.Paragraph(text, quiet):
            console.print(Padding.indent(_text(text, "dim" * quiet), 2))
        case blocks.Code(text):
            console.print(_text("    " + text.replace("\n", "\n    ")), soft_wrap=True)
        case blocks.Table():
            console.print(Padding.indent(_table(block), 2))
        case blocks.Histogram(label, series) if len(series) == 1:
            (each,) = series.values()
            if sum(map(bool, each.counts)) > 1:
                levels = PLAIN_LEVELS if console.options.ascii_only else LEVELS
                *bars, axis = _histogram(each.first, each.width, each.counts, levels)
                console.print(_text(f"\n  {label}"))
                console.print(Padding.indent(Text("\n".join(bars), "cyan"), 2))
                console.print(Padding.indent(Text(axis, "dim"), 2))


def _table(block: blocks.Table) -> tables.Table:
    table = tables.Table(
        box=box.SIMPLE_HEAD if any(block.header) else None,
        show_header=any(block.header),
        show_edge=False,
        pad_edge=False,
        header_style="dim",
        border_style="dim",
    )
    for name, side in zip_longest(block.header, block.align, fillvalue=""):
        table.add_column(_text(name), justify="right" if side == "r" else "left", overflow="fold")
    for row in block.rows:
        table.add_row(*map(_text, row))
    return table


def _histogram(first: int, width: int, counts: list[int], levels: str) -> list[str]:
    """Upright bars over an axis. Any game at all shows as at least a sliver."""
    steps, thick = len(levels) - 1, min(4, 64 // len(counts))
    heights = [count and max(1, round(count * steps * BAR_ROWS / max(counts))) for count in counts]
    lines = [
        "".join(levels[max(0, min(steps, height - row * steps))] * thick for height in heights)
        for row in reversed(range(BAR_ROWS))
    ]
    labels = [f"{first + i * width:,}" for i in range(len(counts))]
    every = -(-(max(map(len, labels)) + 1) // thick)
    return [*lines, "".join(label.ljust(every * thick) for label in labels[::every])]
