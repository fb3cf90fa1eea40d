"""Finds the loops in a `Do` that need no copy of their collection.

A rule may change a collection while it goes through it, so the checker first lists the elements in
an array, and then loops over that. Where the loop writes nothing that the collection reads, and the
order of faults stays the same, the two can be one loop.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from interpreter.program import bodies, build
from interpreter.program import expressions as x
from interpreter.program.bodies import Body, Exit, Guarded, Part, Put, Step
from interpreter.program.expressions import Binary, Clause, Const, Expr, Load, Var


class ForEach(NamedTuple):
    """Runs `body` for each row. An `Exit` with the label ends the loop."""

    label: int
    clauses: tuple[Clause, ...]
    body: Body


class _Listing(NamedTuple):
    clauses: tuple[Clause, ...]
    value: Expr
    array: Var
    length: Var


def uses(node: x.Do) -> Counter[Var]:
    """In how many of its expressions each variable is read."""
    found = Counter(node.gives)
    for child in x.children(node):
        found.update(child.reads)
    return found


def fused(body: Body, used: Counter[Var]) -> Iterator[Step | ForEach]:
    at = 0
    while at < len(body):
        listing = _listing(body[at : at + 2])
        if listing and (used[listing.array], used[listing.length]) == (1, 3):
            after = body[at + 2 : at + 4]
            if loop := _stores(listing, after[:1]) or _statements(listing, after, used):
                yield loop
                at += 3 if isinstance(loop, Put) else 4
                continue
        yield body[at]
        at += 1


def _assigned(step: Step) -> tuple[Var, Expr] | None:
    match step:
        case Put((), ((var, Const(0), value),)) if var.size == 1:
            return var, value
    return None


def is_load(node: Expr, var: Var, plus: int = 0) -> bool:
    """Whether it is the variable, or so much more."""
    match node:
        case Binary("+", inner, Const(more)) if more == plus:
            return is_load(inner, var)
    return isinstance(node, Load) and node.var is var and not plus


def _listing(steps: Sequence[Step]) -> _Listing | None:
    match steps:
        case [Put((), ((n, _, Const(0)),)), Put(rows, ((array, at, value), (counted, _, more)))]:
            if counted is n and is_load(at, n) and is_load(more, n, 1) and build.is_idle(value):
                operands = (each for clause in rows for each in x.operands(clause))
                return (
                    _Listing(rows, value, array, n) if all(map(build.is_idle, operands)) else None
                )
    return None


def _is_steady(listing: _Listing, body: Body) -> bool:
    return build.free(listing.clauses, listing.value).isdisjoint(bodies.written(body))


def _element(node: Expr, listing: _Listing, place: Var) -> bool:
    return isinstance(node, Load) and node.var is listing.array and is_load(node.index, place)


def _stores(listing: _Listing, steps: Body) -> Put | None:
    match steps:
        case [Put((x.Range(i, Const(0), last), x.Bind(var, each), *rest), stores)] if (
            is_load(last, listing.length, -1)
            and _element(each, listing, i)
            and _is_steady(listing, steps)
            and i not in build.free(rest, *(part for _, *parts in stores for part in parts))
        ):
            return Put((*listing.clauses, x.Bind(var, listing.value), *rest), stores)
    return None


def _statements(listing: _Listing, steps: Body, used: Counter[Var]) -> ForEach | None:
    match steps:
        case [
            Put((), ((i, _, Const(0)),)),
            Part(
                label, (Guarded(Binary("<=", n, done), (Exit(left),)), take, count, *rest), passes
            ),
        ] if (
            passes
            and left == label
            and is_load(n, listing.length)
            and is_load(done, i)
            and used[i] == 3
        ):
            taken, counted, body = _assigned(take), _assigned(count), tuple(rest)
            if (
                taken
                and counted
                and _element(taken[1], listing, i)
                and counted[0] is i
                and is_load(counted[1], i, 1)
                and _is_steady(listing, (take, *body))
            ):
                first = Put((), ((taken[0], build.ZERO, listing.value),))
                return ForEach(label, listing.clauses, (first, *body))
    return None
