"""Nothing that bears on play is left off the rules sheet."""

import json
import re
from copy import copy, deepcopy
from functools import reduce
from pathlib import Path

import pytest

import interpreter
from interpreter.explain import rules_sheet
from interpreter.explain.entries import Reteller
from interpreter.explain.kinds import code
from interpreter.read import bundled
from interpreter.read.nodes import Text
from interpreter.syntax import tree as s
from interpreter.wording.words import Words

ROOT = Path(__file__).parents[2]
SMALL = sorted((ROOT / "tests" / "language").glob("*.yaml"))
RETOLD = ("components", "state", "define", "setup", "actions", "steps", "flow", "result")


def in_force(model):
    return [each for each in model.declarations if each.path and each.path[0] in RETOLD]


@pytest.mark.deep
@pytest.mark.parametrize("path", [*bundled(), *SMALL], ids=lambda path: path.stem)
def test_every_game_is_retold_in_each_language_without_code(path):
    game = interpreter.load(path)
    for language in ("en", "de", "fr"):
        game.words = Words(game.model, game.program, language)  # quicker than loading it again
        teller = Reteller(game)
        whole = [each for each in in_force(game.model) if len(each.path) < 4]
        steps = [step for each in whole for step in teller.entry(each).steps if not step.is_aside]
        assert [x.text for x in steps if re.search(r"[=<>{}_*]|\w\[|\w\(|\.\.\w", x.text)] == []
        assert len(steps) >= len(whole) / 2


def leaves(kinds, declared):
    """Each name or number that is read, with a function that puts another node in its place."""
    for parent in code(declared):
        if kinds.home(parent):
            continue  # `left.1` is one name
        for key in parent.__match_args__:
            held = getattr(parent, key)
            for leaf in held if isinstance(held, tuple) else [held]:
                if isinstance(leaf, s.Name | s.Number) and key not in ("name", "callee", "uses"):

                    def put(new, parent=parent, key=key, held=held, leaf=leaf):
                        is_tuple = isinstance(held, tuple)
                        now = tuple(new if x is leaf else x for x in held) if is_tuple else new
                        setattr(parent, key, now)

                    yield leaf, put


def unsaid(path):
    """The names and numbers in whose place a 777 would go unnoticed."""
    game = interpreter.load(path)
    teller = Reteller(game)
    stranger = game.model.read(Text("777", game.model.flow.span), "expression")
    for declared in (x for x in in_force(game.model) if x.path[:-1] != ("components",)):
        said = teller.entry(declared).steps
        for leaf, put in [*leaves(teller.names.kinds, declared)]:
            put(copy(stranger))
            try:
                if teller.entry(declared).steps == said:
                    yield declared.path, leaf.text
            finally:
                put(leaf)


@pytest.mark.deep
@pytest.mark.parametrize("path", SMALL, ids=lambda path: path.stem)
def test_every_name_and_number_in_the_code_counts(path):
    assert [*unsaid(path)] == []


