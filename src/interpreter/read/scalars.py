"""From a YAML scalar to a `Text` that knows where each of its characters was written."""

from __future__ import annotations

import re
import unicodedata
from dataclasses import dataclass
from typing import Any

from interpreter.diagnostics import Source, Span
from interpreter.read.nodes import Text

Mark = tuple[int, int, int]

# A stretch of a quoted line that runs in step with the value, or one escape.
QUOTED_PIECE = {
    "'": re.compile(r"(?P<escape>'')|[^'\s]+"),
    '"': re.compile(r"(?P<escape>\\(?:x..|u.{4}|U.{8}|.))|[^\\\s]+"),
}
PROPERTIES = re.compile(r"(?:[&!]\S*(?:\s+|$))*(?:#.*)?")


@dataclass(eq=False, slots=True)
class Scalar(Text):
    """A `Text` as the reader made it: `style` is "", a quote, `|` or `>`, and `end` is past it."""

    style: str = ""
    end: tuple[int, int] = (0, 0)

    def rest_of_line(self, most: int = 200) -> str:
        line, column = self.end
        return Span(self.span.source, line, column).source_line[column - 1 : column - 1 + most]


def scalar(source: Source, event: Any) -> Scalar:
    value, style = event.value, event.style or ""
    line, column = event.start_mark.line + 1, event.start_mark.column + 1
    end = (event.end_mark.line + 1, event.end_mark.column + 1)
    if value and (event.anchor or event.tag):
        line, column = _past_properties(source, line, column)
    marks: list[Mark] = []
    span = Span(source, line, column, max(1, end[1] - column))
    if end[0] != line or style in ("|", ">"):
        span = span._replace(length=max(1, len(span.source_line.rstrip()) - column + 1))
    if style in QUOTED_PIECE:
        marks = _quoted_marks(value, style, source, (line, column + 1), end)
    elif style:
        marks = _line_marks(value, source, (line + 1, 1), end)
        if marks:  # The first line of code is a better place to point at than the `|`.
            first = source.lines[marks[0][1] - 1]
            span = Span(source, marks[0][1], marks[0][2], len(first.strip()))
    elif end[0] != line:
        marks = _line_marks(value, source, (line, column), end)
    if not unicodedata.is_normalized("NFC", value):
        value, marks = _composed(Text(value, span, tuple(marks)))
    return Scalar(value, span, tuple(marks), style, end)


def _past_properties(source: Source, line: int, column: int) -> tuple[int, int]:
    """Where the value starts, given that the parser counts its anchor as part of it."""
    while line <= len(source.lines):
        text = source.lines[line - 1]
        at = column - 1 if column > 1 else len(text) - len(text.lstrip())
        found = PROPERTIES.match(text, at)
        if found and found.end() < len(text):
            return line, found.end() + 1
        line, column = line + 1, 1
    return line, column


def _stretches(
    source: Source, start: tuple[int, int], end: tuple[int, int]
) -> list[tuple[int, int, str]]:
    """The line, first column and text of each line from `start` to `end`."""
    found = []
    for line, text in enumerate(source.lines[start[0] - 1 : end[0]], start[0]):
        first = start[1] if line == start[0] else 1
        found.append((line, first, text[first - 1 : end[1] - 1 if line == end[0] else None]))
    return found


def _line_marks(
    value: str, source: Source, start: tuple[int, int], end: tuple[int, int]
) -> list[Mark]:
    marks: list[Mark] = []
    offset = 0
    for line, column, text in _stretches(source, start, end):
        words = text.strip(" \t")
        found = value.find(words, offset) if words else -1
        if found < 0:
            continue
        # Indentation that the value keeps belongs to this line, not to the one before.
        newline = value.rfind("\n", offset, found)
        kept = found - newline - 1 if newline >= 0 else 0 if marks else found
        marks.append((found - kept, line, column + text.index(words) - kept))
        offset = found + len(words)
    return marks


def _quoted_marks(
    value: str, quote: str, source: Source, start: tuple[int, int], end: tuple[int, int]
) -> list[Mark]:
    marks, offset = [(0, *start)], 0
    for line, column, text in _stretches(source, start, (end[0], end[1] - 1)):
        for piece in QUOTED_PIECE[quote].finditer(text):
            if not piece["escape"]:
                offset = max(offset, value.find(piece[0], offset))
            elif not _stands_for_space(piece[0]):
                while value[offset : offset + 1].isspace():
                    offset += 1
            else:
                continue
            at, last = column + piece.start(), marks[-1]
            if (line, at - offset) != (last[1], last[2] - last[0]):
                marks.append((offset, line, at))
            offset += 1 if piece["escape"] else len(piece[0])
    return marks


def _stands_for_space(escape: str) -> bool:
    if len(escape) > 2:
        return chr(int(escape[2:], 16)).isspace()
    return escape[1] in "tnvfrN_LP \t"


def _composed(text: Text) -> tuple[str, list[Mark]]:
    """The value in NFC, with a mark after every character that was composed from several."""
    value = ""
    clusters: list[tuple[int, str]] = []
    for offset, character in enumerate(text.value):
        if clusters and not character.isascii():
            start, before = clusters[-1]
            joined = unicodedata.normalize("NFC", before[-1] + character)
            if len(before) < 32 and (len(joined) == 1 or unicodedata.combining(character)):
                clusters[-1] = (start, unicodedata.normalize("NFC", before + character))
                continue
        clusters.append((offset, unicodedata.normalize("NFC", character)))
    marks: list[Mark] = []
    for offset, cluster in clusters:
        _, line, column, _ = text.locate(offset)
        if not marks or (line, column - len(value)) != (marks[-1][1], marks[-1][2] - marks[-1][0]):
            marks.append((len(value), line, column))
        value += cluster
    return value, marks
