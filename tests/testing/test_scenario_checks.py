"""Every check of a scenario passes when it should, and otherwise says where and why."""

import re
import textwrap
from pathlib import Path

import pytest

from interpreter.diagnostics import RulesError, Source
from interpreter.game import Options
from interpreter.program import streams
from interpreter.read import read_rules, rules_from_sources
from interpreter.testing import checking, suite

GAME = """\
format: 1
players: 2..3
parameters:
  goal: {type: 1..9, default: 5}
components:
  Card: [ace, king, queen]
state:
  deck: {type: list of Card, start: Card, seen_by: nobody}
  card: {type: optional Card per Player, seen_by: owner}
  points: 0..20 per Player
  stuck: bool
setup: |
  for p in Player:
    card[p] = take deck
  ask 1 to begin
actions:
  begin: {}
  roll:
    require: {free: not stuck}
    do: |
      let die = chance [1, 1, 3]
      tell rolled(die) to player
      points[player] += die
  gain:
    choose: {amount: {from: 1..2, seen_by: owner}}
    require: {free: not stuck}
    do: points[player] += amount
  rest: stuck = false
flow: |
  turns until max(points) >= goal:
    ask player to roll or gain otherwise rest
result: points[player]
events:
  rolled: {with: {die: 1..3}, text: "{die}"}
variants:
  short: {set: {goal: 1}}
scenarios:
  example:
"""
FIRST = GAME.count("\n") + 1  # the scenario's first line


def rules(scenario):
    text = GAME + textwrap.indent(scenario.replace("; ", "\n"), "    ") + "\n"
    return rules_from_sources([Source("game.yaml", text)])


@pytest.mark.parametrize(
    "scenario",
    [
        "play: [begin, roll, chance 3]; expect: points[1] == 3; to_move: 2; over: false",
        "expect: card[1] == queen and count(deck) == 1; legal: begin; illegal: roll",
        "given:; play: roll; odds: {chance 1: 2/3, chance 3: 1 / 3, chance 2: 0}",
        "given:; play: roll; expect: points[1] == 0; to_move: 2; illegal: chance 2",
        "given:; play: [roll, chance]; expect: points[1] > 0 and times(roll) == 1",
        "given:; play: [roll, gain 2]; expect: points[1] > 0 and points[2] == 2",
        "given:; play: roll; legal: gain 1; illegal: [gain 3, rest]; expect: points[1] == 0",
        "given: points = [5, 5]; winners: [2, 1]; scores: [5, 5]; over: true",
        "given: deck = Card; play: [{given: shuffle deck}]; expect: count(unique(deck)) == 3",
        "given:; play: [{given: stuck = true}]; legal: rest; illegal: roll",
        "given: stuck = true; play: [{given: stuck = false}]; legal: roll; illegal: rest",
        "given:; play: gain 2; told: {1: gain 2, everyone: gain}; not_told: {2: gain 2}",
        "given:; play: gain 2; told:;   2: gain ?",
        "given:; play: [roll, chance 3]; told: {1: [roll, rolled 3]}; not_told: {2: rolled}",
        "given:; play: [roll, chance 3, gain 1]; not_told: {1: rolled}",
        'sees: {2: ["card[2]", points]}; cannot_see: {everyone: deck, 1: "card[2]"}',
        "variants: short; players: 3; given:; play: gain 1; scores: [1, 0, 0]",
        "set: {goal: 2}; given:; play: gain 2; winners: 1",
    ],
)
def test_true_scenarios_pass(scenario):
    assert checking.mistakes(rules(scenario), Options()) == []
    report = suite.run(rules(scenario), Options(), games=0)
    assert (report.passed, report.failed, report.findings) == (1, 0, [])


@pytest.mark.parametrize(
    ("check", "expected", "actual"),
    [
        ("expect: points[1] == 4", "points[1] == 4", "points[1] is 3"),
        ("expect: points[2] > points[1]", "points[2] >", "points[2] is 0, points[1] is 3"),
        ("expect: stuck or card[1] == ace", "stuck or", "card[1] is queen"),
        ("expect: king in deck", "king in deck", "deck is [ace]"),
        ("expect: count(deck) > 1 and deck[2] == ace", "count(deck)", "count(deck) is 1"),
        ("expect: stuck", "stuck", "it is false"),
        ("legal: gain 3", "`gain 3` is legal", "seat 2 is to move."),
        ("illegal: gain 2", "`gain 2` is refused", "seat 2 is to move, and may"),
        ("illegal: chance 3", "`chance 3` is refused", "seat 2 is to move"),
        ("odds: {chance 1: 0}", "0", "seat 2 is to move"),
        ("to_move: 1", "seat 1 is to move", "seat 2 is to move"),
        ("over: true", "the game is over", "seat 2 is to move"),
        ("winners: []", "the game is over", "seat 2 is to move"),
        ("scores: [0, 0]", "the game is over", "seat 2 is to move"),
        ("sees: {1: card}", "seat 1 sees all of card", "seat 1 sees part of card"),
        ("sees: {1: deck}", "seat 1 sees all of deck", "seat 1 sees nothing of deck"),
        ("cannot_see: {2: card}", "seat 2 sees nothing of card", "seat 2 sees part of card"),
        ("told: {everyone: rolled 3}", "seat 2 is told `rolled 3`", "seat 2 is told `roll`"),
        ("told: {1: rolled 1}", "seat 1 is told `rolled 1`", "seat 1 is told `roll`, `rolled 3`"),
        ("not_told: {1: rolled}", "seat 1 is not told", "seat 1 is told `roll`, `rolled 3`"),
    ],
)
def test_a_failure_has_its_line_and_both_values(check, expected, actual):
    report = suite.run(rules(f"given:; play: [roll, chance 3]; {check}"), Options(), games=0)
    (finding,) = report.findings
    assert (report.passed, report.failed, finding.diagnostic.span.line) == (0, 1, FIRST + 2)
    assert finding.details["expected"].startswith(expected)
    assert finding.details["actual"].startswith(actual)


