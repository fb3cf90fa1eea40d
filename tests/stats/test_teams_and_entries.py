"""Win rates by team, measures for each seat or item, and sweeps of an item's attribute."""

import json

import pytest

import interpreter
from interpreter.cli import main

# Seat 1 is a spy in one game of four, and then wins alone. Otherwise the town wins.
RULES = """
format: 1
name: Spies
players: 3
components:
  Side: [town, spies, ghosts]
  Card: {items: {ant: {cost: 1}, bee: {cost: 2}}}
parameters:
  odds: {default: 4, assumed: A guess., try: [2]}
state:
  side: Side per Player
flow: |
  let die = chance 1..odds
  if die == 1:
    side[1] = spies
  win 1
result: {team: "side[player]"}
measures:
  won: p in winners for p in Player
  price: c.cost * 10 for c in Card if c == ant or side[1] == spies
"""


@pytest.fixture
def run(tmp_path, capsys):
    (path := tmp_path / "spies.yaml").write_text(RULES)

    def command(name, *more):
        with pytest.raises(SystemExit):
            main([name, str(path), *more, "--games=400", "--workers=1", "--engine=reference"])
        return capsys.readouterr().out

    command.path = path
    return command


def test_a_team_is_rated_by_the_games_that_it_was_in(run):
    result = interpreter.simulate(interpreter.load(run.path), 400, engine="reference")
    assert list(result.team_wins) == ["town", "spies"]
    assert result.team_wins.town.low < 3 / 4 < result.team_wins.town.high
    assert (result.team_wins.spies.mean, result.team_games.town) == (1, 400)
    assert result.measured["price[bee]"] == result.team_games.spies == pytest.approx(100, abs=30)
    rows = [line.split() for line in run("simulate").splitlines()]
    assert ["bee", "20", str(result.team_games.spies)] in [row[:2] + row[-1:] for row in rows]
    assert any(row[:3] == ["team", "spies", "100.0%"] for row in rows)
    assert "\nteam_wins.spies,1.0," in run("simulate", "--csv")


def test_an_attribute_is_swept_and_set(run):
    text = " ".join(
        run("simulate", "--sweep", "Card.ant.cost=4..6", "--set=Card.bee.cost=7").split()
    )
    assert "“cost of ant” from 4 to 6 raises the average for “price: ant” from 40 to 60" in text
    assert "cost of bee" in text and "bee 70 ±" in text


def test_diff_and_audit_compare_teams_and_entries(run):
    found = json.loads(run("diff", "base", "odds=2", "--json"))
    change = found["team_wins"]["town"]["difference"]
    assert change["low"] < 1 / 2 - 3 / 4 < change["high"] < 0
    assert found["measures"]["won[2]"]["label"] == "won: Player 2"
    audited = run("audit", "--json")
    assert "team town wins" in audited and "ghosts" not in audited
