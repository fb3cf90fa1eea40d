"""A sheet's rows of text, and which of them is the header."""

from __future__ import annotations

import csv
import io
import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import islice

from interpreter.diagnostics import Cell, RulesError, Source, Span, error
from interpreter.read.nodes import Text

MOST_ROWS = 20_000  # empty ones count, unless nothing follows them
MOST_COLUMNS = 256
MOST_CELLS = 200_000  # that are filled
SEPARATORS = ",;\t|"
LOOKED_AT = 50  # rows, to find the separator and the header

Row = dict[int, str]  # the filled cells, by their column from 1
_LINE_BREAK = re.compile("\r\n?|[\v\x85\u2028\u2029]")


@dataclass
class Grid:
    """`rows` has those that are not empty, by the number that a spreadsheet shows."""

    name: str
    named_in: Source
    worksheet: str = ""
    rows: dict[int, Row] = field(default_factory=dict)
    widths: dict[int, int] = field(default_factory=dict)  # with empty cells; not in workbooks
    lines: dict[int, int] = field(default_factory=dict)  # where rows start; not in workbooks
    faults: dict[tuple[int, int], tuple[str, str]] = field(default_factory=dict)
    filled: int = 0

    def add(self, number: int, cells: Iterable[str]) -> None:
        row = {column: text for column, each in enumerate(cells, 1) if (text := each.strip())}
        for column, text in row.items():
            self.put(number, column, text)

    def put(self, row: int, column: int, text: str) -> None:
        text = unicodedata.normalize("NFC", _LINE_BREAK.sub("\n", text))
        self.rows.setdefault(row, {})[column] = text
        self.filled += 1
        self.check_size(row, column, self.filled)

    def check_size(self, row: int, column: int, filled: int) -> None:
        for count, most, what in (
            (row, MOST_ROWS, "rows"),
            (column, MOST_COLUMNS, "columns"),
            (filled, MOST_CELLS, "filled cells"),
        ):
            if count > most:
                hint = "this limit is fixed; delete what lies this far out, or split the sheet"
                raise self.error(row, column, f"a sheet may have at most {most:,} {what}", hint)

    def text(self, row: int, column: int, header: str = "", advice: str = "") -> Text:
        value = self.rows.get(row, {}).get(column, "")
        cell = Cell(
            self.name,
            value,
            row=row,
            column=column,
            header=header,
            worksheet=self.worksheet,
            named_in=self.named_in,
            advice=advice,
            file_line=self.lines.get(row, 0),
        )
        return Text(value, Span(cell, row, 1, max(1, len(value))))

    def error(self, row: int, column: int, message: str, hint: str) -> RulesError:
        return error(self.text(row, column).span, message, hint)


def name_of(typed: str) -> str:
    """In lower case, with `_` for spaces and hyphens, and without other punctuation."""
    spaced = re.sub(r"[\s/\u2010-\u2015-]", " ", typed.lower().replace("i\u0307", "i"))
    words = "".join(c for c in spaced if c == " " or f"a{c}".isidentifier()).split()
    return unicodedata.normalize("NFC", "_".join(words))


def item_name(typed: str) -> str:
    name = name_of(typed)
    return name if name.isidentifier() or re.fullmatch("[0-9]+", name) else f"_{name}"


def separator_of(text: str) -> tuple[str, int]:
    """With where the rows start: a first line such as `sep=;` is no row, as in Excel."""
    if stated := re.match(r'(?i)"?sep=(.)"?[,;\t ]*\n', text):
        return stated[1], stated.end()
    return max(SEPARATORS, key=lambda each: _fit(text, each)), 0


def fill_from_text(grid: Grid, text: str) -> None:
    separator, start = separator_of(text)
    text = text[start:]
    if separator not in SEPARATORS:
        hint = "separate the cells by commas, semicolons or tabs"
        raise grid.error(1, 1, f"`{separator}` cannot separate cells", hint)
    number, grid.lines[1] = 0, 2 if start else 1
    try:
        for number, cells in enumerate(_rows(text.rstrip(f"\n {separator}"), separator, True), 1):
            grid.check_size(number, 1, 0)
            grid.lines[number + 1] = grid.lines[number] + 1 + "".join(cells).count("\n")
            grid.add(number, cells)
            if number in grid.rows:
                grid.widths[number] = len(cells)
    except csv.Error as problem:
        if "limit" in str(problem):
            message = f"a cell in this row has more than {csv.field_size_limit():,} characters"
        elif "end of data" in str(problem):
            message = "a quote that opens a cell in this row is never closed"
        else:
            message = "a cell in this row goes on after its closing quote"
        hint = 'put quotes around the whole cell, and write "" for a quote inside it'
        raise grid.error(number + 1, 1, message, hint) from None


def _rows(text: str, separator: str, strict: bool = False) -> Iterator[list[str]]:
    return csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=strict)


def _fit(text: str, separator: str) -> tuple[int, int]:
    """How many rows it splits after a clean first cell, and how many come out equally long.

    `csv.Sniffer` is misled by titles, and by the commas of lists and prose.
    """
    sample = _rows(text[: csv.field_size_limit()], separator)
    rows = [row for row in islice(filter(any, sample), LOOKED_AT) if row[1:]]
    clean = sum(not set(row[0]) & set(SEPARATORS) for row in rows)
    return clean, max(Counter(map(len, rows)).values(), default=0)


def header_row(grid: Grid, listed: Collection[str], component: str) -> int:
    """The first row that has a `listed` header. What stands above it is a title.

    If none has, a title is a row of one cell. It may have more, if it is shorter than the table
    and either cannot be a header or has an empty row under it.
    """
    top = {number: grid.rows[number] for number in sorted(grid.rows)[:LOOKED_AT]}
    longest = max(map(len, top.values()))
    for number, row in top.items():
        if len(row) > 1 and any(name_of(x) in listed for x in row.values()):
            return number
    if longest == 1:
        usual = ("name", name_of(component))
        return next((n for n in islice(top, 3) if name_of(*top[n].values()) in usual), min(top))
    second = max(map(max, top.values())) if longest == 2 else 0  # names may go without a header
    wide = [number for number, row in top.items() if len(row) > 1 or second in row]
    for number in wide:
        if _can_head(top[number]) and (len(top[number]) == longest or number + 1 in top):
            return number
        if len(top[number]) == longest:
            break
    return wide[0]


def _can_head(row: Row) -> bool:
    return all(text[0] == "#" or name_of(text).isidentifier() for text in row.values())
