"""Finds what a name stands for. An author's names come before built-in ones."""

from __future__ import annotations

from interpreter.check.scope import Scope
from interpreter.check.values import Broken, Many, Named, Routine, Thing, Value
from interpreter.diagnostics import RulesError, error, suggest
from interpreter.program import build as b
from interpreter.program import types as t
from interpreter.program.expressions import DIRECTIONS
from interpreter.syntax import Syntax

_COMPASS = (
    "south_west",
    "south",
    "south_east",
    "west",
    "east",
    "north_west",
    "north",
    "north_east",
)
DIRECTION = t.Items(
    "Direction",
    _COMPASS,
    attributes={
        axis: (t.Number(-1, 1), tuple(step[i] for step in DIRECTIONS))
        for i, axis in enumerate(("right", "up"))
    },
)
_FROM_ELSEWHERE = {
    "null": "none",
    "nil": "none",
    "yes": "true",
    "no": "false",
    "len": "count",
    "length": "count",
    "size": "count",
    "random": "chance 1..6",
    "roll": "chance 1..6",
    "return": "stop",
}


class Ambiguous(RulesError):
    """An item's name that only the context can settle."""


def item(kind: t.Items, name: str) -> Value:
    return Value(kind, b.const(kind.index[name]))


def own(scope: Scope, node: Syntax) -> Thing | Routine | None:
    """What the author has given this name to, other than an item."""
    found: Named | None = scope.names.get(node.text)
    if found is None and node.text in scope.unit.declared:
        found = scope.unit.resolved.get(node.text) or scope.unit.resolve(node.text, node.span)
    if isinstance(found, Broken):
        raise RulesError
    return found


def find(scope: Scope, node: Syntax, expect: t.Scalar | None) -> Thing | Routine:
    name, unit = node.text, scope.unit
    if (found := own(scope, node)) is not None:
        return found
    if expect and isinstance(kind := t.plain(expect), t.Items) and name in kind.index:
        return item(kind, name)
    if homes := unit.item_homes.get(name):
        return _only(node, [_component(scope, home, node) for home in homes])
    if name == "player":
        if scope.player is None:
            hint = "`player` has a value inside `turns` and in actions; or name a seat, such as 1"
            raise error(node.span, "it is nobody's turn here, so there is no `player`", hint)
        return scope.player
    if name in unit.builtins:
        return unit.builtins[name]
    if homes_by_now := [kind for kind in all_components(scope, node) if name in kind.index]:
        return _only(node, homes_by_now)
    raise unknown(scope, node)


def all_components(scope: Scope, node: Syntax) -> list[t.Items]:
    unit = scope.unit
    for name in unit.document.map("components").values:
        if name in unit.declared and name not in unit.resolved:
            unit.resolve(name, node.span)
    return list(unit.components.values())


def _component(scope: Scope, name: str, node: Syntax) -> t.Items:
    if name not in scope.unit.components:
        found = scope.unit.resolve(name, node.span)
        if not isinstance(found, Many) and name not in scope.unit.components:
            raise RulesError
    return scope.unit.components[name]


def _only(node: Syntax, kinds: list[t.Items]) -> Value:
    if len(kinds) == 1:
        return item(kinds[0], node.text)
    hint = "write " + " or ".join(f"`{kind.name}.{node.text}`" for kind in kinds)
    message = f"`{node.text}` could be " + " or ".join(map(str, kinds))
    raise Ambiguous(*error(node.span, message, hint).diagnostics)


def unknown(scope: Scope, node: Syntax) -> RulesError:
    name, unit = node.text, scope.unit
    if any(c.broken for _, c in unit.document.map("components").declarations()):
        return RulesError()  # it may be one of the items that could not be read
    if name in unit.functions:
        return error(node.span, f"`{name}` is a function", f"write `{name}(...)`")
    if name in unit.steps:
        hint = "a step is a statement of its own; put what gives a value under `define`"
        return error(node.span, f"`{name}` is a step, and has no value", hint)
    if name in ("chance", "take"):
        return error(node.span, f"`{name}` is no function", f"put a space after `{name}`")
    known = [*scope.names, *unit.declared, *unit.item_homes, *unit.builtins, *unit.functions]
    hint = suggest(name, [*known, "player"], "declare it under `state`, `define` or `components`")
    if name.lower() in _FROM_ELSEWHERE:
        hint = f"write `{_FROM_ELSEWHERE[name.lower()]}`"
    return error(node.span, f"nothing is called `{name}`", hint)
