"""Fills lines of a given width, measured in the terminal's cells, in any script."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import accumulate

from rich.cells import cell_len
from rich.text import Text

# A word with the spaces after it. French sets some punctuation off by a space, yet never breaks it.
WORD = re.compile(r"(?:« )?[^ ]+(?: [!?:;»]+(?![^ .,]))*[^ ]* *| +")


def flowed(
    parts: Iterable[Text], width: int, gap: str = "  ", lead: Text | None = None
) -> list[Text]:
    """Fills lines with whole parts. The lines after the first hang under the end of `lead`.

    A part that is too long for any line is broken up.
    """
    lead = lead or Text()
    indent = min(lead.cell_len, width // 3)
    lines = wrapped(lead, width) if lead.cell_len > width else [lead.copy()]
    fresh = True
    for part in parts:
        for piece in wrapped(part, width - indent) if part.cell_len > width - indent else [part]:
            crowded = lines[-1].cell_len + (0 if fresh else len(gap)) + piece.cell_len > width
            if crowded:
                lines.append(Text(" " * indent))
            elif not fresh:
                lines[-1].append(gap)
            lines[-1].append(piece)
            fresh = False
    return lines


def wrapped(line: Text, width: int, lead: Text | None = None) -> list[Text]:
    """Running text, broken where its script allows. Later lines hang under the end of `lead`."""
    if not line.plain.strip():
        return [lead.copy() if lead else Text()]
    lead = lead or Text()
    room = max(2, width - lead.cell_len)
    rows = [""]
    for unit in _units(line.plain, room):
        if rows[-1].strip() and cell_len(rows[-1] + unit.rstrip(" ")) > room:
            rows.append("")
        rows[-1] += unit
    pieces = line.divide(accumulate(map(len, rows[:-1])))
    lines = [
        Text.assemble(" " * lead.cell_len if n else lead, each) for n, each in enumerate(pieces)
    ]
    for each in lines:
        each.rstrip()
    return lines


def tail(typed: str, width: int) -> str:
    """As much of the end as fits."""
    return next(typed[at:] for at in range(len(typed) + 1) if cell_len(typed[at:]) <= width)


def _units(plain: str, room: int) -> Iterator[str]:
    """The pieces that stay together, none wider than `room`."""
    for word in WORD.findall(plain):
        has_wide = cell_len(word) > len(word)
        for unit in _unspaced(word) if has_wide or cell_len(word.rstrip(" ")) > room else [word]:
            if cell_len(unit.rstrip(" ")) <= room:
                yield unit
            else:  # Thai would need a dictionary, and some words are just too long
                yield from _letters(unit)


@lru_cache(maxsize=4096)
def _unspaced(word: str) -> tuple[str, ...]:
    """By Unicode's line breaking rules, which keep `。` and `」` from the start of a line."""
    from uniseg.linebreak import line_break_units  # type: ignore[import-untyped]

    return tuple(line_break_units(word))


@lru_cache(maxsize=256)
def _letters(word: str) -> tuple[str, ...]:
    """Each with its marks."""
    from uniseg.graphemecluster import grapheme_clusters  # type: ignore[import-untyped]

    return tuple(grapheme_clusters(word))
