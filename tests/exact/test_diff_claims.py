"""`diff` says "the same" only of games that are, and never of one that goes wrong."""

import json
import re

import pytest
from solvable_games import game_of, run, text_of

from interpreter import CHANCE, Fault, RulesError
from interpreter.analysis.diff import diff, witness


@pytest.fixture(autouse=True)
def small_budgets(monkeypatch):
    for name in ("SEARCHING", "PLAYING", "SHORTENING"):
        monkeypatch.setattr(witness, name, 500_000)


def compared(text, old, new, players=2):
    assert old in text
    return diff(game_of(text, players), game_of(text.replace(old, new), players))


def test_a_lone_player_who_aims_low_plays_another_game():
    golf = "state: {n: 0..2}\nactions: {hit: {choose: {k: 1..2}, do: n = k}}\nflow: ask 1 to hit\n"
    found = compared(golf + "result: {score: n, best: highest}", "highest", "lowest", players=1)
    difference = found.search.difference
    assert (found.equivalent, difference.kind, difference.b["best"]) == (False, "result", "lowest")


def test_a_space_that_changes_the_meaning_is_a_change_of_rule():
    text = "state: {chance: {type: 0..9 per 1..2, start: 7}, n: 0..9}\nflow: n = chance[2]"
    found = compared(text, "chance[2]", "chance [2]")
    assert (found.equivalent, [each.name for each in found.rules]) == (False, ["flow"])


@pytest.mark.parametrize(
    ("text", "old", "new"),
    [
        ("view: {v: Player(2)}\nflow: draw", "Player(2)", "'1'"),
        ("view: {v: 'true'}\nflow: draw", "true", "1"),
        ("state: {v: bool}\nflow: draw", "bool", "0..1"),
        ("state: {v: Player per Player}\nflow: draw", "v: Player", "v: 0..1"),
        (
            "state: {v: {type: list of 1..2, start: [1]}}\nflow: draw",
            "1..2, start: [1]",
            "bool, start: [true]",
        ),
        ("events: {e: {with: {v: Player}}}\nflow: tell e(1)", "Player", "1..2"),
        ("actions: {a: {choose: {v: Player}}}\nflow: ask 1 to a", "Player", "1..2"),
        ("events: {e: Hm.}\nflow: tell e", "tell e", "tell e to [Player(1), Player(2)]"),
        (
            "state: {n: bool}\nflow: draw",
            "{n: bool}",
            "{n: bool, p: {type: pile of bool, seen_by: nobody}}",
        ),
        ("state: {v: {type: bool, seen_by: viewer == 1}}\nflow: draw", "== 1", "== 2"),
    ],
)
def test_a_change_in_what_is_shown_is_a_difference(text, old, new):
    assert compared(text, old, new).equivalent is False


@pytest.mark.parametrize(
    ("old", "new"), [("0..3", "0..9"), ("{n: 0..3}", "{n: 0..3, m: {type: bool, seen_by: nobody}}")]
)
def test_what_no_seat_can_notice_is_none(old, new):
    assert compared("state: {n: 0..3}\nflow: n = chance 1..2", old, new).equivalent is True


def test_a_further_measure_leaves_a_large_game_proved(capsys, tmp_path):
    edition = tmp_path / "more.yaml"
    edition.write_text("extends: hexherbei.yaml\nadd: {measures: {shakes: times(shake)}}")
    assert run(capsys, "diff", "hexherbei.yaml", edition, "--games=0", "--json")["equivalent"]


SPILL = """
state: {n: 0..2}
actions: {pour: {choose: {k: 1..3}, do: n = k}}
flow: ask 1 to pour
variants:
  twin: {about: No change.}
  other: {actions: {pour: {choose: {k: 1..3}, do: n = k + 0 // (3 - k)}}}
"""


@pytest.mark.parametrize("side", ["twin", "other"])
@pytest.mark.parametrize("games", [0, 50])
def test_a_fault_on_both_sides_is_a_finding(capsys, tmp_path, side, games):
    (path := tmp_path / "spill.yaml").write_text(text_of(SPILL))
    found = run(capsys, "diff", path, "base", side, "--games", games, "--json", status=1)
    assert (found["equivalent"], found["witness"]) == (None, ["pour 3"])
    assert not found["search"]["proved"] and "goes wrong in both" in found["answer"]
    shown = run(capsys, "diff", path, "base", side, "--games", 0, status=1)
    assert "pour 3" in shown and "comes to 3" in shown


