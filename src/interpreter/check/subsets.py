"""An argument that is chosen from `subsets(collection, sizes)`.

The collection is sorted, and each slot loops over the places after the slot before it. Of equal
values only the first free one may be taken, so each subset comes once, and no loop ends in vain.
"""

from __future__ import annotations

from dataclasses import replace
from functools import reduce
from typing import NamedTuple

from interpreter.check import collections, convert, enclosing, ordering
from interpreter.check import expressions as e
from interpreter.check.scope import Scope
from interpreter.check.values import Many, Rows, Thing
from interpreter.diagnostics import Span, error
from interpreter.limits import SUBSET_SIZE
from interpreter.program import build as b
from interpreter.program import types as t
from interpreter.program.expressions import LARGEST, Bind, Clause, Expr, Guard, Range, Var
from interpreter.program.machine import Each, Store
from interpreter.program.pools import Pool
from interpreter.program.subsets import Subsets
from interpreter.syntax import tree as s


class Listed(NamedTuple):
    """`clauses` set `var` to each subset. `members` holds only within them, but is cheap."""

    kind: Subsets
    var: Var
    clauses: tuple[Clause, ...]
    members: Many


def misplaced(scope: Scope, call: s.Call, *nodes: s.Expression) -> Thing:
    hint = "write it under `choose`, as all of an argument's `from`, and narrow it with `require`"
    raise error(call.span, "`subsets` is only for a player to choose from", hint)


def listed(scope: Scope, call: s.Call) -> Listed:
    e.count_arguments(call, "subsets", ["collection", "sizes"], call.arguments)
    unit, (node, sizes_node) = scope.unit, call.arguments
    source, wanted = _present(scope, e.many(scope, node)), e.evaluate(scope, sizes_node)
    sizes = convert.one_or_many(scope, wanted, t.NUMBER, sizes_node)
    most = max(1, min(source.most, (e.element_type(wanted) or t.NUMBER).high))
    kind = _kind(scope, most, t.plain(source.type), sizes_node)
    prepare = ordering.ascending(scope, source, call.span).prepare
    assert prepare
    first, pool = prepare()
    allowed = [collections.contains(scope, sizes, b.const(n)) for n in range(most + 1)]
    clauses: list[Clause] = []
    held = []
    before: Expr = b.ZERO
    for left in range(most, 0, -1):
        place, slot = unit.local(0, pool.most), unit.local(0, t.width(kind.of))
        clauses += _slot(scope, pool, allowed, left, before, place, slot)
        before = b.load(place)
        held.append(slot)
    slots = [*map(b.load, held)]
    later = _total([b.lookup(row, slot) for row, slot in zip(kind.tables, slots, strict=True)])
    var, size = unit.local(0, kind.high), unit.local(0, most)
    clauses.append(Bind(size, _total([b.binary("!=", slot, b.ZERO) for slot in slots])))
    clauses.append(Bind(var, b.binary("max", b.binary("-", b.const(kind.high), later), b.ZERO)))
    allows = allowed[most]
    for n in reversed(range(most)):
        if allowed[n] is not allows:
            allows = b.choose(b.binary("<=", b.load(size), b.const(n)), allowed[n], allows)
    loop = clauses[0]
    assert isinstance(loop, Range)
    member = collections.at(scope, pool, b.binary("max", b.plus(b.load(loop.var), -1), b.ZERO))
    length = collections.count(pool)
    clauses[0] = Pool(
        loop.var, loop.first, loop.last, kind, length, member, allows, tuple(held), size, var
    )
    padded = collections.listed(scope, kind.of, [_member(kind, slot) for slot in slots])

    def at(i: Expr) -> Expr:
        slot = b.plus(b.binary("-", i, b.load(size)), most)
        return collections.at(scope, padded, b.binary("min", slot, b.const(most - 1)))

    members = replace(collections.indexed(scope, kind.of, b.load(size), at), unordered=True)
    return Listed(kind, var, (*first, *clauses), members)


