"""`rulesrun explain`."""

from __future__ import annotations

import re
from collections.abc import Iterator

import click
from rich.text import Text

from interpreter.cli.options import Shared, say, say_json, shared_options
from interpreter.explain import Entry, Sheet, rules_sheet
from interpreter.explain.expressions import NAMED, unmarked
from interpreter.terminal import screen
from interpreter.terminal.looks import joined, text, wrapped

MARKUP = re.compile(r"[\\`*_\[\]<>#|~&$]|^[-+=]|(?<=^\d)[.)]|(?<=^\d\d)[.)]")


@click.command("explain")
@click.argument("file")
@click.option("--markdown", is_flag=True, help="Write the sheet as Markdown.")
@shared_options
def command(shared: Shared, file: str, markdown: bool) -> None:
    """Print the rules in plain words, to hold beside the rulebook."""
    written = rules_sheet(shared.load(file))
    if shared.json:
        sections = [
            {"heading": heading, "entries": [*map(_data, entries)]}
            for heading, entries in written.sections.items()
        ]
        say_json({"title": written.title, "opening": written.opening, "sections": sections})
    elif markdown:
        say("\n".join(_markdown(written)).rstrip())
    else:
        screen.show(_plain(written, screen.width()))


def _data(entry: Entry) -> dict[str, object]:
    steps = [{"depth": each.depth, "text": unmarked(each.text)} for each in entry.steps]
    notes = [*map(unmarked, entry.notes)]
    return {
        "title": entry.title,
        "about": entry.lead,
        "cite": entry.cite,
        "steps": steps,
        "notes": notes,
    }


def _styled(words: str, style: str = "") -> Text:
    parts = enumerate(NAMED.split(words))
    return Text.assemble(*(text(part, "cyan" * (at % 2)) for at, part in parts), style=style)


def _plain(written: Sheet, width: int) -> Iterator[Text]:
    yield from wrapped(text(written.title, "bold"), width)
    for paragraph in written.opening:
        yield from wrapped(_styled(paragraph), width)
    for heading, entries in written.sections.items():
        title = text(heading, "bold")
        yield from (Text(), title, Text("=" * title.cell_len))
        for entry in entries:
            yield Text()
            head = text(entry.title + ":" * bool(entry.title and entry.lead), "bold")
            if head := joined([head, text(entry.lead), text(entry.cite, "dim")]):
                yield from wrapped(head, width)
            for step in entry.steps:
                yield from wrapped(_styled(step.text), width, Text(f"{'  ' * step.depth}  - "))
            for note in entry.notes:
                yield from wrapped(_styled(note, "yellow"), width, Text("  ! "))


def _escaped(words: str) -> str:
    parts = (MARKUP.sub(lambda found: f"\\{found[0]}", part) for part in NAMED.split(words))
    return "".join(f"*{part}*" if at % 2 else part for at, part in enumerate(parts))


def _markdown(written: Sheet) -> Iterator[str]:
    yield f"# {_escaped(written.title)}\n"
    yield from (f"{_escaped(paragraph)}\n" for paragraph in written.opening)
    for heading, entries in written.sections.items():
        yield f"## {_escaped(heading)}\n"
        for entry in entries:
            title = entry.title and f"**{_escaped(entry.title)}**{':' * bool(entry.lead)}"
            if head := " ".join(filter(None, [title, _escaped(entry.lead), _escaped(entry.cite)])):
                yield f"{head}\n"
            yield from (f"{'  ' * step.depth}- {_escaped(step.text)}" for step in entry.steps)
            yield from [""] * bool(entry.steps)
            yield from (f"> {_escaped(note)}\n" for note in entry.notes)
