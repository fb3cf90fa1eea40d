"""Finds out what a game may claim of itself. A claim rests on its form, or on all its positions."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from graphlib import CycleError, TopologicalSorter

from interpreter.adapters.encoding import Encoding
from interpreter.adapters.rewards import Rewards
from interpreter.diagnostics import Fault
from interpreter.engine import State
from interpreter.program.ties import may_share_win

SMALL_GAME = 10_000  # positions
DEEPEST = 100  # steps; a longer game soon shows itself, and is not searched for its length
Graph = dict[Hashable, list[tuple[Hashable, int]]]  # where each move leads, and its events


def _graph(start: State, accepts: Callable[[State], bool]) -> Graph | None:
    """None if the game is large, or faults, or has a position that is not accepted."""
    graph: Graph = {start.key(): []}
    waiting = [(start, graph[start.key()])]
    try:
        while waiting:
            state, edges = waiting.pop()
            if not accepts(state):
                return None
            for move in state.moves():
                (child := state.copy()).play(move)
                edges.append((key := child.key(), len(child.told)))
                if key not in graph:
                    waiting.append((child, graph.setdefault(key, [])))
                if len(graph) > SMALL_GAME:
                    return None
    except Fault:
        return None
    return graph


def is_zero_sum(shared: Encoding, worth: Rewards) -> bool:
    program = shared.game.program
    if program.players == 2 and worth.kind == "wins" and not may_share_win(program):
        return True
    return _graph(shared.start(), lambda state: not sum(worth(state))) is not None


def longest(shared: Encoding) -> tuple[int, int] | None:
    """The most positions that one game passes through, and the most events that it tells."""
    start = shared.start()
    graph = _graph(start, lambda state: state.length <= DEEPEST)
    if graph is None:
        return None
    order = TopologicalSorter({key: [child for child, _ in edges] for key, edges in graph.items()})
    positions, events = dict[Hashable, int](), dict[Hashable, int]()
    try:
        for key in order.static_order():
            positions[key] = 1 + max((positions[child] for child, _ in graph[key]), default=0)
            events[key] = max((told + events[child] for child, told in graph[key]), default=0)
    except CycleError:
        return None
    return positions[start.key()], max(1, len(start.told) + events[start.key()])
