"""Every bundled game plays the same on both engines."""

from pathlib import Path

import pytest
from agreement import same_moves, same_totals, seated

import interpreter
from interpreter import native

RULES = Path(__file__).parents[2] / "rules"
GAMES = sorted(RULES.glob("*/*.yaml"))


@pytest.mark.deep
@pytest.mark.parametrize("path", GAMES, ids=lambda path: path.stem)
def test_bundled_games_with_their_default_bots_and_most_players(path):
    game = interpreter.load(path)
    game = game.changed(players=game.player_counts[-1])
    assert same_totals(seated(game, game.default_bot, "random"), 3, rotate=True).finished == 3


@pytest.mark.parametrize(
    ("name", "players", "variants", "bots"),
    [
        ("kleinemagier", 2, [], ["child", "perfect"]),
        ("kleinemagier", 3, ["master-magician-de"], ["by_colour", "random"]),
        ("kleinemagier", 4, ["master-magician-en"], ["random"]),
        ("kleinemagier", 2, ["master-magician-en-strict"], ["random"]),
        ("hexherbei", 2, [], ["child"]),
        ("hexherbei", 4, [], ["perfect", "child", "random"]),
    ],
)
def test_the_same_moves_with_bots_that_remember_and_race(name, players, variants, bots):
    game = seated(interpreter.load(RULES / f"{name}.yaml", players, variants), *bots)
    assert same_moves(game, 3, rotate=True).finished == 3


@pytest.mark.parametrize(
    ("name", "columns", "rows"),
    [
        ("connectfour", 7, 6),
        ("connectfour", 1, 5),
        ("connectfour", 13, 11),
        ("breakthrough", 8, 8),
        ("breakthrough", 5, 13),
    ],
)
def test_the_same_moves_on_boards_that_fit_a_mask_and_boards_that_do_not(name, columns, rows):
    size = {"columns": columns, "rows": rows}
    game = interpreter.load(RULES / "classics" / f"{name}.yaml", parameters=size)
    assert same_moves(seated(game), 4).finished == 4


def test_any_split_of_a_batch_gives_the_same_totals_and_the_known_odds():
    compiled = native.compile(seated(interpreter.load("tictactoe.yaml")).program)
    whole, parts = compiled.run(3, 0, 1_000_000), compiled.run(3, 0, 0)
    for first, count in ((0, 1), (1, 400_000), (400_001, 599_999)):
        parts.merge(compiled.run(3, first, count))
    assert parts == whole
    assert whole.wins[0] / whole.games == pytest.approx(737 / 1260, abs=0.002)
    assert whole.draws / whole.games == pytest.approx(8 / 63, abs=0.002)
