"""The document of `rulesrun explain`."""

from __future__ import annotations

from interpreter.explain import Sheet, pieces
from interpreter.report import blocks as b


def document(sheet: Sheet) -> b.Document:
    blocks: list[b.Block] = []
    for heading, entries in sheet.sections.items():
        blocks.append(b.Heading(heading, ruled=True))
        for entry in entries:
            blocks.append(b.Entry(entry.title, entry.lead, entry.cite))
            blocks.append(b.Bullets([(step.depth, _prose(step.text)) for step in entry.steps]))
            blocks += [b.Note(_prose(note)) for note in entry.notes]
    return b.Document(sheet.title, blocks, opening=[*map(_prose, sheet.opening)])


def _prose(text: str) -> b.Prose:
    return [b.Emphasis(piece) if is_name else piece for piece, is_name in pieces(text)]
