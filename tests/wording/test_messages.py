"""Messages, lists and numbers, which need no game."""

import json
from pathlib import Path

import pytest

from interpreter.diagnostics import Source, Span
from interpreter.read.nodes import Text
from interpreter.wording import ENGLISH, Phrases, messages, placeholders
from interpreter.wording.messages import LANGUAGES, phrases
from interpreter.wording.words import phrase_values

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


@pytest.mark.parametrize(
    ("arguments", "said"),
    [((-1234,), "-1,234"), ((2.5, 2, True), "+2.50"), ((-0.004, 2, True), "0.00"), ((7, 0), "7")],
)
def test_numbers(arguments, said):
    assert ENGLISH.number(*arguments) == said


def test_no_key_is_in_two_files():
    files = Path(messages.__file__).with_name("phrases").glob("*.json")
    assert sum(len(json.loads(file.read_bytes())) for file in files) == len(phrases())


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_phrase_is_there_and_sound(language):
    assert [key for key, said in phrases().items() if not said.get(language)] == []
    found = []
    for key, said in phrases().items():
        text = Text(said[language], Span(Source(key, ""), 1, 1))
        found += placeholders.mistakes(text, language, key, phrase_values(key), [said["en"]])
    assert [str(each) for each in found] == []


STONES = "{n, plural, one {# kamień} few {# kamienie} many {# kamieni}}"
BOOKS = "{n, plural, zero {0} one {1} two {2} few {few} many {many} other {other}}"
PLACE = "{n, selectordinal, one {#st} two {#nd} few {#rd} other {#th}}"
GUESTS = "{n, plural, offset:1 =1 {Ada} one {Ada and # other} other {Ada and # others}}"


@pytest.mark.parametrize(
    ("language", "message", "said"),
    [
        ("pl", STONES, {1: "1 kamień", 2: "2 kamienie", 5: "5 kamieni", 12: "12 kamieni"}),
        ("pl-PL", STONES, {22: "22 kamienie", 0: "0 kamieni"}),
        ("ar", BOOKS, {0: "0", 1: "1", 2: "2", 3: "few", 11: "many", 100: "other", 103: "few"}),
        ("fr", BOOKS, {0: "1", 1: "1", 2: "other"}),
        ("ja", BOOKS, {1: "other"}),
        ("tlh", BOOKS, {1: "1", 2: "other"}),
        ("en", PLACE, {1: "1st", 2: "2nd", 3: "3rd", 11: "11th", 23: "23rd"}),
        ("en", GUESTS, {1: "Ada", 2: "Ada and 1 other", 3: "Ada and 2 others"}),
        ("fr", "l'{n} d'{n}", {1: "l'1 d'1"}),
    ],
)
def test_plurals_follow_the_language(language, message, said):
    assert {n: Phrases(language).fill(message, {"n": n}) for n in said} == said


def test_an_untranslated_phrase_keeps_the_plurals_of_english():
    assert "after 21 moves," in Phrases("ru").phrase("truncated", moves=21)  # 21 is `one` there


@pytest.mark.parametrize(
    ("language", "number", "listing"),
    [
        ("en", "1,234,567.50", "a, b and c"),
        ("de", "1.234.567,50", "a, b und c"),
        ("fr", "1\u202f234\u202f567,50", "a, b et c"),
        ("en-IN", "12,34,567.50", "a, b and c"),
        ("ja", "1,234,567.50", "a、b、c"),
    ],
)
def test_numbers_and_lists_follow_the_language(language, number, listing):
    assert Phrases(language).number(1234567.5, 2) == number
    assert Phrases(language).listing(["a", "b", "c"]) == listing


def test_a_long_number_keeps_every_digit():
    assert ENGLISH.number(10**80 + 7) == f"{10**80 + 7:,}"


def test_direction():
    assert [Phrases(code).direction for code in ("ar", "he-IL", "ja", "tlh")] == [
        "rtl",
        "rtl",
        "ltr",
        "ltr",
    ]
