"""Spells the moves for the table, which is never sent a list of subsets."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import lru_cache

from interpreter.engine import State
from interpreter.engine.refusals import read_value
from interpreter.program import types as t
from interpreter.program.machine import Ask, Event
from interpreter.program.subsets import JOINER, Subsets


def abridged(state: State, begun: str = "") -> list[str]:
    """The moves, each only as far as the next member of a subset. `pay gold+` is one so cut short.

    With one of those as `begun`, the moves that go on from it, cut in the same way.
    """
    ask = state.decision
    if not isinstance(ask, Ask):
        return []
    if not begun and isinstance(state.offer, list) and not _has_subsets(ask):
        return [move.text for move in state.offer]
    actions = {choice.action.name: choice.action for choice in ask.choices}
    if not begun:
        return [text for action in actions.values() for text in _onward(state, action, ())]
    name, *words = begun.split(" ")
    kinds = _kinds(actions[name]) if name in actions else []
    if not 0 < len(words) <= len(kinds) or not isinstance(kind := kinds[len(words) - 1], Subsets):
        return []
    earlier = [*map(read_value, kinds, words[:-1])]
    picked = [read_value(kind.of, word) for word in words[-1].split(JOINER)[:-1]]
    if None in earlier or None in picked:
        return []
    known = ([value for value in values if value is not None] for values in (earlier, picked))
    return [*_picks(state, actions[name], *known)]


@lru_cache
def _has_subsets(ask: Ask) -> bool:
    return any(isinstance(kind, Subsets) for each in ask.choices for kind in _kinds(each.action))


def _kinds(action: Event) -> list[t.Plain]:
    return [t.plain(field.type) for field in action.fields[1:]]


def _words(action: Event, values: Sequence[int]) -> list[str]:
    shown = (field.type.show(int(v)) for field, v in zip(action.fields[1:], values, strict=False))
    return [action.name, *shown]


def _onward(state: State, action: Event, earlier: Sequence[int]) -> Iterator[str]:
    kinds = _kinds(action)
    subsets = (at for at in range(len(earlier), len(kinds)) if isinstance(kinds[at], Subsets))
    for values in state.beginnings(action.name, earlier, next(subsets, len(kinds))):
        if len(values) == len(kinds):
            yield " ".join(_words(action, values))
        else:
            yield from _picks(state, action, values, [])


def _picks(
    state: State, action: Event, earlier: Sequence[int], picked: Sequence[int]
) -> Iterator[str]:
    kind = _kinds(action)[len(earlier)]
    assert isinstance(kind, Subsets)
    more, done = state.picks(action.name, earlier, picked)
    for member in more:
        members = JOINER.join([*map(kind.of.show, [*picked, member]), ""])
        yield " ".join([*_words(action, earlier), members])
    if done is not None:
        yield from _onward(state, action, [*earlier, done])
