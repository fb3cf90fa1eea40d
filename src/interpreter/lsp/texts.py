"""The files as the editor has them at one moment, and where a span lies in them."""

from __future__ import annotations

import os
import re
import unicodedata
from bisect import bisect_right
from collections.abc import Mapping
from contextlib import AbstractContextManager, suppress
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

from lsprotocol import types as lsp
from pygls.uris import from_fs_path, to_fs_path
from pygls.workspace import PositionCodec

from interpreter.diagnostics import Cell, RulesError, Span
from interpreter.limits import DEFAULT_LIMITS, give_way
from interpreter.read import files, sheet_files
from interpreter.read.grids import item_name, separator_of

_ESCAPE = r"\\(?:x[0-9a-fA-F]{2}|u[0-9a-fA-F]{4}|U00(?:0[0-9a-fA-F]|10)[0-9a-fA-F]{4})"
_PIECE = re.compile(rf"{_ESCAPE}|.")


class Place(NamedTuple):
    """Some characters on one line of the file with that real path. All count from 0.

    In a workbook, `line` and `start` are those of the cell.
    """

    path: str
    line: int
    start: int
    end: int

    def __str__(self) -> str:
        return f"{os.path.basename(self.path)}:{self.line + 1}"


Edits = dict[Place, str]


class Open(NamedTuple):
    uri: str
    text: str
    version: int | None = None


def path_of(uri: str) -> str:
    """A text that has never been saved is taken to lie in the current folder."""
    path = to_fs_path(uri) if uri.startswith("file:") else None
    return os.path.realpath(path or re.sub(r"\W", "_", uri))


def is_word(character: str) -> bool:
    return bool(character) and f"a{character}".isidentifier()


