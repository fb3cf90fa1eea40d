"""Backgammon, Leduc poker and liar's dice beside OpenSpiel, and their information states."""

import pytest
from backgammon_peer import play_beside
from test_classics_beside_openspiel import play_out, pyspiel, starts

import interpreter

LEDUC_CARDS = [
    f"{suit}.{rank}" for rank in ("jack", "queen", "king") for suit in ("hearts", "spades")
]


def information_states(game):
    found, waiting = set(), [game.new_initial_state()]
    while waiting:
        state = waiting.pop()
        if state.is_player_node():
            found.add((state.current_player(), state.information_state_string()))
        waiting += map(state.child, state.legal_actions())
    return len(found)


def test_backgammon_reaches_the_same_positions():
    play_beside(pyspiel, range(2))


def test_leduc_poker_move_for_move():
    def spell(peer, action, text):
        if peer.is_chance_node():
            return f"chance {LEDUC_CARDS[action]}"
        may_fold = 0 in peer.legal_actions()
        return ["fold", "call" if may_fold else "check", "raise"][action]

    for state, peer, rng in starts("leducpoker", "leduc_poker", 400):
        play_out(state, peer, rng, spell)
        assert state.scores == peer.returns()


@pytest.mark.parametrize("sides", [3, 6])
def test_liars_dice_move_for_move(sides):
    def spell(peer, action, text):
        if peer.is_chance_node():
            return f"chance {action + 1}"
        return "liar" if text == "Liar" else "bid " + text.replace("-", " ")

    theirs, ours = {"dice_sides": sides}, {"sides": sides}
    for each in starts("liarsdice", "liars_dice", 200, theirs, parameters=ours):
        play_out(*each, spell)


@pytest.mark.deep
@pytest.mark.parametrize(
    ("name", "parameters", "expected"), [("leducpoker", {}, 936), ("liarsdice", {"sides": 3}, 192)]
)
def test_information_states(name, parameters, expected):
    game = interpreter.load(name, parameters=parameters)
    assert information_states(interpreter.adapters.openspiel.game(game)) == expected
