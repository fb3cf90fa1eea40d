"""Seeded games of the two bundled HABA games agree with means that were worked out exactly."""

import pytest
from small_games import agrees

from interpreter import load, simulate

GUESSES = 14.3333


@pytest.mark.parametrize(
    ("bot", "variants", "stars", "wins"),
    [
        ("random", [], 1.5926, [0.6955, 0.6622]),
        ("by_colour", [], GUESSES, []),
        ("by_colour", ["master-magician-de"], 4.7778, [0.6454, 0.5746]),
    ],
)
def test_kleine_magier(bot, variants, stars, wins):
    result = simulate(load("kleinemagier.yaml", 2, variants), games=50_000, bots=[bot])
    assert result.finished == 50_000
    assert agrees(result.measures.guesses, GUESSES)
    assert agrees(result.measures.stars_won, stars)
    assert all(map(agrees, result.wins, wins))


@pytest.mark.parametrize(("magic_mile", "rounds"), [(False, 12.8579), (True, 13.4655)])
def test_hex_herbei(magic_mile, rounds):
    game = load("hexherbei.yaml", 2, parameters={"magic_mile": magic_mile})
    result = simulate(game, games=15_000, bots=["perfect"])
    assert result.finished == 15_000
    assert agrees(result.measures.rounds, rounds)
    assert agrees(result.wins[0], 0.5) and agrees(result.wins[1], 0.5)
    assert result.measures.false_calls.mean == 0
