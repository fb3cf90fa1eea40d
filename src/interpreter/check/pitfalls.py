"""Warns of code that is valid, yet seldom does what its author reads in it."""

from __future__ import annotations

from collections.abc import Iterator

from interpreter.check.scope import Scope, Unit
from interpreter.check.values import Thing, Value
from interpreter.model import declarations as d
from interpreter.model.binding import root
from interpreter.program import types as t
from interpreter.program.expressions import Const, Lookup
from interpreter.syntax import tree as s

NAMED = 3  # of the items that lack an attribute


def hidden_seat(unit: Unit, argument: d.Argument) -> None:
    where = {"mover": "in this move's events", "player": "in this action and its text"}
    if argument.name in where:
        message = f"an argument called `{argument.name}` hides the seat that moves"
        unit.warn(argument.span, f"{message}, {where[argument.name]}", "give it another name")


def number_for_seats(scope: Scope, wanted: t.Scalar, node: s.Node) -> None:
    """Where several seats can stand."""
    is_built_in = isinstance(node, s.Name) and not scope.unit.model.binding(node)
    if node.text == "players" and is_built_in and t.plain(wanted) is scope.unit.player:
        message = "`players` is how many there are, so this means the last seat alone"
        scope.unit.warn(node.span, message, "write `everyone`, or else `Player.last`")


def loop_in_vain(unit: Unit, name: s.Name) -> None:
    """A `for` that is written as if it counted in a variable of the state."""
    variable = unit.model.state.get(name.text)
    if variable and variable not in unit.model.names.changed and _is_single(variable):
        message = f"this makes a new `{name.text}`, and the game's never changes"
        hint = f"give the loop another name, and begin its block with `{name.text} = ...`"
        unit.warn(name.span, message, hint)


def _is_single(variable: d.Variable) -> bool:
    return not isinstance(variable.type, s.Per | s.Container)


def let_in_vain(unit: Unit, let: s.Let) -> None:
    """A `let` that is written as if it changed the state, and is never read."""
    local, source = unit.model.local(let.name), root(let.value)
    if local.name == "player" or local.reads:  # other rules may read `player`
        return
    if local.name in unit.model.state:
        message = f"this makes a new `{local.name}`, and leaves the game's as it is"
        unit.warn(local.span, message, "drop the `let` to change the state")
    elif local.changes and source and source.text in unit.model.state:
        message = f"`{local.name}` is a copy, so changing it leaves `{source.text}` as it is"
        unit.warn(local.span, message, f"change `{let.value.text}` itself")


def read_beside_take(scope: Scope, statement: s.Statement) -> None:
    """A statement that takes from a pile and also looks at it, other than plainly afterwards."""
    if "take" not in statement.text:
        return
    picks_piles_first = isinstance(statement, s.Transfer | s.Deal)
    changed: tuple[s.Node | None, ...] = ()
    match statement:
        case s.Transfer(origin=origin, target=target) | s.Deal(origin=origin, target=target):
            changed = origin, target
        case s.Assign(target):
            changed = (target,)
    for owner in statement.arms if isinstance(statement, s.If) else (statement,):
        head = [part for part in owner.children() if not isinstance(part, s.Block)]
        for take in (node for part in head for node in part.walk() if _is_take(node)):
            assert isinstance(take, s.Draw)
            for read in _reads(head, changed):
                plainly_after = read.start > take.start and not picks_piles_first
                within = take.start <= read.start < take.end
                if not plainly_after and not within and _looks_at(scope, read, take.source):
                    message = (
                        f"this reads `{take.source.text}`, and the same statement takes from it"
                    )
                    hint = (
                        f"make the order plain, with `let card = {take.text}` on a line of its own"
                    )
                    scope.unit.warn(read.span, message, hint)


def _is_take(node: s.Node) -> bool:
    return isinstance(node, s.Draw) and node.verb == "take"


def _reads(head: list[s.Node], changed: tuple[s.Node | None, ...]) -> Iterator[s.Node]:
    """The names and entries whose values it uses, and not the places that it only changes."""
    waiting = [(part, part not in changed) for part in head]
    while waiting:
        node, is_read = waiting.pop()
        if is_read and isinstance(node, s.Name | s.Index):
            yield node
        place = node.subject if isinstance(node, s.Index) else None
        waiting += [(part, not _is_take(node) and part is not place) for part in node.children()]


def _looks_at(scope: Scope, read: s.Node, pile: s.Node) -> bool:
    one, other = sorted((read.text, pile.text), key=len)
    if one == other or other.startswith(f"{one}["):
        return True
    binding, variable = scope.unit.model.binding, root(pile)
    reached = [binding(name) for name in filter(None, [root(read)])]
    for define in reached:
        if isinstance(define, d.Definition):
            used = (binding(each) for each in define.code.walk() if isinstance(each, s.Name))
            reached += [each for each in dict.fromkeys(used) if each not in reached]
    return variable is not None and binding(variable) in reached[1:]


def note_sorting(scope: Scope, *things: Thing) -> None:
    """Notes values that tell items apart, since they may keep a missing attribute from use."""
    for kind, expr in (thing for thing in things if isinstance(thing, Value)):
        if isinstance(expr, Lookup):
            scope.sortings.append(expr.table)
        elif isinstance(expr, Const) and isinstance(kind, t.Items):
            scope.sortings.append(kind)


def missing_attribute(scope: Scope, value: Value, node: s.Node) -> None:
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
    scope.unit.warn(
        node.span,
        message,
        f"give each item one{example}, as `defaults` can; or test it with `!= none`",
    )