def test_a_fault_that_only_bots_meet_is_one_too(capsys, tmp_path):
    text = "flow: draw\nmeasures: {m: 1}\nvariants: {v: {measures: {m: 1 // (players - 2)}}}"
    (path := tmp_path / "m.yaml").write_text(text_of(text))
    found = run(capsys, "diff", path, "v", "--games", 5, "--json", status=1)
    assert found["equivalent"] is None
    assert found["answer"].startswith("In “v”, 5 of 5 games went wrong.")


def test_a_view_that_faults_is_a_finding():
    found = compared("state: {n: 0..1}\nview: {v: 0 * n}\nflow: draw", "0 * n", "0 // n")
    assert (found.search.difference.kind, found.equivalent) == ("fault", False)


MUTATED = """
parameters:
  top: {type: 1..3, default: 2}
components:
  Coin: {items: {low: {worth: 1}, high: {worth: 2}}}
state:
  pot: 0..9
  lead: Player
  spare: {type: 0..1, start: 1}
  purse: {type: optional Coin per Player, seen_by: owner}
  bag: {type: pile of 3 Coin, start: [low, low, high], seen_by: nobody}
  mark: bool per 1..2
define:
  full: pot >= top + 1
view:
  ahead: lead
  rich: pot > 1
events:
  paid: {with: {who: Player, sum: 0..3}, fleeting: false}
setup:
  constraints:
    one: mark[1] or mark[2]
  do: mark = true
actions:
  pay:
    choose: {n: {from: 1..2, seen_by: everyone}}
    require: {fair: n <= top}
    do: |
      pot += n
      lead = player
      tell paid(player, n) to everyone
  dip:
    require: {once: "purse[player] == none"}
    seen_by: everyone
    do: purse[player] = take bag
flow: |
  turns from 1 until full:
    ask player to pay or dip
  if (chance [1, 1, 2]) == 2:
    lose lead
result:
  score: purse[player].worth if purse[player] != none else 0
  best: highest
"""
SWAPS = [
    *([str(n) for n in range(4)], ["<=", ">=", "<", ">", "==", "!="], ["true", "false"]),
    *(["owner", "nobody", "everyone"], ["highest", "lowest"], ["low", "high"], ["or", "and"]),
    *(["Player", "1..2", "0..1", "bool"], ["pile", "list"], ["lose", "win"], ["+=", "="]),
    *(["lead", "player", "spare", "pot"], ["take", "chance"], ["top", "2", "n"]),
]


def mutants():
    """Each word of the game, swapped in turn for each of its like."""
    words = re.split(r"(\d\.\.\d(?=[\n,}])|\w+|[<>=!+]=|[<>])", MUTATED)
    edits = [
        (at, other)
        for at, word in enumerate(words)
        for group in SWAPS
        for other in (group if word in group else ())
        if other != word
    ]
    for at, other in edits:
        yield "".join([*words[:at], other, *words[at + 1 :]])


def all_play(state, lowest):
    """Every line of play, as the public API shows it. JSON tells `true` from `1`."""
    seats = (0, 1, None)
    told = [[{**e, "text": ""} for e in state.events(seat)] for seat in seats]
    shown = json.dumps([[state.view(seat) for seat in seats], told, state.over and lowest])
    odds, onward = state.odds() if state.actor == CHANCE else {}, {}
    for move in state.moves():
        (child := state.copy()).play(move)
        onward[str(move)] = odds.get(move), all_play(child, lowest)
    return shown, state.actor, onward


@pytest.mark.deep
def test_whenever_a_mutant_is_called_equivalent_all_play_agrees():
    original, verdicts = game_of(MUTATED), []
    truth = all_play(original.start(), False)
    for text in mutants():
        try:
            mutant = game_of(text)
        except RulesError:
            continue
        verdicts.append(diff(original, mutant).equivalent)
        if verdicts[-1]:
            try:
                assert all_play(mutant.start(), "lowest" in text) == truth, text
            except Fault as fault:
                pytest.fail(f"called equivalent, but {fault}")
    assert verdicts.count(True) >= 10 and verdicts.count(False) >= 80


def test_a_search_pays_for_the_moves_it_lists_and_not_for_their_worst_case(monkeypatch):
    monkeypatch.undo()
    text = """\
        components: {Card: {ring: 52}}
        state: {hand: pile of 7 Card}
        actions:
          show:
            choose: {a: hand, b: hand, c: hand, d: hand, e: hand}
            require: {ab: a < b, bc: b < c, cd: c < d, de: d < e}
            do: |
              if a == Card(3):
                win 1
        flow: |
          hand = (Card(k) for k in 1..7)
          ask 1 to show
          ask 1 to show
        """
    assert compared(text, "a == Card(3)", "e == Card(7) and a > Card(2)").equivalent is True
