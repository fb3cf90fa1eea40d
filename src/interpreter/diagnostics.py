"""Diagnostics are data: a place, a cause and a hint. Every pass reports through them."""

from __future__ import annotations

import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from importlib import import_module
from typing import Any, Literal, NamedTuple

EXCERPT_WIDTH = 160


class Attachment(NamedTuple):
    """A sheet's file: as the rule file writes it, as messages name it, and its bytes."""

    written: str
    name: str
    data: bytes
    trouble: tuple[str, ...] = ()  # why it could not be read, and a hint


@dataclass(frozen=True)
class Source:
    """A file's name as the user gave it, its text with `\\n` line ends, and the sheets it names."""

    name: str
    text: str = field(repr=False)
    sheets: tuple[Attachment, ...] = field(default=(), repr=False)

    @cached_property
    def lines(self) -> list[str]:
        return self.text.split("\n")

    @property
    def cell(self) -> Cell | None:
        return self if isinstance(self, Cell) else None

    @property
    def rule_file(self) -> Source:
        """Itself, or for a cell the file that names its sheet."""
        return self.cell.named_in if self.cell else self


@dataclass(frozen=True, kw_only=True)
class Cell(Source):
    """One cell of a sheet. `name` is the sheet's file, and `text` is the cell's alone."""

    row: int
    column: int
    header: str
    worksheet: str
    named_in: Source
    advice: str = ""  # a further hint for any error in it
    file_line: int = 0  # where its row starts in a text file, since a cell may hold line breaks

    @property
    def address(self) -> str:
        letters, rest = "", self.column
        while rest:
            rest, letter = divmod(rest - 1, 26)
            letters = chr(ord("A") + letter) + letters
        worksheet = f"worksheet {self.worksheet}, " if self.worksheet else ""
        header = f" ({self.header[:60]})" if self.header else ""
        return f"{worksheet}row {self.row}, column {letters}{header}"


