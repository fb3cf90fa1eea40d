import copy
import sys
from functools import cache

import numpy
import pytest
from adapted_games import BUNDLED, deep_unless, elsewhere, written
from gymnasium.utils.env_checker import data_equivalence
from pettingzoo.test import api_test, render_test, seed_test
from pettingzoo.test.state_test import test_state_space as state_space_test
from pettingzoo.utils import turn_based_aec_to_parallel

import interpreter
from interpreter import native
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


load = cache(interpreter.load)


def env(name, **options):
    return interpreter.adapters.pettingzoo.env(load(name), **options)


@pytest.mark.parametrize("name", [deep_unless(name in GAMES[:4], name) for name in GAMES])
def test_pettingzoo_s_own_tests(name):
    api_test(env(name, render_mode="ansi"), num_cycles=20)
    seed_test(lambda: env(name), num_cycles=20)
    render_test(lambda **options: env(name, **options))
    state_space_test(env(name))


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


def shown(game):
    views = [game.observe(agent) for agent in game.possible_agents]
    return views, game.state(), game.infos, game.rewards, game.agent_selection


def play_alike(games, steps, seed=1):
    rng = numpy.random.default_rng(seed)
    for _ in range(steps):
        first, *others = map(shown, games)
        assert all(data_equivalence(first, other, exact=True) for other in others)
        assert games[0].state_space.contains(first[1])
        seen, _, ended, truncated, _ = games[0].last()
        action = None if ended or truncated else rng.choice(seen["action_mask"].nonzero()[0])
        for game in games:
            game.reset() if action is None else game.step(action)


def started(name, **options):
    (game := env(name, **options)).reset(seed=5)
    return game


SOME = "kuhnpoker", "goofspiel", "kleinemagier", "hexherbei", "suitors"


@pytest.mark.parametrize(
    "path", [deep_unless(p.stem in SOME[:2], p, id=p.stem) for p in BUNDLED if p.stem in SOME]
)
def test_both_engines_show_every_seat_the_same(path):
    play_alike([started(path.name), started(path.name, engine="reference")], 40)


def test_without_llvmlite(monkeypatch):
    quick = started("kuhnpoker")
    monkeypatch.setattr(native, "available", lambda: False)
    with pytest.warns(UserWarning, match="llvmlite"):
        slow = interpreter.adapters.pettingzoo.env(interpreter.load("kuhnpoker"))
    slow.reset(seed=5)
    play_alike([quick, slow], 10)


def test_each_kind_of_value_in_an_observation(tmp_path):
    rules = """
components: {Card: [a, b], Many: {grid: [17, 16]}}
state:
  owed: {type: optional -3..3 per Player, seen_by: owner}
  row: {type: list of 2 Card per Player, seen_by: owner}
  bag: {type: pile of 3 Card, start: [b, b]}
view:
  own: row[player]
  many: m for m in Many if m.row == 1 and m.column <= count(row[player])
actions: {go: {do: draw}}
flow: |
  owed[1] = -2
  add b to row[1]
  ask 1 to go
"""
    game = written(tmp_path, rules)
    for engine in ("native", "reference"):
        (each := interpreter.adapters.pettingzoo.env(game, engine=engine)).reset()
        seats, owed, bag = [0, 1, 0] * 2, [-2, 0, 0, 0, 0, 1], [2, 0, 2]
        row, own, many = (
            [1, 0, 0, 1, 0, 0, *[0, 1, 0, 0, 0, 0]],
            [1, 0, 1, 0, 0],
            [1, 1] + [0] * 271,
        )
        assert (
            each.observe("player_0")["observation"].tolist()
            == seats + owed + row + bag + own + many
        )
        assert each.observe("player_1")["observation"][6:12].tolist() == [0, 0, 1, 0, 1, 0]


def test_the_state_holds_both_cards():
    game, seen = env("kuhnpoker"), set()
    for seed in range(60):
        game.reset(seed=seed)
        seen.add(game.state().tobytes())
    assert len(seen) == 6


def test_a_copy_goes_on_with_the_same_chance():
    play_alike([game := started("pig")], 9)
    play_alike([game, copy.deepcopy(game)], 30)


@pytest.mark.deep
def test_an_environment_travels_to_another_process():
    code = """
waiting, playing = sent
waiting.reset(seed=5)
playing.step(1)
answer = waiting, playing
"""
    game = started("kuhnpoker")
    waiting, playing = elsewhere(code, (env("kuhnpoker"), game))
    play_alike([waiting, started("kuhnpoker")], 10)
    game.step(1)
    play_alike([playing, game], 10)


def test_rendering(capsys):
    text, shown = (started("tictactoe", render_mode=mode) for mode in ("ansi", "human"))
    for cell in (0, 3, 1, 4, 2):
        capsys.readouterr()
        text.step(cell)
        shown.step(cell)
    lines = [line.split() for line in text.render().splitlines()]
    assert ["a", "b", "c"] in lines and lines[-1] == ["Player", "1", "wins."]
    (row,) = (line[1:] for line in lines if line[:1] == ["1"])
    assert len(row) == 3 and len(set(row)) == 1
    assert capsys.readouterr().out.split()[-3:] == lines[-1]
    with pytest.warns(UserWarning, match="render_mode"):
        assert started("tictactoe").render() is None


@pytest.mark.parametrize("action", [None, "a1", [1, 2], 9, float("nan")])
def test_what_is_no_action_changes_nothing(action):
    game = started("tictactoe")
    with pytest.raises(interpreter.IllegalMove, match="action"):
        game.step(action)
    play_alike([game, started("tictactoe")], 3)


def test_it_converts_to_the_parallel_api():
    game = turn_based_aec_to_parallel(env("tictactoe"))
    game.reset(seed=1)
    for cell in (0, 3, 1, 4, 2):
        _, rewards, ended, *_ = game.step(dict.fromkeys(game.agents, cell))
    assert rewards == {"player_0": 1, "player_1": -1} and all(ended.values())


def test_it_must_be_reset_first():
    game = env("tictactoe")
    for use in (lambda: game.agents, game.last):
        with pytest.raises(AttributeError, match="before reset"):
            use()
