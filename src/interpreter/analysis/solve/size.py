"""Tells from a few random games that a game has too many positions to visit.

If f1 positions come up in just one of the games and f2 in just two, then at least f1² / 2·f2 more
have not come up at all, however uneven their chances. This is Chao's bound on unseen species.
"""

from __future__ import annotations

import math
import random
from collections import Counter, defaultdict
from collections.abc import Hashable

from interpreter.analysis.stepping import after, step_cost
from interpreter.engine import Move, State

FIRST_LOOK, LONG_LOOK, LAST_LOOK = 200, 50_000, 150_000  # in moves
SHORT_GAME, LONG_GAME = 60, 500  # where the first and the last games are cut off
# In eighths of a game. Games share their openings, and often their endings, however large they are.
STRETCHES = ((0, 8), (2, 8), (4, 8), (6, 8), (2, 7), (3, 6))
TASTES = (1, 3, 9)
MARGIN = 1.15  # near the limit, the luck of the sample must not decide
USUAL_COST = 200  # a position that costs several times this counts as several


def too_large(start: State, limit: int, recurring_cost: int = 1) -> int | None:
    """The number of positions that it may have, if it surely has more. The search checks too.

    That is less than the limit if they are slow to work out. In a game where positions recur, each
    counts as `recurring_cost`.
    """
    games: list[list[Hashable]] = []
    picker, moves, cost, look, recurs = random.Random(1), 0, 0, FIRST_LOOK, False
    while moves < min(LAST_LOOK, limit):
        state, keys = start, [start.key()]
        # Each game has its own favourite moves, so that together they reach rare positions.
        tastes: dict[Move, int] = defaultdict(lambda: picker.choice(TASTES))
        while state.options and len(keys) < min(max(SHORT_GAME, moves // 100), LONG_GAME):
            (move,) = picker.choices(state.options, [tastes[each] for each in state.options])
            state = after(state, move)
            keys.append(state.key())
            cost += step_cost(state)
        games.append(keys)
        moves += len(keys)
        recurs = recurs or len(set(keys)) < len(keys)
        if moves >= look:
            look = moves * 4 // 3
            bounds = [
                _bounds([set(game[len(game) * a // 8 : len(game) * b // 8]) for game in games])
                for a, b in STRETCHES
            ]
            most = limit // max(recurring_cost if recurs else 1, cost // moves // USUAL_COST)
            if any(cautious > MARGIN * most for cautious, _ in bounds):
                return most
            if all(hopeful * (30 if moves < LONG_LOOK else 3) < most for _, hopeful in bounds):
                break
    return None


def _bounds(games: list[set[Hashable]]) -> tuple[float, float]:
    """What the sample safely shows, and the plain estimate, which grows with the sample."""
    seen = Counter(key for game in games for key in game)
    often = Counter(seen.values())
    slack = 10 + seen.total() / len(games)  # two games that meet may well stay together
    pairs = often[1] ** 2 / 2 * (len(games) - 1) / len(games)
    cautious = len(seen) + pairs / (often[2] + slack + 3 * math.sqrt(often[2] * slack))
    telling = len(seen) - often[1] > 2 * slack or len(seen) < seen.total() / 4
    return cautious, len(seen) + pairs / (often[2] + 1) if telling else math.inf