GAME = {
    "format": 1,
    "players": 2,
    "parameters": {"goal": {"type": "1..9", "default": 3}},
    "components": {
        "Card": {"items": {"ant": {"cost": 1}, "bee": {"cost": 2}}},
        "Spell": {"steps": ["cast"], "items": {"hex": {"cast": "n = 1", "motto": "ant"}}},
        "Town": {"items": ["aran", "brod", "cova"], "links": [["aran", "brod"]]},
        "Season": {"ring": ["wet", "dry"]},
        "Cell": {"grid": [2, 2]},
        "Comb": {"hex": [2, 2]},
        "Pair": {"parts": {"card": "Card", "season": "Season"}},
    },
    "state": {"n": {"type": "0..9"}, "gold": {"type": "0..9 per Player"}},
    "define": {"twice": {"value": "n * 2"}, "half": {"do": "return n // 2"}},
    "setup": {"constraints": {"low": {"rule": "n < 5"}}, "do": "n = 1"},
    "events": {"rang": {"text": "A bell."}},
    "actions": {
        "add": {"choose": {"k": {"from": "1..2"}}, "require": {"few": {"rule": "k < 3"}}},
    },
    "steps": {"ring": {"do": "tell rang"}},
    "flow": {"do": "ask 1 to add"},
    "result": {"score": "gold[player]"},
}
CHANGES = [
    ("parameter", "parameters.goal.default", 4),
    ("component", "components.Card.items", {"ant": {"cost": 1}, "bee": {"cost": 3}}),
    ("component", "components.Card.defaults", {"points": 1}),
    ("component", "components.Spell.texts", ["motto"]),
    ("component", "components.Spell.steps", {"cast": {"depth": 2}}),
    ("component", "components.Spell.steps", ["cast(power)"]),
    ("component", "components.Spell.items", {"hex": {"cast": "n = 2", "motto": "ant"}}),
    ("component", "components.Card.defaults", {"needs": {"wet": 1}}),
    ("component", "components.Card.defaults", {"needs": {"dry": 1}}),
    ("component", "components.Card.defaults", {"points": "n // 2"}),
    ("component", "components.Card.sheet", "cards.csv"),
    ("component", "components.Town.links", [["aran", "cova"]]),
    ("component", "components.Town.links", [["aran", "brod", 2]]),
    ("component", "components.Town.link", "Road"),
    ("component", "components.Season.ring", ["dry", "wet"]),
    ("component", "components.Cell.grid", [2, 3]),
    ("component", "components.Comb.hex", [3, 2]),
    ("component", "components.Pair.parts", {"card": "Card", "cell": "Cell"}),
    ("variable", "state.gold.type", "0..8 per Player"),
    ("variable", "state.gold.start", 1),
    ("variable", "state.gold.seen_by", "owner"),
    ("variable", "state.gold.seen_by", "nobody"),
    ("variable", "state.gold.seen_by", "n > 1"),
    ("variable", "state.gold.internal", True),
    ("definition", "define.twice.value", "n ** 2"),
    ("definition", "define.half.do", "return n % 2"),
    ("constraint", "setup.constraints.low.rule", "n <= 5"),
    ("requirement", "actions.add.require.few.rule", "after(k < 3)"),
    ("argument", "actions.add.choose.k.from", "1..3"),
    ("argument", "actions.add.choose.k.seen_by", "owner"),
    ("action", "actions.add.choose", {"k": "1..2", "more": "1..2"}),
    ("action", "actions.add.require", {"few": "k < 3", "odd": "k != 2"}),
    ("action", "actions.add.do", "n += k"),
    ("action", "actions.add.seen_by", "owner"),
    ("action", "actions.add.fleeting", True),
    ("step", "steps.ring.do", "tell rang to 1"),
    ("step", "steps.ring.depth", 2),
    ("event", "events.rang.text", "A gong."),
    ("event", "events.rang.fleeting", True),
    ("setup", "setup.constraints", {"low": "n < 5", "high": "n > 0"}),
    ("setup", "setup.do", "n = 2"),
    ("flow", "flow.do", "1 may add"),
    ("result", "result.score", "n"),
    ("result", "result.best", "lowest"),
    ("result", "result.ties", "player.number"),
    ("result", "result.team", "gold[player] > 0"),
]
# These change no game: they are wording, or speak to `check`, `audit` and the keyboard.
NO_RULES = {"about", "cite", "assumed", "ambiguous", "because", "try", "reveals", "key"}
# Nor do these by themselves: they bound what may be set or told, or word a move.
NO_RULES_THERE = {("parameter", "type"), ("event", "with"), ("action", "text")}


def sheet_of(folder, rules):
    (path := folder / "game.yaml").write_text(json.dumps(rules))
    return rules_sheet(interpreter.load(path)).to_json()


def test_every_key_in_the_schema_is_tried():
    schema = json.loads((ROOT / "schemas" / "rules.schema.json").read_text(encoding="utf-8"))

    def keys(part):
        if isinstance(part, dict) and "properties" in part:
            return set(part["properties"])
        inner = part.values() if isinstance(part, dict) else part if isinstance(part, list) else ()
        return set().union(*map(keys, inner))

    stated = {(kind, key) for kind, *_ in CHANGES for key in keys(schema["$defs"][kind]) - NO_RULES}
    tried = {(kind, place.split(".")[-1]) for kind, place, _ in CHANGES}
    assert stated - tried == NO_RULES_THERE


def test_a_change_to_any_key_changes_the_sheet(tmp_path):
    (tmp_path / "cards.csv").write_text("name,cost\nant,1\nbee,4\n")
    sheets = [sheet_of(tmp_path, GAME)]
    for _, place, value in CHANGES:
        rules, (*within, key) = deepcopy(GAME), place.split(".")
        reduce(dict.get, within, rules)[key] = value
        if key == "sheet":
            del rules["components"]["Card"]["items"]
        sheets.append(sheet_of(tmp_path, rules))
        assert sheets[-1] not in sheets[:-1], place
