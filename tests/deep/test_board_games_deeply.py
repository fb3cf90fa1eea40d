"""The larger published counts of chess, Go, Amazons and Quoridor, and many games beside peers."""

import pytest
from board_peers import KIWIPETE, at_random, counts, kiwipete, play_beside_openspiel, play_chess

from interpreter.analysis.perft import perft


@pytest.mark.parametrize(
    ("name", "known"),
    [
        ("chess", [20, 400, 8902, 197281, 4865609]),
        ("go", [82, 6643, 531522]),
        ("quoridor", [131, 16677, 2062264]),
    ],
)
def test_perft(name, known):
    assert counts(name, len(known)) == known


def test_perft_from_kiwipete():
    assert perft(*kiwipete(), 4).counts == [48, 2039, 97862, 4085603]


def test_chess_to_every_kind_of_end():
    endings = {play_chess(at_random(seed)) for seed in range(12)}
    assert endings >= {"checkmate", "stalemate", "insufficient_material", "fifty_moves"}


def test_chess_from_kiwipete():
    start = kiwipete()[1]
    for seed in range(25):
        play_chess(at_random(seed, most=20), KIWIPETE, start.copy())


@pytest.mark.parametrize(
    ("name", "parameters", "games"),
    [
        ("go", {"size": 9}, 20),
        ("go", {"size": 4}, 300),
        ("go", {"size": 19}, 1),
        ("amazons", {}, 25),
        ("quoridor", {}, 1),
        ("quoridor", {"size": 5, "walls": 5}, 30),
        ("quoridor", {"size": 4, "walls": 3}, 60),
    ],
)
def test_beside_openspiel(name, parameters, games):
    winners = {play_beside_openspiel(name, seed, **parameters) for seed in range(games)}
    assert games == 1 or winners >= {(0,), (1,)}
