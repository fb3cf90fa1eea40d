"""Checks what a component's items carry: single values, lists, amounts, and values found in play.

Each attribute is a column. One that is known before play becomes a table.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import cast

from interpreter.check import amounts, collections, convert, names
from interpreter.check import expressions as e
from interpreter.check.constants import fixed, fixed_values
from interpreter.check.scope import Scope
from interpreter.check.values import NONE, Many, Thing, Value
from interpreter.diagnostics import RulesError, Span, error, suggest
from interpreter.model import Model
from interpreter.model import declarations as d
from interpreter.program import build as b
from interpreter.program import types as t
from interpreter.program.expressions import Expr
from interpreter.read.nodes import Text
from interpreter.syntax import tree as s

Column = dict[int, s.Expression]


def declare(scope: Scope, kind: t.Items, declared: d.Component) -> None:
    unit, columns = scope.unit, dict[str, Column]()
    for i, item in enumerate(declared.items):
        for name, node in item.attributes.items():
            columns.setdefault(name, {})[i] = node
    for name, column in columns.items():
        unit.spend(len(kind.names) // 8, declared.span)
        if any(isinstance(node, s.Amounts) for node in column.values()):
            _amounts(scope, kind, name, column)
        elif varying := {i: n for i, n in column.items() if _varies(unit.model, declared, n)}:
            steady = {i: node for i, node in column.items() if i not in varying}
            of, rows, _ = _rows(scope, kind, steady, lists=False)
            table = [row[0] if row else None for row in rows]
            unit.links[kind, name] = partial(_in_play, kind, name, of, table, varying)
            unit.in_play.append((kind, name))
        else:
            _table(scope, kind, name, column)


def _rows(
    scope: Scope, kind: t.Items, column: Column, lists: bool = True, expect: e.Expect = None
) -> tuple[t.Scalar, list[list[int]], bool]:
    """The type, each item's values, and whether some item has a list."""
    entries = [
        (i, _uncapitalised(scope, each))
        for i, node in column.items()
        for each in (node.items if lists and isinstance(node, s.Listing) else [node])
    ]
    _refuse_a_stray_word(scope, [node for _, node in entries])
    if lists and (inner := next((n for _, n in entries if isinstance(n, s.Listing)), None)):
        hint = "make each a named item with attributes of its own, or drop the inner brackets"
        scope.unit.warn(inner.span, "lists do not nest, so these values join the outer one", hint)
    things = e.together(scope, [node for _, node in entries], None)
    singles = [
        (i, syntax, single)
        for (i, syntax), thing in zip(entries, things, strict=True)
        for single in (_one_by_one(thing, syntax) if lists else [thing])
    ]
    of, exprs = e.common(scope, [x[1] for x in singles], [x[2] for x in singles], expect)
    rows: list[list[int]] = [[] for _ in kind.names]
    for (i, syntax, _), expr in zip(singles, exprs, strict=True):
        rows[i].append(fixed(expr, syntax))
    return of, rows, any(isinstance(each, s.Listing | Many) for each in (*column.values(), *things))


def _is_unknown(scope: Scope, node: s.Expression) -> bool:
    if not isinstance(node, s.Name) or scope.unit.model.binding(node):
        return False
    return node.text not in scope.unit.builtins


def _uncapitalised(scope: Scope, node: s.Expression) -> s.Expression:
    """Spreadsheets put a capital on a word by themselves."""
    model, name = scope.unit.model, node.text.lower()
    if node.span.source.cell and _is_unknown(scope, node) and name in model.names.items:
        return cast(s.Expression, model.read(Text(name, node.span), "expression"))
    return node


def _refuse_a_stray_word(scope: Scope, nodes: Sequence[s.Expression]) -> None:
    if 2 * sum(isinstance(node, s.Number) for node in nodes) <= len(nodes):
        return
    parameters = scope.unit.model.parameters
    for node in nodes:
        if _is_unknown(scope, node) and not node.text[-1].isdigit():  # or it may be a board's cell
            hint = suggest(node.text, parameters, "most items have a number here")
            raise error(node.span, f"nothing is called `{node.text}`", hint)


def _one_by_one(thing: Thing, node: s.Expression) -> list[Thing]:
    if not isinstance(thing, Many):
        return [thing]
    return [Value(thing.type, b.const(each)) for each in fixed_values(thing, node)]


