"""Lets a person put a move together: an argument at a time, and a subset one value at a time.

Where the moves are listed, the answers are exact. Where they are not, a search that cannot settle
a question soon says yes. So a legal move is never kept back, but a pick may lead nowhere.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from interpreter.diagnostics import Fault
from interpreter.engine.runner import Offer
from interpreter.engine.unlisted import Unlisted, Values
from interpreter.program.machine import Event
from interpreter.program.subsets import Subsets


class Picks(NamedTuple):
    more: list[int]  # the values, ascending, with which a legal subset can still come of it
    done: int | None  # the argument's value, if it is legal to stop here


def beginnings(offer: Offer, action: str, earlier: Sequence[int], length: int) -> list[Values]:
    """The first `length` arguments of the moves that begin with those `earlier`, each once.

    Only the earlier ones may be subsets.
    """
    if not isinstance(offer, Unlisted):
        start = tuple(earlier)
        own = (m.values for m in offer if m.name == action and m.values[: len(start)] == start)
        return [*dict.fromkeys(values[:length] for values in own)]
    found: list[Values] = []
    with suppress(Fault):  # playing the move that it lies in reports it
        if (search := offer.search(action)) and search.enter(earlier):
            found.extend(search.beginnings(len(earlier), length))
    return found


def picks(offer: Offer, action: Event, earlier: Sequence[int], picked: Sequence[int]) -> Picks:
    """`earlier` are the values of the arguments before the subset."""
    place, have = len(earlier), Counter(picked)
    kind = action.fields[1 + place].type
    if not isinstance(kind, Subsets):
        raise ValueError(f"argument {place + 1} of `{action.name}` is no subset")
    more, done = set[int](), False
    if isinstance(offer, Unlisted):
        with suppress(Fault):
            if (search := offer.search(action.name)) and search.enter(earlier):
                more, done = search.picks(place, picked)
    else:
        for values in beginnings(offer, action.name, earlier, place + 1):
            if have <= (members := Counter(kind.members(values[place]))):
                more.update(members - have)
                done = done or have == members
    return Picks(sorted(more), kind.number(picked) if done else None)
