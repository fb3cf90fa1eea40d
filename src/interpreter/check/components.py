"""Checks types and components, and the constants that they are made from."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import product
from math import prod

from interpreter.check import collections, convert
from interpreter.check import expressions as e
from interpreter.check.scope import Scope, TooLarge
from interpreter.check.values import Many, Thing, Value
from interpreter.diagnostics import Diagnostic, Span, error
from interpreter.limits import raise_hint
from interpreter.program import build as b
from interpreter.program import types as t
from interpreter.program.expressions import Board, Const, Expr
from interpreter.read.nodes import Map, Node, Seq, Text
from interpreter.syntax import Syntax, parse, parse_value


def fixed(expr: Expr, node: Syntax) -> int:
    if not isinstance(expr, Const):
        raise _not_fixed(node)
    return expr.value


def fixed_values(source: Many, node: Syntax) -> list[int]:
    if (known := b.constants(*source.open(True))) is None:
        raise _not_fixed(node)
    return known


def _not_fixed(node: Syntax) -> Exception:
    message = f"{convert.quoted(node)} must have a value that is known, and fits, before play"
    return error(node.span, message, "use numbers, items, parameters and `players`")


def domain(scope: Scope, node: Syntax) -> t.Plain:
    """A type with no `optional`, `per`, pile or list."""
    if node.kind == "span":
        low, high = (fixed(e.integer(scope, part), part) for part in node.parts)
        if low > high:
            raise error(node.span, f"the range {low}..{high} is empty", "put the lesser end first")
        return t.Number(low, high)
    hint = "a type is `bool`, a range such as `0..9`, or a component"
    if node.text in ("int", "integer", "number") and node.text not in scope.unit.declared:
        raise error(node.span, "a number needs a range", hint)
    if node.kind == "arithmetic" and node.parts[1].text == "-":
        hint = f"write `{node.parts[0].text}..{node.parts[2].text}`"
        raise error(node.span, "a range is written with two dots", hint)
    if node.text == "player" and node.text not in scope.unit.declared:
        raise error(node.span, "`player` is one seat, and no type", "write `Player`")
    thing = e.evaluate(scope, node)
    if not isinstance(thing, Many) or thing.domain is None:
        raise convert.mismatch(node, thing, "a type", hint)
    return thing.domain


def type_of(scope: Scope, node: Syntax) -> t.Type:
    if node.kind == "per":
        return t.Per(type_of(scope, node.parts[0]), domain(scope, node.parts[1]))
    if node.kind == "optional":
        return t.Maybe(domain(scope, node.parts[0]))
    if node.kind not in ("container", "container_of_numbers"):
        return domain(scope, node)
    word, first, *rest = node.parts
    if not rest[0]:
        of = domain(scope, first)
        capacity = t.width(of)
    else:
        head = Syntax(rest[0].kind.lower(), (), node.code, rest[0].start, rest[0].end)
        ends = Syntax("span", (head, rest[-1]), node.code, head.start, rest[-1].end)
        of = domain(scope, ends if rest[1:] else head)
        capacity = fixed(e.typed(scope, first, t.Number(1, 2**31)), first)
    return t.Pile(of, capacity) if word.text == "pile" else t.List(of, capacity)


def declared_type(scope: Scope, code: Node) -> t.Type:
    assert isinstance(code, Text)
    return type_of(scope, parse(code, "type_only"))


def item_keys(declaration: Map) -> Iterator[Text]:
    """The items that a component names outright."""
    node = declaration.values.get("items") or declaration.values.get("ring")
    if isinstance(node, Seq):
        yield from (item for item in node.items if isinstance(item, Text))
    elif isinstance(node, Map):
        yield from node.keys.values()


def named_items(name: str, keys: list[Text], span: Span) -> t.Items:
    seen: set[str] = set()
    for key in keys:
        if key.value in seen:
            raise error(key.span, f"`{key.value}` is listed twice", "each item has its own name")
        seen.add(key.value)
    if not keys:
        raise error(span, f"`{name}` has no items", "list at least one")
    return t.Items(name, tuple(key.value for key in keys))


def component(scope: Scope, key: Text, declaration: Map) -> Thing:
    name, values = key.value, declaration.values
    node = values.get("items") or values.get("ring")
    if "grid" in values or "hex" in values:
        kind = _board(scope, key, declaration)
    elif "parts" in values:
        kind = _product(scope, key, declaration.map("parts"))
    elif not isinstance(node, Text):
        kind = named_items(name, list(item_keys(declaration)), key.span)
    elif "ring" in values:
        size = parse_value(node)
        count = t.Number(1, t.NUMBER.high)
        numbers = domain(scope, size) if size.kind == "span" else None
        numbers = numbers or t.Number(1, fixed(e.typed(scope, size, count), size))
        _room(scope, t.width(numbers), key)
        kind = t.Items(name, tuple(map(numbers.show, t.values(numbers))))
    else:
        return collections.whole(scope, domain(scope, parse_value(node)))
    kind.ring = "ring" in values
    scope.unit.components[name] = kind
    # Attributes may name the component's own items, so it must be known before they are.
    scope.unit.resolved[name] = whole = collections.whole(scope, kind)
    if isinstance(node, Map):
        _attributes(scope, kind, node)
    return whole


def _room(scope: Scope, items: int, key: Text) -> None:
    if items > (limit := scope.unit.limits.cells):
        message = f"`{key.value}` would have {items:,} items, and the most is {limit:,}"
        raise TooLarge(Diagnostic(key.span, message, raise_hint("cells")))
    scope.unit.spend(items // 8, key.span)


def _board(scope: Scope, key: Text, declaration: Map) -> t.Items:
    sizes = [parse_value(n) for n in declaration.seq("grid") or declaration.seq("hex")]
    columns, rows = (fixed(e.typed(scope, n, t.Number(1, t.NUMBER.high)), n) for n in sizes)
    _room(scope, columns * rows, key)
    cells = [(column, row) for row in range(1, rows + 1) for column in range(1, columns + 1)]
    kind = t.Items(key.value, tuple(f"{_letters(column)}{row}" for column, row in cells))
    kind.board = Board(columns, rows, "hex" in declaration)
    kind.parts = {"column": t.Number(1, columns), "row": t.Number(1, rows)}
    return _with_parts(kind, cells)


def _letters(column: int) -> str:
    before, letter = divmod(column - 1, 26)
    return (_letters(before) if before else "") + chr(ord("a") + letter)


def _product(scope: Scope, key: Text, declared: Map) -> t.Items:
    parts = {name: domain(scope, parse_value(node)) for name, node in declared.values.items()}
    _room(scope, prod(map(t.width, parts.values())), key)
    combinations = list(product(*map(t.values, parts.values())))
    names = (
        ".".join(part.show(value) for part, value in zip(parts.values(), values, strict=True))
        for values in combinations
    )
    return _with_parts(t.Items(key.value, tuple(names), parts=parts), combinations)


def _with_parts(kind: t.Items, rows: list[tuple[int, int]] | list[tuple[int, ...]]) -> t.Items:
    for i, (name, part) in enumerate(kind.parts.items()):
        kind.attributes[name] = part, tuple(row[i] for row in rows)
    return kind


def _attributes(scope: Scope, kind: t.Items, items: Map) -> None:
    columns: dict[str, dict[int, Node]] = {}
    for i, (_, attributes) in enumerate(items.declarations()):
        for name, node in attributes.values.items():
            columns.setdefault(name, {})[i] = node
    for name, column in columns.items():
        scope.unit.spend(len(kind.names) // 8, items.span)
        entries = [
            (i, parse_value(each))
            for i, node in column.items()
            for each in (node.items if isinstance(node, Seq) else [node])
        ]
        things = e.together(scope, [node for _, node in entries], None)
        singles = [
            (i, syntax, single)
            for (i, syntax), thing in zip(entries, things, strict=True)
            for single in _one_by_one(thing, syntax)
        ]
        of, exprs = e.common(scope, [s[1] for s in singles], [s[2] for s in singles], None)
        rows: list[list[int]] = [[] for _ in kind.names]
        for (i, syntax, _), expr in zip(singles, exprs, strict=True):
            rows[i].append(fixed(expr, syntax))
        if any(isinstance(each, Seq | Many) for each in (*column.values(), *things)):
            _link(scope, kind, name, of, rows)
            continue
        if len(column) < len(rows) and of != t.BOOL:
            of = t.optional(of)
        kind.attributes[name] = of, tuple(row[0] if row else t.blank(of) for row in rows)
        if len(column) < len(rows) and of != t.BOOL:
            lacking = [i for i in range(len(rows)) if i not in column]
            scope.unit.gaps[id(kind.attributes[name][1])] = kind, name, lacking


def _one_by_one(thing: Thing, node: Syntax) -> list[Thing]:
    if not isinstance(thing, Many):
        return [thing]
    return [Value(thing.type, b.const(each)) for each in fixed_values(thing, node)]


def _link(scope: Scope, kind: t.Items, name: str, of: t.Scalar, rows: list[list[int]]) -> None:
    """An attribute that is a list, such as the places that a place is joined to."""
    longest = max(1, *map(len, rows))
    scope.unit.spend(longest * len(rows) // 8, scope.unit.declared[kind.name][0].span)
    table = tuple(v for row in rows for v in row + [t.blank(of)] * (longest - len(row)))
    lengths = tuple(map(len, rows))
    scope.unit.links[kind, name] = lambda item: collections.indexed(
        scope,
        of,
        b.lookup(lengths, item),
        lambda i: b.lookup(table, b.plus(b.times(item, longest), i)),
    )
