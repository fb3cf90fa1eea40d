"""Turns a component's `sheet`, and a sheet of `links`, into what could have been written inline."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from interpreter.diagnostics import Diagnostic, RulesError, error
from interpreter.limits import Limits
from interpreter.read import cells, files, sheet_files
from interpreter.read.document import bare, inner, put, swap
from interpreter.read.grids import Grid, fill_from_text, header_row, item_name, name_of
from interpreter.read.items import break_component, listed, refuse_unused
from interpreter.read.nodes import Map, Node, Seq, Text

TITLE = "title"
NAME = "name"  # this header marks the names, if they are not in the first column
TOTALS = ("total", "totals", "grand_total", "sum", "summe", "gesamt", "insgesamt", "somme")
MOST_MISTAKES = 20  # in one sheet


class Header(NamedTuple):
    """That of a column of attributes. The tree has no trace of one whose cells are all empty."""

    component: str
    attribute: Text
    part: Text | None
    is_text: bool


def write_in(layer: Map, limits: Limits, headers: list[Header]) -> Iterator[Diagnostic]:
    """Changes the layer and adds to `headers`. A component whose sheet has a mistake is broken."""
    components = layer.map("components")
    tables: dict[str, _Table] = {}
    known: set[str] = set()  # a cell may name an item of any component, also of a later one
    for key, component in list(components.declarations()):
        known.update(*(_inline_items(component.values.get(each)) for each in ("items", "ring")))
        try:
            if reference := component.text("sheet"):
                grid = _grid(reference, key.value, limits)
                tables[key.value] = _Table(grid, component, 1, key.value, known)
                known.update(tables[key.value].item_names())
        except RulesError as problem:
            yield from problem.diagnostics
            break_component(components, key)
    for key, component in list(components.declarations()):
        try:
            if table := tables.get(key.value):
                swap(component, "sheet", Text("items", component.keys["sheet"].span), table.items())
                headers += table.read_headers(key.value)
                yield from refuse_unused(component, table.attributes(), "column")
                yield from _totals(component.map("items"))
            if reference := component.text("links"):
                name = component.string("link", "Link")
                table = _Table(_grid(reference, name, limits), Map(key.span), 2, name, known)
                component.values["links"] = table.links()
                headers += table.read_headers(name)
        except RulesError as problem:
            yield from problem.diagnostics
            break_component(components, key)


def _inline_items(items: Node | None) -> list[str]:
    if isinstance(items, Seq):
        return [each.value for each in items.items if isinstance(each, Text)]
    return [*items.values] if isinstance(items, Map) else []


def _totals(items: Map) -> Iterator[Diagnostic]:
    for name in list(items.keys.values())[-1:]:
        if name.value in TOTALS:
            hint = "if it only adds up the rows above, start this cell with `# `"
            yield Diagnostic(name.span, f"`{name.value}` is read as an item", hint, "warning")


def _grid(reference: Text, component: str, limits: Limits) -> Grid:
    written, worksheet = sheet_files.split(reference)
    source = reference.span.source
    sheet = next((each for each in source.sheets if each.written == written), None)
    if sheet is None:
        hint = "load the rule file from its folder"
        raise error(reference.span, f"the sheet `{written}` did not come with these rules", hint)
    if sheet.trouble:
        raise error(reference.span, *sheet.trouble)
    if len(sheet.data) > limits.file_bytes:
        raise error(reference.span, *files.too_long(f"`{written}`", limits))
    grid = Grid(sheet.name, source)
    if sheet_files.is_workbook(written):
        from interpreter.read.workbooks import fill_from_workbook

        fill_from_workbook(grid, sheet.data, reference, worksheet, component)
    elif sheet.data.startswith((b"PK\3\4", b"\xd0\xcf\x11\xe0")):
        hint = "save it as CSV, or as .xlsx or .ods under that ending"
        raise error(reference.span, f"`{written}` is a workbook, and is named like text", hint)
    else:
        fill_from_text(grid, files.sheet_text(sheet.name, sheet.data))
    if not grid.rows:
        hint = "it needs a row of headers, and under that a row for each item"
        raise error(reference.span, f"`{reference.value.strip()}` is empty", hint)
    return grid


class _Column(NamedTuple):
    number: int
    header: str
    attribute: Text
    part: Text | None  # `wood` in `cost.wood`


class _Table:
    """The first `naming` columns name items. The rest hold attributes."""

    def __init__(self, grid: Grid, component: Map, naming: int, name: str, known: set[str]) -> None:
        self.grid, self.component, self.known = grid, component, known
        self.mistakes: list[Diagnostic] = []
        self.texts, self.steps = (
            [bare(each.value) for each in listed(component, key)] for key in ("texts", "steps")
        )
        named = (*component.map("defaults").values, *self.steps, *self.texts)
        self.spellings = {name_of(each): each for each in named}
        self.top = header_row(grid, {*map(name_of, self.texts + self.steps)}, name)
        self.headers = grid.rows[self.top]
        self.body = [n for n in sorted(grid.rows) if n > self.top and not self._is_note(n)]
        first = min(self.headers)
        if any(first - 1 in grid.rows[number] for number in self.body):
            self.headers = {first - 1: "", **self.headers}  # names need no header
        used = [number for number, text in sorted(self.headers.items()) if text[:1] != "#"]
        if naming == 1 and NAME not in self.spellings:
            used.sort(key=lambda number: name_of(self.headers[number]) != NAME)
        self.naming = used[:naming]
        if len(used) < naming:
            message = "a link needs two columns, for its ends" if used else "no column is in use"
            raise grid.error(self.top, first, message, "headers that start with `#` are left out")
        if not self.body:
            hint = "the first row is for headers; add a row for each item under it"
            raise grid.error(self.top, first, "no row follows the headers", hint)
        self.columns = self._columns(used[naming:])
        self.prose: set[int] = set()
        filled = (cell for number in self.body for cell in grid.rows[number].items())
        self.numbers = Counter[int]()  # how many more cells of each column are numbers than not
        for column, text in filled:
            self.numbers[column] += 1 if text.lstrip("-").isdigit() else -1

    @cached_property
    def of_answers(self) -> set[int]:
        """The columns of `yes` and `no`. It is asked for once all the items are `known`."""
        rows, numbers = [self.grid.rows[n] for n in self.body], (x.number for x in self.columns)
        return {n for n in numbers if cells.are_answers([x[n] for x in rows if n in x], self.known)}

    def _is_note(self, number: int) -> bool:
        row = self.grid.rows[number]
        return bool(re.match(r"#\s", row[min(row)])) and min(row) <= min(self.headers)

    def _columns(self, numbers: list[int]) -> list[_Column]:
        columns: list[_Column] = []
        for number in numbers:
            header = self.grid.text(self.top, number)
            name, part = map(name_of, re.split(r"\.(?=\s*\w)|$", header.value, maxsplit=1))
            if not name.isidentifier():
                hint = "the first row names the columns, and a name starts with a letter"
                raise error(header.span, f"`{header.value}` cannot be a header", hint)
            name = self.spellings.get(name, name)
            for other in columns:
                same = not part or not other.part or other.part.value == part
                if other.attribute.value == name and same:
                    hint = "rename one, or start its header with `#` to leave it out"
                    note = other.attribute.span, "this is the other"
                    message = f"two columns give `{name}`"
                    raise RulesError(Diagnostic(header.span, message, hint, notes=(note,)))
            within = Text(part, header.span) if part else None
            columns.append(_Column(number, header.value, Text(name, header.span), within))
        return columns

    def read_headers(self, component: str) -> Iterator[Header]:
        for each in self.columns:
            yield Header(component, each.attribute, each.part, each.attribute.value in self.texts)

    def attributes(self) -> list[str]:
        return [TITLE, *self._own_title(), *(each.attribute.value for each in self.columns)]

    def _own_title(self) -> list[str]:
        """The first column's header, if that is listed as wording."""
        name = self.spellings.get(name_of(self.headers[self.naming[0]]))
        return [name] if name and name in self.texts else []

    def item_names(self) -> list[str]:
        return [item_name(self.grid.rows[n].get(self.naming[0], "")) for n in self.body]

    def items(self) -> Map:
        items = Map(self.grid.text(self.top, self.naming[0]).span)
        taken = {each.attribute.value for each in self.columns}
        title = self.spellings.get(TITLE, TITLE)
        for (typed,), attributes in self._rows():
            name = Text(item_name(typed.value), typed.span)
            if name.value in items:
                note = items.keys[name.value].span, "this is the other"
                message = f"two rows are called `{name.value}`"
                hint = "rename one; for several copies of a card, add a column with their number"
                self._note(Diagnostic(typed.span, message, hint, notes=(note,)))
                continue
            wording = self._own_title()
            if title not in taken and typed.value != name.value:
                wording.append(title)
                self._list_as_text(title)
            for each in wording:
                put(attributes, Text(each, typed.span), Text(typed.value, typed.span))
            put(items, name, attributes)
        self._finish([each for _, each in items.declarations()])
        return items

    def _list_as_text(self, name: str) -> None:
        if name not in self.texts:
            self.texts.append(name)
            span = self.component.keys["sheet"].span
            names = Seq([*self.component.seq("texts"), Text(name, span)], span)
            put(self.component, self.component.keys.get("texts", Text("texts", span)), names)

    def links(self) -> Seq:
        rows = list(self._rows())
        self._finish([attributes for _, attributes in rows])
        links: list[Node] = [Seq([*ends, attributes], ends[0].span) for ends, attributes in rows]
        return Seq(links, self.grid.text(self.top, self.naming[0]).span)

    def _finish(self, rows: list[Map]) -> None:
        if self.mistakes:
            raise RulesError(*self.mistakes)
        for name in {each.attribute.value for each in self.columns}:
            holders = (*rows, self.component.map("defaults"))
            if any(isinstance(each.values.get(name), Seq) for each in holders):
                for row in rows:
                    if name in row:
                        row.values[name] = cells.as_list(row.values[name])

    def _note(self, *mistakes: Diagnostic) -> None:
        self.mistakes += mistakes
        if len(self.mistakes) >= MOST_MISTAKES:
            raise RulesError(*self.mistakes)

    def _rows(self) -> Iterator[tuple[list[Text], Map]]:
        for number in self.body:
            row = self.grid.rows[number]
            if not any(self.headers.get(column, "#")[:1] != "#" for column in row):
                continue
            try:
                self._refuse_spill(number)
                names = [self._name(number, column) for column in self.naming]
            except RulesError as problem:
                self._note(*problem.diagnostics)
                continue
            attributes = Map(names[0].span)
            for column in self.columns:
                try:
                    if column.number in row and column.number not in self.prose:
                        self._read(number, column, attributes)
                except RulesError as problem:
                    self._note(*problem.diagnostics)
            yield names, attributes

    def _refuse_spill(self, number: int) -> None:
        last = max(self.grid.rows[number])
        if last > self.grid.widths.get(self.top, last):
            hint = "put quotes around a cell that holds the separator, or add a header"
            raise self.grid.error(number, last, "this row has more cells than the headers", hint)

    def _cell(self, number: int, column: int, is_code: bool, advice: str = "") -> Text:
        cell = self.grid.text(number, column, self.headers[column], advice)
        fault = self.grid.faults.get((number, column))
        if fault and (is_code or fault != cells.DATE):
            raise error(cell.span, *fault)
        cells.refuse_accidents(cell, is_code)
        return cell

    def _name(self, number: int, column: int) -> Text:
        cell = self._cell(number, column, True)
        if not cell.value:
            hint = "the first column names the items; fill this cell, or delete the row"
            raise error(cell.span, "this row has no name", hint)
        if not name_of(cell.value):
            raise error(cell.span, "this name has no letter or digit", "put it into words")
        return Text(" ".join(cell.value.split()), cell.span)

    def _read(self, number: int, column: _Column, attributes: Map) -> None:
        name = column.attribute.value
        if name in self.texts or name in self.steps:
            put(attributes, column.attribute, self._cell(number, column.number, name in self.steps))
            return
        hint = cells.PROSE_HINT.format(name)
        if self.naming[1:]:
            hint = "to leave this column out, start its header with `#`"
        advice = "most items have a number here"
        if self.numbers[column.number] <= 0:
            advice = hint = cells.as_item(self.grid.text(number, column.number), name) + hint
        cell = self._cell(number, column.number, True, advice)
        if cell.value.lower() in cells.ANSWERS and column.number in self.of_answers:
            cell = Text(cells.ANSWERS[cell.value.lower()], cell.span)
        named = cells.named_items(cell, self.known)
        if not named and cells.is_prose(cell):
            hint = cells.as_amounts(cell, self.known) or hint
            self.prose.add(column.number)  # one message serves for the whole column
            raise error(cell.span, f"this reads as prose, and `{name}` holds values", hint)
        value = named or cells.value_of(cell)
        if not column.part:
            put(attributes, column.attribute, value)
        elif isinstance(value, Text):
            put(inner(attributes, column.attribute), column.part, value)
        else:
            raise error(cell.span, "one number belongs here", "give each amount its own column")
