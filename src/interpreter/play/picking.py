"""Lets a person put a subset together one member at a time, without ever seeing the subsets.

There may be tens of thousands, and each pick must be answered at once. So this narrows the moves'
texts, which is many times quicker than working out each subset's members from its number.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

from interpreter.program.machine import Program
from interpreter.program.subsets import EMPTY, JOINER, Subsets


class Onward(NamedTuple):
    more: set[str]  # the members with which a legal subset can still come of it
    done: str | None  # the subset as a move spells it, if it is legal to stop here


def onward(moves: Iterable[str], earlier: Sequence[str], picked: Sequence[str]) -> Onward:
    """`earlier` are the words before the subset, from the action's name on."""
    start, have = " ".join([*earlier, ""]), Counter(picked)
    likely = [text for text in moves if picked[-1] in text] if picked else moves
    left = {text[len(start) :].partition(" ")[0] for text in likely if text.startswith(start)}
    for member, count in have.items():
        left = {x for x in left if member in x and x.split(JOINER).count(member) >= count}
    done: str | None = EMPTY if EMPTY in left else None
    if picked:
        done = next((x for x in left if x.count(JOINER) + 1 == len(picked)), None)
    held = Counter(JOINER.join(left - {EMPTY}).split(JOINER))
    more = {member for member, count in held.items() if count > have[member] * len(left)}
    return Onward(more - {""}, done)


def abridged(program: Program, moves: Sequence[str], begun: str = "") -> list[str]:
    """The moves, each only as far as the next member of a subset. `pay gold+` is one so cut short.

    With one of those as `begun`, the moves that go on from it, cut in the same way.
    """

    @cache
    def next_subset(action: str, start: int) -> int | None:
        fields = enumerate(program.events[action].fields)
        return next((at for at, f in fields if at >= start and isinstance(f.type, Subsets)), None)

    def cut(texts: Iterable[str], start: int) -> Iterator[str]:
        groups: dict[tuple[str, ...], list[str]] = defaultdict(list)
        for text in texts:
            words = text.split(" ")
            if (place := next_subset(words[0], start)) is None:
                yield text
            else:
                groups[tuple(words[:place])].append(text)
        for earlier, group in groups.items():
            yield from picks(group, earlier, [])

    def picks(texts: Sequence[str], earlier: Sequence[str], picked: list[str]) -> Iterator[str]:
        if next_subset(earlier[0], len(earlier)) != len(earlier):
            return
        kind = program.events[earlier[0]].fields[len(earlier)].type
        assert isinstance(kind, Subsets)
        more, done = onward(texts, earlier, picked)
        for member in in_order(kind, more):
            yield " ".join([*earlier, JOINER.join([*picked, member, ""])])
        if done:
            start = " ".join([*earlier, done, ""])
            yield from cut((x for x in texts if f"{x} ".startswith(start)), len(earlier) + 1)

    if not begun:
        return [*cut(moves, 0)]
    *earlier, last = begun.split(" ")
    is_known = bool(earlier) and earlier[0] in program.events
    return [*picks(moves, earlier, last.split(JOINER)[:-1])] if is_known else []


def in_order(kind: Subsets, members: set[str]) -> dict[str, int]:
    """Each with its value, ascending."""
    spelt = ((kind.of.show(value), value) for value in range(kind.of.low, kind.of.high + 1))
    return {member: value for member, value in spelt if member in members}
