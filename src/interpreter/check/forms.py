"""Sends each kind of expression to its check."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import assert_never

from interpreter.check import amounts, comprehensions, operands, operators, probing
from interpreter.check.expressions import Expect, evaluate, truth
from interpreter.check.scope import Form, Scope, Unit
from interpreter.check.values import Thing, Value
from interpreter.diagnostics import RulesError
from interpreter.program import build as b
from interpreter.program import types as t
from interpreter.syntax import tree as s

Watcher = Callable[[Unit, s.Expression, Thing], None]
_WATCHER: ContextVar[Watcher | None] = ContextVar("watcher", default=None)


@contextmanager
def watching(watcher: Watcher) -> Iterator[None]:
    """Within this, the checker shows each expression with what it has found it to stand for."""
    token = _WATCHER.set(watcher)
    try:
        yield
    finally:
        _WATCHER.reset(token)


def watched_form() -> Form:
    if (watcher := _WATCHER.get()) is None:
        return form

    def watched(scope: Scope, node: s.Expression, expect: Expect) -> Thing:
        watcher(scope.unit, node, thing := form(scope, node, expect))
        return thing

    return watched


def form(scope: Scope, node: s.Expression, expect: Expect) -> Thing:
    if scope.unit.unknown is None:
        return _form(scope, node, expect)
    return probing.probe(scope, node, expect, _form)


def _form(scope: Scope, node: s.Expression, expect: Expect) -> Thing:
    match node:
        case s.Name():
            return operands.name(scope, node, expect)
        case s.Number():
            return operands.literal(node)
        case s.Call():
            return operands.call(scope, node, expect)
        case s.Index():
            return operands.entry(scope, node, expect)
        case s.Attribute():
            return operands.attribute(scope, node, expect)
        case s.Group():
            return evaluate(scope, node.inner, expect)
        case s.Comparison():
            return operators.comparison(scope, node)
        case s.Arithmetic() | s.Negative():
            return operators.calculation(scope, node, expect)
        case s.Logic():
            return operators.logic(scope, node)
        case s.Not():
            return Value(t.BOOL, b.negate(truth(scope, node.operand)))
        case s.Conditional():
            return operators.conditional(scope, node, expect)
        case s.Member():
            return operators.member(scope, node)
        case s.Draw():
            return operators.draw(scope, node, expect)
        case s.Listing():
            return comprehensions.listing(scope, node, expect)
        case s.Amounts():
            return amounts.literal(scope, node)
        case s.Range():
            return comprehensions.numbers(scope, node)
        case s.Comprehension():
            return comprehensions.comprehension(scope, node, expect)
        case s.Invalid():
            raise RulesError(*filter(None, [node.mistake]))
    assert_never(node)
