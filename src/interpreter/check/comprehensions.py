"""Checks the expressions that make collections: lists, ranges and `for`."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from math import prod

from interpreter.check import collections
from interpreter.check.expressions import (
    Expect,
    common,
    element_type,
    integer,
    many,
    not_too_deep,
    together,
    truth,
    value,
)
from interpreter.check.names import DIRECTION
from interpreter.check.scope import Scope
from interpreter.check.values import Many, Rows, Thing, Value
from interpreter.diagnostics import error
from interpreter.program import build as b
from interpreter.program import expressions as x
from interpreter.program import types as t
from interpreter.program.expressions import Const
from interpreter.syntax import tree as s


def listing(scope: Scope, node: s.Listing, expect: Expect) -> Thing:
    things = together(scope, node.items, expect)
    if expect is DIRECTION and all(isinstance(element_type(each), t.Number) for each in things):
        expect = None  # `step` takes either
    return collections.listed(scope, *common(scope, node.items, things, expect))


def numbers(scope: Scope, node: s.Range) -> Thing:
    first, last = integer(scope, node.first), integer(scope, node.last)
    kind = t.Number(first.low, max(first.low, last.high))
    if isinstance(first, Const) and isinstance(last, Const) and first.value <= last.value:
        return collections.whole(scope, kind)
    return collections.between(scope, kind, first, last)


def clauses_of(
    scope: Scope, parts: Sequence[s.ForClause], repeats: bool, first: Many | None = None
) -> tuple[Scope, tuple[x.Clause, ...], list[Many]]:
    """The `for`, `if` and `while` of a comprehension, with the scope inside and the sources.

    `first` stands in for the first source.
    """
    scope = scope.pure()
    clauses: tuple[x.Clause, ...] = ()
    sources: list[Many] = []
    for part in parts:
        source = first if first and not sources else many(scope, part.source)
        filters = part.filters
        if sources and any(each.word == "while" for each in filters):
            source, filters = filtered(scope, source, part), ()
        rows = source.open(repeats)
        if sources and any(isinstance(clause, x.While) for clause in rows.clauses):
            # A `While` would end the outer loops too, so this source is read by position.
            entry = partial(collections.at, scope, source)
            length = collections.count(source)
            rows = collections.indexed(scope, source.type, length, entry).open(repeats)
        scope, rows = _enter(scope, part.name, source.type, rows, filters)
        sources.append(source)
        clauses += rows.clauses
        not_too_deep(part, len(clauses))
    return scope, clauses, sources


def _enter(
    scope: Scope, name: s.Name, kind: t.Scalar, rows: Rows, filters: Sequence[s.Filter]
) -> tuple[Scope, Rows]:
    """Names the value of each row, and tests it."""
    rows, var = collections.named(scope, rows)
    scope = scope.naming({scope.unit.model.local(name): Value(kind, b.load(var))})
    tests = (
        x.Guard(truth(scope, each.test)) if each.word == "if" else x.While(truth(scope, each.test))
        for each in filters
    )
    return scope, Rows((*rows.clauses, *tests), rows.value)


def filtered(scope: Scope, source: Many, clause: s.ForClause) -> Many:
    """Those of the source's values that pass the clause's tests."""

    def rows(repeats: bool) -> Rows:
        _, passing = _enter(
            scope.pure(), clause.name, source.type, source.open(repeats), clause.filters
        )
        return passing

    ascending = source.ascending and all(each.word == "if" for each in clause.filters)
    checked = _reusing(rows(False), rows, source.unordered)
    return Many(source.type, source.most, checked, ascending, unordered=source.unordered)


def _reusing(first: Rows, make: Callable[[bool], Rows], unordered: bool) -> Callable[[bool], Rows]:
    """The rows that were made to check a collection serve for its first use."""
    unused = [first]
    return lambda repeats: unused.pop() if unused and not (repeats and unordered) else make(repeats)


def comprehension(
    scope: Scope, node: s.Comprehension, expect: Expect, ready: Many | None = None
) -> Many:
    """`ready` is its first source, once that has been worked out."""
    if node.by:
        hint = "write `best(x for x in C by score)`; it also gives `distance` its lengths"
        raise error(node.by.span, "`by` belongs inside `best(...)` or `sorted(...)`", hint)

    def make(repeats: bool) -> tuple[Rows, t.Scalar, list[Many]]:
        inner, clauses, sources = clauses_of(scope, node.clauses, repeats, ready)
        kind, expr = value(inner, node.element, expect)
        return Rows(clauses, expr), kind, sources

    first, kind, sources = make(False)
    unordered = any(source.unordered for source in sources)
    rows = _reusing(first, lambda repeats: make(repeats)[0], unordered)
    loop, *more = node.clauses
    only_filters = node.element.text == loop.name.text and not more
    only_filters = only_filters and all(each.word == "if" for each in loop.filters)
    most = min(collections.MOST_VALUES, prod(source.most for source in sources))
    whole = Many(kind, most, rows, only_filters and sources[0].ascending, unordered=unordered)
    if whole.ascending or not (prepare := sources[0].prepare):
        return whole

    def once() -> tuple[tuple[x.Clause, ...], Many]:  # not again for each value that is looked for
        clauses, source = prepare()
        return clauses, comprehension(scope, node, expect, source)

    return replace(whole, prepare=once)
