"""Which language a table is in, what may be entered in it, and catalogues that change."""

import pytest
from pseudo import leaks, write_pseudo
from table_helpers import Client, loaded, opening, settle, table

import interpreter
from interpreter.read.files import find
from interpreter.table import lobby
from interpreter.table.languages import negotiate
from interpreter.table.live import HERE, LINK
from interpreter.table.lobby import Lobby

PSEUDO = "uk"  # a code for which CLDR has an "and" without Latin letters
RULES = """\
format: 1
name: Market
players: 2..3
parameters:
  stall: {type: list of Fruit, default: [apple, pear]}
  coins: {type: 1..5000, default: 10 * players}
  steps: {type: list of -2..2, default: [1, -1]}
  first: {type: Player, default: 1}
  mood: {type: [calm, wild], default: calm}
components:
  Fruit: [apple, pear, plum]
state:
  bowl: {type: pile of 9 Fruit, start: stall}
actions:
  take:
    choose: {fruit: bowl}
    do: remove fruit from bowl
flow: |
  turns from first until empty(bowl):
    ask player to take
words:
  pl:
    names: {apple: jabłko, pear: gruszka, plum: śliwka, wild: dziki}
    phrases:
      table_score: "{score, plural, one {# punkt} few {# punkty} other {# punktów}}"
result: {score: "2 if player == first else 5"}
"""
CZECH = 'msgctxt "names.apple"\nmsgid "apple"\nmsgstr "jablko"\n'


@pytest.fixture
def hall(tmp_path):
    (file := tmp_path / "market.yaml").write_text(RULES, "utf-8")
    return Lobby(interpreter.load(file))


@pytest.mark.parametrize(
    ("header", "language"),
    [
        ("de-CH,de;q=0.9,en;q=0.8", "de"),
        ("en;q=0.5, DE;q=0.7", "de"),
        ("sv,en-US;q=0.3", "en"),
        ("pt", "pt_BR"),
        ("zh-TW", "zh-Hant"),
        ("zh-CN", "zh-Hans"),
        ("de;q=0,sv", None),
        ("*", None),
        (";;q=x,--,a-b-c-d-e-f,é", None),
    ],
)
def test_the_browsers_preference(header, language):
    assert negotiate(header, ["en", "de", "pt_BR", "zh-Hans", "zh-Hant"]) == language


def test_a_choice_comes_before_the_command_line_and_that_before_the_browser(hall):
    assert [hall.words(None, each).language for each in ("pl", "de", "")] == ["pl", "en", "en"]
    german = Lobby(loaded("tictactoe", language="de"))
    assert [german.words(each, "en").language for each in (None, "fr", "xx")] == ["de", "fr", "de"]


async def test_parameters_are_shown_and_entered_in_the_language(hall):
    (form,) = await Client(hall).say("form", variants=[], language="pl")
    stall, coins, steps, _, mood = form["parameters"]
    assert form["languages"] == [["en", "English"], ["pl", "polski"]]
    assert [each["default"] for each in (stall, coins, steps)] == ["jabłko, gruszka", "", "1, -1"]
    assert mood["choices"][1] == ["wild", "dziki"]
    entered = {"stall": "SLIWKA、jablko; pear,", "coins": "1 200", "steps": "−2 ２", "mood": "wild"}
    await table(hall, language="pl", parameters=entered)
    values = {name: each.value for name, each in hall.tables[0].timeline.game.parameters.items()}
    assert values == {"stall": [2, 0, 1], "coins": 1200, "steps": [-2, 2], "first": 0, "mood": 1}


async def test_a_score_has_its_plural(hall):
    client = await table(hall, language="pl")
    for fruit in ("apple", "pear"):
        await client.move(f"take {fruit}")
    assert client.frame["ending"]["figures"] == ["2 punkty", "5 punktów"]


async def test_a_name_in_another_direction_is_isolated(hall):
    client = await table(hall, seats=[[HERE, "שרה"], [HERE, "Ada"]])
    for fruit in ("apple", "pear"):
        await client.move(f"take {fruit}")
    assert client.frame["log"] == ["\u2068שרה\u2069: take apple.", "Ada: take pear."]


async def test_a_broken_catalogue_is_located_and_costs_no_game(hall, tmp_path):
    async def save(text):
        (tmp_path / "market.cs.po").write_text(text, "utf-8")
        await hall.reload()
        await settle()

    await save(CZECH)
    client = await table(hall, language="cs")
    await client.move("take apple")
    await save(CZECH.replace('jablko"', "jablko"))
    assert "market.cs.po:3:" in client.frame["mistake"]
    assert client.frame["log"] == ["Player 1: take jablko."]
    late = Lobby(interpreter.load(tmp_path / "market.yaml"))
    (_, form) = await Client(late).say("hello", host="", key="", language="cs")
    assert (form["language"], "market.cs.po:3:" in form["mistake"]) == ("en", True)
    await save(CZECH.replace("jablko", "jablíčko"))
    assert (client.frame["mistake"], client.frame["log"]) == ("", ["Player 1: take jablíčko."])


async def test_whatever_a_page_can_get_wrong_is_answered_from_the_catalogue(tmp_path, monkeypatch):
    hall = Lobby(
        interpreter.load(
            file := write_pseudo(find("kleinemagier"), tmp_path, PSEUDO), language=PSEUDO
        )
    )
    bad_values = {"stars": "0", "tiles": "?", "track_order": "10", "first_player": "3", "?": "1"}
    at_the_form = [
        *(opening(parameters={name: value}) for name, value in bad_values.items()),
        opening(parameters={"tiles": "owl," * 10}),
        opening(variants=["master-magician-de", "master-magician-en"]),
        opening(variants=["?"]),
        opening(HERE),
        opening(HERE, "?"),
        opening(seats=[[HERE, "?" * 25]] * 2),
        {"type": "again"},
    ]
    answers = [each for message in at_the_form for each in await Client(hall).say(**message)]
    (guest,) = await (await table(hall, HERE, LINK)).guests()
    for message in (
        *({"type": kind} for kind in ("record", "again")),
        {"type": "earlier", "number": 1},
        {"type": "look", "seat": 0},
        {"type": "step", "forward": False},
        *({"type": "move", "seat": seat, "move": "lift left.1", "stamp": 0} for seat in (0, 1)),
    ):
        answers += await guest.say(**message)
    player = await table(hall)
    await player.move("hide owl left.1 red")
    for move in ("lift left.1", "hide owl left.2 green"):
        answers += await player.say("move", seat=1, move=move, stamp=0)
    monkeypatch.setattr(lobby, "MOST_TABLES", 2)
    answers += await Client(hall).say(**opening())
    assert {each["type"] for each in answers} == {"error", "refused"}
    assert len(answers) == len(at_the_form) + 10
    assert leaks(" ".join(each["text"] for each in answers)) == []
    file.unlink()
    assert leaks((await hall.reload()).replace(file.name, "")) == []
