"""Counts the rows of a choice and finds the kth, if possible without listing them.

A random move needs only the number of legal moves, and then the one whose number was drawn. So
`count_rows` tries shapes for which both are arithmetic: independent loops multiply, and k splits by
division; a bare range is a subtraction; a loop with tests is a mask, whose 1s are counted and
whose kth 1 is found. Anything else is `listed` in arrays. Rows keep the reference engine's order.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import product
from typing import NamedTuple

from interpreter.native.llvm.code import Value
from interpreter.native.llvm.masks import MaskCode
from interpreter.native.llvm.module import width_for
from interpreter.native.writers import folds, loops, sieves
from interpreter.native.writers.emitter import Emitter
from interpreter.program import build
from interpreter.program import expressions as x
from interpreter.program.expressions import Clause, Site, Var


class RowMask(NamedTuple):
    """All the rows at once, if there are any: in the slot, bit i is for `var` = `origin + i`."""

    var: Var
    origin: int
    m: MaskCode
    slot: str


class CountedRows(NamedTuple):
    """`enter(k)` binds the wanted variables as they are in row k.

    What it needs is kept in slots, since the rows may have been counted under a branch.
    """

    number: Value
    enter: Callable[[Value], None]
    mask: RowMask | None = None


def count_rows(e: Emitter, clauses: Sequence[Clause], wanted: Sequence[Var]) -> CountedRows:
    clauses = build.separate(clauses)
    if not clauses:
        return CountedRows(1, lambda k: None)
    if isinstance(clauses[0], x.Guard | x.Bind):
        return _conditional(e, clauses, wanted)
    if e.optimising:
        for way in (_product, _interval, _layered, _masked, _paired):
            if rows := way(e, clauses, wanted):
                return rows
    return listed(e, clauses, wanted)


def _conditional(e: Emitter, clauses: Sequence[Clause], wanted: Sequence[Var]) -> CountedRows:
    """Guards and bindings before the first loop."""
    code = e.code
    split = next((i for i, c in enumerate(clauses) if not isinstance(c, x.Guard | x.Bind)), None)
    head, rest = (clauses, ()) if split is None else (clauses[:split], clauses[split:])
    binds = [clause for clause in head if isinstance(clause, x.Bind)]
    number, inner = code.slot(0), CountedRows(0, lambda k: _anything(e, wanted))
    for taken in loops.Loops(e, 0, soft=not rest).rows(head):
        inner = count_rows(e, rest, [var for var in wanted if all(b.var is not var for b in binds)])
        code.set(number, code.mul(inner.number, taken))

    needed, again = set(wanted).union(*(c.value.reads for c in rest if isinstance(c, x.Bind))), []
    for bind in reversed(binds):
        if needed.intersection(x.bound_by(bind)):
            needed |= bind.value.reads
            again.append(bind)

    def enter(k: Value) -> None:
        for bind in reversed(again):
            e.bind(bind.var, bind.value)
        inner.enter(k)

    return CountedRows(code.get(number, -1 if rest else 1), enter, inner.mask)


def _anything(e: Emitter, wanted: Sequence[Var]) -> None:
    """Stands for a row where there is none, in code that never runs."""
    e.bound.update({var: var.low for var in wanted})


def _product(e: Emitter, clauses: Sequence[Clause], wanted: Sequence[Var]) -> CountedRows | None:
    """Inner loops that do not depend on the outer ones need be run only once."""
    code = e.code
    for split, clause in enumerate(clauses):
        outer, inner = clauses[:split], clauses[split:]
        bound = {var for c in outer for var in x.bound_by(c)}
        if any(operand.may_fault for c in outer for operand in x.operands(c)):
            return None
        if split and isinstance(clause, x.Range | x.Walk) and bound.isdisjoint(build.free(inner)):
            break
    else:
        return None
    slow = count_rows(e, outer, [var for var in wanted if var in bound])
    width, quick = code.slot(0), CountedRows(0, lambda k: _anything(e, wanted))
    for _ in code.when(slow.number):
        quick = count_rows(e, inner, [var for var in wanted if var not in bound])
        code.set(width, quick.number)

    def enter(k: Value) -> None:
        each = code.get(width)
        slow.enter(whole := code.op("udiv", k, each))
        quick.enter(code.sub(k, code.mul(whole, each)))

    return CountedRows(code.mul(slow.number, code.get(width)), enter)


def _interval(e: Emitter, clauses: Sequence[Clause], wanted: Sequence[Var]) -> CountedRows | None:
    code, loop = e.code, clauses[0]
    if not isinstance(loop, x.Range):
        return None
    whole = sieves.Sieve(MaskCode(e.module, 1), loop.var, 0, 0, tuple(clauses[1:]))
    if not whole.complete:
        return None
    first, last = sieves.bounds(e, loop)
    number = code.select(code.compare("sle", first, last), code.add(code.sub(last, first), 1), 0)
    origin = code.slot(first)
    return CountedRows(number, lambda k: whole.enter(e, code.add(code.get(origin), k)))


def _masked(e: Emitter, clauses: Sequence[Clause], wanted: Sequence[Var]) -> CountedRows | None:
    loop, mark = clauses[0], e.code.mark()
    if not isinstance(loop, x.Range | x.Among | x.Flood):
        return None
    sieved = sieves.sieve(e, clauses, sieves.bounds(e, loop))
    if not sieved or not (whole := loops.settled(e, sieved)).complete:
        e.code.undo(mark)
        return None
    m, slot = whole.m, whole.m.slot(whole.mask)
    mask = RowMask(whole.var, whole.origin, m, slot)
    return CountedRows(
        m.population(whole.mask), lambda k: whole.enter(e, m.nth(m.get(slot), k)), mask
    )


def _paired(e: Emitter, clauses: Sequence[Clause], wanted: Sequence[Var]) -> CountedRows | None:
    """Two short ranges as one mask, with a bit for each pair."""
    ranges = [(i, clause) for i, clause in enumerate(clauses) if isinstance(clause, x.Loop)]
    match ranges:
        case [
            (0, x.Range(slow, x.Const(a), x.Const(b))),
            (split, x.Range(quick, x.Const(c), x.Const(d))),
        ] if a <= b and c <= d and (b - a + 1) * (d - c + 1) <= 64:
            between = clauses[1:split]
        case _:
            return None
    if not all(isinstance(c, x.Guard | x.Bind) and build.is_idle(*x.operands(c)) for c in between):
        return None
    pairs = [*product(range(a, b + 1), range(c, d + 1))]
    pair = Var("", "local", -1, 1, 0, len(pairs) - 1)
    halves = (build.lookup(half, build.load(pair)) for half in zip(*pairs, strict=True))
    each, names = (
        x.Range(pair, build.ZERO, build.const(pair.high)),
        map(x.Bind, (slow, quick), halves),
    )
    return _masked(e, (each, *names, *between, *clauses[split + 1 :]), wanted)


def _layered(e: Emitter, clauses: Sequence[Clause], wanted: Sequence[Var]) -> CountedRows | None:
    code, found = e.code, folds.layers(e, clauses, wanted)
    if not found or not found.masks:
        return None
    m, slots = found.m, [found.m.slot(mask) for mask in found.masks]

    def enter(k: Value) -> None:
        masks = [m.get(slot) for slot in slots]
        lane, k = m.search(masks, k)
        present = code.either(*(code.shift(m.bit(each, lane), i) for i, each in enumerate(masks)))
        at = code.add(code.mul(lane, len(masks)), MaskCode(e.module, len(masks)).nth(present, k))
        for i, var in enumerate(wanted):
            rows = list(zip(*(values[i] for values in found.values), strict=True))
            if all(len(set(row)) == 1 for row in rows):
                e.bound[var] = e.module.look_up([row[0] for row in rows], lane)
            else:
                e.bound[var] = e.module.look_up([value for row in rows for value in row], at)

    return CountedRows(code.add(*map(m.population, found.masks)), enter)


def listed(
    e: Emitter,
    clauses: Sequence[Clause],
    wanted: Sequence[Var],
    crowded: tuple[Value, int, Site] | None = None,
) -> CountedRows:
    """Writes every row down. `crowded` is how many came before, the limit, and its fault."""
    code, most = e.code, build.extent(clauses)[0]
    size = min(most, crowded[1]) + 1 if crowded else most + 1
    columns = {var: e.module.array(size, width_for(var.low, var.high)) for var in wanted}
    number = code.slot(0)
    for taken in loops.Loops(e, 3 * len(wanted), soft=True).rows(clauses):
        at = code.bump(number, taken)
        for var, column in columns.items():
            column.store(code, at, e.bound[var])
        if crowded:
            before, limit, site = crowded
            e.fault(code.compare("slt", limit, code.add(before, at, taken)), site)

    def enter(k: Value) -> None:
        e.bound.update({var: column.load(code, k) for var, column in columns.items()})

    return CountedRows(code.get(number), enter)


def partly_listed(
    e: Emitter, clauses: Sequence[Clause], wanted: Sequence[Var], room: int
) -> CountedRows:
    """Writes down as many rows as there is room for. `enter` may be written only once.

    To find a later row it goes back to the same loops, which then write down the rows from that
    one on. A second copy of them would make large games slow to compile.
    """
    code, again, resume = e.code, e.code.name(), e.code.name()
    columns = {var: e.module.array(room + 1, width_for(var.low, var.high)) for var in wanted}
    skipped, place = code.slot(0), code.slot()
    code.place(again)
    first, number = code.get(skipped), code.slot(0)
    for taken in loops.Loops(e, 3 * len(wanted), soft=True).rows(clauses):
        at = code.op("umin", code.sub(code.bump(number, taken), first), room)
        for var, column in columns.items():
            column.store(code, at, e.bound[var])
    code.leave(first, resume, rarely=True, setting={place: 0})

    def enter(k: Value) -> None:
        code.set(place, k)
        code.leave(code.compare("sle", room, k), again, rarely=True, setting={skipped: k})
        code.place(resume)
        e.bound.update({var: column.load(code, code.get(place)) for var, column in columns.items()})

    return CountedRows(code.get(number), enter)
