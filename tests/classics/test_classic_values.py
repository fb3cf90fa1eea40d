"""Known counts and odds of the classics. None comes from this program's own output."""

from collections import Counter
from fractions import Fraction
from functools import reduce
from operator import xor

import pytest

import interpreter


def after(state, move):
    state = state.copy()
    state.play(move)
    return state


def perft(start, depth):
    """The number of move sequences of each length up to `depth`. Equal positions are merged."""
    states, ways, counts = {start.key(): start}, Counter([start.key()]), []
    while True:
        counts.append(sum(ways[key] * len(state.moves()) for key, state in states.items()))
        if len(counts) == depth:
            return counts
        earlier, earlier_ways, states, ways = states, ways, {}, Counter()
        for key, state in earlier.items():
            for move in state.moves():
                child = after(state, move)
                states[child.key()] = child
                ways[child.key()] += earlier_ways[key]


def backwards(game, at_end, combine):
    """A value for the start, worked back from the ends, and the number of positions."""
    known = {}

    def value(state):
        if (key := state.key()) not in known:
            children = [value(after(state, move)) for move in state.moves()]
            known[key] = at_end(state) if state.over else combine(state, children)
        return known[key]

    return value(game.start()), len(known)


def at_random(state, values):
    odds = list(state.odds().values()) or [Fraction(1, len(values))] * len(values)
    return sum(chance * value for chance, value in zip(odds, values, strict=True))


def at_best(state, values):
    return max(values) if state.actor == 0 else min(values)


def lead(state):
    return (0 in state.winners) - (1 in state.winners)


@pytest.mark.deep
@pytest.mark.parametrize(
    ("name", "counts"),
    [
        ("connectfour", [7, 49, 343, 2401, 16807, 117649, 823536]),
        ("breakthrough", [22, 484, 11132, 256036]),
        ("othello", [4, 12, 56, 244, 1396]),
        ("nim", [16, 206, 2116, 17338]),
        ("draughts", [7, 49, 302, 1469, 7361]),
    ],
)
def test_perft(name, counts):
    assert perft(interpreter.load(name).start(), len(counts)) == counts


@pytest.mark.deep
def test_deep_perft_of_othello():
    """The four openings mirror one another, so each has a quarter of the sequences."""
    opened = after(interpreter.load("othello").start(), "place d3")
    assert [4 * count for count in perft(opened, 6)] == [12, 56, 244, 1396, 8200, 55092]


def test_tic_tac_toe_has_255168_games_through_5478_positions():
    game = interpreter.load("tictactoe")
    assert backwards(game, lambda state: 1, lambda state, games: sum(games)) == (255_168, 5_478)


@pytest.mark.parametrize(
    ("name", "at_end", "play", "value"),
    [
        ("tictactoe", lambda state: state.winners == [0], at_random, Fraction(737, 1260)),
        ("tictactoe", lambda state: state.winners == [], at_random, Fraction(8, 63)),
        ("tictactoe", lead, at_best, 0),
        ("nim", lead, at_best, -1),
        ("kuhnpoker", lambda state: state.scores[0], at_random, Fraction(1, 8)),
        ("kuhnpoker", lambda state: state.scores[1], at_random, Fraction(-1, 8)),
    ],
)
def test_exact_value(name, at_end, play, value):
    assert backwards(interpreter.load(name), at_end, play)[0] == value


@pytest.mark.parametrize("piles", [[1], [1, 1], [1, 1, 1], [2, 2], [1, 2, 3], [2, 3, 4]])
def test_nim_follows_bouton_s_theorem(piles):
    first_wins = (reduce(xor, piles) != 0) == (max(piles) > 1)
    game = interpreter.load("nim", parameters={"piles": piles})
    assert backwards(game, lead, at_best)[0] == (1 if first_wins else -1)


@pytest.mark.parametrize(("swap_rule", "value"), [(False, 1), (True, -1)])
def test_hex_is_the_first_player_s_win_unless_the_second_may_swap(swap_rule, value):
    game = interpreter.load("hex", parameters={"size": 3, "swap_rule": swap_rule})
    assert backwards(game, lead, at_best)[0] == value


@pytest.mark.parametrize(
    ("name", "first_seat", "moves", "rounding"),
    [
        ("connectfour", 0.5558, 21.31, 0.005),
        ("breakthrough", None, 64.1, 0.05),
        ("pig", 0.512658, 180.85, 0.005),
    ],
)
def test_random_play(name, first_seat, moves, rounding):
    def agrees(estimate, known, slack):
        # Twice the 95% interval is four standard errors.
        return abs(estimate["mean"] - known) <= estimate["high"] - estimate["low"] + slack

    figures = interpreter.simulate(interpreter.load(name), games=200_000, seed=1, bots=["random"])
    assert (figures["truncated"], figures["faulted"]) == (0, 0)
    assert agrees(figures["moves"], moves, rounding)
    assert first_seat is None or agrees(figures["wins"][0], first_seat, 0)


@pytest.mark.parametrize(
    ("name", "bots"),
    [
        ("hearts", ["careful", "random", "random", "random"]),
        ("crazyeights", ["careful", "random"]),
        ("pairs", ["forgetful", "random"]),
        ("pairs", ["forgetful:forgets=0", "forgetful:forgets=30"]),
        ("pig", ["steady", "steady:holds_at=5"]),
        ("snap", ["child", "random"]),
        ("snap", ["child:pace=20", "child"]),
    ],
)
def test_the_better_bot_wins_more_than_its_share(name, bots):
    figures = interpreter.simulate(interpreter.load(name), games=2_000, seed=1, bots=bots)
    assert (figures["truncated"], figures["faulted"]) == (0, 0)
    assert figures["wins"][0]["low"] > max(seat["high"] for seat in figures["wins"][1:])