def _present(scope: Scope, source: Many) -> Many:
    """Without `none`."""

    def rows(repeats: bool) -> Rows:
        (clauses, value), _ = collections.named(scope, source.open(repeats))
        there = Guard(b.binary("!=", value, b.const(source.type.none)))
        return Rows((*clauses, there), b.binary("max", value, b.const(source.type.low)))

    kind = source.type
    return Many(kind.of, source.most, rows) if isinstance(kind, t.Maybe) else source


def _kind(scope: Scope, most: int, of: t.Plain, node: s.Node) -> Subsets:
    fits = most <= SUBSET_SIZE and t.width(of) <= scope.unit.limits.cells
    if not fits or Subsets.up_to(most, of).high * most > LARGEST:
        hint = "state a smaller largest size, as in `0..min(n, 4)`; or let one be picked"
        hint += " at a time, with `player may pick repeatedly`"
        raise error(node.span, f"subsets of up to {most:,} of these are too many to number", hint)
    scope.unit.spend(most * t.width(of) // 8, node)
    return Subsets.up_to(most, of)


def _slot(
    scope: Scope, pool: Many, allowed: list[Expr], left: int, before: Expr, place: Var, slot: Var
) -> list[Clause]:
    """Places count from 1, and 0 leaves the slot empty. `left` counts this slot too."""
    here, is_first = b.load(place), b.equal(before, b.ZERO)

    def value(back: int) -> Expr:
        return collections.at(scope, pool, b.binary("max", b.plus(here, -1 - back), b.ZERO))

    is_empty = b.equal(here, b.ZERO)
    last = b.binary("max", b.plus(collections.count(pool), 1 - left), b.ZERO)
    is_new = b.either(b.equal(here, b.plus(before, 1)), b.binary("!=", value(0), value(1)))
    taken = b.both(b.choose(is_first, allowed[left], b.TRUE), is_new)
    return [
        Range(place, b.choose(is_first, b.ZERO, b.plus(before, 1)), last),
        Guard(b.choose(is_empty, allowed[0] if left == 1 else b.TRUE, taken)),
        Bind(slot, b.choose(is_empty, b.ZERO, b.plus(value(0), 1 - pool.type.low))),
    ]


def _total(terms: list[Expr]) -> Expr:
    return reduce(b.plus, terms)


def _member(kind: Subsets, slot: Expr) -> Expr:
    return b.plus(b.binary("max", slot, b.ONE), kind.of.low - 1)


def members(scope: Scope, kind: Subsets, number: Expr, span: Span) -> Many:
    """Those of the subset with that number, as `Subsets.members` finds them."""
    outline = replace(collections.whole(scope, kind.of), most=kind.most, unordered=True)
    table = [count for row in kind.tables for count in row]

    def make() -> tuple[Scope, Many, collections.Kept]:
        inside, unit, kinds = enclosing.opened(scope), scope.unit, t.width(kind.of)
        kept = collections.Kept.room(inside, outline, span)
        later, held = unit.local(0, kind.high), unit.local(0, kinds)
        slots, slot = collections.whole(scope, t.Number(0, kind.most - 1)).open(True)
        values, each = collections.whole(scope, t.Number(0, kinds)).open(True)

        def count(value: Expr) -> Expr:
            return b.lookup(table, b.plus(b.times(slot, kinds + 1), value))

        fitting = *values, Guard(b.binary("<=", count(each), b.load(later)))
        length = b.load(kept.length, within=(0, kind.most - 1))
        rest = b.binary("max", b.binary("-", b.load(later), count(b.load(held))), b.ZERO)
        stores = (
            Store(held, b.ZERO, b.fold("first", fitting, each)),
            Store(later, b.ZERO, rest),
            Store(kept.values, length, _member(kind, b.load(held))),
            Store(kept.length, b.ZERO, b.plus(length, b.binary("!=", b.load(held), b.ZERO))),
        )
        start = Store(later, b.ZERO, b.binary("-", b.const(kind.high), number))
        inside.emit(start, Store(kept.length, b.ZERO, b.ZERO), Each(slots, stores))
        return inside, outline, kept

    return enclosing.collection(scope, make)
