"""Lets a person put a subset together one value at a time, in any order, and never in vain."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from interpreter.engine.runner import Move
from interpreter.program.machine import Event
from interpreter.program.subsets import Subsets


class Picks(NamedTuple):
    more: list[int]  # the values, ascending, with which a legal subset can still come of it
    done: int | None  # the argument's value, if it is legal to stop here


def picks(
    moves: Iterable[Move], action: Event, earlier: Sequence[int], picked: Sequence[int]
) -> Picks:
    """`earlier` are the values of the arguments before the subset."""
    place, have = len(earlier), Counter(picked)
    kind = action.fields[1 + place].type
    if not isinstance(kind, Subsets):
        raise ValueError(f"argument {place + 1} of `{action.name}` is no subset")
    own = (m for m in moves if m.name == action.name and m.values[:place] == tuple(earlier))
    more, done = set[int](), None
    for value in {move.values[place] for move in own}:
        if have <= (members := Counter(kind.members(value))):
            more.update(members - have)
            done = value if have == members else done
    return Picks(sorted(more), done)