def _table(scope: Scope, kind: t.Items, name: str, column: Column) -> None:
    maps = (each for each in scope.unit.model.components.values() if each.link == kind.name)
    owner = next(maps, None) if name in ("from", "to", "ends") else None
    places = names.items_of(scope, owner, column[0]) if owner and 0 in column else None
    of, rows, has_lists = _rows(scope, kind, column, expect=places)
    if has_lists:
        longest = max(1, *map(len, rows))
        scope.unit.spend(longest * len(rows) // 8, scope.unit.model.components[kind.name].span)
        lists = collections.Lists(of, rows)
        scope.unit.links[kind, name] = lambda scope, item, span: lists.of(scope, item)
        return
    if len(column) < len(rows) and of != t.BOOL:
        of = t.optional(of)
    kind.attributes[name] = of, tuple(row[0] if row else t.blank(of) for row in rows)
    if len(column) < len(rows) and of != t.BOOL:
        lacking = [i for i in range(len(rows)) if i not in column]
        scope.unit.gaps[id(kind.attributes[name][1])] = kind, name, lacking


def _amounts(scope: Scope, kind: t.Items, name: str, column: Column) -> None:
    given = {i: node for i, node in column.items() if isinstance(node, s.Amounts)}
    for i, node in column.items():
        if isinstance(node, s.Invalid):
            raise RulesError(*filter(None, [node.mistake]))
        if i not in given and node.text != "0":
            hint = "say of what, as in `{wood: 2}`; for nothing, leave it out"
            raise error(node.span, f"the other items have amounts for `{name}`", hint)
    if not (words := [key for node in given.values() for key in node.keys]):
        span = next(iter(given.values())).span
        raise error(span, f"no item says what `{name}` counts", "write one, as in `{wood: 0}`")
    keys = amounts.home(scope, words)
    width, cells = len(keys.names), list[int]()
    scope.unit.spend(width * len(kind.names) // 8, words[0])
    for i in range(len(kind.names)):
        cells += amounts.known_row(scope, given[i], keys, t.NUMBER) if i in given else [0] * width
    table = tuple(cells)
    scope.unit.links[kind, name] = lambda scope, item, span: amounts.keyed(
        scope, keys, lambda i: b.lookup(table, b.plus(b.times(item, width), i))
    )


def _varies(model: Model, declared: d.Component, cell: s.Expression) -> bool:
    """Whether it reads the state, `player` or `this`."""
    if isinstance(cell, s.Number | s.Listing):
        return False
    waiting: list[s.Node] = [cell]
    seen = set()
    while waiting:
        node = waiting.pop()
        match node, model.binding(node) if isinstance(node, s.Name) else None:
            case s.Call(s.Name(text="count"), [s.Name() as name]), _ if _is_per(model, name):
                continue  # it always has all its entries
            case (_, d.Variable()) | (s.Name(text="player"), None):
                return True
            case _, d.Definition() as define if define not in seen:
                seen.add(define)
                waiting.append(define.code)
            case _, named if named is not None and any(named is x for x in model.locals(declared)):
                return True
        waiting += node.children()
    return False


def _is_per(model: Model, name: s.Name) -> bool:
    return isinstance(named := model.binding(name), d.Variable) and isinstance(named.type, s.Per)


def _in_play(
    kind: t.Items,
    name: str,
    of: t.Scalar,
    table: Sequence[int | None],
    varying: Column,
    scope: Scope,
    item: Expr,
    span: Span,
) -> Thing:
    """Like a definition, it is worked out where it is used."""
    own = scope.unit.model.locals(scope.unit.model.components[kind.name])
    possible = [i for i in varying if item.low <= i <= item.high]
    nodes, things, scopes = list[s.Expression](), list[Thing](), dict[s.Expression, Scope]()
    known = of if any(each is not None for each in table) else None
    for i in possible:
        this = names.item(kind, kind.names[i])
        cell, label = varying[i], f"{kind.names[i]}.{name}"
        scopes[cell] = scope.pure().entering(label, span, dict.fromkeys(own, this))
        nodes.append(cell)
        things.append(convert.as_value(scopes[cell], e.evaluate(scopes[cell], cell, known), cell))
    steady = [table[i] for i in range(item.low, item.high + 1) if i not in varying]
    if steady:
        first = things[0] if things and not known else None
        of = first.type if isinstance(first, Value) else of
        of = t.optional(of) if None in steady and of != t.BOOL else of
        filled = [t.blank(of) if each is None else each for each in table]
        if not things:
            return NONE if known is None else Value(of, b.lookup(filled, item))
    wanted, values = e.common(scope, nodes, things, known, scopes)

    def pick(item: Expr) -> Expr:
        if not steady:
            return collections.picked(b.lookup(places, item), values)
        return collections.picked(b.lookup(places, item), [*values, b.lookup(filled, item)])

    if steady and not convert.alike(wanted, of):
        raise convert.mismatch(nodes[0], things[0], t.plain(of))
    ranks = {i: rank for rank, i in enumerate(possible)}
    places = [ranks.get(i, len(ranks) if steady else 0) for i in range(len(table))]
    result = scope.share(item, pick)
    return Value(convert.join([wanted, of]) if steady else wanted, result)
