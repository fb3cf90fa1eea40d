"""Reduced decision diagrams whose leaves hold any value, built within a budget of steps.

A node is a number. Equal functions of the cells have equal numbers. Nothing here recurses, since a
diagram is as deep as it has cells.
"""

from __future__ import annotations

import sys
from collections.abc import Callable, Hashable, Iterator, Sequence
from typing import Any, TypeVar

LEAF = sys.maxsize  # the level of a leaf, below every cell
FALSE, TRUE, FAULT, SKIP = range(4)  # the first leaves; SKIP is a row that a guard left out

State = TypeVar("State", bound=Hashable)


class Exhausted(Exception):
    """The budget of steps is spent."""


class Nodes:
    def __init__(self, steps: int) -> None:
        self.steps = steps
        self.level: list[int] = []
        self.below: list[tuple[int, ...]] = []
        self.value: list[Any] = []
        self._known: dict[Hashable, int] = {}
        for value in (0, 1, "fault", "skip"):
            self.leaf(value)

    def spend(self, steps: int) -> None:
        self.steps -= steps
        if self.steps < 0:
            raise Exhausted

    def leaf(self, value: Hashable) -> int:
        node = self._known.get(value)
        return self._add(value, LEAF, (), value) if node is None else node

    def branch(self, level: int, below: tuple[int, ...]) -> int:
        """The node that goes on to `below[k]` when the cell at `level` has its kth value."""
        if below.count(below[0]) == len(below):
            return below[0]
        node = self._known.get((level, below))
        return self._add((level, below), level, below, None) if node is None else node

    def _add(self, key: Hashable, level: int, below: tuple[int, ...], value: Any) -> int:
        self._known[key] = node = len(self.level)
        self.level.append(level)
        self.below.append(below)
        self.value.append(value)
        return node

    def reachable(self, root: int) -> Iterator[int]:
        seen, stack = {root}, [root]
        while stack:
            node = stack.pop()
            self.spend(1)
            yield node
            fresh = set(self.below[node]) - seen
            seen |= fresh
            stack += fresh

    def leaves(self, root: int) -> list[int]:
        return sorted(node for node in self.reachable(root) if self.level[node] == LEAF)

    def support(self, root: int) -> set[int]:
        return {self.level[node] for node in self.reachable(root)} - {LEAF}

    def apply(self, decide: Callable[..., int | None], *roots: int) -> int:
        """Follows the roots together, down to where `decide` names the node of the result."""
        if (node := decide(*roots)) is not None:
            return node
        level, below = self.level, self.below

        def expand(nodes: tuple[int, ...]) -> int | tuple[int, Sequence[tuple[int, ...]]]:
            if (node := decide(*nodes)) is not None:
                return node
            first = min(nodes, key=level.__getitem__)
            top, width = level[first], len(below[first])
            self.spend(width)
            columns = [below[n] if level[n] == top else (n,) * width for n in nodes]
            return top, list(zip(*columns, strict=True))

        return self._grow(roots, expand)

    def map(self, function: Callable[..., int | None], *roots: int) -> int:
        """`function` of the roots' values. It is a fault where one of them is, or it gives None."""

        def decide(*nodes: int) -> int | None:
            if FAULT in nodes:
                return FAULT
            values = [self.value[node] for node in nodes]
            if None in values:
                return None
            result = function(*values)
            return FAULT if result is None else self.leaf(int(result))

        return self.apply(decide, *roots)

    def choose(self, test: int, then: int, otherwise: int) -> int:
        def decide(test: int, then: int, otherwise: int) -> int | None:
            if self.level[test] != LEAF:
                return None
            return FAULT if test == FAULT else otherwise if test == FALSE else then

        return self.apply(decide, test, then, otherwise)

    def both(self, left: int, right: int) -> int:
        """The conjunction of two diagrams whose leaves are FALSE and TRUE."""

        def decide(a: int, b: int) -> int | None:
            if FALSE in (a, b):
                return FALSE
            return b if a in (TRUE, b) else a if b == TRUE else None

        return self.apply(decide, left, right)

    def combine(self, rows: Sequence[int], step: Callable[[int, int], int], stop: int) -> int:
        """Folds the rows' leaves from SKIP, in any order, until `step` gives `stop` or FAULT.

        One pass from the top carries the running total, so no diagram is made of a partial fold.
        """
        level, below = self.level, self.below
        total = SKIP
        starting: dict[int, list[int]] = {}
        for row in rows:
            if level[row] != LEAF:
                starting.setdefault(level[row], []).append(row)
            elif row != SKIP and total not in (stop, FAULT):
                total = step(total, row)
        starts = [*sorted(starting), LEAF]

        def expand(state: tuple[int, ...]) -> int | tuple[int, Sequence[tuple[int, ...]]]:
            total, upcoming, *begun = state
            top = min([starts[upcoming], *(level[row] for row in begun)])
            if top == LEAF or total in (stop, FAULT):
                return total
            if top == starts[upcoming]:
                begun += starting[top]
                upcoming += 1
            waiting = [row for row in begun if level[row] != top]
            columns = [below[row] for row in begun if level[row] == top]
            self.spend(len(columns[0]) * len(begun))
            states: list[tuple[int, ...]] = []
            for nodes in zip(*columns, strict=True):
                after, rest = total, waiting.copy()
                for node in nodes:
                    if level[node] != LEAF:
                        rest.append(node)
                    elif node != SKIP and after not in (stop, FAULT):
                        after = step(after, node)
                ended = after in (stop, FAULT)
                states.append((after, -1) if ended else (after, upcoming, *sorted(rest)))
            return top, states

        start: tuple[int, ...] = (total, 0)
        return self._grow(start, expand)

    def _grow(
        self, root: State, expand: Callable[[State], int | tuple[int, Sequence[State]]]
    ) -> int:
        done: dict[State, int] = {}
        stack: list[tuple[State, tuple[int, Sequence[State]] | None]] = [(root, None)]
        while stack:
            state, split = stack.pop()
            if split is not None:
                done[state] = self.branch(split[0], tuple([done[each] for each in split[1]]))
            elif state not in done:
                found = expand(state)
                if isinstance(found, int):
                    done[state] = found
                else:
                    stack.append((state, found))
                    stack += [(each, None) for each in found[1] if each not in done]
        return done[root]
