"""Typed observations as JSON-ready data, for the Python API, `--json` and the browser.

An item is its name, and a seat its number from 0. `per Player` gives a list, any other `per` an
object, and a pile or list a list. A hidden value is `"?"`, and a hidden pile or list `{"?": size}`.
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from interpreter.engine.views import FaceDown, Heard, Observation, Value, view_type
from interpreter.program import types as t
from interpreter.program.machine import Program
from interpreter.program.subsets import Subsets

HIDDEN = "?"


def value(program: Program, kind: t.Type, seen: Value) -> Any:
    if isinstance(seen, FaceDown):
        return {HIDDEN: seen.size}
    if not isinstance(seen, tuple):
        assert isinstance(kind, t.Scalar)
        return _single(program, kind, seen)
    assert isinstance(kind, t.Per | t.Pile | t.List)
    convert: Any = _single if isinstance(kind.of, t.Scalar) else value  # a board has many cells
    entries = [convert(program, kind.of, each) for each in seen]
    if isinstance(kind, t.Per) and kind.index is not program.player:
        return dict(zip(map(kind.index.show, t.values(kind.index)), entries, strict=True))
    return entries


def _single(program: Program, kind: t.Scalar, seen: int | None) -> Any:
    if seen is None:
        return HIDDEN
    if isinstance(kind, t.Maybe):
        kind = kind.of
        if seen == kind.none:
            return None
    if isinstance(kind, Subsets):
        return [_single(program, kind.of, member) for member in kind.members(seen)]
    if isinstance(kind, t.Bool):
        return bool(seen)
    return seen if isinstance(kind, t.Number) or kind is program.player else kind.show(seen)


def variables(program: Program, values: Mapping[str, Value]) -> dict[str, Any]:
    return {name: value(program, program.variables[name].type, v) for name, v in values.items()}


def observation(program: Program, seen: Observation) -> dict[str, Any]:
    views = program.views
    return {
        **vars(seen),
        "state": variables(program, seen.state),
        "view": {name: value(program, view_type(views[name]), v) for name, v in seen.view.items()},
    }


def arguments(program: Program, heard: Heard) -> dict[str, Any]:
    pairs = zip(heard.event.fields, heard.values, strict=True)
    return {field.name: _single(program, field.type, each) for field, each in pairs}


def event(program: Program, heard: Heard, text: str) -> dict[str, Any]:
    return {
        "name": heard.event.name,
        "move": heard.event.is_move,
        "values": arguments(program, heard),
        "text": text,
        "fleeting": heard.event.fleeting,
    }
