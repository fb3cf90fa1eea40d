"""Typed observations as JSON-ready data, for the Python API, `--json` and the browser.

An item is its name, and a seat its number from 0. `per Player` gives a list, any other `per` an
object, and a pile or list a list. A hidden value is `"?"`, and a hidden pile or list `{"?": size}`.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import lru_cache, partial
from typing import Any

from interpreter.engine.views import FaceDown, Heard, Observation, Value, view_type
from interpreter.program import types as t
from interpreter.program.machine import Program
from interpreter.program.subsets import Subsets

HIDDEN = "?"
KEPT_TYPES = KEPT_VALUES = 128


def value(program: Program, kind: t.Type, seen: Value) -> Any:
    if isinstance(seen, FaceDown):
        return {HIDDEN: seen.size}
    if not isinstance(seen, tuple):
        assert isinstance(kind, t.Scalar)
        return _single(program.player, kind, seen)
    assert isinstance(kind, t.Per | t.Pile | t.List)
    if isinstance(kind.of, t.Scalar):  # a board has many cells
        entries = [*map(_writer(kind.of, program.player), seen)]
    else:
        entries = [value(program, kind.of, each) for each in seen]
    if isinstance(kind, t.Per) and kind.index is not program.player:
        return dict(zip(_keys(kind.index), entries, strict=True))
    return entries


@lru_cache(KEPT_TYPES)
def _keys(index: t.Plain) -> list[str]:
    return [*map(index.show, t.values(index))]


@lru_cache(KEPT_TYPES)
def _writer(kind: t.Scalar, player: t.Items) -> Callable[[Any], Any]:
    """A subset is written as a list, which its reader may change."""
    write = partial(_single, player, kind)
    return write if isinstance(t.plain(kind), Subsets) else lru_cache(KEPT_VALUES)(write)


def _single(player: t.Items, kind: t.Scalar, seen: int | None) -> Any:
    if seen is None:
        return HIDDEN
    if isinstance(kind, t.Maybe):
        kind = kind.of
        if seen == kind.none:
            return None
    if isinstance(kind, Subsets):
        return [_single(player, kind.of, member) for member in kind.members(seen)]
    if isinstance(kind, t.Bool):
        return bool(seen)
    return seen if isinstance(kind, t.Number) or kind is player else kind.show(seen)


def variables(program: Program, values: Mapping[str, Value]) -> dict[str, Any]:
    return {name: value(program, program.variables[name].type, v) for name, v in values.items()}


def derived(program: Program, values: Mapping[str, Value]) -> dict[str, Any]:
    return {name: value(program, view_type(program.views[name]), v) for name, v in values.items()}


def observation(program: Program, seen: Observation) -> dict[str, Any]:
    written = {"state": variables(program, seen.state), "view": derived(program, seen.view)}
    return vars(seen) | written


def arguments(program: Program, heard: Heard) -> dict[str, Any]:
    pairs = zip(heard.event.fields, heard.values, strict=True)
    return {field.name: _single(program.player, field.type, each) for field, each in pairs}


def event(program: Program, heard: Heard, text: str) -> dict[str, Any]:
    return {
        "name": heard.event.name,
        "move": heard.event.is_move,
        "values": arguments(program, heard),
        "text": text,
        "fleeting": heard.event.fleeting,
    }
