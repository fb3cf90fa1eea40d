"""Checks what can be checked of a definition or step that nothing uses.

Arguments get their types from a use, so here they are unknown, and an expression that rests on one
fails without a word. Its parts are then checked one by one, each for the kind of value that its
place demands: in `x + true`, both sides must be numbers, whatever `x` is.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from typing import cast

from interpreter.check import expressions as e
from interpreter.check.amounts import keys_of
from interpreter.check.convert import as_type, is_collection
from interpreter.check.names import Ambiguous
from interpreter.check.scope import Form, Scope
from interpreter.check.values import Thing, Value
from interpreter.diagnostics import RulesError
from interpreter.program import build as b
from interpreter.program import types as t
from interpreter.syntax import tree as s


def probe(scope: Scope, node: s.Expression, expect: e.Expect, form: Form) -> Thing:
    unknown = scope.unit.unknown
    assert unknown is not None
    if node not in unknown:
        try:
            return form(scope, node, expect)
        except RulesError as problem:
            if problem.diagnostics:
                raise
        unknown.add(node)
        check_parts(scope, node)
    if isinstance(node, s.Comparison | s.Member | s.Logic | s.Not):
        return Value(t.BOOL, b.load(scope.unit.local(0, 1)))
    # Elsewhere, a sum of constants might stand for a seat or an item.
    if isinstance(node, s.Arithmetic | s.Negative) and expect == t.BOOL:
        return Value(t.NUMBER, b.load(scope.unit.local(t.NUMBER.low, t.NUMBER.high)))
    raise RulesError


def check_parts(scope: Scope, node: s.Node) -> None:
    joins = isinstance(node, s.Arithmetic) and node.operator.text == "+"
    counts = isinstance(node, s.Arithmetic | s.Assign)
    for part, kind in _parts(node):
        with scope.unit.attempt(), suppress(Ambiguous):
            if kind:
                thing = e.evaluate(scope, cast(s.Expression, part), kind)
                if not (joins and is_collection(thing)) and not (counts and keys_of(thing)):
                    as_type(scope, thing, kind, part)
            elif isinstance(part, s.Comprehension) or not isinstance(part, s.Expression):
                check_parts(scope, part)
            else:
                e.evaluate(scope, part)


def _parts(node: s.Node) -> Iterator[tuple[s.Node, t.Scalar | None]]:
    """Those that can stand alone, with what they must be if that is known."""
    match node:
        case s.Arithmetic(left, _, right) | s.Range(left, right):
            yield from ((left, t.NUMBER), (right, t.NUMBER))
        case s.Negative(operand):
            yield operand, t.NUMBER
        case s.Logic() | s.Not() | s.Filter():
            yield from ((part, t.BOOL) for part in node.children())
        case s.Conditional(then, test, otherwise):
            yield from ((test, t.BOOL), (then, None), (otherwise, None))
        case s.Assign(_, operator, value) if operator.text != "=":
            yield value, t.NUMBER
        case s.Call(_, arguments) | s.Run(arguments=arguments):
            yield from ((part, None) for part in arguments)
        case s.Ask() | s.May() | s.Race() | s.Attribute() | s.Block():
            pass
        case _:
            yield from ((part, None) for part in node.children())
