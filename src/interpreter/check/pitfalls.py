"""Warns of code that is valid, yet seldom does what its author reads in it."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from interpreter.check.scope import Scope, Unit
from interpreter.check.values import Routine, Thing, Value
from interpreter.diagnostics import RulesError
from interpreter.program import types as t
from interpreter.program.expressions import Const, Lookup
from interpreter.read.nodes import Text
from interpreter.syntax import Syntax, parse_value

MOVING = ("add", "remove", "move", "deal")  # these pick their piles before they draw
NAMED = 3  # of the items that lack an attribute


def hidden_seat(unit: Unit, argument: Text) -> None:
    where = {"mover": "in this move's events", "player": "in this action and its text"}
    if argument.value in where:
        message = f"an argument called `{argument.value}` hides the seat that moves"
        unit.warn(argument.span, f"{message}, {where[argument.value]}", "give it another name")


def read_beside_take(scope: Scope, statement: Syntax) -> None:
    """A statement that takes from a pile and also looks at it, other than plainly afterwards."""
    head = [part for part in statement.parts if part.kind not in ("block", "branch")]
    nodes = (node for part in head if "take" in part.text for node in part.walk())
    for take in (node for node in nodes if node.kind == "take"):
        pile = take.parts[0].text
        for read in _reads(statement, head):
            plainly_after = read.start > take.start and statement.kind not in MOVING
            within = take.start <= read.start < take.end
            if not plainly_after and not within and _looks_at(scope, read, pile):
                message = f"this reads `{pile}`, and the same statement takes from it"
                hint = f"make the order plain, with `let card = {take.text}` on a line of its own"
                scope.unit.warn(read.span, message, hint)


def _reads(statement: Syntax, head: list[Syntax]) -> Iterator[Syntax]:
    """The names and entries whose values it uses, and not the places that it only changes."""
    changed = (
        head[1:] if statement.kind in MOVING else head[:1] if statement.kind == "assign" else []
    )
    waiting = [(part, part not in changed) for part in head]
    while waiting:
        node, is_read = waiting.pop()
        if is_read and node.kind in ("name", "index"):
            yield node
        for place, part in enumerate(node.parts):
            waiting.append((part, node.kind != "take" and (node.kind, place) != ("index", 0)))


def _looks_at(scope: Scope, read: Syntax, pile: str) -> bool:
    if read.text == pile or read.text.startswith(f"{pile}[") or pile.startswith(f"{read.text}["):
        return True
    names = [read.text.partition("[")[0]]
    for name in names:
        if isinstance(define := scope.unit.resolved.get(name), Routine):
            with suppress(RulesError):  # it is reported where it is used
                body = parse_value(define.declaration.values["value"])
                used = {each.text for each in body.walk() if each.kind == "name"}
                names += used - {*names, *define.parameters}
    return pile.partition("[")[0] in names[1:]


def note_sorting(scope: Scope, *things: Thing) -> None:
    """Notes values that tell items apart, since they may keep a missing attribute from use."""
    for kind, expr in (thing for thing in things if isinstance(thing, Value)):
        if isinstance(expr, Lookup):
            scope.sortings.append(expr.table)
        elif isinstance(expr, Const) and isinstance(kind, t.Items):
            scope.sortings.append(kind)


def missing_attribute(scope: Scope, value: Value, node: Syntax) -> None:
    """`value` is needed to be present. Says so if an item lacks it, and no test keeps that out."""
    gap = scope.unit.gaps.get(id(value.expr.table)) if isinstance(value.expr, Lookup) else None
    if gap is None or not scope.reached:
        return
    items, attribute, lacking = gap
    own = {id(table): table for _, table in items.attributes.values()}
    tables = [own[id(each)] for each in scope.sortings if id(each) in own]
    if items in scope.sortings or any({*each} - {each[i] for i in lacking} for each in tables):
        return
    names = ", ".join(f"`{items.names[item]}`" for item in lacking[:NAMED])
    names += f" and {len(lacking) - NAMED} more" if lacking[NAMED:] else ""
    message = f"{names} {'have' if lacking[1:] else 'has'} no `{attribute}`, so this can fault"
    example = f", such as `{attribute}: 0`" if isinstance(t.plain(value.type), t.Number) else ""
    scope.unit.warn(node.span, message, f"give each item one{example}; or test it with `!= none`")
