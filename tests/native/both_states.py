"""Plays one game on a state of each engine, and compares all that they show after each move."""

from __future__ import annotations

import random
from contextlib import suppress

from interpreter import Fault, IllegalMove
from interpreter.engine.unlisted import Unlisted


def outcome(act, *arguments):
    try:
        return act(*arguments)
    except (Fault, IllegalMove) as problem:
        return type(problem), str(problem)


def shown(state, views=True):
    seats = [None, *range(state.program.players)]
    listed = not isinstance(state.offer, Unlisted)
    return {
        "actor": state.actor,
        "moves": listed and state.moves(),
        "odds": state.odds(),
        "key": state.key(),
        "end": (state.over, state.truncated, state.winners, state.scores, state.teams),
        "past": (state.length, state.opening(), state.racing),
        "events": [state.events(seat) for seat in seats],
        "views": views and [outcome(state.view, seat) for seat in seats],
        "measures": state.over and outcome(state.measures),
    }


def any_move(state, rng):
    if isinstance(offer := state.offer, Unlisted):
        return offer.nth(rng.randrange(offer.count))
    return rng.choices(offer, state.weights or None)[0]


def somewhere(game, moves, engine="reference"):
    """A state after so many random moves, or where the game ends or faults before that."""
    state, rng = game.start(engine), random.Random(moves)
    with suppress(Fault):
        while state.length < moves and not state.over:
            state.play(any_move(state, rng))
    return state


def same_steps(game, games=1, most=10**9):
    """Gives the moves that were played. Some go in as text, and earlier ones are tried again."""
    rng, played = random.Random(3), []
    for _ in range(games):
        expected, state = outcome(game.start), outcome(game.start, "native")
        if isinstance(expected, tuple):
            assert state == expected
            break
        while expected.length < most:
            views = expected.length % 5 == 0 or expected.over
            assert shown(state, views) == shown(expected, views)
            move = rng.choice(played) if played else "nothing"
            if not expected.over and rng.random() < 0.85:
                move = outcome(any_move, expected, rng)
                if type(move) is tuple:  # counting the subsets faults
                    break
                played.append(move)
            if rng.random() < 0.1:
                state = state.copy()
            was_over, given = expected.over, str(move) if rng.random() < 0.2 else move
            refusal = outcome(expected.play, given)
            assert outcome(state.play, given) == refusal
            if was_over or (refusal and refusal[0] is not IllegalMove):
                break
        assert shown(state) == shown(expected)
    return played
