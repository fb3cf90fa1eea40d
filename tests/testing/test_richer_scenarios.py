"""Scenarios and sentences for subsets, offers, teams and internal state."""

import re
from pathlib import Path

import pytest

import interpreter
from interpreter.diagnostics import RulesError
from interpreter.game import Options
from interpreter.read import read_rules
from interpreter.scene.mistakes import table_mistakes
from interpreter.testing import checks
from interpreter.testing.checking import load_group

LANGUAGE = Path(__file__).parents[1] / "language"


def extended(tmp_path, name, more):
    path = tmp_path / "game.yaml"
    path.write_text((LANGUAGE / f"{name}.yaml").read_text() + more)
    return path


def findings(tmp_path, name, body):
    path = extended(tmp_path, name, f"scenarios:\n  one: {body}\n")
    scenarios = interpreter.load(path).model.scenarios
    game = load_group(read_rules(path), Options(), scenarios)
    return checks.run(game, scenarios[0], lambda mark, memory: None)


def test_a_subset_is_read_in_any_order_and_spacing(tmp_path):
    body = """
    play:
      - illegal: [pay copper+gold, pay none, pay gold+gold+gold+gold+gold+gold+gold+gold+gold]
      - pay gold + silver
      - pay silver gold
      - told: {1: pay gold+silver}
      - legal: [pay, pay none]
      - pay none
      - pay copper copper+copper
      - keep 6+2 6
    expect: kept == [2, 6, 6]"""
    assert not findings(tmp_path, "subsets", body)
    assert findings(tmp_path, "subsets", "{illegal: pay gold+silver}")


def test_teams_can_be_expected(tmp_path):
    assert not findings(tmp_path, "teams", "{winners: [3, 5], teams: [sun, sun, moon, none, moon]}")
    assert findings(tmp_path, "teams", "{teams: [sun, sun, moon, moon, moon]}")


@pytest.mark.parametrize(
    ("name", "body", "message"),
    [
        ("subsets", "{play: pay gold+silvr}", "did you mean `silver`"),
        ("teams", "{teams: [sun, sun, mon, none, moon]}", "did you mean `moon`"),
        ("offers", "{teams: [1, 2]}", "has no teams"),
        ("repetition", "{sees: {1: plies}}", "`plies` is internal"),
    ],
)
def test_mistakes_are_named(tmp_path, name, body, message):
    with pytest.raises(RulesError, match=message):
        findings(tmp_path, name, body)


def test_internal_state_cannot_be_shown(tmp_path):
    game = interpreter.load(extended(tmp_path, "repetition", "table: {show: {plies: {}}}\n"))
    assert "`plies` is internal" in str(*table_mistakes(game))


def said(game, *moves):
    state = game.start()
    for move in moves:
        state.play(move)
    return state.events(0)[0]["text"]


def test_a_subset_is_said_as_its_members(tmp_path):
    game, opening = interpreter.load(LANGUAGE / "subsets.yaml"), ["pay gold+silver"] * 2
    assert said(game, *opening) == "Player 2: pay silver and gold."
    assert said(game, *opening, "pay none") == "Player 1: pay nothing."
    assert said(game, *opening, "pay", "pay copper copper copper") == "Player 2: pay 3 × copper."
    text = "'{cards, plural, =0 {No card} other {# cards, {cards}}}.'"
    game = interpreter.load(
        extended(tmp_path, "subsets", f"words: {{en: {{texts: {{pay: {text}}}}}}}")
    )
    assert said(game, *opening) == "2 cards, silver and gold."
    assert said(game, *opening, "pay none") == "No card."


def test_declining_has_words_that_a_game_may_replace(tmp_path):
    game = interpreter.load(LANGUAGE / "offers.yaml")
    assert said(game, "decline") == "Player 1 declines."
    german = game.changed(language="de")
    assert said(german, "decline") == "Spieler 1 verzichtet."
    assert german.words.name("decline") == "verzichten"
    own = "words: {en: {names: {decline: pass}, texts: {decline: '{player} passes.'}}}"
    game = interpreter.load(extended(tmp_path, "offers", own))
    assert (game.words.name("decline"), said(game, "decline")) == ("pass", "Player 1 passes.")


FOLLOWED = """format: 1
players: 1
state: {n: 0..9}
define:
  sign(k):
    do: |
      if k > 20:
        return 2
      elif k > 0:
        return 1
      else:
        return 0
  spare: {do: return 5}
steps:
  bump: |
    if n > 8:
      n = 0
    n += 1
actions:
  pick:
    choose: {k: 1..3}
    require: {fine: "after(bump(), sign(n) == 1) and sign(0) == 0"}
flow: ask 1 to pick
"""


def test_coverage_follows_functions_and_trials(rulesrun, tmp_path):
    """`return 0` runs only while loading, where `sign(0)` is worked out."""
    (tmp_path / "followed.yaml").write_text(FOLLOWED)
    said = str(rulesrun("test", "followed.yaml"))
    assert re.findall(r"yaml:(\d+):\d+: warning: ([^\\\n]*) never ran", said) == [
        ("8", "this branch"),
        ("13", "the function `spare`"),
        ("17", "this branch"),
    ]
