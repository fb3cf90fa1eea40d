"""However the cards were saved they are the same cards, or the message names cell and cause."""

import datetime
import unicodedata

import pytest
from sheet_books import as_text, components, ods, patched, resolved, write_game, xlsx

import interpreter
from interpreter.diagnostics import RulesError

CODE = "if coins > 2:\n  coins = 0"
PROSE = 'Zieh eine; dann „zwei“, "drei".\nGrößer – 2 €'
ROWS = [
    ["name", "cost", "kinds", "price", "rare", "text", "effect"],
    ["Händler", 3, "action, money", "wood: 2, clay: 1", True, PROSE, CODE],
    ["King's Court", -7.0, "action", "{wood: 1}", False, None, None],
    ["gold", None, "[]", None, None, "1, 2", "coins += 1"],
]
CARDS = {
    "händler": {
        "title": "Händler",
        "cost": "3",
        "kinds": ["action", "money"],
        "price": {"wood": "2", "clay": "1"},
        "rare": "true",
        "text": PROSE,
        "effect": CODE,
    },
    "kings_court": {
        "title": "King's Court",
        "cost": "-7",
        "kinds": ["action"],
        "price": {"wood": "1"},
        "rare": "false",
    },
    "gold": {"cost": "0", "kinds": [], "text": "1, 2", "effect": "coins += 1"},
}
TITLED = [["Cards, second draft"], [], *([None, *row] for row in ROWS[:2]), []]
TITLED += [[None, *row] for row in ROWS[2:]]
GERMAN = as_text(ROWS, ";").replace("True", "WAHR").replace("False", "FALSCH")
SAVED = {
    "plain.csv": as_text(ROWS, lineterminator="\n"),
    "marked.csv": as_text(ROWS).encode("utf-8-sig"),
    "german.csv": GERMAN.encode("cp1252"),
    "stated.csv": "sep=;\r\n" + GERMAN,
    "unicode.txt": as_text(ROWS, "\t").encode("utf-16"),
    "tabs.TSV": as_text(ROWS, "\t", quoting=1),
    "titled.csv": as_text(TITLED, ";") + ";;;\n\n",
    "headers.csv": as_text([[f" {each.upper()} " for each in ROWS[0]], *ROWS[1:]]),
    "reordered.csv": as_text([[*row[1:3], row[0], *row[3:]] for row in ROWS]),
    "decomposed.csv": unicodedata.normalize("NFD", as_text(ROWS)),
    "notes.csv": as_text(
        [["#", *ROWS[0], "", "# Art"], *([1, *row, "to do", "a.png"] for row in ROWS[1:])]
    ),
    "book.xlsx": lambda: xlsx(Empty=[], Deck=ROWS),
    "titled.xlsx": lambda: xlsx(Notes=[["to do"]], Cards=TITLED),
    "book.ods": lambda: ods(Deck=ROWS, Empty=[[]]),
    "titled.ods": lambda: ods(Notes=[["to do"]], CARD=TITLED),
}


def with_sheet(folder, data, name="cards.csv", keys="", rest=""):
    data = data() if callable(data) else data
    sheets = {name.partition("#")[0].replace(".", "_"): data}
    return write_game(folder, f'{{sheet: "{name}", {keys}}}', rest, **sheets)


@pytest.mark.parametrize("name", SAVED)
def test_the_same_cards(name, tmp_path):
    keys = "texts: [text], steps: [effect], defaults: {cost: 0}"
    card = components(with_sheet(tmp_path, SAVED[name], name, keys))["Card"]
    assert card == {"items": CARDS, "texts": ["text", "title"], "steps": ["effect"]}
    assert list(card["items"]) == list(CARDS)


@pytest.mark.parametrize("name", ["Öl", "Groß", "ü", "Épée", "niño"])
@pytest.mark.parametrize("encoding", ["cp1252", "utf-8"])
def test_one_letter_tells_the_encoding(name, encoding, tmp_path):
    path = with_sheet(tmp_path, f"a;b\n{name};1\n".encode(encoding))
    assert list(components(path)["Card"]["items"]) == [name.lower()]


@pytest.mark.parametrize(
    ("text", "items"),
    [
        ("Cards\n\nName\na\nb", {"a": {}, "b": {}}),
        (",x\na,1", {"a": {"x": "1"}}),
        ("Title\nname,x\na,1\n# sum,1", {"a": {"x": "1"}}),
        ("Saved,2024-01-05\nname,x,y\na,1", {"a": {"x": "1"}}),
        ("Game,Market\n\nname,x,y\na,1,2", {"a": {"x": "1", "y": "2"}}),
        ("name;x\na;b, c, d\ne;f, g, h", {"a": {"x": [*"bcd"]}, "e": {"x": [*"fgh"]}}),
        ("n,Cost.Wood,cost.clay\na,2,\nb,,", {"a": {"cost": {"wood": "2"}}, "b": {}}),
        ("n,Victory Points\na,+2", {"a": {"victory_points": "2"}}),
        ("n;x;y;z\n7;−3;1.2E+03;min(1, 2)", {"7": {"x": "-3", "y": "1200", "z": "min(1, 2)"}}),
        ("n,x\n2 Half-Elves!,a if b else c", {"_2_half_elves": {"x": "a if b else c"}}),
    ],
)
def test_layouts_and_values(text, items, tmp_path):
    found = components(with_sheet(tmp_path, text))["Card"]["items"]
    assert {n: {k: v for k, v in x.items() if k != "title"} for n, x in found.items()} == items