class Span(NamedTuple):
    """Some characters on one line. Lines and columns count from 1.

    In a `Cell`, `line` is the row, and `column` counts through all the lines of the cell's text.
    """

    source: Source
    line: int
    column: int
    length: int = 1

    def __str__(self) -> str:
        return "{}:{}:{}".format(*self.place)

    @property
    def place(self) -> tuple[str, int, int]:
        """The file, line and column to tell people. In a sheet, they are those of the cell."""
        cell = self.source.cell
        return self.source.name, self.line, cell.column if cell else self.column

    @property
    def source_line(self) -> str:
        if self.source.cell:
            return self.source.text
        lines = self.source.lines
        return lines[self.line - 1] if 0 < self.line <= len(lines) else ""

    def excerpt(self) -> list[str]:
        """The source line, cut to a window if it is long, over a row of carets."""
        if cell := self.source.cell:
            before = cell.text[: self.column - 1].split("\n")
            inside = Span(Source("", cell.text), len(before), len(before[-1]) + 1, self.length)
            line, carets = (each.partition("|")[2] for each in inside.excerpt())
            which = f", line {inside.line} of the cell" if cell.lines[1:] else ""
            return [f"    in {cell.address}{which}:", f"      |{line}", f"      |{carets}"]
        skip = max(0, self.column - 1 - EXCERPT_WIDTH // 2) if self.column > EXCERPT_WIDTH else 0
        line = self.source_line[skip : skip + EXCERPT_WIDTH].replace("\t", " ")
        start = self.column - 1 - skip
        margin = f"{self.line:>5} | "
        indent = " " * (_width(printable(line[:start])) + max(0, start - len(line)))
        carets = "^" * max(1, _width(printable(line[start : start + self.length])))
        return [margin + line, " " * (len(margin) - 2) + "| " + indent + carets]


class Diagnostic(NamedTuple):
    span: Span
    message: str
    hint: str = ""
    severity: Literal["error", "warning"] = "error"
    notes: tuple[tuple[Span, str], ...] = ()

    def __str__(self) -> str:
        lines = [f"{self.span}: {self.severity}: {self.message}", *self.span.excerpt()]
        for span, label in self.notes:
            lines += [f"    {span}: {label}", *span.excerpt()]
        lines += [f"    hint: {hint}" for hint in self._hints()]
        return "\n".join(printable(line) for line in lines)

    def _hints(self) -> list[str]:
        cell = self.span.source.cell
        advice = cell.advice if cell and self.severity == "error" else ""
        return [hint for hint in dict.fromkeys((self.hint, advice)) if hint]

    def to_json(self) -> dict[str, Any]:
        return {
            **_place(self.span),
            "severity": self.severity,
            "message": self.message,
            "hint": "; ".join(self._hints()),
            "source": self.span.source_line[:1000],
            "notes": [{**_place(span), "message": label} for span, label in self.notes],
        }


class RulesError(Exception):
    """The rules are wrong. `diagnostics` lists every mistake found, in file order."""

    def __init__(self, *diagnostics: Diagnostic) -> None:
        super().__init__(*diagnostics)
        self.diagnostics = in_order(diagnostics)

    def __str__(self) -> str:
        return "\n\n".join(map(str, self.diagnostics))


class Fault(RulesError):
    """A rule went wrong during play. The state is as it was before the move."""


class OptionError(RulesError, ValueError):
    """The caller asked for a file, variant, player count, value or bot that does not exist."""

    def __init__(self, message: str) -> None:
        super().__init__()
        self.args = (message,)

    def __str__(self) -> str:
        return printable(self.args[0])


class MissingExtra(OptionError, ImportError):
    pass


def require(module: str, extra: str) -> Any:
    """Imports a library that comes with an optional extra, or says how to get it."""
    try:
        return import_module(module)
    except ImportError:
        raise MissingExtra(
            f"this needs `{module}`, which is not installed; in a clone of rulesrun, run:"
            f' pip install ".[{extra}]"'
        ) from None


class IllegalMove(ValueError):
    """A move that the rules refuse. The text gives the reason, as far as the mover may know it."""


def error(span: Span, message: str, hint: str = "") -> RulesError:
    return RulesError(Diagnostic(span, message, hint))


def has_errors(diagnostics: Iterable[Diagnostic]) -> bool:
    return any(each.severity == "error" for each in diagnostics)


def in_order(diagnostics: Iterable[Diagnostic]) -> list[Diagnostic]:
    """Sorted by place, without the repeats that checking several variants brings."""
    unique = {(*d.span.place, d.span.column, d.message): d for d in diagnostics}
    return [unique[key] for key in sorted(unique)]


def suggest(name: str, known: Iterable[str], otherwise: str = "") -> str:
    """A hint that names the nearest known name, or else `otherwise`, or else lists them."""
    import difflib

    names = {each.casefold(): each for each in known}
    for near in difflib.get_close_matches(name.casefold()[:80], list(names)[:5000], n=1):
        return f"did you mean `{names[near]}`?"
    if otherwise or not names:
        return otherwise or "there are none to choose from"
    shown = ", ".join(f"`{each}`" for each in list(names.values())[:24])
    return f"choose from {shown}" + (", ..." if len(names) > 24 else "")


def printable(text: str) -> str:
    """One line of a user's text, with whatever could steer a terminal spelt out."""
    if text.isprintable():
        return text
    return "".join(
        c.encode("unicode_escape").decode()
        if unicodedata.category(c) in ("Cc", "Cs", "Zl", "Zp")
        or "\u202a" <= c <= "\u202e"
        or "\u2066" <= c <= "\u2069"
        else c
        for c in text
    )


def _width(text: str) -> int:
    return sum(
        0 if unicodedata.combining(c) else 2 if unicodedata.east_asian_width(c) in "WF" else 1
        for c in text
    )


def _place(span: Span) -> dict[str, Any]:
    place: dict[str, Any] = dict(zip(("file", "line", "column"), span.place, strict=True))
    if cell := span.source.cell:
        place["cell"] = cell.address
    return place
