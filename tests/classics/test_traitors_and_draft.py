"""What scenarios cannot say of two modern games: that a night leaks nothing, and whole scores."""

import itertools
import random
from collections import Counter

import pytest

import interpreter

WONDERS = {
    "shell": {"cockle": 1, "conch": 2, "nautilus": 4},
    "fossil": {"fern": 1, "ammonite": 3, "tusk": 6},
    "beetle": {"ladybird": 1, "scarab": 2, "goliath": 4},
    "stone": {"flint": 1, "amber": 2, "meteorite": 5},
}


def night_as_seen_by_the_first_seat(game, roles, rng):
    """Whether the ship was wrecked, and all that the seat observed. Seats 2 to 4 keep watch."""
    state, seen = game.start(), []
    day = ["chance 1", "chance clipper", "post 2+3+4", *["vote aye"] * 5]
    for move in [*(f"chance {role}" for role in roles), *day, *[None] * 5]:
        state.play(move or rng.choice(state.moves()))
        seen.append((state.view(0), state.events(0)))
    return state.view(0)["state"]["cargo"]["wreckers"] > 0, repr(seen)


def test_a_keeper_learns_nothing_at_night_but_whether_the_ship_was_wrecked():
    game, rng = interpreter.load("traitors"), random.Random(1)
    deals = sorted(set(itertools.permutations(["keeper", "lookout", "wrecker", "wrecker"])))
    nights = {night_as_seen_by_the_first_seat(game, ["keeper", *deal], rng) for deal in deals * 4}
    assert sorted(wrecked for wrecked, _ in nights) == [False, True]


def kinds(cabinet):
    return [sum(cabinet[card] for card in cards) for cards in WONDERS.values()]


def sets(cabinet):
    """Lays each forgery where there is least."""
    piles = kinds(cabinet)
    for _ in range(cabinet["forgery"]):
        piles[piles.index(min(piles))] += 1
    return min(piles)


def prizes(cabinets, sold, season):
    for cards in WONDERS.values():
        prize = season + 1 + sum(sold[card] for card in cards)
        shown = [sum(cards[card] * cabinet[card] for card in cards) for cabinet in cabinets]
        ranking = [*sorted(shown, reverse=True), 0]
        for seat, own in enumerate(shown):
            if own > ranking[1]:
                yield seat, prize
            elif own > ranking[2]:
                yield seat, prize // 2


@pytest.mark.parametrize("players", [2, 5])
def test_the_drafts_scores_follow_from_its_moves(players):
    game = interpreter.load("draft", players=players)
    for seed in range(10):
        state, rng = game.start(), random.Random(seed)
        cabinets, fame = [Counter() for _ in range(players)], [0] * players
        for season in (1, 2, 3):
            sold = Counter()
            for _ in range(6 * players):
                state.play(rng.choice(state.moves()))
            for seat in [*range(players)] * 6:
                move = max(rng.choices(state.moves(), k=3), key=lambda m: m.name == "exhibit")
                state.play(move)
                card = str(move).split()[1]
                (sold if move.name == "sell" else cabinets[seat])[card] += 1
                if str(move) == "exhibit lecture":
                    fame[seat] += max(kinds(cabinets[seat]))
            for seat, prize in prizes(cabinets, sold, season):
                fame[seat] += prize
        assert state.over
        assert state.scores == [
            had + 5 * sets(cabinet) + cabinet["catalogue"] * (len(cabinet) // 2)
            for had, cabinet in zip(fame, cabinets, strict=True)
        ]
