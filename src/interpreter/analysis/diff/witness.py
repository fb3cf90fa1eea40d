"""Looks for moves after which two games differ: all short sequences first, then random games."""

from __future__ import annotations

import random
from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

from interpreter.analysis.diff.twins import Difference, Twins

# Budgets at an effort of 1, in the costs of `stepping`.
SEARCHING, PLAYING, SHORTENING = 3_000_000, 3_000_000, 1_000_000
PATIENCE = 40  # edits that gain nothing, for each move, before shortening gives up
LOOK_EVERY = 8  # random play compares the views after one move in so many


@dataclass(frozen=True)
class Search:
    """No sequence of up to `depth` moves and draws shows a difference.

    `proof` says why none at all does: every position was visited, or the rules are the same.
    """

    depth: int | None
    positions: int = 0
    games: int = 0
    proof: Literal["search", "rules"] | None = None
    moves: list[str] | None = None
    difference: Difference | None = None

    @property
    def shortest(self) -> bool:
        return self.moves is not None and self.depth == len(self.moves) - 1

    def to_json(self) -> dict[str, Any]:
        return {
            "proved": self.proof is not None,
            "shortest": self.shortest,
            "depth": self.depth,
            "positions": self.positions,
            "random_games": self.games,
        }


def search(
    twins: Twins, seed: int, effort: float, progress: Callable[[int, int], object]
) -> Search:
    """`progress` is told how much of the whole budget is spent."""
    whole = round(effort * (SEARCHING + PLAYING + SHORTENING))

    def budget(share: int) -> Callable[[], bool]:
        end = twins.spent + effort * share

        def left() -> bool:
            progress(min(twins.spent, whole), whole)
            return twins.spent < end

        return left

    found = _breadth_first(twins, budget(SEARCHING))
    if found.proof or found.difference:
        return found
    picker, shortening = random.Random(seed), budget(PLAYING + SHORTENING)
    found = _random_games(twins, found, picker, budget(PLAYING))
    return _shorten(twins, found, picker, shortening) if found.moves else found


def _breadth_first(twins: Twins, left: Callable[[], bool]) -> Search:
    start = twins.start()
    if difference := twins.differ(start):
        return Search(-1, 1, moves=[], difference=difference)
    limit = twins.games[0].program.limits.positions
    came_from: dict[Hashable, tuple[Hashable, str] | None] = {twins.key(start): None}
    layer, depth = [start], 0
    while layer:
        onward = []
        for pair in layer:
            origin = twins.key(pair)
            for index, move in enumerate(twins.moves(pair)):
                if not left() or len(came_from) > limit:
                    return Search(depth, len(came_from))
                child = twins.play(pair, index)
                is_new = (key := twins.key(child)) not in came_from
                # What is told belongs to the move, so even a known position is compared for that.
                if difference := twins.differ(child, look=is_new):
                    moves = [move]
                    while step := came_from[origin]:
                        origin = step[0]
                        moves.append(step[1])
                    return Search(depth, len(came_from), moves=moves[::-1], difference=difference)
                if is_new:
                    came_from[key] = origin, move
                    onward.append(child)
        layer, depth = onward, depth + 1
    return Search(None, len(came_from), proof="search")


def _random_games(
    twins: Twins, found: Search, picker: random.Random, left: Callable[[], bool]
) -> Search:
    longest = twins.games[0].program.limits.game_moves
    while left():
        found = replace(found, games=found.games + 1)
        pair = twins.start()
        path: dict[Hashable, str] = {twins.key(pair): ""}  # with every loop cut out
        for _ in range(longest):
            options = twins.moves(pair)
            if not options or not left():
                break
            pair = twins.play(pair, index := picker.randrange(len(options)))
            if twins.differ(pair, look=not twins.moves(pair) or not picker.randrange(LOOK_EVERY)):
                return _follow(twins, found, [*list(path.values())[1:], options[index]])
            key = twins.key(pair)
            path.setdefault(key, options[index])
            while next(reversed(path)) != key:
                path.popitem()
    return found


def _follow(twins: Twins, found: Search, moves: Sequence[str]) -> Search:
    """The moves are known to end in a difference. This stops at the first one on the way."""
    pair = twins.start()
    for number, move in enumerate(moves, 1):
        pair = twins.play(pair, twins.moves(pair).index(move))
        if difference := twins.differ(pair):
            return replace(found, moves=list(moves[:number]), difference=difference)
    raise AssertionError(moves)


def _shorten(
    twins: Twins, found: Search, picker: random.Random, left: Callable[[], bool]
) -> Search:
    """Leaves out runs of moves and swaps single ones, keeping each edit that a difference survives.

    A swap may gain nothing at once, but let a later edit do so.
    """
    moves: list[str] = []
    pairs = [twins.start()]  # before each move

    def attempt(start: int, rest: Sequence[str]) -> None:
        played, passed = moves[:start], pairs[: start + 1]
        for number, move in enumerate(rest, 1):
            if move in (options := twins.moves(passed[-1])):
                played.append(move)
                passed.append(twins.play(passed[-1], options.index(move)))
                if twins.differ(passed[-1], look=number == len(rest)):
                    moves[:], pairs[:] = played, passed
                    return

    attempt(0, found.moves or ())
    tries: Counter[int] = Counter()  # at each length
    while left() and len(moves) - 1 != found.depth and tries[len(moves)] < PATIENCE * len(moves):
        tries[len(moves)] += 1
        start = picker.randrange(len(moves))
        if picker.randrange(2):
            run = picker.randint(1, picker.choice([3, 6, len(moves)]))
            attempt(start, moves[start + run :])
        else:
            attempt(start, [picker.choice(twins.moves(pairs[start])), *moves[start + 1 :]])
    return _follow(twins, found, moves)
