"""Defaults, links and tuned attributes, and sheets wherever a game goes."""

import pickle
import re
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner
from sheet_books import components, resolved, write_game, xlsx

import interpreter
from interpreter.cli import new
from interpreter.diagnostics import OptionError, RulesError
from interpreter.game import Options
from interpreter.play import output, record_files, records
from interpreter.read import files, read_rules
from interpreter.testing import suite

PAGE = (Path(__file__).parents[2] / "docs/sheets.md").read_text("utf-8")
MARKET, ROADS = re.findall(r"```yaml\n(.*?)```", PAGE, re.S)[:2]
MARKET_CARDS = re.search(r"```csv\n(.*?)```", PAGE, re.S)[1]
RULES = MARKET.replace("    texts: [text]\n", "")
CARDS = "name,cost,points\nfarm,2,\nkings_court,7,6\n"
MOVES = ["buy kings_court", "buy farm"]
HOUSES = "{items: {hut: {cost: {wood: 2}, size: 1}, barn: }}\n  Good: [wood, clay]"


@pytest.fixture
def market(tmp_path):
    (folder := tmp_path / "market").mkdir()
    (folder / "market.csv").write_text(CARDS)
    (folder / "market.yaml").write_text(RULES)
    return folder / "market.yaml"


def scores(game):
    state = game.start()
    for move in MOVES:
        state.play(move)
    return list(state.scores)


def test_the_manuals_game(market):
    market.write_text(MARKET)
    market.with_suffix(".csv").write_text(MARKET_CARDS)
    report = suite.run(read_rules(market), Options(), games=5)
    assert (report.scenarios, report.failed) == (2, 0)
    assert scores(interpreter.load(market)) == [6, 1]


@pytest.mark.parametrize("items", ["[a, b]", "{a: , b: {x: }}"])
def test_defaults_inline(items, tmp_path):
    path = write_game(tmp_path, f"{{items: {items}, defaults: {{x: 2}}}}")
    assert components(path) == {"Card": {"items": {"a": {"x": "2"}, "b": {"x": "2"}}}}


def road(start, end, **more):
    ends = [f"City.{start}", f"City.{end}"]
    return {"from": ends[0], "to": ends[1], "ends": ends, **more}


@pytest.mark.parametrize("from_sheet", [False, True])
def test_links(from_sheet, tmp_path):
    city = ROADS.removeprefix("components:\n") + "  Last: [z]"
    city = re.sub("links: .*", "links: roads.csv", city) if from_sheet else city
    sheet = "From;To;Length;Toll\nAran;Brod;3\nbrod;cova\naran;brod;2;1"
    path = write_game(tmp_path, "[aran]", city, roads_csv=sheet)
    found = components(path)
    assert list(found) == ["Card", "City", "Road", "Last"]
    assert (found["City"]["link"], "links" in found["City"]) == ("Road", False)
    assert found["Road"]["items"] == {
        "aran_brod": road("aran", "brod", length="3"),
        "brod_cova": road("brod", "cova"),
        "aran_brod_2": road("aran", "brod", length="2", toll="1"),
    }
    interpreter.load(path)


@pytest.mark.parametrize(
    ("component", "at", "words"),
    [
        ("{items: [aran, b], links: [[b, arn]]}", "arn", "did you mean `aran`"),
        ("{items: [a, b], links: [[b, b]]}", "b]]", "to itself"),
        ("{items: [a, b], links: [[a, b]], link: Card}", "Card}", "already"),
        ("{items: [a, b], links: [[a, b, {to: 1}]]}", "to:", "already"),
        ("{items: [a, a_b, b_c, c], links: [[a, b_c], [a_b, c]]}", "a_b, c]]", "`a_b_c`"),
        ("{grid: [2, 2], links: [[a1, b2]]}", "links", "written out"),
        ("{items: {a: {text: b}}, texts: [txt]}", "txt", "did you mean `text`"),
        ("{items: [a], sheet: a.csv}", "sheet", "exactly one of"),
    ],
)
def test_mistakes(component, at, words, tmp_path):
    (mistake,) = resolved(write_game(tmp_path, component))[1]
    assert words in str(mistake)
    assert mistake.span.source_line[mistake.span.column - 1 :].startswith(at)


def test_tuning(market):
    game = interpreter.load(market, parameters={"Card.farm.points": 7})
    assert scores(game) == [6, 7]
    assert scores(game.changed(parameters={})) == [6, 1]
    record = record_files.from_json(record_files.to_json(records.make(game, MOVES)))
    assert scores(record.game()) == [6, 7]


def test_a_scenario_tunes(market):
    assert suite.run(read_rules(market), Options(), games=0).failed == 0
    market.write_text(RULES.replace("cost: 9", "cost: 8"))
    assert suite.run(read_rules(market), Options(), games=0).failed == 1


