"""No change to a newer part of the language passes for the same game, or goes unlisted."""

import pytest

import interpreter
from interpreter.analysis.diff.answer import diff
from interpreter.analysis.solve.solution import solve
from interpreter.diagnostics import OptionError

RULES = """
format: 1
name: Everything
players: 2
components:
  Card: {sheet: cards.csv}
state:
  points: 0..99 per Player
  book: {type: 0..9, internal: true}
  hand: {type: pile of 3 Card, start: [ant, ant, bee]}
define:
  twice(n):
    do: return n * 2
actions:
  gain(least, most):
    choose: {amount: least..most}
    require: {small: "after(points[player] < 50)"}
    do: points[player] += twice(amount)
  drop:
    choose: {cards: "subsets(hand, 0..2)"}
    do: points[player] += sum(c.cost for c in cards)
steps:
  dive(n):
    depth: 3
    do: |
      if n > 0:
        dive(n - 1)
flow: |
  1 may gain(1, 2) up to 2 times
  ask 2 to drop
  dive(min(points[2], 2))
result:
  score: points[player]
  ties: player.number
  team: player.number
"""


def load(folder, rules=RULES, cost=2, **options):
    folder.mkdir(exist_ok=True)
    (folder / "cards.csv").write_text(f"name,cost\nant,1\nbee,{cost}\n")
    (folder / "game.yaml").write_text(rules)
    return interpreter.load(folder / "game.yaml", **options)


@pytest.mark.parametrize(
    ("old", "new", "changed"),
    [
        ("n * 2", "n * 3", "define.twice"),
        ("depth: 3", "depth: 2", "steps.dive"),
        ("ties: player", "ties: -player", "result"),
        ("  ties: player.number\n", "", "result"),
        ("team: player.number", "team: 1", "result"),
        ("team: player.number", "team: 3 - player.number", "result"),
        (", internal: true", "", "state.book"),
        ("gain(1, 2)", "gain(1, 3)", "flow"),
        ("gain(least, most)", "gain(most, least)", "actions.gain"),
        ("up to 2 times", "up to 3 times", "flow"),
        ("1 may gain(1, 2) up to 2 times", "repeat 2: ask 1 to gain(1, 2)", "flow"),
        ("0..2)", "1..2)", "actions.drop.choose.cards"),
        ("< 50", "< 8", "actions.gain.require.small"),
    ],
)
def test_a_change_is_found_and_listed(tmp_path, old, new, changed):
    found = diff(load(tmp_path / "a"), load(tmp_path / "b", RULES.replace(old, new)))
    assert found.equivalent is False
    assert [each.name for each in found.rules] == [changed]


@pytest.mark.parametrize("other", [{"cost": 3}, {"parameters": {"Card.bee.cost": "3"}}])
def test_so_is_a_cards_attribute(tmp_path, other):
    found = diff(load(tmp_path / "a"), load(tmp_path / "b", **other))
    assert found.equivalent is False
    assert [(x.name, x.a.text, x.b.text) for x in found.rules] == [
        ("components.Card.bee.cost", "2", "3")
    ]


def test_a_copy_is_proved_the_same(tmp_path):
    found = diff(load(tmp_path / "a"), load(tmp_path / "b"))
    assert (found.equivalent, found.search.proof, found.rules) == (True, "rules", [])


@pytest.mark.parametrize(("ties", "wins"), [("player", [0, 1]), ("-player", [1, 0])])
def test_best_play_goes_by_the_tie_break(tmp_path, ties, wins):
    """Seat 1 can make 8, and so can seat 2 with an ant and a bee of 7."""
    game = load(tmp_path, RULES.replace("ties: player", f"ties: {ties}"), cost=7)
    assert solve(game, best=True).wins == wins


def test_team_mates_have_no_best_play_against_each_other(tmp_path):
    with pytest.raises(OptionError, match="together"):
        solve(load(tmp_path, RULES.replace("team: player.number", "team: 1")), best=True)