@pytest.mark.parametrize(
    ("scenario", "said"),
    [
        ("given: points = [5, 6]; winners: 1", "expected: [1]\n    actual: [2]"),
        ("given: points = [5, 6]; scores: [6, 5]", "expected: [6, 5]\n    actual: [5, 6]"),
        ("given: points = [5, 6]; illegal: roll", "this tests no rule"),
        ("given: points = [5, 6]; over: false", "actual: the game is over"),
        ("given:; play: roll; odds: {chance 1: 1/2}", "expected: 1/2\n    actual: 2/3"),
        ("given:; play: roll; expect: points[1] > 0", "it holds after the draws that come next"),
        ("given:; play: [roll, chance 2]", "`chance 2` cannot come up"),
        ("play: roll", "the setup is still going on"),
        ("given:; expect: deck[3] == ace", "game.yaml:40:"),
    ],
)
def test_other_failures(scenario, said):
    (finding,) = suite.run(rules(scenario), Options(), games=0).findings
    assert said in str(finding)


@pytest.mark.parametrize(
    ("scenario", "marked", "said"),
    [
        ("illegal: rol", "rol", "did you mean `roll`?"),
        ("illegal: gain", "gain", "write `gain AMOUNT`"),
        ("illegal: gain two", "two", "is not a number"),
        ("illegal: seat 1", "seat", "this game has no race"),
        ("play: [roll, 3]", "3", "write `chance 3`"),
        ("play: roll, gain 1", ",", "a move has no commas"),
        ("not_told: {1: roled}", "roled", "did you mean `rolled`?"),
        ("not_told: {3: rolled}", "3", "no seat 3"),
        ("cannot_see: {1: dek}", "dek", "did you mean `deck`?"),
        ('cannot_see: {1: "card[3]"}', "3", "has no entry `3`"),
        ("odds: {roll: 1}", "roll", "only a draw has odds"),
        ("scores: [1]", "scores", "2 scores belong here"),
        ("expect: point[1] == 0", "point", "did you mean `points`?"),
        ("expect: points[1]", "points[1]", "a fact belongs here"),
        ("given: stuk = true; over: false", "stuk", "did you mean `stuck`?"),
        ("players: 3; expect: card[3] == jack", "jack", "nothing is called `jack`"),
        ("players: 4; over: false", "players", "takes 2 to 3 players"),
        ("variants: shrt; over: false", "shrt", "did you mean `short`?"),
        ("set: {gaol: 2}; over: false", "gaol", "did you mean `goal`?"),
        ("set: {goal: 10}; over: false", "goal", "from 1 to 9"),
        ("about: Nothing.", "example", "tests nothing"),
        ("winner: 1", "winner", "did you mean `winners`?"),
    ],
)
def test_mistakes_show_in_check_and_stop_the_test(scenario, marked, said):
    (mistake,) = checking.mistakes(rules(scenario), Options())
    span = mistake.span
    assert span.source_line[span.column - 1 :][: span.length] == marked
    assert said in str(mistake)
    with pytest.raises(RulesError) as refused:
        suite.run(rules(scenario), Options(), games=0)
    assert refused.value.diagnostics == [mistake]


def test_an_edition_is_held_to_inherited_scenarios_until_it_removes_them(tmp_path):
    (tmp_path / "game.yaml").write_text(f"{GAME}    players: 3\n    to_move: 1\n")
    edition = tmp_path / "duel.yaml"
    edition.write_text("extends: game.yaml\nplayers: 2\n")
    assert checking.mistakes(read_rules(edition), Options()) == []
    (finding,) = suite.run(read_rules(edition), Options(), games=0).findings
    assert "duel.yaml inherits this scenario" in str(finding)
    for removed in ("scenarios.example", "scenarios"):
        edition.write_text(f"extends: game.yaml\nplayers: 2\nremove: {removed}\n")
        assert suite.run(read_rules(edition), Options(), games=0) == suite.Report()
    edition.write_text("extends: game.yaml\nremove: scenarios.exampel\n")
    assert "did you mean `example`?" in str(checking.mistakes(read_rules(edition), Options())[0])


def test_draws_left_to_chance_are_those_of_the_specified_generator():
    """Users' scenarios may rest on them, so they are part of the format."""
    stream, total = streams.stream(0, 0, 0), [0, 0]
    for turn in range(4):
        stream, drawn = streams.below(stream, 3)
        total[turn % 2] += [1, 1, 3][drawn]
    plays = "set: {goal: 9}; play: [begin, roll, roll, roll, roll, chance]"
    assert suite.run(rules(f"{plays}; expect: points == {total}"), Options(), games=0).passed == 1


def test_the_example_in_the_manual_passes():
    page = (Path(__file__).parents[2] / "docs/testing.md").read_text("utf-8")
    source = Source("twenty.yaml", re.search(r"```yaml\n(.*?)```", page, re.DOTALL)[1])
    report = suite.run(rules_from_sources([source]), Options(), games=5)
    assert (report.scenarios, report.failed, report.findings) == (3, 0, [])
