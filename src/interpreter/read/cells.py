"""What a cell that is neither wording nor statements holds: a value, a list or amounts."""

from __future__ import annotations

import re
from collections.abc import Container
from decimal import Decimal

from interpreter.diagnostics import error
from interpreter.read.document import put
from interpreter.read.grids import item_name, name_of
from interpreter.read.nodes import Map, Node, Seq, Text

DATE = (
    "this is a date or a time",
    "a spreadsheet makes one of `1-3` or `1/2`; format the column as text, and type it again",
)
FAILED = "a formula failed here", "mend it in the spreadsheet, and save again"
PROSE_HINT = (
    "if this column is wording, list `{0}` under `texts`; if it holds statements, under `steps`;"
    " to leave it out, start its header with `#`"
)

# As spreadsheets write them into a text file, in their own language.
TRUTHS = {
    **dict.fromkeys(("TRUE", "True", "WAHR", "VRAI", "VERDADERO", "VERO", "WAAR"), "true"),
    **dict.fromkeys(("FALSE", "False", "FALSCH", "FAUX", "FALSO", "ONWAAR"), "false"),
}
# As people type them, in any case. They count only in a column that holds nothing else.
ANSWERS = {
    **dict.fromkeys(("yes", "ja", "oui"), "true"),
    **dict.fromkeys(("no", "nein", "non"), "false"),
}
# These are compiled when first used, which most rule files never need.
_FAILED = r"#[¡¿]?[A-ZÀ-Ý][A-ZÀ-Ý/0]+[!?]|#N/[AD]|#NV|(Err|Fehler): ?5\d\d"
_DATE = (
    r"(\d{4}-\d\d-\d\d|\d\d?([./])\d\d?\2\d{2,4}|\d\d-\d\d-\d{4})([ T][\d:.]+)?|\d\d?:\d\d:\d\d"
    r"|\d\d?(\. ?|-)(Jan|Feb|M[aä]r|Mrz|Apr|Ma[iy]|Ju[nl]|Aug|Sep|O[ck]t|Nov|De[cz])(-\d+)?"
)
_NUMBER = r"[-+−]?\d{1,30}(\.00?|(\.\d{1,30})?[Ee][-+]\d\d)?"
_GROUPED = r"-?[0-9]{1,3}([\s'’][0-9]{3})+|-?[0-9]{1,3}(\.[0-9]{3})+"
_FRACTION = r"[-+]?[0-9]*[.,][0-9]+|[-+]?[0-9.,]+ ?%"
_FILE = r"\.(?i:png|jpe?g|svg|gif|webp|pdf|psd|tiff?)$"
_WORD = r"(?!(?:and|or|not|in|if|else|for)\b)\w+"
_PROSE = rf"\b{_WORD}\s+{_WORD}|\w[.!?]$|\w['’]\w|{_FILE}"
_TITLE = r"\w+(?:(?:\.? +|['’-]|['’] )\w+)*"
_AMOUNT = r"(\w[\w '’-]*):\s*"


def refuse_accidents(cell: Text, is_code: bool = True) -> None:
    """What a spreadsheet leaves in a cell, and nobody meant."""
    if re.fullmatch(_FAILED, cell.value):
        raise error(cell.span, *FAILED)
    if odd := re.search("[\0-\x08\x0b-\x1f\x7f-\x9f]", cell.value):
        message = f"this cell holds the control character U+{ord(odd[0]):04X}"
        raise error(cell.locate(odd.start()), message, "delete it, or type the cell again")
    if is_code and re.fullmatch(_DATE, cell.value):
        raise error(cell.span, *DATE)
    if is_code and cell.value.startswith("="):
        hint = "save the sheet from a spreadsheet, which writes the value, or remove the `=`"
        raise error(cell.span, "this is a formula without its value", hint)


def named_items(cell: Text, items: Container[str]) -> Node | None:
    """The item, or the list of them, that the cell names as people write it: `Black Market`."""
    if not re.search(r"[^\W\d][ '’.-]", cell.value):
        return None
    parts = _split(cell)
    names = [Text(item_name(part.value), part.span) for part in parts]
    if not all(re.fullmatch(_TITLE, part.value) for part in parts):
        return None
    if not names or not all(name.value in items for name in names):
        return None
    return Seq([*names], cell.span) if names[1:] else names[0]


def as_amounts(cell: Text, known: Container[str]) -> str:
    """A hint for amounts that are written as people say them: `2 wood, 1 clay`."""
    parts = [re.fullmatch(r"\s*([0-9]+) +(\w+)\s*", each) for each in re.split("[,+]", cell.value)]
    found = [
        f"{name_of(each[2])}: {each[1]}" for each in parts if each and name_of(each[2]) in known
    ]
    return f"for amounts, write `{', '.join(found)}`" if len(found) == len(parts) else ""


