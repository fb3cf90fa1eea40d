"""A worksheet of an .xlsx or .ods file as a grid of text.

python-calamine reads the values. But it sets aside memory for the whole rectangle that they span,
and gives a failed or unsaved formula as an empty cell. So the XML is looked through first, for the
sizes, for such formulas and for merged cells.
"""

from __future__ import annotations

import datetime
import io
import posixpath
import re
import zipfile
import zlib
from collections.abc import Callable
from xml.parsers import expat

from python_calamine import CalamineError, CalamineWorkbook

from interpreter.diagnostics import error, suggest
from interpreter.read import cells
from interpreter.read.grids import Grid, name_of
from interpreter.read.nodes import Text

MOST_UNPACKED = 32 * 1024 * 1024  # bytes, without pictures
MOST_ELEMENTS = 1_000_000  # of XML
MOST_AREA = 5_000_000  # cells within the outermost filled ones, in all worksheets of an .ods file
MERGED = "this cell is merged with the one above", "split them, and fill in each"
UNSAVED = (
    "this formula has no saved value",
    "open the workbook in a spreadsheet program, and save it again",
)
_PICTURE = re.compile(r"(?i)\.(png|jpe?g|gif|bmp|tiff?|emf|wmf|svg|webp)$")
_DAMAGE = (CalamineError, zipfile.BadZipFile, zlib.error, expat.ExpatError, EOFError, OSError)
_ODDITIES = (LookupError, ValueError, OverflowError, RuntimeError)  # of a damaged archive

Attributes = dict[str, str]


class _TooLarge(Exception):
    pass


def fill_from_workbook(
    grid: Grid, data: bytes, reference: Text, worksheet: str, component: str
) -> None:
    try:
        surveys = _survey(zipfile.ZipFile(io.BytesIO(data)))
        grid.worksheet = _chosen(surveys, reference, worksheet, component)
        survey = surveys[grid.worksheet]
        grid.check_size(*survey.lowest, survey.filled)
        grid.check_size(*survey.rightmost, 0)
        if sum(each.characters for each in surveys.values()) > MOST_UNPACKED:
            raise _TooLarge(f"holds more than {MOST_UNPACKED:,} characters")
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheet = book.get_sheet_by_name(grid.worksheet, load_merged_cells=False)
        top, left = sheet.start or (0, 0)
        for row, values in enumerate(sheet.to_python(), top + 1):
            for column, value in enumerate(values, left + 1):
                if value != "" and (text := _text(value)):
                    grid.put(row, column, text)
                    if isinstance(value, datetime.date | datetime.time | datetime.timedelta):
                        grid.faults[row, column] = cells.DATE
    except _TooLarge as problem:
        hint = "this limit is fixed; copy the worksheet's values into a workbook of their own"
        raise error(reference.span, f"this workbook {problem}", hint) from None
    except (*_DAMAGE, *_ODDITIES):
        message = "this file is no workbook, or it is damaged or has a password"
        hint = "open it in a spreadsheet program, and save it as .xlsx, .ods or .csv"
        raise error(reference.span, message, hint) from None
    for place, fault in survey.faults.items():
        if fault == MERGED and place[1] not in grid.rows.get(place[0] - 1, {}):
            continue
        grid.put(*place, grid.rows.get(place[0], {}).get(place[1], "=..."))
        grid.faults[place] = fault


def _text(value: object) -> str:
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, float):
        return f"{value:.15g}"  # as many digits as a spreadsheet shows
    return str(value).strip()


def _chosen(surveys: dict[str, _Survey], reference: Text, wanted: str, component: str) -> str:
    filled = [name for name, survey in surveys.items() if survey.filled]
    if wanted in surveys:
        return wanted
    if not wanted and len(filled) < 2:
        return [*filled, *surveys][0]
    sought = name_of(wanted or component)
    for spelling in (sought,) if wanted else (sought, f"{sought}s"):
        for name in surveys if wanted else filled:
            if name_of(name) == spelling:
                return name
    if wanted:
        message = f"this workbook has no worksheet `{wanted}`"
        raise error(reference.span, message, suggest(wanted, surveys))
    names = ", ".join(f"`{name}`" for name in filled[:24])
    hint = f"pick one, as in `{reference.value.strip()}#{filled[0]}`"
    raise error(reference.span, f"this workbook has several worksheets: {names}", hint)


class _Survey:
    """How far one worksheet's filled cells reach, and those that cannot be trusted."""

    def __init__(self) -> None:
        self.filled = self.characters = 0
        self.lowest = self.rightmost = (0, 0)
        self.faults: dict[tuple[int, int], tuple[str, str]] = {}

    def note(self, row: int, column: int, rows: int = 1, columns: int = 1) -> None:
        corner = row + rows - 1, column + columns - 1
        self.filled += rows * columns
        self.lowest = max(self.lowest, corner)
        self.rightmost = max(self.rightmost, corner, key=lambda place: place[1])


class _Archive:
    def __init__(self, file: zipfile.ZipFile) -> None:
        self.file, self.elements = file, 0
        self.names = {name.lower().replace("\\", "/"): name for name in file.namelist()}

    def scan(
        self,
        name: str,
        start: Callable[[str, Attributes], None],
        text: Callable[[str], None] | None = None,
    ) -> None:
        """Tags come without their prefixes."""

        def started(tag: str, attributes: Attributes) -> None:
            self.elements += 1
            if self.elements > MOST_ELEMENTS:
                raise _TooLarge(f"has more than {MOST_ELEMENTS:,} parts, counting empty cells")
            start(tag.rpartition(":")[2], attributes)

        def refuse(*_: object) -> None:
            raise ValueError

        parser = expat.ParserCreate()
        parser.buffer_text = True
        parser.StartElementHandler, parser.CharacterDataHandler = started, text
        parser.StartDoctypeDeclHandler = refuse
        parser.Parse(self.file.read(self.names[name.lower()]), True)

    def all(self, name: str, wanted: str) -> list[Attributes]:
        found: list[Attributes] = []
        self.scan(name, lambda tag, each: found.append(each) if tag == wanted else None)
        return [{k.rpartition(":")[2]: v for k, v in each.items()} for each in found]


