"""Checks types and components, and the constants that they are made from."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import product
from math import prod

from interpreter.check import attributes, collections, convert
from interpreter.check import expressions as e
from interpreter.check.constants import fixed
from interpreter.check.scope import Scope, TooLarge
from interpreter.check.values import Many, Thing
from interpreter.diagnostics import Diagnostic, Span, error
from interpreter.limits import raise_hint
from interpreter.model import declarations as d
from interpreter.program import types as t
from interpreter.program.expressions import Board
from interpreter.read.nodes import Text
from interpreter.syntax import tree as s


def domain(scope: Scope, node: s.Expression) -> t.Plain:
    """A type with no `optional`, `per`, pile or list."""
    if isinstance(node, s.Range):
        low, high = (fixed(e.integer(scope, end), end) for end in (node.first, node.last))
        if low > high:
            raise error(node.span, f"the range {low}..{high} is empty", "put the lesser end first")
        return t.Number(low, high)
    hint = "a type is `bool`, a range such as `0..9`, or a component"
    is_own = isinstance(node, s.Name) and scope.unit.model.binding(node) is not None
    if node.text in ("int", "integer", "number") and not is_own:
        raise error(node.span, "a number needs a range", hint)
    if isinstance(node, s.Arithmetic) and node.operator.text == "-":
        hint = f"write `{node.left.text}..{node.right.text}`"
        raise error(node.span, "a range is written with two dots", hint)
    if node.text == "player" and not is_own:
        raise error(node.span, "`player` is one seat, and no type", "write `Player`")
    thing = e.evaluate(scope, node)
    if not isinstance(thing, Many) or thing.domain is None:
        raise convert.mismatch(node, thing, "a type", hint)
    return thing.domain


def type_of(scope: Scope, node: s.Type) -> t.Type:
    if isinstance(node, s.Per):
        return t.Per(type_of(scope, node.of), domain(scope, node.index))
    if isinstance(node, s.Optional):
        return t.Maybe(domain(scope, node.of))
    if not isinstance(node, s.Container):
        return domain(scope, node)
    of = domain(scope, node.of)
    _warn_of_sign(scope, node)
    capacity = _count(scope, node.capacity, 2**31) if node.capacity else t.width(of)
    return t.Pile(of, capacity) if node.kind == "pile" else t.List(of, capacity)


def _warn_of_sign(scope: Scope, node: s.Container) -> None:
    """In `list of 4 -9..9`, the `-` stands apart from the 4 and close to the 9."""
    match node:
        case s.Container(kind, None, s.Range(s.Arithmetic(room, sign, low) as first, high)) if (
            sign.text == "-" and room.end < sign.start and sign.end == low.start
        ):
            scope.unit.warn(
                first.span,
                f"this subtracts: the values start at {room.text} - {low.text}",
                f"for {room.text} values from -{low.text} up, name the range under `components`,"
                f" as in `Change: -{low.text}..{high.text}`,"
                f" and write `{kind} of {room.text} Change`",
            )


def _count(scope: Scope, node: s.Expression, most: int = t.NUMBER.high) -> int:
    return fixed(e.typed(scope, node, t.Number(1, most)), node)


def named_items(name: str, keys: Sequence[Text], span: Span) -> t.Items:
    seen: set[str] = set()
    for key in keys:
        if key.value in seen:
            raise error(key.span, f"`{key.value}` is listed twice", "each item has its own name")
        seen.add(key.value)
    if not keys:
        raise error(span, f"`{name}` has no items", "list at least one")
    return t.Items(name, tuple(key.value for key in keys))


def component(scope: Scope, declared: d.Component) -> Thing:
    name, size = declared.name, declared.numbers
    if declared.size:
        kind = _board(scope, declared)
    elif declared.parts:
        kind = _product(scope, declared)
    elif size is None:
        kind = named_items(name, [item.name for item in declared.items], declared.span)
    elif declared.main == "ring":
        numbers = (
            domain(scope, size) if isinstance(size, s.Range) else t.Number(1, _count(scope, size))
        )
        _room(scope, t.width(numbers), declared)
        kind = t.Items(name, tuple(map(numbers.show, t.values(numbers))))
    else:
        return collections.whole(scope, domain(scope, size))
    kind.ring = declared.main == "ring"
    scope.unit.components[name] = kind
    # Attributes may name the component's own items, so it must be known before they are.
    scope.unit.resolved[declared] = whole = collections.whole(scope, kind)
    attributes.declare(scope, kind, declared)
    return whole


def _room(scope: Scope, items: int, declared: d.Component) -> None:
    if items > (limit := scope.unit.limits.cells):
        message = f"`{declared.name}` would have {items:,} items, and the most is {limit:,}"
        raise TooLarge(Diagnostic(declared.span, message, raise_hint("cells")))
    scope.unit.spend(items // 8, declared.span)


def _board(scope: Scope, declared: d.Component) -> t.Items:
    columns, rows = (_count(scope, each) for each in declared.size)
    _room(scope, columns * rows, declared)
    cells = [(column, row) for row in range(1, rows + 1) for column in range(1, columns + 1)]
    kind = t.Items(declared.name, tuple(f"{_letters(column)}{row}" for column, row in cells))
    kind.board = Board(columns, rows, declared.main == "hex")
    kind.parts = {"column": t.Number(1, columns), "row": t.Number(1, rows)}
    return _with_parts(kind, cells)


def _letters(column: int) -> str:
    before, letter = divmod(column - 1, 26)
    return (_letters(before) if before else "") + chr(ord("a") + letter)


def _product(scope: Scope, declared: d.Component) -> t.Items:
    parts = {name: domain(scope, node) for name, node in declared.parts.items()}
    _room(scope, prod(map(t.width, parts.values())), declared)
    combinations = list(product(*map(t.values, parts.values())))
    names = (
        ".".join(part.show(value) for part, value in zip(parts.values(), values, strict=True))
        for values in combinations
    )
    return _with_parts(t.Items(declared.name, tuple(names), parts=parts), combinations)


def _with_parts(kind: t.Items, rows: list[tuple[int, int]] | list[tuple[int, ...]]) -> t.Items:
    for i, (name, part) in enumerate(kind.parts.items()):
        kind.attributes[name] = part, tuple(row[i] for row in rows)
    return kind