def as_item(cell: Text, attribute: str) -> str:
    """A hint for what may be the name of an item that nobody has declared."""
    if not re.fullmatch(_TITLE, cell.value) or len(cell.value.split()) > 3:
        return ""
    declared = f"{attribute.title().replace('_', '')}: [{item_name(cell.value)}, ...]"
    return f"if it names a thing, declare that under `components`, as in `{declared}`; "


def are_answers(column: list[str], items: Container[str]) -> bool:
    said = {each.lower() for each in column if TRUTHS.get(each, each) not in ("true", "false")}
    return all(each in ANSWERS and each not in items for each in said)


def is_prose(cell: Text) -> bool:
    if re.fullmatch(_GROUPED, cell.value) or re.match(_AMOUNT, cell.value.lstrip("{ ")):
        return "://" in cell.value
    return bool(re.search(_PROSE, cell.value))


def value_of(cell: Text) -> Node:
    """Raises `RulesError`."""
    text = cell.value
    if re.fullmatch(_FRACTION, text):
        return _single(cell)
    if text[:1] + text[-1:] == "{}":
        return _amounts(_part(cell, 1, len(text) - 1))
    if re.match(_AMOUNT, text):
        return _amounts(cell)
    if re.search(r"\bfor\b", text):
        return cell
    if len(parts := _split(cell)) != 1:
        return Seq([*map(_single, parts)], cell.span)
    if re.fullmatch(r"\[[^\[\]]*\]", text):
        return Seq([*map(_single, _split(_part(cell, 1, len(text) - 1)))], cell.span)
    return _single(parts[0])


def as_list(node: Node) -> Node:
    """In a column of lists, a cell with one entry has no comma to show it."""
    if isinstance(node, Text) and not re.search(r"^\[|\.\.|^none$", node.value):
        return Seq([node], node.span)
    return node


def _single(cell: Text) -> Text:
    text = cell.value
    if re.fullmatch(_NUMBER, text) and (number := Decimal(text.replace("−", "-"))) == int(number):
        return Text(str(int(number)), cell.span)
    digits, whole = re.sub(r"[^-0-9]", "", text), "there are no fractions; count in smaller units"
    if re.fullmatch(_GROUPED, text):
        raise error(cell.span, f"`{text}` is not a plain whole number", f"write `{digits}`")
    if re.fullmatch(r"-?[0-9]+,[0-9]+", text):
        hint = f"write `{digits}`" if text[-4:-3] == "," else whole
        message = f"`{text}` could be one number or a list of two"
        raise error(cell.span, message, f"{hint}. A list is `[{text.replace(',', ', ')}]`")
    if re.fullmatch(_FRACTION, text):
        raise error(cell.span, f"`{text}` is not a whole number", whole)
    if re.fullmatch(r"\([0-9]+\)", text):
        message = f"in a spreadsheet, `{text}` can stand for a negative number"
        raise error(cell.span, message, f"write `-{digits}` or `{digits}`")
    return Text(TRUTHS.get(text, text), cell.span)


def _amounts(cell: Text) -> Map:
    amounts = Map(cell.span)
    for part in _split(cell):
        found = re.match(_AMOUNT, part.value)
        if not found or found.end() == len(part.value):
            raise error(part.span, "this is no amount", "write amounts as `wood: 2, clay: 1`")
        key = _part(part, 0, found.end(1))
        if not key.value.isidentifier():
            key = Text(name_of(key.value), key.span)
        if key.value in amounts:
            raise error(key.span, f"`{key.value}` is written twice", "join the two")
        put(amounts, key, _single(_part(part, found.end(), len(part.value))))
    return amounts


def _split(cell: Text) -> list[Text]:
    """At the commas outside brackets."""
    parts, depth, start = [], 0, 0
    for mark in re.finditer(r"[,()\[\]]", cell.value):
        depth += (mark[0] in "([") - (mark[0] in ")]")
        if mark[0] == "," and depth == 0:
            parts.append(_part(cell, start, mark.start()))
            start = mark.end()
    return [each for each in (*parts, _part(cell, start, len(cell.value))) if each.value]


def _part(cell: Text, start: int, end: int) -> Text:
    text = cell.value[start:end]
    start += len(text) - len(text.lstrip())
    return Text(text.strip(), cell.locate(start, max(1, len(text.strip()))))
