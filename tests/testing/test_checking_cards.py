"""`check` looks at most cards' code for one number of players only, and must miss nothing by it."""

import json
import random

import pytest

from interpreter.check import item_steps
from interpreter.game import Options
from interpreter.limits import Limits
from interpreter.read import read_rules
from interpreter.testing import checking, survey

PLAIN = [
    "coins[player] += 1",
    "player may gain(2)",
    "ask player to rest",
    "tax(2)",
    "if spy[player]:\n  ask player to rest",  # this warns at any table
]
SEATED = [  # each is wrong with only some numbers of players
    "coins = [1, 2]",
    "coins[3] += 1",
    "level()",
    "let few: list of 2 Player\nfew = everyone",
    "let few: list of 2 0..9\nfew = (c for c in 1..top)",
    "if players > 3:\n  coins[player] = 10",
    "let slots: 0..1 per Slot = [0, 1]",
    "player may share",
]


def rules_with(tmp_path, codes):
    game = {
        "format": 1,
        "players": "2..4",
        "components": {
            "Card": {
                "steps": ["effect"],
                "items": {f"card{i}": {"effect": code} for i, code in enumerate(codes)},
            },
            "Slot": "1..players",
        },
        "state": {
            "coins": "0..9 per Player",
            "spy": {"type": "bool per Player", "seen_by": "owner"},
        },
        "define": {"top": "players"},
        "steps": {"tax(n)": "coins[player] = max(0, coins[player] - n)", "level": "coins = [0, 0]"},
        "actions": {
            "gain(most)": {"choose": {"n": "1..most"}, "do": "coins[player] = n"},
            "rest": {},
            "share": {"do": "coins = [1, 1]"},
        },
        "flow": "turns:\n  spy[player] = chance [true, false]\n  let card = chance Card\n"
        "  card.effect()\n  ask player to rest",
    }
    for section, name in (("steps", "level"), ("actions", "share"), ("components", "Slot")):
        if not any(name in code for code in codes):
            del game[section][name]
    (path := tmp_path / "cards.yaml").write_text(json.dumps(game, indent=1))
    return read_rules(str(path), Limits())


@pytest.mark.parametrize("seed", range(2 * len(SEATED)))
def test_the_mistakes_are_those_of_whole_loads(tmp_path, seed):
    rng = random.Random(seed)
    codes = [*rng.choices(PLAIN[: 4 + seed // len(SEATED)], k=8), SEATED[seed % len(SEATED)]]
    rules = rules_with(tmp_path, rng.sample(codes, len(codes)))
    assert checking.mistakes(rules, Options()) == survey.mistakes(rules, Options()) != []


@pytest.mark.parametrize("first", ["coins[player] = 0", PLAIN[-1]])
def test_a_card_that_suits_any_table_is_checked_once(tmp_path, monkeypatch, first):
    checked, entered = [], item_steps._entered
    monkeypatch.setattr(item_steps, "_entered", lambda *a: checked.append(a[1]) or entered(*a))
    rules = rules_with(tmp_path, ["tax(2)", first, "tax(1)", "coins[player] = players"])
    checking.mistakes(rules, Options())
    assert [each.path[-2] for each in checked].count("card2") == 1
    assert [each.path[-2] for each in checked].count("card3") == 3