def _survey(file: zipfile.ZipFile) -> dict[str, _Survey]:
    size = sum(each.file_size for each in file.infolist() if not _PICTURE.search(each.filename))
    if size > MOST_UNPACKED:
        raise _TooLarge(f"unpacks to more than {MOST_UNPACKED:,} bytes")
    archive = _Archive(file)
    if not any(name.startswith("xl/") for name in archive.names):
        return _Ods(archive).surveys
    lengths = _shared_lengths(archive)
    relations = archive.all("xl/_rels/workbook.xml.rels", "Relationship")
    parts = {each["Id"]: posixpath.join("/xl", each["Target"])[1:] for each in relations}
    return {
        each["name"]: _Xlsx(archive, parts[each["id"]], lengths).survey
        for each in archive.all("xl/workbook.xml", "sheet")
    }


def _shared_lengths(archive: _Archive) -> list[int]:
    """A text is stored once, however many cells hold it."""
    lengths = [0]

    def start(tag: str, attributes: Attributes) -> None:
        if tag == "si":
            lengths.append(0)
        elif int(attributes.get("uniqueCount", 0)) > MOST_ELEMENTS:
            raise _TooLarge(f"has more than {MOST_ELEMENTS:,} texts")

    def text(more: str) -> None:
        lengths[-1] += len(more)

    if "xl/sharedstrings.xml" in archive.names:
        archive.scan("xl/sharedstrings.xml", start, text)
    return lengths[1:]


def _place(address: str) -> tuple[int, int]:
    """`C4` is row 4, column 3."""
    letters = address.rstrip("0123456789")
    column = sum((ord(c) - 64) * 26**power for power, c in enumerate(letters.upper()[:-9:-1]))
    return int(address[len(letters) :]), column


class _Xlsx:
    def __init__(self, archive: _Archive, part: str, lengths: list[int]) -> None:
        self.survey, self.lengths = _Survey(), lengths
        self.row, self.column, self.kind, self.tag = 0, 0, "", ""
        archive.scan(part, self.start, self.text)

    def start(self, tag: str, attributes: Attributes) -> None:
        self.tag = tag
        if tag == "row":
            self.row, self.column = int(attributes.get("r", self.row + 1)), 0
        elif tag == "c":
            self.column, self.kind = self.column + 1, attributes.get("t", "")
            if "r" in attributes:
                self.row, self.column = _place(attributes["r"])
        elif tag == "mergeCell":
            (top, left), *rest = map(_place, attributes["ref"].split(":"))
            if rest and rest[0][0] > top:
                self.survey.faults[top + 1, left] = MERGED
        elif tag in ("v", "is"):
            self.survey.note(self.row, self.column)
            if self.kind == "e":
                self.survey.faults[self.row, self.column] = cells.FAILED
        elif tag == "f" and self.kind != "str" and self.column:  # a text may be empty
            self.survey.faults[self.row, self.column] = UNSAVED

    def text(self, text: str) -> None:
        if self.tag == "v" and self.kind == "s" and text.strip():
            self.survey.characters += self.lengths[int(text)]
        if self.tag in ("v", "t") and self.kind != "e":
            self.survey.faults.pop((self.row, self.column), None)


class _Ods:
    """Equal rows and cells are written once, with the number of times that they repeat."""

    def __init__(self, archive: _Archive) -> None:
        self.surveys: dict[str, _Survey] = {}
        self.survey = _Survey()
        self.row = self.column = 1
        self.rows = self.columns = self.area = 0
        archive.scan("content.xml", self.start, self.text)

    def text(self, text: str) -> None:
        self.survey.characters += len(text) * self.rows * self.columns

    def start(self, tag: str, attributes: Attributes) -> None:
        if tag == "table" and "table:name" in attributes:
            self.survey = self.surveys[attributes["table:name"]] = _Survey()
            self.row, self.rows = 1, 0
        elif tag == "table-row":
            self.row, self.column, self.columns = self.row + self.rows, 1, 0
            self.rows = max(1, int(attributes.get("table:number-rows-repeated", 1)))
        elif tag in ("table-cell", "covered-table-cell"):
            self.column += self.columns
            self.columns = max(1, int(attributes.get("table:number-columns-repeated", 1)))
            self.cell(attributes)
        elif tag == "s":  # a run of spaces
            self.survey.characters += (
                abs(int(attributes.get("text:c", 1))) * self.rows * self.columns
            )

    def cell(self, attributes: Attributes) -> None:
        survey, place = self.survey, (self.row, self.column)
        if attributes.get("calcext:value-type") == "error":
            survey.faults[place] = cells.FAILED
        if int(attributes.get("table:number-rows-spanned", 1)) > 1:
            survey.faults[self.row + 1, self.column] = MERGED
        self.text(attributes.get("office:string-value", ""))
        if any(key.startswith("office:") and "value" in key for key in attributes):
            self.area -= survey.lowest[0] * survey.rightmost[1]
            survey.note(*place, self.rows, self.columns)
            self.area += survey.lowest[0] * survey.rightmost[1]
            if self.area > MOST_AREA:  # all worksheets are read, whichever is wanted
                raise _TooLarge(f"spreads over more than {MOST_AREA:,} cells")