def test_the_rule_file_spells_the_attributes_that_it_lists(tmp_path):
    path = with_sheet(
        tmp_path, "n,MAXHP,Title\nA,,The A", keys="texts: title, defaults: {maxHP: 2}"
    )
    assert components(path)["Card"]["items"] == {"a": {"maxHP": "2", "title": "The A"}}


def one(value):
    return [["name", "cost"], [], ["a", value], ["b", 1]]


def formula(new):
    return patched(xlsx(S=one(77)), b't="n"><v>77</v>', new)


def test_a_formula_counts_by_its_saved_value(tmp_path):
    path = with_sheet(tmp_path, formula(b"><f>1+2</f><v>3</v>"), "a.xlsx")
    assert components(path)["Card"]["items"]["a"] == {"cost": "3"}


def repeated(rows):
    row = b'<table:table-row table:number-rows-repeated="%d"><table:table-cell/>' % rows
    return patched(ods(S=one(1)), b"<table:table-row><table:table-cell/>", row)


def far(sheet):
    sheet["XFD1048576"] = 1


LONG = b'table:number-columns-repeated="200" office:string-value="%s"' % (b"x" * 200_000)
ODS_ERROR = b'office:value="0" calcext:value-type="error"'
MISTAKES = [
    ("a.csv", as_text(one("2,5"), ";"), (3, 2), "one number or a list"),
    ("a.csv", as_text(one("2.5")), (3, 2), "not a whole number"),
    ("a.csv", as_text(one("1.200")), (3, 2), "write `1200`"),
    ("a.csv", as_text(one("(6)")), (3, 2), "negative"),
    ("a.csv", as_text(one("2024-01-05")), (3, 2), "date"),
    ("a.csv", as_text(one("#DIV/0!")), (3, 2), "formula failed"),
    ("a.csv", as_text(one("Draw two cards")), (3, 2), "list `cost` under `texts`"),
    ("a.csv", as_text(one("wood: 1, clay")), (3, 2), "no amount"),
    ("a.csv", as_text(one("a\x1b[2J")), (3, 2), "U+001B"),
    ("a.csv", 'n,x\na,"1\n+1"\nb,"2\nc,3', (3, 1), "never closed"),
    ("a.csv", "n,x\na,b, c", (2, 3), "more cells"),
    ("a.csv", "n,x\nOld Mill,1\nold-mill,2", (3, 1), "two rows are called `old_mill`"),
    ("a.csv", "n,x\n,1\nb,2", (2, 1), "no name"),
    ("a.csv", "n,x,X\na,1,2", (1, 3), "two columns"),
    ("a.csv", "a,1\nb,2", (1, 2), "cannot be a header"),
    ("a.csv", "n,x\n", (1, 1), "no row follows"),
    ("a.csv", "n,x\na,1\nTotal,1", (3, 1), "adds up"),
    ("a.csv", "n,x" + "\n" * 10**6 + "a,1", (20_001, 1), "20,000 rows"),
    ("a.csv", "n" + ",x" * 300, (1, 257), "256 columns"),
    ("a.csv", "", None, "is empty"),
    ("a.csv", "x" * 2**22, None, "file_bytes"),
    ("a.csv", lambda: xlsx(S=ROWS), None, "is a workbook"),
    ("a.xlsx", "n,x\na,1", None, "no workbook"),
    ("a.xlsx", lambda: xlsx(S=one(2.5)), (3, 2), "not a whole number"),
    ("a.xlsx", lambda: xlsx(S=one(datetime.date(2024, 1, 3))), (3, 2), "date"),
    ("a.xlsx", lambda: xlsx(S=one("=1+2")), (3, 2), "no saved value"),
    ("a.xlsx", lambda: formula(b't="e"><f>1/0</f><v>#DIV/0!</v>'), (3, 2), "formula failed"),
    ("a.xlsx", lambda: xlsx(lambda s: s.merge_cells("B3:B4"), S=one(1)), (4, 2), "merged"),
    ("a.xlsx", lambda: xlsx(far, S=one(1)), (1_048_576, 16_384), "20,000 rows"),
    ("a.xlsx", lambda: formula(b">" + b" " * 2**25), None, "unpacks to"),
    ("a.xlsx", lambda: xlsx(A=ROWS, B=ROWS), None, "`a.xlsx#A`"),
    ("a.xlsx#Dek", lambda: xlsx(Deck=ROWS), None, "did you mean `Deck`"),
    ("a.ods", lambda: patched(ods(S=one(7)), b'office:value="7"', ODS_ERROR), (3, 2), "failed"),
    ("a.ods", lambda: patched(ods(S=one(7)), b'office:value="7"', LONG), None, "characters"),
    ("a.ods", lambda: repeated(10**6), (1_000_003, 2), "20,000 rows"),
    ("a.ods", lambda: repeated(10**9), None, "spreads over"),
    ("a.json", "{}", None, "not named like a sheet"),
]


