"""Questions about a `Group`'s layouts: what still fits, and which layout has a given number."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

from interpreter.program.expressions import Var
from interpreter.program.machine import Group

Layout = dict[tuple[Var, int], int]


def fitting(group: Group, known: tuple[int | None, ...]) -> tuple[frozenset[int], ...]:
    """For each cell, the values with which some layout keeps the other known cells.

    This is the meaning of `Fits`. An unset cell is None.
    """
    if not group.edges:
        return _fitting_shuffle(group, known)
    edges = group.edges
    # Forwards: the nodes that the known cells above allow. Backwards: those that the ones below do.
    layers, reached = _layers(group), [{0}]
    for values, value in zip(group.values, known, strict=True):
        allowed = _allowed(values, value)
        reached.append({edges[node][k] for node in reached[-1] for k in allowed} - {-1})
    finishing = layers[-1]
    found = []
    for cell in reversed(range(len(known))):
        values = group.values[cell]
        onward = (pair for node in reached[cell] for pair in zip(values, edges[node], strict=True))
        found.append(frozenset(value for value, child in onward if child in finishing))
        allowed = _allowed(values, known[cell])
        finishing = {n for n in layers[cell] if any(edges[n][k] in finishing for k in allowed)}
    return tuple(reversed(found))


@lru_cache(16)
def _layers(group: Group) -> list[set[int]]:
    """The nodes before each cell, and after the last."""
    layers = [{0}]
    for _ in group.values:
        layers.append({child for node in layers[-1] for child in group.edges[node]} - {-1})
    return layers


def _allowed(values: tuple[int, ...], known: int | None) -> list[int]:
    return [k for k, value in enumerate(values) if known is None or value == known]


def _fitting_shuffle(group: Group, known: tuple[int | None, ...]) -> tuple[frozenset[int], ...]:
    used = Counter(value for value in known if value is not None)
    repeats = used.total() - len(used)
    unused = frozenset(group.values[0]) - used.keys()

    def fit(own: int | None) -> frozenset[int]:
        if own is not None and used[own] > 1:
            return unused if repeats == 1 else frozenset()
        return frozenset() if repeats else unused if own is None else unused | {own}

    return tuple(map(fit, known))


def count(groups: Sequence[Group]) -> int:
    return math.prod(group.count for group in groups)


def layout(groups: Sequence[Group], number: int) -> Layout:
    """One layout for each number below `count(groups)`, so an even number gives an even layout."""
    found: Layout = {}
    for group in reversed(groups):
        number, own = divmod(number, group.count)
        found.update(zip(group.cells, _nth(group, own), strict=True))
    return found


def _nth(group: Group, number: int) -> list[int]:
    chosen = []
    if not group.edges:
        unused, ways = list(group.values[0]), group.count
        for _ in group.cells:
            ways //= len(unused)
            k, number = divmod(number, ways)
            chosen.append(unused.pop(k))
        return chosen
    node = 0
    for values in group.values:
        for value, child in zip(values, group.edges[node], strict=True):
            ways = group.ways[child] if child >= 0 else 0
            if number < ways:
                chosen.append(value)
                node = child
                break
            number -= ways
    return chosen
