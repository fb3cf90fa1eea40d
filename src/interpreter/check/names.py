"""Finds what a name stands for. An author's names come before built-in ones."""

from __future__ import annotations

from interpreter.check.scope import Scope
from interpreter.check.values import BROKEN, Broken, Thing, Value
from interpreter.diagnostics import RulesError, error, suggest
from interpreter.model import declarations as d
from interpreter.model.binding import Item
from interpreter.program import build as b
from interpreter.program import types as t
from interpreter.program.expressions import DIRECTIONS
from interpreter.syntax import tree as s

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
    "self": "this",
    "highest": "max",
    "lowest": "min",
}


class Ambiguous(RulesError):
    """An item's name that only the context can settle."""


def item(kind: t.Items, name: str) -> Value:
    return Value(kind, b.const(kind.index[name]))


def own(scope: Scope, node: s.Name) -> Thing | None:
    """What the author has given this name to, other than an item or a definition."""
    binding = scope.unit.model.binding(node)
    if binding is None or isinstance(binding, Item | d.Definition):
        return None
    found = scope.names.get(binding) or scope.bots_own.get(binding, BROKEN)
    if binding not in scope.names and binding in scope.unit.declared:
        assert isinstance(binding, d.Declaration)
        found = scope.unit.resolve(binding, node.span)
    if isinstance(found, Broken):
        raise RulesError
    return found


def find(scope: Scope, node: s.Name, expect: t.Scalar | None) -> Thing:
    name, unit = node.text, scope.unit
    if (found := own(scope, node)) is not None:
        return found
    if expect and isinstance(kind := t.plain(expect), t.Items) and name in kind.index:
        return item(kind, name)
    if isinstance(binding := unit.model.binding(node), Item):
        return _only(node, [items_of(scope, home, node) for home in binding.homes])
    if name == "player":
        if scope.player is None:
            hint = (
                "`player` has a value inside `turns` and in actions; or name a seat, such as 1, "
                "or go through them all with `for p in Player`"
            )
            raise error(node.span, "it is nobody's turn here, so there is no `player`", hint)
        unit.player_reads += 1
        return scope.player
    if name in unit.builtins:
        return unit.builtins[name]
    if name == "winners" and unit.winners:
        if not scope.measuring:
            hint = "nobody has won until the game ends"
            raise error(node.span, "only a measure can read `winners`", hint)
        return unit.winners
    for component in unit.model.components.values():  # a board's cells are known only now
        if component not in unit.resolved:
            unit.resolve(component, node.span)
    if homes := [kind for kind in unit.components.values() if name in kind.index]:
        return _only(node, homes)
    raise unknown(scope, node)


def items_of(scope: Scope, home: d.Declaration, node: s.Node) -> t.Items:
    if home.name not in scope.unit.components:
        scope.unit.resolve(home, node.span)
    if home.name not in scope.unit.components:
        raise RulesError
    return scope.unit.components[home.name]


def _only(node: s.Expression, kinds: list[t.Items]) -> Value:
    if len(kinds) == 1:
        return item(kinds[0], node.text)
    hint = "write " + " or ".join(f"`{kind.name}.{node.text}`" for kind in kinds)
    message = f"`{node.text}` could be " + " or ".join(map(str, kinds))
    raise Ambiguous(*error(node.span, message, hint).diagnostics)


def known_names(scope: Scope) -> list[str]:
    return [
        each.name
        for each in (
            *scope.names,
            *scope.bots_own,
            *scope.unit.declared,
            *scope.unit.model.define.values(),
        )
    ]


def unknown(scope: Scope, node: s.Expression) -> RulesError:
    name, unit = node.text, scope.unit
    if any(each.broken for each in unit.model.components.values()):
        return RulesError()  # it may be one of the items that could not be read
    if name in unit.functions:
        seats = "; all the seats are `everyone`" * (name == "all")
        return error(node.span, f"`{name}` is a function", f"write `{name}(...)`{seats}")
    if name in unit.model.steps:
        hint = "a step is a statement of its own; put what gives a value under `define`"
        return error(node.span, f"`{name}` is a step, and has no value", hint)
    if name == "this":
        hint = "only the code on an item has it; pass it on as an argument"
        return error(node.span, "there is no `this` here", hint)
    if name in ("chance", "take"):
        return error(node.span, f"`{name}` is no function", f"put a space after `{name}`")
    known = [*known_names(scope), *unit.model.names.items, *unit.builtins, *unit.functions]
    hint = suggest(name, [*known, "player"], "declare it under `state`, `define` or `components`")
    own = (value for key, value in scope.names.items() if key.name == "this")
    if any(isinstance(x, Value) and name in (str(x.type).split()[-1].lower(), "it") for x in own):
        hint = "the item that carries this code is `this`"
    if name.lower() in _FROM_ELSEWHERE:
        hint = f"write `{_FROM_ELSEWHERE[name.lower()]}`"
    return error(node.span, f"nothing is called `{name}`", hint)