class Texts:
    def __init__(self, opened: Mapping[str, Open], codec: PositionCodec) -> None:
        self.open, self.codec = opened, codec
        self._lines: dict[str, list[str]] = {}
        self._paths: dict[str, str] = {}
        self._cells: dict[str, tuple[str, list[int], dict[tuple[int, int], int]]] = {}

    def changed(self, texts: Mapping[str, str]) -> Texts:
        new = {path: Open(self.uri(path), text) for path, text in texts.items()}
        return Texts({**self.open, **new}, self.codec)

    def edited(self, edits: Edits) -> Texts:
        lines = {path: [*self.lines(path)] for path in {place.path for place in edits}}
        for (path, number, start, end), text in sorted(edits.items(), reverse=True):
            lines[path][number] = lines[path][number][:start] + text + lines[path][number][end:]
        return self.changed({path: "\n".join(each) for path, each in lines.items()})

    def reading(self) -> AbstractContextManager[None]:
        return files.with_unsaved({path: each.text for path, each in self.open.items()})

    def uri(self, path: str) -> str:
        return self.open[path].uri if path in self.open else from_fs_path(path) or path

    def lines(self, path: str) -> list[str]:
        """None of a file that cannot be read."""
        give_way()  # all work on a text comes by here often
        if path not in self._lines:
            self._lines[path] = re.split(r"\r\n?|\n", self._text(path))
        return self._lines[path]

    def _text(self, path: str) -> str:
        if path in self.open:
            return self.open[path].text.removeprefix("\ufeff")
        try:
            data = files.load_bytes(Path(path), DEFAULT_LIMITS)
            if path.lower().endswith(sheet_files.SUFFIXES):
                return files.sheet_text(path, data)
            return files.source_of(path, data, DEFAULT_LIMITS).text
        except (OSError, RulesError):
            return ""

    def newline(self, path: str) -> str:
        with suppress(OSError):
            opened = self.open.get(path)
            data = opened.text.encode(errors="replace") if opened else Path(path).read_bytes()
            return "\r\n" if b"\r" in data else "\n"
        return "\n"

    def line(self, path: str, number: int) -> str:
        lines = self.lines(path)
        return lines[number] if 0 <= number < len(lines) else ""

    def at(self, place: Place) -> str:
        return self.line(place.path, place.line)[place.start : place.end]

    def path(self, name: str) -> str:
        if name not in self._paths:
            self._paths[name] = os.path.realpath(name)
        return self._paths[name]

    def place(self, span: Span) -> Place:
        """To the end of its last word, which escapes and loose accents make longer in the file."""
        path, number, start = self._start(span)
        line = self.line(path, number)
        end = start + span.length
        if "\\" in line or not unicodedata.is_normalized("NFC", line):
            for piece in _PIECE.finditer(line, start):
                inside = is_word(line[end - 1 : end]) and is_word(_unescaped(piece[0]))
                if piece.start() < end < piece.end() or (piece.start() == end and inside):
                    end = piece.end()
        if sheet_files.is_workbook(path):
            return Place(path, number, start, end)
        return Place(path, number, min(start, len(line)), min(end, len(line)))

    def word(self, span: Span, name: str) -> Place | None:
        """Where the name is spelt that starts at this span. None if it is not written there."""
        path, number, start = self._start(span)
        if sheet_files.is_workbook(path):
            return Place(path, number, start, start + 1)
        line = self.line(path, number)
        start += line[start : start + 1] in ("'", '"')
        end = start + len(name)
        if line.startswith(name, start) and not is_word(_first(line, end)):
            return Place(path, number, start, end)
        if cell := span.source.cell:
            last, end = self._in_cell(path, cell, len(cell.text))
            found = _as_typed(line[start : end if last == number else None], name)
            return found and Place(path, number, start + found[0], start + found[1])
        pieces = _PIECE.finditer(line, start)
        end = next((x.start() for x in pieces if not is_word(_unescaped(x[0]))), len(line))
        is_spelt = unicodedata.normalize("NFC", _unescaped(line[start:end])) == name
        return Place(path, number, start, end) if is_spelt else None

    def _start(self, span: Span) -> tuple[str, int, int]:
        path, cell = self.path(span.source.name), span.source.cell
        if cell and sheet_files.is_workbook(path):
            return path, cell.row - 1, cell.column - 1
        if cell:
            return path, *self._in_cell(path, cell, span.column - 1)
        return path, span.line - 1, span.column - 1

    def _in_cell(self, path: str, cell: Cell, offset: int) -> tuple[int, int]:
        if path not in self._cells:
            text = "\n".join(lines := self.lines(path))
            starts = [0, *accumulate(len(line) + 1 for line in lines)]
            self._cells[path] = text, starts, _cell_starts(text)
        text, starts, cells = self._cells[path]
        at = cells.get((cell.row, cell.column), 0)
        for character in cell.text[:offset]:
            at += 1 + (character == '"' and text[at : at + 2] == '""')
            while at < len(text) and unicodedata.combining(text[at]):
                at += 1
        number = min(bisect_right(starts, at), len(starts) - 1) - 1
        return number, at - starts[number]

    def range(self, place: Place) -> lsp.Range:
        return lsp.Range(*(self.position(place.path, place.line, at) for at in place[2:]))

    def position(self, path: str, number: int, column: int) -> lsp.Position:
        line = self.line(path, number)
        column += number == 0 and path in self.open and self.open[path].text[:1] == "\ufeff"
        return lsp.Position(number, self.codec.client_num_units(line.ljust(column)[:column]))

    def location(self, place: Place) -> lsp.Location:
        return lsp.Location(self.uri(place.path), self.range(place))

    def cursor(self, path: str, position: lsp.Position) -> Place:
        units = accumulate(map(self.codec.client_num_units, self.line(path, position.line)))
        column = sum(each <= position.character for each in units)
        return Place(path, position.line, column, column)


def _unescaped(text: str) -> str:
    return re.sub(_ESCAPE, lambda escape: chr(int(escape[0][2:], 16)), text)


def _first(line: str, at: int) -> str:
    return _unescaped(line[at : at + 10])[:1]


def _as_typed(rest: str, name: str) -> tuple[int, int] | None:
    """A cell may say `King's Court` for `kings_court`, and has two names in `Cost.Wood`."""
    rest = rest[: 4 * len(name) + 100]
    ends = [
        n + 1 for n, each in enumerate(rest) if is_word(each) and not is_word(rest[n + 1 :][:1])
    ]
    for start in (0, *(dot.end() for dot in re.finditer(r"\.\s*", rest))):
        for end in ends:
            if item_name(unicodedata.normalize("NFC", rest[start:end])) == item_name(name):
                return start, end
    return None


def _cell_starts(text: str) -> dict[tuple[int, int], int]:
    """Where each cell's own text starts, by its row and column. `csv` does not tell."""
    separator, at = separator_of(text)
    mark = re.escape(separator)
    cell = re.compile(rf' *(?:"\s*()(?:[^"]|"")*")?[^\S{mark}\n]*()[^{mark}\n]*(\n|{mark}|\Z)')
    starts, row, column = {}, 1, 1
    while at < len(text) and (found := cell.match(text, at)):
        starts[row, column] = found.start(2 if found[1] is None else 1)
        row, column = (row + 1, 1) if found[3] == "\n" else (row, column + 1)
        at = found.end()
    return starts
