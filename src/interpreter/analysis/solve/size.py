"""Tells from a few random games that a game has too many positions to visit.

If a random game passes position s with chance q(s), there are at least (sum q)^2 / sum q^2
positions. The upper sum is a game's length, and the lower how many positions two games share. So
games that hardly ever meet show that there are very many positions.
"""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Hashable

from interpreter.analysis.stepping import after, step_cost
from interpreter.engine import State
from interpreter.program import streams

LONGEST_GAME = 60
USUAL_COST = 200  # a position that costs several times this counts as several
FIRST_LOOK, LAST_LOOK = 200, 60_000  # in moves


def too_large(start: State, limit: int) -> str:
    """The reason, if there is one. It errs towards none: the search has the limit too."""
    games: list[list[Hashable]] = []
    stream, moves, cost, look = 0, 0, 0, FIRST_LOOK
    while moves < LAST_LOOK:
        state, keys = start, [start.key()]
        while state.options and len(keys) < LONGEST_GAME:
            stream, pick = streams.below(stream, len(state.options))
            state = after(state, state.options[pick])
            keys.append(state.key())
            cost += step_cost(state)
        games.append(keys)
        moves += len(keys)
        if moves >= look:
            look = moves * 5 // 4
            # Openings are shared in any game, so they are left out.
            bounds = [_bounds([set(g[len(g) // part :]) for g in games]) for part in (2, 4, 8)]
            most = limit // max(1, cost // moves // USUAL_COST)
            if any(cautious > most for cautious, _ in bounds):
                slow = ", each slow to work out" if most < limit else ""
                return f"a sample of random games shows more than {most:,} positions{slow}"
            if all(hopeful < most for _, hopeful in bounds):
                break
    return ""


def _bounds(games: list[set[Hashable]]) -> tuple[float, float]:
    """The estimate, if games meet more often than these did, and if they meet less often."""
    visits = sum(map(len, games))
    pairs = (visits**2 - sum(len(game) ** 2 for game in games)) / 2
    counts = Counter(key for game in games for key in game)
    meetings = sum(n * (n - 1) // 2 for n in counts.values())
    slack = 10 + visits / len(games)  # two games that meet may well stay together
    hopeful = pairs / (meetings - slack) if meetings > 2 * slack else math.inf
    return pairs / (2 * meetings + slack), hopeful
