"""Checks types and components, and the constants that they are made from."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import product
from math import prod

from interpreter.check import collections, convert
from interpreter.check import expressions as e
from interpreter.check.scope import Scope, TooLarge
from interpreter.check.values import Many, Thing, Value
from interpreter.diagnostics import Diagnostic, Span, error
from interpreter.limits import raise_hint
from interpreter.model import declarations as d
from interpreter.program import build as b
from interpreter.program import types as t
from interpreter.program.expressions import Board, Const, Expr
from interpreter.read.nodes import Text
from interpreter.syntax import tree as s


def fixed(expr: Expr, node: s.Expression) -> int:
    if not isinstance(expr, Const):
        raise _not_fixed(node)
    return expr.value


def fixed_values(source: Many, node: s.Expression) -> list[int]:
    if (known := b.constants(*source.open(True))) is None:
        raise _not_fixed(node)
    return known


def _not_fixed(node: s.Expression) -> Exception:
    message = f"{convert.quoted(node)} must have a value that is known, and fits, before play"
    return error(node.span, message, "use numbers, items, parameters and `players`")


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
    capacity = _count(scope, node.capacity, 2**31) if node.capacity else t.width(of)
    return t.Pile(of, capacity) if node.kind == "pile" else t.List(of, capacity)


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
    _attributes(scope, kind, declared)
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


def _attributes(scope: Scope, kind: t.Items, declared: d.Component) -> None:
    columns: dict[str, dict[int, s.Expression]] = {}
    for i, item in enumerate(declared.items):
        for name, node in item.attributes.items():
            columns.setdefault(name, {})[i] = node
    for name, column in columns.items():
        scope.unit.spend(len(kind.names) // 8, declared.span)
        entries = [
            (i, each)
            for i, node in column.items()
            for each in (node.items if isinstance(node, s.Listing) else [node])
        ]
        things = e.together(scope, [node for _, node in entries], None)
        singles = [
            (i, syntax, single)
            for (i, syntax), thing in zip(entries, things, strict=True)
            for single in _one_by_one(thing, syntax)
        ]
        of, exprs = e.common(scope, [x[1] for x in singles], [x[2] for x in singles], None)
        rows: list[list[int]] = [[] for _ in kind.names]
        for (i, syntax, _), expr in zip(singles, exprs, strict=True):
            rows[i].append(fixed(expr, syntax))
        if any(isinstance(each, s.Listing | Many) for each in (*column.values(), *things)):
            _link(scope, kind, name, of, rows)
            continue
        if len(column) < len(rows) and of != t.BOOL:
            of = t.optional(of)
        kind.attributes[name] = of, tuple(row[0] if row else t.blank(of) for row in rows)
        if len(column) < len(rows) and of != t.BOOL:
            lacking = [i for i in range(len(rows)) if i not in column]
            scope.unit.gaps[id(kind.attributes[name][1])] = kind, name, lacking


def _one_by_one(thing: Thing, node: s.Expression) -> list[Thing]:
    if not isinstance(thing, Many):
        return [thing]
    return [Value(thing.type, b.const(each)) for each in fixed_values(thing, node)]


def _link(scope: Scope, kind: t.Items, name: str, of: t.Scalar, rows: list[list[int]]) -> None:
    """An attribute that is a list, such as the places that a place is joined to."""
    longest = max(1, *map(len, rows))
    scope.unit.spend(longest * len(rows) // 8, scope.unit.model.components[kind.name].span)
    table = tuple(v for row in rows for v in row + [t.blank(of)] * (longest - len(row)))
    lengths = tuple(map(len, rows))
    scope.unit.links[kind, name] = lambda item: collections.indexed(
        scope,
        of,
        b.lookup(lengths, item),
        lambda i: b.lookup(table, b.plus(b.times(item, longest), i)),
    )
