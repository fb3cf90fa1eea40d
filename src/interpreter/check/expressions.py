"""Checks an expression and builds its IR. `expect` settles bare item names and numbers.

`forms` says which check each kind of expression gets.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from interpreter.check import convert, names
from interpreter.check.convert import as_many, as_type, as_value, quoted
from interpreter.check.scope import Scope, TooLarge
from interpreter.check.values import Many, Nothing, Place, Thing, Value
from interpreter.diagnostics import Diagnostic, error
from interpreter.limits import CODE_NESTING
from interpreter.program import types as t
from interpreter.program.expressions import Expr, Lookup, Site
from interpreter.syntax import tree as s

Expect = t.Scalar | None


def evaluate(scope: Scope, node: s.Expression, expect: Expect = None) -> Thing:
    scope.unit.spend(1, node)
    thing = scope.unit.form(scope, node, expect)
    if isinstance(thing, Value):
        if isinstance(thing.expr, Lookup):
            scope.unit.spend(len(thing.expr.table) // 256, node)
        not_too_deep(node, thing.expr.depth)
    return thing


def not_too_deep(node: s.Node, depth: int) -> None:
    if depth > 2 * CODE_NESTING:  # one level of code makes up to two levels of IR
        message = f"written out, this is nested more than {CODE_NESTING} deep, which is the limit"
        raise TooLarge(Diagnostic(node.span, message, "work out a part of it with `let`"))


def value(scope: Scope, node: s.Expression, expect: Expect = None) -> Value:
    return as_value(scope, evaluate(scope, node, expect), node)


def typed(scope: Scope, node: s.Expression, kind: t.Scalar) -> Expr:
    return as_type(scope, evaluate(scope, node, kind), kind, node)


def truth(scope: Scope, node: s.Expression) -> Expr:
    return typed(scope, node, t.BOOL)


def integer(scope: Scope, node: s.Expression) -> Expr:
    return typed(scope, node, t.NUMBER)


def many(scope: Scope, node: s.Expression, expect: Expect = None) -> Many:
    return as_many(scope, evaluate(scope, node, expect), node)


def place(scope: Scope, node: s.Expression) -> Place:
    found = evaluate(scope, node)
    if not isinstance(found, Place):
        hint = "only state, a bot's memory and a `let` can change"
        raise error(node.span, f"{quoted(node)} is not a variable", hint)
    return found


def overflow(node: s.Node) -> Site:
    return Site(node.span, f"{quoted(node)} is too large for 64 bits", "keep the numbers smaller")


def together(
    scope: Scope,
    nodes: Sequence[s.Expression],
    expect: Expect,
    own: Mapping[s.Expression, Scope] = {},
) -> list[Thing]:
    """Evaluates expressions that are of one type, so that each can settle the others' names.

    `own` holds the scopes of those that have their own.
    """
    things: dict[s.Expression, Thing] = {}
    for node in nodes:
        try:
            things[node] = thing = evaluate(own.get(node, scope), node, expect)
        except names.Ambiguous:
            continue
        if (kind := element_type(thing)) and (expect is None or isinstance(t.plain(kind), t.Items)):
            expect = kind
    return [things[n] if n in things else evaluate(own.get(n, scope), n, expect) for n in nodes]


def element_type(thing: Thing) -> t.Scalar | None:
    if isinstance(thing, Nothing):
        return None
    kind = t.innermost(thing.type)
    return kind.of if isinstance(kind, t.Pile | t.List) else kind


def common(
    scope: Scope,
    nodes: Sequence[s.Expression],
    things: Sequence[Thing],
    expect: Expect,
    own: Mapping[s.Expression, Scope] = {},
) -> tuple[t.Scalar, list[Expr]]:
    """Single values, brought to one type."""
    kinds = [kind for thing in things if (kind := element_type(thing))]
    items = [k for k in (*kinds, expect) if k and isinstance(t.plain(k), t.Items)]
    kind = next(iter(items or kinds), expect or t.Number(0, 0))
    values = [
        convert.retype(own.get(n, scope), each, kind, n)
        for each, n in zip(things, nodes, strict=True)
    ]
    return convert.join([v.type for v in values] or [kind]), [v.expr for v in values]


def count_arguments(
    node: s.Node, name: str, wanted: Sequence[str], given: Sequence[s.Expression], optional: int = 0
) -> None:
    if not len(wanted) - optional <= len(given) <= len(wanted):
        needs = " or ".join(map(str, range(len(wanted) - optional, len(wanted) + 1)))
        noun = "argument" if needs == "1" else "arguments"
        message = f"`{name}` takes {needs} {noun}, but has {len(given)}"
        raise error(node.span, message, f"write `{name}({', '.join(wanted)})`")
