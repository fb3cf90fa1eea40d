"""Chess, Go, Amazons and Quoridor against their peers. `tests/deep` goes further."""

import pytest
from board_peers import (
    KIWIPETE,
    at_random,
    counts,
    in_order,
    kiwipete,
    play_beside_openspiel,
    play_chess,
)

from interpreter.analysis.perft import perft


@pytest.mark.parametrize(
    ("name", "parameters", "known"),
    [
        ("go", {"size": 3}, [10, 91, 738, 5281, 33384, 179712]),
        ("amazons", {}, [4, 80, 2176, 8704]),
        ("quoridor", {"size": 5, "walls": 2}, [35, 1109, 31540]),
    ],
)
def test_perft(name, parameters, known):
    assert counts(name, len(known), **parameters) == known


@pytest.mark.deep
def test_perft_from_kiwipete():
    assert perft(*kiwipete(), 3).counts == [48, 2039, 97862]


def test_chess_beside_both_peers():
    play_chess(at_random(0, most=60))
    play_chess(at_random(1, most=30), KIWIPETE, kiwipete()[1])


@pytest.mark.parametrize(
    "moves",
    [
        # No pawn can take in passing, so the position after e4 is the first of the three.
        "e2e4" + " g8f6 g1f3 f6g8 f3g1" * 2,
        # Here one can, so the position after d5 does not come back.
        "e2e4 a7a6 e4e5 d7d5" + " g1f3 g8f6 f3g1 f6g8" * 2 + " g1f3",
        # Nor does one in which a player could still castle.
        "g1f3 g8f6" + " h1g1 h8g8 g1h1 g8h8" * 2 + " h1g1 h8g8",
    ],
)
def test_what_counts_as_the_same_chess_position(moves):
    assert play_chess(in_order(moves)) == "repetition"


def test_go_beside_openspiel():
    play_beside_openspiel("go", 0, size=9)
    assert {play_beside_openspiel("go", seed, size=3) for seed in range(60)} >= {(0,), (1,)}
    assert () in {play_beside_openspiel("go", seed, size=2) for seed in range(200)}


def test_amazons_beside_openspiel():
    assert play_beside_openspiel("amazons", 0)


def test_quoridor_beside_openspiel():
    winners = [play_beside_openspiel("quoridor", seed, size=5, walls=4) for seed in range(5)]
    assert any(winners)
