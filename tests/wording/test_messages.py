"""Messages, lists and numbers, which need no game."""

import json
import re
from pathlib import Path

import pytest

from interpreter.wording import ENGLISH, Phrases, messages
from interpreter.wording.messages import phrases

GAMES = "{n, plural, =0 {no game} one {# game} other {# games}}"
NESTED = "{n, plural, one {# has} other {{who, select, us {We #} other {# {who}}} have}}"
TWO = "{n, plural, other {# of {m, plural, one {# game} other {# games}}}}"


@pytest.mark.parametrize(
    ("message", "values", "said"),
    [
        (GAMES, {"n": 0}, "no game"),
        (GAMES, {"n": 1}, "1 game"),
        (GAMES, {"n": 12000}, "12,000 games"),
        (NESTED, {"n": 2, "who": "us"}, "We 2 have"),
        (NESTED, {"n": 3, "who": "bots"}, "3 bots have"),
        (TWO, {"n": 5, "m": 1}, "5 of 1 game"),
        ("{n, plural, one {is} other {are}}", {"n": 1, "is": "x"}, "is"),
        ("go{race, select, true { now} other {}}", {"race": True}, "go now"),
        ("go{race, select, true { now} other {}}", {"race": False}, "go"),
        ("#{n}: it's {n, number}", {"n": 1234}, "#1234: it's 1,234"),
        ("{a} {b}", {"a": "{b} " + GAMES, "b": "#", "n": 1}, "{b} " + GAMES + " #"),
    ],
)
def test_a_message_is_filled_in(message, values, said):
    assert ENGLISH.fill(message, values) == said


@pytest.mark.parametrize(
    "message",
    [
        "{other} {",
        "{n, plural, one {x y}",
        "{n, plural}",
        "{n, date}",
        "{m, plural, other {#}}",
        "} {}",
    ],
)
def test_what_has_no_value_or_is_misspelt_stays(message):
    assert ENGLISH.fill(message, {"n": 2}) == message


def test_nesting_past_the_limit_stays_as_written():
    def nested(depth):
        return ENGLISH.fill("{n, select, other {" * depth + "{n}" + "}}" * depth, {"n": 7})

    assert nested(20) == "7"
    assert nested(2000) == "{n, select, other {" * 1980 + "7" + "}}" * 1980


def test_a_phrase_falls_back_on_the_language_and_then_on_english():
    assert Phrases("de-AT", {"true": "jo"}).phrase("true") == "jo"
    assert Phrases("de-AT", {"true": "jo"}).listing(["a", "b", "c"]) == "a, b und c"
    assert Phrases("pl").listing(["a", "b"]) == "a i b"
    assert Phrases("pl").phrase("true") == "yes"


def test_only_a_clause_has_two_word_orders():
    own = Phrases("de", {"sheet_is": "{a} ist {b} | {a} {b} ist", "drawn": "0 | 0"})
    assert own.clause("sheet_is", False, a="x | y", b="rot") == "x | y ist rot"
    assert own.clause("sheet_is", True, a="x", b="rot") == "x rot ist"
    assert own.phrase("drawn") == "0 | 0"


@pytest.mark.parametrize(
    ("arguments", "said"),
    [((-1234,), "-1,234"), ((2.5, 2, True), "+2.50"), ((-0.004, 2, True), "0.00"), ((7, 0), "7")],
)
def test_numbers(arguments, said):
    assert ENGLISH.number(*arguments) == said


def test_no_key_is_in_two_files():
    files = Path(messages.__file__).with_name("phrases").glob("*.json")
    assert sum(len(json.loads(file.read_bytes())) for file in files) == len(phrases())


def test_each_translation_has_the_placeholders_of_the_english():
    def placeholders(message):
        if re.search(r", (plural|select),", message):  # a branch's brace opens no placeholder
            message = re.sub(r"([,}]) =?\w+ \{", r"\1 ", message)
        return set(re.findall(r"\{(\w+)[,.}]", message))

    for key, said in phrases().items():
        for message in said.values():
            if key.startswith("sheet_") and key.endswith("_named"):  # the singular or the plural
                assert placeholders(message) in ({"a"}, {"b"}), key
            else:
                assert placeholders(message) == placeholders(said["en"]), key


@pytest.mark.parametrize("name", ["engine", "sheet", "table", "terminal"])
def test_play_and_the_sheet_are_whole_in_german(name):
    file = Path(messages.__file__).with_name("phrases") / f"{name}.json"
    assert [key for key, said in json.loads(file.read_bytes()).items() if "de" not in said] == []
