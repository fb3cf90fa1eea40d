"""The `mcts` bot."""

import json

import pytest
from agreement import written

import interpreter
from interpreter import native
from interpreter.diagnostics import OptionError
from interpreter.play.lineup import Lineup
from interpreter.play.match import Match
from interpreter.play.mcts import Mcts


def played(lineup, number):
    match = Match(lineup, 1, number, rotate=True)
    while not match.state.over:
        match.play(match.pick())
    return match


def wins(lineup, games):
    """Of the first bot, which sits in each seat in turn."""
    matches = (played(lineup, number) for number in range(games))
    return sum(match.state.winners == [match.number % lineup.game.players] for match in matches)


@pytest.fixture(scope="module")
def connect_four():
    return Lineup(interpreter.load("connectfour.yaml"), ["mcts", "random"])


def test_it_beats_random_at_connect_four(connect_four):
    assert wins(connect_four, 100) >= 95


def test_one_seed_gives_one_game(connect_four):
    assert played(connect_four, 0).history == played(connect_four, 0).history
    assert played(connect_four, 0).history != played(connect_four, 2).history


def test_it_always_draws_with_itself_at_tic_tac_toe():
    lineup = Lineup(interpreter.load("tictactoe.yaml"), ["mcts:simulations=20000"])
    assert [played(lineup, number).state.winners for number in range(5)] == [[]] * 5


def test_it_plays_for_itself_among_three_with_dice():
    game = interpreter.load("pig.yaml", 3, parameters={"target": 20})
    assert wins(Lineup(game, ["mcts:simulations=300", "random", "random"]), 60) >= 30  # chance: 20


def betting(folder, flow, **sections):
    actions = {"even": "bet = 3", "long": "bet = 2", "short": "bet = 4"}
    document = {"format": 1, "name": "Bet", "players": 2, "state": {"bet": "0..6"}, "flow": flow}
    events = {"rolled": {"with": {"die": "1..7"}, "text": "{die}"}}
    return written(folder, json.dumps(document | {"actions": actions, "events": events} | sections))


def test_it_weighs_chance_by_its_odds(tmp_path):
    flow = "ask 1 to even or long or short\nif (chance [1, 1, 3, 4, 4, 6]) <= bet:\n  win 1\nwin 2"
    game = betting(tmp_path, flow)
    assert {str(Mcts(game, {}).search(game.start(), seed)) for seed in range(10)} == {"short"}


def test_a_team_that_wins_is_worth_a_whole_win_to_each_of_its_seats(tmp_path):
    """A sure win with two partners beats an even chance of winning alone."""
    flow = "ask 1 to even or long\nif bet == 2:\n  bet = chance [0, 2]\nfinish"
    result = {
        "score": "1 if (player.number == 4) == (bet == 0) and (bet != 2 or player == 1) else 0",
        "team": "player.number if bet == 2 else player.number // 4",
    }
    game = betting(tmp_path, flow, players=4, result=result)
    assert {str(Mcts(game, {}).search(game.start(), seed)) for seed in range(5)} == {"even"}


def test_it_uses_a_draw_that_all_were_told(tmp_path):
    flow = (
        "let die = (chance 1..3) + 1\ntell rolled(die)\nask 1 to even or long or short\n"
        "win Player(1 if bet == die else 2)"
    )
    game = betting(tmp_path, flow)
    for outcome, best in (("1", "long"), ("2", "even"), ("3", "short")):
        state = game.start()
        state.play(outcome)
        assert str(Mcts(game, {}).search(state, 1)) == best


@pytest.mark.parametrize(
    ("flow", "sections", "reason"),
    [
        ("ask 1 to even", {"state": {"bet": {"type": "0..6", "seen_by": "nobody"}}}, "sees `bet`"),
        ("ask everyone at once to even or long", {}, "at once"),
        ("tell rolled(1) to 2\nask 1 to even", {}, "hears of `rolled`"),
        ("ask 1 to hide", {"actions": {"hide": {"seen_by": "owner"}}}, "hears of `hide`"),
        (
            "ask 1 to hide",
            {"actions": {"hide": {"choose": {"n": {"from": "1..2", "seen_by": "owner"}}}}},
            "the `n` of `hide`",
        ),
        ("if (chance 1..2) == 1:\n  ask 1 to even\n  win 1\nask 1 to even", {}, "drawn in line"),
        (
            "let on = false\nif (chance 1..2) == 1:\n  on = true\nask 1 to even\nif on:\n  win 1",
            {},
            "drawn in line",
        ),
        ("let die = chance 1..6\nask 1 to even\ntell rolled(die)", {}, "neither stored nor told"),
        (
            "let die = chance 1..6\ntell rolled(1 + die % 2)\nask 1 to even\nbet = die",
            {},
            "neither stored nor told",
        ),
    ],
)
def test_it_refuses_secrets_and_says_why(tmp_path, flow, sections, reason):
    with pytest.raises(OptionError, match=reason):
        Lineup(betting(tmp_path, flow, **sections), ["mcts"])


@pytest.mark.parametrize(
    ("bot", "reason"),
    [
        ("mcts:simulation=5", "did you mean `simulations`"),
        ("mcts:simulations=0", "from 1 to"),
        ("mcts:simulations=many", "not `many`"),
    ],
)
def test_wrong_parameters(tmp_path, bot, reason):
    with pytest.raises(OptionError, match=reason):
        Lineup(betting(tmp_path, "ask 1 to even"), [bot])


def test_it_says_what_to_install(tmp_path, monkeypatch):
    monkeypatch.setattr(native, "available", lambda: False)
    with pytest.raises(OptionError, match="pip install llvmlite"):
        Lineup(betting(tmp_path, "ask 1 to even"), ["mcts"])
