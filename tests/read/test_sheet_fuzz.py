"""Damaged sheets and odd cells give a game or a located mistake, and never a crash."""

import io
import re
import zipfile
from collections import Counter

import pytest
from sheet_books import as_text, ods, xlsx

from interpreter.diagnostics import Attachment, RulesError, Source
from interpreter.game import Draft, Options
from interpreter.read import rules_from_sources

GAME = """\
format: 1
players: 1
components:
  Good: [wood, clay]
  Card: {sheet: SHEET, texts: [text], steps: [effect], defaults: {cost: 0}}
state:
  coins: -99..99
flow: |
  for card in Card:
    card.effect()
  win Player(1)
"""
ROWS = [
    ["name", "cost", "goods", "price", "rare", "text", "effect"],
    ["Händler", 3, "wood, clay", "wood: 2, clay: 1", True, 'Zieh; "zwei".\n2 €', "coins += 1"],
    ["King's Court", -7.0, "wood", "{wood: 1}", False, None, "if coins > 2:\n  coins = 0"],
    ["gold", None, "[]", "clay: 1", False, "1, 2", None],
]
CELLS = [*"\0\n\t\"';,.:#[]{}-=\x1b\u0301²٣ß", "", "name", "gold", "none", "Card", "=A1", "1,5"]
CELLS += [
    "1e999",
    "9" * 5000,
    "[" * 300,
    "a: b: c",
    "*a",
    "&a",
    "!!x",
    "1..3",
    "sep=|",
    "2026-01-02",
]
BYTES = [b"", b"\0", b"\r", b"\n", b'"', b";", b",", b"\x81", b"\xff\xfe", b"\xef\xbb\xbf"]
IN_XML = [b"", b"0", b"-1", b"1.5", b"1e999", b"NaN", b"99999", b"4294967296", b"9" * 30, b"A0"]
IN_XML += [b"XFD1048576", b"ZZZZZZZZZ1", b"A1:B", b"s", b"e", b"d", b"date", b"time", b"../x", b"<"]


def odd_rows(chance):
    rows = [row.copy() for row in ROWS]
    for _ in range(chance.randint(1, 3)):
        row, other, odd = (
            chance.choice(rows),
            chance.choice(chance.choice(ROWS)),
            chance.choice(CELLS),
        )
        column = chance.randrange(len(row))
        at = chance.randint(0, len(text := str(row[column] or "")))
        row[column : column + 1] = chance.choice(
            [[odd], [other], [text[:at] + odd + text[at:]], [text[:at]], [], [other, odd]]
        )
    return rows


def damaged(data, chance):
    at = chance.randrange(len(data))
    junk = chance.choice([*BYTES, chance.randbytes(1)])
    return data[:at] + junk + data[at + chance.choice([0, len(junk), len(junk), 20, len(data)]) :]


def odd_xml(book, chance):
    """The archive stays sound, or its checksums would stop every mutation."""
    with zipfile.ZipFile(io.BytesIO(book)) as before:
        parts = {name: before.read(name) for name in before.namelist()}
    name = chance.choice([x for x in parts if re.search("sheet|content|workbook|Strings", x)])
    pattern = chance.choice(
        [rb'(?<==")(?!http|urn)[^"]*', rb"(?<=>)[^<]+|(?<=<)\w+", rb"<[^<]*/>|\Z"]
    )
    spots = [*re.finditer(pattern, parts[name])]
    spot, other = chance.choice(spots), chance.choice(spots)
    odd = chance.choice([other[0], chance.choice(IN_XML)])
    parts[name] = parts[name][: spot.start()] + odd + parts[name][spot.end() :]
    with zipfile.ZipFile(data := io.BytesIO(), "w") as after:
        for name, part in parts.items():
            after.writestr(name, part)
    return data.getvalue()


def outcome(name, data):
    source = Source("game.yaml", GAME.replace("SHEET", name), (Attachment(name, name, data),))
    try:
        Draft(rules_from_sources([source]), Options())
    except RulesError as refusal:
        assert ": error: " in str(refusal) and "\x1b" not in str(refusal)
        return "refused"
    return "loaded"


@pytest.mark.fuzz(quick=80, share=10)
def test_text_sheets(inputs):
    found = Counter()
    for chance in inputs:
        text = as_text(odd_rows(chance), chance.choice(",;\t"))
        data = text.encode(chance.choice(["utf-8", "utf-8-sig", "utf-16", "cp1252"]), "replace")
        found[outcome("cards.csv", damaged(data, chance) if chance.random() < 0.3 else data)] += 1
    assert len(found) == 2


@pytest.mark.fuzz(quick=80, share=8)
def test_workbooks(inputs):
    books, found = [("cards.xlsx", xlsx(Deck=ROWS)), ("cards.ods", ods(Deck=ROWS))], Counter()
    for chance in inputs:
        name, book = chance.choice(books)
        found[outcome(name, chance.choice([damaged, *[odd_xml] * 4])(book, chance))] += 1
    assert len(found) == 2
