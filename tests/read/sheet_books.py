"""Small games and workbooks for the tests of sheets."""

import csv
import io
import zipfile

from interpreter.read import read_rules
from interpreter.read.nodes import plain


def write_game(folder, component, rest="", **sheets):
    """`cards_csv=...` is written as cards.csv."""
    for name, data in sheets.items():
        data = data.encode() if isinstance(data, str) else data
        (folder / ".".join(name.rsplit("_", 1))).write_bytes(data)
    text = f"format: 1\nplayers: 1\ncomponents:\n  Card: {component}\n{rest}\nflow: win Player(1)\n"
    (folder / "game.yaml").write_text(text, "utf-8")
    return folder / "game.yaml"


def resolved(path, *variants):
    rules = read_rules(path)
    document, merging = rules.resolve(variants)
    return plain(document.map("components")), [*rules.diagnostics, *merging]


def components(path, *variants):
    found, mistakes = resolved(path, *variants)
    assert mistakes == []
    return found


def as_text(rows, separator=",", **style):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, **style).writerows(rows)
    return text.getvalue()


def xlsx(change=None, **worksheets):
    import openpyxl

    book, data = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for name, rows in worksheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    if change:
        change(sheet)
    book.save(data)
    return data.getvalue()


def ods(**worksheets):
    from odf import opendocument, table, text

    book, data = opendocument.OpenDocumentSpreadsheet(), io.BytesIO()
    for name, rows in worksheets.items():
        book.spreadsheet.addElement(sheet := table.Table(name=name))
        for values in rows:
            sheet.addElement(row := table.TableRow())
            for value in values or [None]:
                if value is None:
                    cell = table.TableCell()
                elif isinstance(value, bool):
                    cell = table.TableCell(valuetype="boolean", booleanvalue=value)
                elif isinstance(value, str):
                    cell = table.TableCell(valuetype="string")
                    for line in value.split("\n"):
                        cell.addElement(text.P(text=line))
                else:
                    cell = table.TableCell(valuetype="float", value=value)
                row.addElement(cell)
    book.write(data)
    return data.getvalue()


def patched(book, old, new):
    """The same workbook, with some of its XML replaced."""
    data, found = io.BytesIO(), False
    with (
        zipfile.ZipFile(io.BytesIO(book)) as before,
        zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as after,
    ):
        for name in before.namelist():
            found |= old in before.read(name)
            after.writestr(name, before.read(name).replace(old, new))
    assert found
    return data.getvalue()
