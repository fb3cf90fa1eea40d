"""Walks a game's positions, and hands them over once all that can follow them is dealt with.

Positions that can lead back to each other must be solved together. Tarjan's method finds such sets
in one depth-first walk: each open position notes the earliest open one that it can get back to, and
a position that gets back to none earlier closes a set, of itself and all that were opened after it.
"""

from __future__ import annotations

from collections.abc import Callable, Container, Hashable, Iterator
from dataclasses import dataclass, field

from interpreter.analysis.stepping import after
from interpreter.engine import Move, State


@dataclass(slots=True)
class Position:
    state: State
    number: int  # its place among the open positions
    lowlink: int  # the earliest open position that it can lead back to
    children: list[Hashable] = field(default_factory=list)  # one key for each move


Component = dict[Hashable, Position]


def components(
    start: State, done: Container[Hashable], met: Callable[[State], None]
) -> Iterator[Component]:
    """Sets of positions that all lead to each other, latest first.

    The caller must put each set's keys in `done`. `met` is told of each new position.
    """
    opened: Component = {}
    path: list[tuple[Position, Iterator[Move]]] = []

    def enter(key: Hashable, state: State) -> None:
        met(state)
        opened[key] = position = Position(state, len(opened), len(opened))
        path.append((position, iter(state.options)))

    enter(start.key(), start)
    while path:
        position, moves = path[-1]
        for move in moves:
            child = after(position.state, move)
            position.children.append(key := child.key())
            if key in opened:
                position.lowlink = min(position.lowlink, opened[key].number)
            elif key not in done:
                enter(key, child)
                break
        else:
            path.pop()
            if position.lowlink == position.number:
                yield dict(opened.popitem() for _ in range(len(opened) - position.number))
            else:
                path[-1][0].lowlink = min(path[-1][0].lowlink, position.lowlink)
