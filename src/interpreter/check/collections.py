"""Makes collections, and asks the questions that every collection can answer."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

from interpreter.check.scope import Scope
from interpreter.check.values import Many, Rows
from interpreter.diagnostics import Span
from interpreter.limits import DEAR_PASS, GATHERED_VALUES, raise_hint
from interpreter.program import build as b
from interpreter.program import types as t
from interpreter.program.expressions import (
    Bind,
    Clause,
    Const,
    Expr,
    FoldOp,
    Guard,
    Hull,
    Load,
    Range,
    Site,
    Tally,
    Var,
)
from interpreter.program.machine import Each, Store, Wipe

MOST_VALUES = 2**60  # more than any loop has the steps for, and small enough to count with
_SPARSE = 8  # with this many possible values to each member, it pays to find the ends first


def whole(scope: Scope, kind: t.Plain) -> Many:
    many = between(scope, kind, b.const(kind.low), b.const(kind.high))
    return replace(many, domain=kind, copies=lambda value: b.ONE)


def between(
    scope: Scope, kind: t.Plain, first: Expr, last: Expr, loop: type[Range] = Range
) -> Many:
    def rows(repeats: bool) -> Rows:
        var = scope.unit.local(first.low, last.high)
        return Rows((loop(var, first, last),), b.load(var))

    most = max(0, last.high - first.low + 1)
    if most > 2**32:  # the difference of its ends might overflow
        return Many(kind, min(most, MOST_VALUES), rows, True)
    length = b.binary("max", b.plus(b.binary("-", last, first), 1), b.ZERO)
    return Many(kind, most, rows, True, length, lambda i: _within(b.plus(first, i), kind))


def _within(value: Expr, kind: t.Plain) -> Expr:
    """Tells the range analysis what is already sure."""
    return value if value.high <= kind.high else b.binary("min", value, b.const(kind.high))


def indexed(scope: Scope, kind: t.Scalar, length: Expr, get: Callable[[Expr], Expr]) -> Many:
    def rows(repeats: bool) -> Rows:
        var = scope.unit.local(0, length.high - 1)
        return Rows((Range(var, b.ZERO, b.plus(length, -1)),), get(b.load(var)))

    return Many(kind, length.high, rows, count=length, at=get)


def listed(scope: Scope, kind: t.Scalar, values: Sequence[Expr]) -> Many:
    table = tuple(value.value for value in values if isinstance(value, Const))

    def pick(i: Expr) -> Expr:
        if not values:
            return b.const(t.blank(kind))
        return b.lookup(table, i) if len(table) == len(values) else picked(i, values)

    return indexed(scope, kind, b.const(len(values)), pick)


def picked(index: Expr, values: Sequence[Expr], start: int = 0) -> Expr:
    """The value at that index, found by halving."""
    if not (half := len(values) // 2):
        return values[0]
    below = b.binary("<", index, b.const(start + half))
    lower, upper = picked(index, values[:half], start), picked(index, values[half:], start + half)
    return b.choose(below, lower, upper)


class Lists:
    """A list for each item of a component, known before play."""

    def __init__(self, kind: t.Scalar, rows: Sequence[Sequence[int]]) -> None:
        self.kind, self.longest = kind, max(1, *map(len, rows))
        padding = [t.blank(kind)] * self.longest
        self.table = tuple(v for row in rows for v in (*row, *padding[len(row) :]))
        self.lengths = tuple(map(len, rows))

    def of(self, scope: Scope, item: Expr) -> Many:
        def entry(i: Expr) -> Expr:
            return b.lookup(self.table, b.plus(b.times(item, self.longest), i))

        return indexed(scope, self.kind, b.lookup(self.lengths, item), entry)


def mapped(many: Many, kind: t.Scalar, change: Callable[[Expr], Expr]) -> Many:
    def rows(repeats: bool) -> Rows:
        clauses, value = many.open(repeats)
        return Rows(clauses, change(value))

    get = many.at
    changed = get and (lambda i: change(get(i)))
    return Many(kind, many.most, rows, count=many.count, at=changed, unordered=many.unordered)


def prepared(outline: Many, prepare: Callable[[], tuple[tuple[Clause, ...], Many]]) -> Many:
    def rows(repeats: bool) -> Rows:
        first, ready = prepare()
        clauses, value = ready.open(repeats)
        return Rows((*first, *clauses), value)

    many = Many(outline.type, outline.most, rows, unordered=outline.unordered, prepare=prepare)
    return replace(many, keys=outline.keys)


def named(scope: Scope, rows: Rows) -> tuple[Rows, Var]:
    """The same rows, with their value in a variable that they set."""
    value = rows.value
    if isinstance(value, Load) and any(getattr(c, "var", None) is value.var for c in rows.clauses):
        return rows, value.var
    var = scope.unit.local(value.low, value.high)
    return Rows((*rows.clauses, Bind(var, value)), b.load(var)), var


def count(many: Many) -> Expr:
    if many.count is not None:
        return many.count
    total = b.fold("sum", many.open(True).clauses)
    return total if total.high <= many.most else b.binary("min", total, b.const(many.most))


def at(scope: Scope, many: Many, index: Expr) -> Expr:
    """The value at an index from 0, which is known to be below the count."""
    if many.at:
        return scope.share(index, many.at)
    clauses, value = many.open(True)
    passed = scope.unit.local(0, many.most)
    return scope.share(
        index,
        lambda i: b.fold(
            "first", (*clauses, Tally(passed), Guard(b.equal(b.load(passed), i))), value, value.low
        ),
    )


def _is_of(value: Expr, kind: t.Scalar) -> Expr:
    above = b.binary("<=", b.const(kind.low), value)
    return b.both(above, b.binary("<=", value, b.const(kind.high)))


def copies(many: Many, value: Expr) -> Expr:
    """How often a value, which is cheap to work out, occurs in the collection."""
    if many.copies and many.type.low <= value.low and value.high <= many.type.high:
        return many.copies(value)
    if many.copies:
        inside = b.binary("max", _within(value, t.plain(many.type)), b.const(many.type.low))
        return b.choose(_is_of(value, many.type), many.copies(inside), b.ZERO)
    clauses, each = many.open(True)
    if many.ascending and isinstance(each, Load) and _only_filters(clauses, each.var):
        test = b.fold("any", (Bind(each.var, _clamp(value, each.var)), *clauses[1:]))
        start = clauses[0]
        assert isinstance(start, Range)
        inside = b.both(b.binary("<=", start.first, value), b.binary("<=", value, start.last))
        return b.both(inside, test) if len(clauses) > 1 else inside
    return b.fold("sum", (*clauses, Guard(b.equal(each, value))))


def _only_filters(clauses: Sequence[object], var: Var) -> bool:
    first = clauses[0]
    is_range = isinstance(first, Range) and first.var is var
    return is_range and all(isinstance(clause, Guard) for clause in clauses[1:])


def _clamp(value: Expr, var: Var) -> Expr:
    value = _within(value, t.Number(var.low, var.high))
    return value if value.low >= var.low else b.binary("max", value, b.const(var.low))


def contains(scope: Scope, many: Many, value: Expr) -> Expr:
    def test(wanted: Expr) -> Expr:
        if many.prepare and many.ascending:
            first, ready = many.prepare()
            return b.fold("any", (*first, Guard(contains(scope, ready, wanted))))
        if many.copies or (many.ascending and many.at):
            found = copies(many, wanted)
            return found if found.high == 1 else b.binary("!=", found, b.ZERO)
        clauses, each = many.open(False)
        return b.fold("any", (*clauses, Guard(b.equal(each, wanted))))

    return scope.share(value, test)


def unique(scope: Scope, many: Many, is_gathered: bool = False) -> Many:
    """Each value but `none` once, in ascending order. `lower` gathers a choice's values."""
    kind = t.plain(many.type)
    if many.ascending and many.type == kind:
        if not many.unordered and many.at:
            return many
        return Many(kind, min(many.most, t.width(kind)), lambda repeats: many.open(False), True)
    if (known := b.constants(*many.open(False))) is not None:
        values = [b.const(value) for value in sorted(set(known) - {kind.none})]
        return replace(listed(scope, kind, values), ascending=True)

    def end(op: FoldOp, otherwise: int) -> Expr:
        (clauses, value), _ = named(scope, many.open(False))
        inside = b.binary("max", _within(value, kind), b.const(kind.low))
        return b.fold(op, (*clauses, Guard(_is_of(value, kind))), inside, otherwise)

    def rows(repeats: bool) -> Rows:
        if many.prepare:
            before, ready = many.prepare()
            clauses, value = unique(scope, ready, is_gathered).open(False)
            return Rows((*before, *clauses), value)
        candidates = whole(scope, kind)
        if not many.copies and many.most * _SPARSE <= t.width(kind):
            first, last = end("min", kind.high), end("max", kind.low)
            if not is_gathered or first.cost <= DEAR_PASS or t.width(kind) > GATHERED_VALUES:
                candidates = between(scope, kind, first, last, Hull)
        clauses, value = candidates.open(False)
        return Rows((*clauses, Guard(contains(scope, many, value))), value)

    return Many(kind, min(many.most, t.width(kind)), rows, True)


