"""Writes a document for a terminal. It draws histograms; tables hold the other charts' figures."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import zip_longest
from typing import assert_never

from rich import box
from rich.cells import cell_len
from rich.console import Console, RenderableType
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from interpreter.diagnostics import printable
from interpreter.report import blocks as b
from interpreter.report.sentences import say
from interpreter.wording import Phrases

STYLES = {"good": "green", "bad": "bold red", "unsure": "yellow", "quiet": "dim", "typed": "dim"}
BAR_ROWS = 4
LEVELS, PLAIN_LEVELS = " ▁▂▃▄▅▆▇█", " ...::::#"

# A line may end after spaces, and between two characters of a script that has none, unless that
# would part a bracket or a stop from its word.
_WIDE = "\u2e80-\u9fff\uf900-\ufaff\uff00-\uff60\U00020000-\U0003ffff"
_OPENS, _CLOSES = "(（「『【《〈“", ")）」』】》〉”、。，．：；！？・ー々ゃゅょっャュョッ.,:;!?%"
_BREAK = re.compile(f"(?<= )(?! )|(?:(?<=[{_WIDE}])|(?=[{_WIDE}]))(?<![{_OPENS}])(?![ {_CLOSES}])")


def write(document: b.Document, console: Console) -> str:
    """As wide as `console`, and in the colours and characters that it has."""
    with console.capture() as shown:
        lead = _text(document.answer or document.title, "bold")
        console.print(_hanging(lead, console.width), soft_wrap=True)
        if document.answer:
            setting = _text(f"{document.title} - {document.setting}", "dim")
            console.print(_hanging(setting, console.width), soft_wrap=True)
        for paragraph in document.opening:
            console.print(_hanging(_prose(paragraph), console.width), soft_wrap=True)
        for part in _blocks(document.blocks, console, document.words):
            console.print(part, soft_wrap=isinstance(part, Text))
    return "\n".join(line.rstrip() for line in shown.get().splitlines())


def _text(text: str | b.Toned | b.Emphasis, style: str = "") -> Text:
    if isinstance(text, b.Toned):
        return _text(text.text, STYLES[text.tone])
    if isinstance(text, b.Emphasis):
        return _text(text.text, "cyan")
    return Text("\n".join(map(printable, text.split("\n"))), style)


def _prose(prose: b.Prose, style: str = "") -> Text:
    return Text.assemble(*map(_text, b.runs(prose)), style=style)


def _hanging(text: Text, width: int, marker: str = "") -> Text:
    """Filled with whole words. The lines after the first hang under the end of `marker`."""
    lines, indent = [Text(marker)], min(len(marker), width // 3)
    for number, given in enumerate(text.split("\n", allow_blank=True)):
        if number:
            lines.append(Text(" " * indent))
        for word in given.divide(found.start() for found in _BREAK.finditer(given.plain)):
            used = lines[-1].cell_len
            if used > indent and used + cell_len(word.plain.rstrip(" ")) > width:
                lines.append(Text(" " * indent))
            lines[-1].append(word)
    return Text("\n").join(lines)


def _blocks(
    blocks: Sequence[b.Block], console: Console, words: Phrases
) -> Iterator[RenderableType]:
    for before, block in zip([None, *blocks], blocks, strict=False):
        is_spaced = isinstance(block, b.Heading | b.Entry | b.Beside | b.Chart)
        if isinstance(before, b.Tabular | b.Beside) and not is_spaced:
            yield Text()
        yield from _block(block, console, words)


def _block(block: b.Block, console: Console, words: Phrases) -> Iterator[RenderableType]:
    match block:
        case b.Heading(text, level, badge, ruled):
            heading = _text(text, "bold underline" if level == 2 and not ruled else "bold")
            yield Text()
            badged = Text.assemble(heading, *(("  ", _text(badge)) if badge else ()))
            yield _hanging(badged, console.width)
            if ruled:
                yield Text("=" * min(heading.cell_len, console.width))
        case b.Paragraph(prose, quiet):
            yield _hanging(_prose(prose, "dim" if quiet else ""), console.width, "  ")
        case b.Entry(title, lead, cite):
            name = _text(
                say(words, "entry_title", title=title) if title and lead else title, "bold"
            )
            yield Text()
            if head := Text(" ").join(filter(None, [name, _text(lead), _text(cite, "dim")])):
                yield _hanging(head, console.width)
        case b.Bullets(points):
            for depth, prose in points:
                yield _hanging(_prose(prose), console.width, "  " * depth + "  - ")
        case b.Note(prose):
            yield _hanging(_prose(prose, "yellow"), console.width, "  ! ")
        case b.Drawing(coloured=Text() as coloured):
            yield Text("\n").join(Text("    ") + x for x in coloured.split(allow_blank=True))
        case b.Code(text) | b.Drawing(text):
            yield _text("    " + text.replace("\n", "\n    "))
        case b.Tabular():
            yield Padding.indent(_table(block), 2)
        case b.Histogram(label, series):
            each, *others = series.values()
            if not others and sum(map(bool, each.counts)) > 1:
                levels = PLAIN_LEVELS if console.options.ascii_only else LEVELS
                starts = (each.first + i * each.width for i in range(len(each.counts)))
                *bars, axis = _histogram([*map(words.number, starts)], each.counts, levels)
                yield _text(f"\n  {label}")
                yield Padding.indent(Text("\n".join(bars), "cyan"), 2)
                yield Padding.indent(Text(axis, "dim"), 2)
        case b.Beside(left, right):
            yield from _blocks([*left, *right], console, words)
        case b.Bars() | b.Sweep() | b.Effects():
            pass
        case _:
            assert_never(block)


def _table(block: b.Tabular) -> Table:
    table = Table(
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


def _histogram(labels: list[str], counts: list[int], levels: str) -> list[str]:
    """Upright bars over an axis. Any game at all shows as at least a sliver."""
    steps, thick = len(levels) - 1, min(4, 64 // len(counts))
    heights = [count and max(1, round(count * steps * BAR_ROWS / max(counts))) for count in counts]
    lines = [
        "".join(levels[max(0, min(steps, height - row * steps))] * thick for height in heights)
        for row in reversed(range(BAR_ROWS))
    ]
    every = -(-(max(map(len, labels)) + 1) // thick)
    return [*lines, "".join(label.ljust(every * thick) for label in labels[::every])]
