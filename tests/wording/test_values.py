"""Values of each type, in a sentence and as typed."""

import pytest

import interpreter
from interpreter.wording import typed

RULES = """
format: 1
players: 2
components: {Gem: [ruby, rock_salt]}
state:
  lit: bool
  owner: optional Player per Gem
  bag: pile of Gem
  beans: 0..9 per Player
  best: optional Gem
events: {found: {with: {who: Player, gem: Gem}, text: "{who} finds {gem.the}."}}
actions: {dig: {do: "tell found(player, ruby)"}}
flow: ask 1 to dig
words: {en: {names: {ruby: {word: ruby, the: the ruby}}}}
"""


@pytest.fixture
def game(tmp_path):
    (path := tmp_path / "gems.yaml").write_text(RULES)
    return interpreter.load(path)


@pytest.mark.parametrize(
    ("variable", "value", "in_a_sentence", "as_typed"),
    [
        ("lit", True, "yes", "true"),
        ("lit", 0, "no", "false"),
        ("best", 1, "rock salt", "rock_salt"),
        ("best", "rock_salt", "rock salt", "rock_salt"),
        ("best", -1, "nothing", "none"),
        ("best", None, "nothing", "none"),
        ("best", "?", "something", "?"),
        ("bag", ["ruby", "rock_salt"], "ruby and rock salt", "[ruby, rock_salt]"),
        ("bag", [], "nothing", "[]"),
        ("bag", {"?": 2}, "something", "{?: 2}"),
        ("beans", [3, "?"], "Player 1: 3; Player 2: something", "{1: 3, 2: ?}"),
        (
            "owner",
            {"ruby": 1, "rock_salt": None},
            "ruby: Player 2; rock salt: nothing",
            "{ruby: 2, rock_salt: none}",
        ),
    ],
)
def test_a_value(game, variable, value, in_a_sentence, as_typed):
    kind = game.program.variables[variable].type
    assert (game.words.value(kind, value), typed(value, kind)) == (in_a_sentence, as_typed)


def test_a_value_needs_no_type_to_be_typed():
    assert typed({"a": [1, True, None, "e\u0301"]}) == "{a: [1, true, none, \u00e9]}"


def test_named_seats_leave_the_games_own_words_alone(game):
    named, found = game.words.with_seat_names(["", "{gem}"]), game.program.events["found"]
    assert named.event(found, [1, 0]) == "{gem} finds the ruby."
    assert named.event(found, [0, None]) == "Player 1 finds something."
    assert game.words.event(found, [1, 0]) == "Player 2 finds the ruby."
