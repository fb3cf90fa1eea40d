"""Checks the expressions that make collections: lists, ranges and `for`."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial, reduce
from itertools import pairwise

from interpreter.check import collections
from interpreter.check.expressions import (
    Expect,
    common,
    form,
    integer,
    many,
    together,
    truth,
    value,
    within_limits,
)
from interpreter.check.scope import Scope
from interpreter.check.values import Many, Rows, Thing, Value
from interpreter.diagnostics import error
from interpreter.program import build as b
from interpreter.program import expressions as x
from interpreter.program import types as t
from interpreter.program.expressions import Const
from interpreter.syntax import Syntax


@form("list")
def _list(scope: Scope, node: Syntax, expect: Expect) -> Thing:
    things = together(scope, node.parts, expect)
    return collections.listed(scope, *common(scope, node.parts, things, expect))


@form("span")
def _span(scope: Scope, node: Syntax, expect: Expect) -> Thing:
    first, last = (integer(scope, part) for part in node.parts)
    kind = t.Number(first.low, max(first.low, last.high))
    if isinstance(first, Const) and isinstance(last, Const) and first.value <= last.value:
        return collections.whole(scope, kind)
    return collections.between(scope, kind, first, last)


def clauses_of(
    scope: Scope, parts: Sequence[Syntax], repeats: bool
) -> tuple[Scope, tuple[x.Clause, ...], list[Many]]:
    """The `for`, `if` and `while` of a comprehension, with the scope inside and the sources."""
    scope = scope.pure()
    clauses: list[x.Clause] = []
    sources: list[Many] = []
    for part in _nested(parts):
        if part.kind == "for_clause":
            source = many(scope, part.parts[1])
            rows = source.open(repeats)
            if sources and any(isinstance(clause, x.While) for clause in rows.clauses):
                # A `While` would end the outer loops too, so this source is read by position.
                entry = partial(collections.at, scope, source)
                length = collections.count(source)
                rows = collections.indexed(scope, source.type, length, entry).open(repeats)
            rows, var = collections.named(scope, rows)
            sources.append(source)
            clauses += rows.clauses
            scope = scope.naming({part.parts[0].text: Value(source.type, b.load(var))})
        else:
            test = truth(scope, part.parts[0])
            clauses.append(x.Guard(test) if part.kind == "if_clause" else x.While(test))
        within_limits(scope, part, b.extent(clauses)[1], len(clauses))
    return scope, tuple(clauses), sources


def _nested(parts: Sequence[Syntax]) -> Iterator[Syntax]:
    """Rewrites an inner `for x in C while test` as `for x in (x for x in C while test)`."""
    starts = [i for i, part in enumerate(parts) if part.kind == "for_clause"]
    for start, end in pairwise([*starts, len(parts)]):
        loop, *tests = parts[start:end]
        if start == 0 or all(test.kind == "if_clause" for test in tests):
            yield from (loop, *tests)
            continue
        name = loop.parts[0]
        inner = replace(name, kind="name"), loop, *tests, replace(loop, kind="absent")
        yield replace(loop, parts=(name, replace(loop, kind="comprehension", parts=inner)))


@form("comprehension")
def _comprehension(scope: Scope, node: Syntax, expect: Expect) -> Thing:
    element, *parts, by = node.parts
    if by:
        raise error(
            by.span, "`by` belongs inside `best(...)`", "write `best(x for x in C by score)`"
        )

    def make(repeats: bool) -> tuple[Rows, t.Scalar, list[Many]]:
        inner, clauses, sources = clauses_of(scope, parts, repeats)
        kind, expr = value(inner, element, expect)
        return Rows(clauses, expr), kind, sources

    first, kind, sources = make(False)
    unused = [first]
    unordered = any(source.unordered for source in sources)

    def rows(repeats: bool) -> Rows:
        return unused.pop() if unused and not (repeats and unordered) else make(repeats)[0]

    filters = element.text == parts[0].parts[0].text and all(
        p.kind == "if_clause" for p in parts[1:]
    )
    most = reduce(lambda product, source: product * source.most, sources, 1)
    return Many(kind, most, rows, filters and sources[0].ascending, unordered=unordered)