def test_tuning_amounts(tmp_path):
    settings = {"Card.hut.cost.clay": "1", "Card.barn.cost": "{wood: 5}"}
    items = read_rules(write_game(tmp_path, HOUSES)).tuned(settings).resolve()[0]
    hut, barn = (
        x.map("cost") for _, x in items.map("components").map("Card").map("items").declarations()
    )
    assert (hut.string("wood"), hut.string("clay"), barn.string("wood")) == ("2", "1", "5")


@pytest.mark.parametrize(
    ("name", "value", "words"),
    [
        ("Crad.farm.cost", 1, "did you mean `Card`"),
        ("Card.fram.cost", 1, "did you mean `farm`"),
        ("Card.farm.cots", 1, "did you mean `cost`"),
        ("Card.farm", 1, "names no attribute"),
        ("Card.farm.cost.wood", 1, "no amounts"),
        ("Card.farm.cost", True, "takes a number"),
        ("Card.farm.cost", [1, 2], "takes a number"),
        ("Card.farm.cost", "farm", "`Card.farm.cost`"),
        ("Card.farm.cost", "", "missing"),
    ],
)
def test_wrong_tuning(name, value, words, market):
    with pytest.raises(OptionError, match=words):
        interpreter.load(market, parameters={name: value})


def test_variants_and_editions_tune_and_bring_sheets(market, tmp_path):
    market.write_text(
        f"{RULES}variants:\n  rich: {{set: {{Card.farm.points: 4}}}}\n"
        "  poor: {set: {Card.farm.points: 0}}\n  slip: {set: {Card.fram.points: 0}}\n"
    )
    edition = tmp_path / "edition.yaml"
    edition.write_text(
        "format: 1\nextends: market/market.yaml\nset: {Card.kings_court.points: 9}\n"
        "variants:\n  other: {components: {Card: {sheet: market.csv}}}\n"
    )
    (tmp_path / "market.csv").write_text("name,cost,points\nfarm,1,2\nkings_court,1,3")
    for variants, expected in ([], [9, 1]), (["rich"], [9, 4]), (["other"], [3, 2]):
        assert scores(interpreter.load(edition, variants=variants)) == expected
    with pytest.raises(RulesError, match="both change"):
        interpreter.load(edition, variants=["rich", "poor"])
    with pytest.raises(RulesError, match=r"(?s)market.yaml:\d+:16: .*did you mean `farm`"):
        interpreter.load(edition, variants=["slip"])
    rules = read_rules(edition)
    assert set(rules.files) == {*tmp_path.rglob("*.*")}
    assert scores(interpreter.Game(rules.inherited(), Options())) == [6, 1]


def as_workbook(market):
    rows = [["name", "cost", "points"], ["farm", 2], ["kings_court", 7, 6]]
    market.with_name("a book.xlsx").write_bytes(xlsx(Notes=[["x"]], Deck=rows))
    market.write_text(RULES.replace("market.csv", "'a book.xlsx#Deck'  # the cards"))


@pytest.mark.parametrize("is_workbook", [False, True])
def test_records_and_pickles_outlive_the_sheet(is_workbook, market):
    if is_workbook:
        as_workbook(market)
    game = interpreter.load(market)
    text, pickled = record_files.to_json(records.make(game, MOVES)), pickle.dumps(game)
    shutil.rmtree(market.parent)
    record = record_files.from_json(text)
    assert list([*records.replay(record, record.game())][-1].scores) == [6, 1]
    assert market.parent.parent.name not in text
    assert scores(pickle.loads(pickled)) == [6, 1]


def test_a_record_never_opens_a_sheet(market, monkeypatch):
    monkeypatch.chdir(market.parent)
    text = record_files.to_json(records.make(interpreter.load(market), MOVES))
    record = record_files.from_json(text.replace('"name": "market.csv"', '"name": "other.csv"'))
    with pytest.raises(RulesError, match="did not come with"):
        record.game()


@pytest.mark.parametrize(("is_workbook", "sheet"), [(False, "{}.csv"), (True, "{}-a book.xlsx")])
def test_each_copy_has_its_own_sheet(is_workbook, sheet, market, tmp_path):
    if is_workbook:
        as_workbook(market)
    for name in ("one", "two"):
        done = CliRunner().invoke(new.command, [str(tmp_path / name), "--from", str(market)])
        assert done.exit_code == 0
    shutil.rmtree(market.parent)
    for name in ("one", "two"):
        game = interpreter.load(tmp_path / f"{name}.yaml")
        assert game.rules.sheet_paths == (tmp_path / sheet.format(name),)
        assert scores(game) == [6, 1]


def test_a_changed_sheet_changes_the_sources(market):
    before = read_rules(market).sources
    assert read_rules(market).sources == before
    market.with_suffix(".csv").write_text(CARDS.replace("7", "8"))
    assert read_rules(market).sources != before


def test_no_output_overwrites_a_sheet(market):
    with files.noting_reads(), pytest.raises(OptionError, match="overwrite the sheet"):
        read_rules(market)
        output.write(market.with_suffix(".csv"), "{}", "record")