def snapshot(scope: Scope, many: Many, span: Span) -> Many:
    """The collection as it is now, whatever later statements change. It has `count` and `at`."""
    if many.at and many.domain:
        return many
    if (known := b.constants(*many.open(True))) is not None:
        values = listed(scope, many.type, [b.const(each) for each in known])
        return replace(values, unordered=many.unordered, keys=many.keys)
    kept = Kept.room(scope, many, span)
    kept.fill(scope, many)
    return kept.holding(scope, many)


def room_for(scope: Scope, many: Many) -> int:
    """For a copy. What could at worst pass the limit gets less, and faults if it needs more."""
    limit = scope.unit.limits.cells
    return many.most if many.most <= limit else max(1, limit // 16)


class Kept(NamedTuple):
    """Locals that hold a copy of a collection."""

    values: Var
    length: Var
    span: Span

    @classmethod
    def room(cls, scope: Scope, many: Many, span: Span) -> Kept:
        most = room_for(scope, many)
        kind = t.Per(many.type, t.Number(0, max(0, most - 1)))
        return cls(scope.unit.room("", kind, span).var, scope.unit.local(0, most), span)

    def fill(self, scope: Scope, many: Many) -> None:
        scope.emit(Wipe(self.values), Store(self.length, b.ZERO, b.ZERO))
        self.extend(scope, many)

    def extend(self, scope: Scope, many: Many) -> None:
        (clauses, value), last = many.open(True), self.values.size - 1
        filled = b.load(self.length, within=(0, last))
        if many.most > self.values.size:
            message = f"more than {self.values.size:,} values would have to be kept here"
            filled = b.check(
                b.load(self.length), 0, last, Site(self.span, message, raise_hint("cells"))
            )
        stores = Store(self.values, filled, value), Store(self.length, b.ZERO, b.plus(filled, 1))
        scope.emit(Each(clauses, stores))

    def holding(self, scope: Scope, many: Many) -> Many:
        within, length = t.stored_range(many.type), b.load(self.length)
        copy = indexed(scope, many.type, length, lambda i: b.load(self.values, i, within))
        return replace(copy, unordered=many.unordered, keys=many.keys)