@pytest.mark.parametrize(("name", "data", "place", "words"), MISTAKES, ids=range(len(MISTAKES)))
def test_mistakes(name, data, place, words, tmp_path):
    (mistake,) = resolved(with_sheet(tmp_path, data, name))[1]
    assert words in str(mistake)
    file, *found = mistake.span.place
    assert (file, *found) == (str(tmp_path / name), *place) if place else file.endswith(".yaml")


@pytest.mark.parametrize(
    ("name", "words"),
    [("card.csv", "did you mean `cards.csv`"), ("https://cards.invalid/a.csv", "on this computer")],
)
def test_a_sheet_that_is_not_there(name, words, tmp_path):
    (mistake,) = resolved(write_game(tmp_path, f"\n    sheet: {name}", cards_csv="n\na"))[1]
    assert words in str(mistake)
    assert mistake.span.line == 5


def test_a_mistake_deep_in_a_cell(tmp_path):
    rows = [["Cards"], ["Name", "Cost"], ["a", "1 +\n2"], ["b", "min(1,\n  2 + hats)"]]
    with pytest.raises(RulesError) as refused:
        interpreter.load(with_sheet(tmp_path, xlsx(Deck=rows), "a.xlsx"))
    (mistake,) = refused.value.diagnostics
    assert str(mistake).split("\n")[:4] == [
        f"{tmp_path / 'a.xlsx'}:4:2: error: nothing is called `hats`",
        "    in worksheet Deck, row 4, column B (Cost), line 2 of the cell:",
        "      |   2 + hats)",
        "      |       ^^^^",
    ]
    assert [mistake.to_json()[key] for key in ("line", "column")] == [4, 2]


def test_one_word_of_prose_hints_at_texts(tmp_path):
    with pytest.raises(RulesError, match="list `flavour` under `texts`"):
        interpreter.load(with_sheet(tmp_path, "n,flavour\na,Ouch"))


@pytest.mark.parametrize("cell", ["Black Market", "Docks"])
def test_an_undeclared_name_hints_at_a_component(tmp_path, cell):
    name = cell.lower().replace(" ", "_")
    with pytest.raises(RulesError, match=rf"under `components`, as in `HomeTown: \[{name}, "):
        interpreter.load(with_sheet(tmp_path, f"n,home town\na,{cell}"))


def test_yes_and_no_are_truths_only_among_truths(tmp_path):
    cards = "n,flies,says\na,Yes,no\nb,nein,maybe\nc,TRUE,no\n"
    items = components(write_game(tmp_path, "{sheet: c.csv}", c_csv=cards))["Card"]["items"]
    assert [each["flies"] for each in items.values()] == ["true", "false", "true"]
    assert items["a"]["says"] == "no"
    game = write_game(tmp_path, "{sheet: c.csv}", "  Vote: [yes, no]", c_csv="n,vote\na,yes\n")
    assert components(game)["Card"]["items"]["a"]["vote"] == "yes"


def test_a_listed_column_that_is_missing(tmp_path):
    (warning,) = resolved(with_sheet(tmp_path, "n,coins\na,1", keys="defaults: {coin: 0}"))[1]
    assert (warning.severity, warning.hint) == ("warning", "did you mean `coins`?")


def test_a_cell_may_name_an_item_as_people_write_it(tmp_path):
    cards = 'Name,Home,Stops\nPedlar,Black Market,"Miller\'s Row, Black Market"\n'
    rest = "  Site: {sheet: sites.csv}"
    sites = "Name\nBlack Market\nMiller's Row\n"
    game = write_game(tmp_path, "{sheet: cards.csv}", rest, cards_csv=cards, sites_csv=sites)
    pedlar = components(game)["Card"]["items"]["pedlar"]
    assert (pedlar["home"], pedlar["stops"]) == ("black_market", ["millers_row", "black_market"])
    write_game(tmp_path, "{sheet: cards.csv}", rest, cards_csv=cards.replace("Black", "Grey"))
    assert "reads as prose" in resolved(game)[1][0].message
