import sys

import pytest
from pettingzoo.test import api_test, seed_test

import interpreter
from interpreter.diagnostics import require

# PettingZoo's advice on style: it expects dictionary observations only from its own games.
pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
GAMES = [
    "tictactoe",
    "kuhnpoker",
    "pig",
    "goofspiel",
    "kleinemagier",
    "hexherbei",
    "snap",
    "hearts",
]


def env(name, **options):
    return interpreter.adapters.pettingzoo.env(interpreter.load(name), **options)


@pytest.mark.parametrize("name", GAMES)
def test_pettingzoo_s_own_tests(name):
    api_test(env(name, render_mode="ansi"), num_cycles=20)
    seed_test(lambda: env(name), num_cycles=20)


def test_a_game_of_tic_tac_toe():
    game = env("tictactoe")
    game.reset(seed=1)
    for cell in (0, 3, 1, 4):
        game.step(cell)
    seen = game.observe("player_0")
    assert seen["action_mask"].tolist() == [0, 0, 1, 0, 0, 1, 1, 1, 1]
    assert not game.observe("player_1")["action_mask"].any()
    # After the seat and the actor, each cell is one of: empty, first seat, second seat.
    assert seen["observation"][6:].reshape(9, 3).argmax(1).tolist() == [1, 1, 0, 2, 2, 0, 0, 0, 0]
    with pytest.raises(interpreter.IllegalMove):
        game.step(0)
    game.step(2)
    assert game.rewards == {"player_0": 1, "player_1": -1}
    assert all(game.terminations.values())


def test_an_observation_holds_a_seat_s_own_card_and_no_other():
    game, seen = env("kuhnpoker"), set()
    for seed in range(60):
        game.reset(seed=seed)
        seen.add(game.observe("player_0")["observation"].tobytes())
    assert len(seen) == 3  # of six deals


def test_a_missing_extra_says_how_to_install_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "pettingzoo", None)
    with pytest.raises(ImportError, match=r'pip install "\.\[pettingzoo\]"'):
        require("pettingzoo", "pettingzoo")
