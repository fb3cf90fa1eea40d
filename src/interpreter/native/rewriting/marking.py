"""Where a function lists some cells only for them to be looked up, it marks them instead.

A piece's targets are such a list. Marks are a mask, to which a whole ray or leap is added at once.
"""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from copy import copy
from dataclasses import replace
from typing import NamedTuple

from interpreter.native.llvm.code import Unsuitable
from interpreter.native.rewriting.snapshots import is_load
from interpreter.program import bodies, build
from interpreter.program import expressions as x
from interpreter.program.bodies import Body, Guarded, Part, Put
from interpreter.program.expressions import Bind, Clause, Const, Do, Expr, Range, Var

MARKED_VALUES = range(6, 65)


class _Marks(NamedTuple):
    """One for each value from 0, and perhaps one for `none`; or just one for what is `wanted`."""

    var: Var
    wanted: Expr | None = None
    none: Var | None = None

    @property
    def variables(self) -> tuple[Var, ...]:
        return (self.var, self.none) if self.none else (self.var,)


def marked(clauses: Sequence[Clause]) -> list[Clause]:
    """Nothing after the clauses reads the list, which only they can name."""
    found = list(clauses)
    for i in range(len(found) - 1):
        match found[i : i + 2]:
            case [Bind(_, Do() as marking), Range() as loop] if reached := _reached(
                marking, loop, found[i + 2 :]
            ):
                return [*found[:i], reached, *marked(found[i + 3 :])]
            case [Bind(length, Do() as listing), x.Among(var, Const(0), Const(last), source)] if (
                last + 1 in MARKED_VALUES
                and _reads_all([found[i], *source.clauses], source.value)
                and build.free(found[i + 2 :]).isdisjoint((length, *listing.gives))
            ):
                marks = Var("", "local", -1, last + 1, 0, 1)
                try:
                    filled = _marking(listing, _Marks(marks))
                except Unsuitable:
                    continue
                rows = Range(var, build.ZERO, build.const(last))
                test = x.Guard(build.load(marks, build.load(var)))
                return [*found[:i], running(filled), rows, test, *marked(found[i + 2 :])]
    return found


def _reached(marking: Do, loop: Range, rest: Sequence[Clause]) -> x.Among | None:
    """Where a search marks places only for a loop over the marks, as `reachable` does."""
    match marking, rest:
        case (
            Do(
                (
                    Put((Range() as every,), ((emptied, _, Const(0)),)),
                    Put((x.Spread() as search,), ((marks, place, Const(1)),)),
                ),
                Const(),
                (),
                (given,),
            ),
            [x.Guard(x.Load(read, at)), *later],
        ) if (
            emptied is marks is given is read
            and build.passes(every) == marks.size
            and is_load(at, loop.var)
            and marks not in build.free(later)
        ):
            return x.Among(loop.var, loop.first, loop.last, build.source([search], place))
    return None


def by_parts(node: x.Fold) -> Expr | None:
    """A sum or search over `a + b` as one over `a` and one over `b`, with no list of both."""
    match node:
        case x.Fold(
            "sum" | "any",
            (
                Bind(length, Do((first, *fills), x.Load(n), (), (array,))),
                Range(i),
                Bind(name),
                *rest,
            ),
            value,
            _,
            None,
        ) if (
            _empties(first, n)
            and _reads_all(node.clauses[:3], build.load(name))
            and build.is_idle(node)
            and build.free(rest, value).isdisjoint((length, array, i))
            and not any(isinstance(clause, x.While | x.Tally) for clause in rest)
        ):
            total: Expr = build.ZERO
        case _:
            return None
    for fill in fills:
        match fill:
            case Put(rows, ((var, at, each), (counted, _, more))) if (
                var is array and counted is n and is_load(at, n) and is_load(more, n, 1)
            ) and build.free(rows, each).isdisjoint((array, n)):
                part = build.fold(node.op, (*rows, Bind(name, each), *rest), value)
                total = (build.plus if node.op == "sum" else build.either)(total, part)
            case _:
                return None
    return total


def member(node: x.Fold) -> Expr | None:
    """Whether a function's list holds a value, with marks in place of the list."""
    match node:
        case x.Fold("any", (Bind(_, Do() as listing), *_, x.Guard(x.Binary("==", each, wanted)))):
            rows, mark = node.clauses[:-1], Var("", "local", -1, 1, 0, 1)
        case _:
            return None
    is_given = wanted.reads.isdisjoint(var for row in rows for var in x.bound_by(row))
    if is_given and build.is_idle(wanted) and not wanted.cost and _reads_all(rows, each):
        marks, found = _Marks(mark, wanted), build.load(mark)
        if wanted.low >= -1 and wanted.high + 1 in MARKED_VALUES:  # then `memos` can keep them
            none = mark if wanted.low < 0 else None
            marks = _Marks(Var("", "local", -1, wanted.high + 1, 0, 1), none=none)
            cell = build.load(marks.var, build.binary("max", wanted, build.ZERO))
            found = build.choose(build.binary("<", wanted, build.ZERO), found, cell)
        with suppress(Unsuitable):
            return build.fold("any", (running(_marking(listing, marks)), x.Guard(found)))
    return None


def running(node: Expr) -> Bind:
    return Bind(Var("", "local", -1, 1, 0, 0), node)


def _reads_all(clauses: Sequence[Clause], value: Expr) -> bool:
    """Whether the clauses make a list, and go through it with `value` as each element."""
    match clauses:
        case [Bind(length, Do(gives=(array,))), Range(i, Const(0), last), *names]:
            match names:
                case [Bind(name, each)] if is_load(value, name):
                    value, names = each, []
            is_element = isinstance(value, x.Load) and value.var is array
            return is_element and not names and is_load(last, length, -1) and _at(value, i)
    return False


def _at(element: Expr, place: Var) -> bool:
    return is_load(x.children(element)[0], place)


def _marking(listing: Do, marks: _Marks) -> Expr:
    match listing:
        case Do(body, x.Load(length), restores, (array,)):
            body = _body(body, array, length, marks)
            found = build.do(body, build.ZERO, restores, marks.variables)
            if not any({array, length} & part.reads for part in x.children(found)):
                return found
    raise Unsuitable


def _empties(step: bodies.Step, length: Var) -> bool:
    match step:
        case Put((), ((var, _, Const(0)),)):
            return var is length
    return False


def _every(marks: Var) -> tuple[Range, Expr]:
    each = Var("", "local", -1, 1, 0, marks.size - 1)
    return Range(each, build.ZERO, build.const(each.high)), build.load(each)


def cleared(marks: Var) -> Put:
    loop, cell = _every(marks)
    return Put((loop,), ((marks, cell, build.ZERO),))


def _body(body: Body, array: Var, length: Var, marks: _Marks) -> Body:
    found: list[bodies.Step] = []
    for step in body:
        match step:
            case Put() if _empties(step, length):
                found += map(cleared, marks.variables)
                continue
            case Put(clauses, ((var, at, value), (counted, _, more))) if (
                var is array
                and counted is length
                and is_load(at, length)
                and is_load(more, length, 1)
            ):
                step = _added(clauses, value, marks)
            case Put() if {array, length} & set(bodies.written((step,))):
                raise Unsuitable
            case Guarded() | Part():
                step = replace(step, body=_body(step.body, array, length, marks))
        found.append(step)
    return tuple(found)


def _added(clauses: tuple[Clause, ...], value: Expr, marks: _Marks) -> Put:
    var, wanted, none = marks
    if none and value.low < 0:
        each = build.name_for(value)
        cell, last = build.load(each), build.const(var.size - 1)
        place = build.binary("min", build.binary("max", cell, build.ZERO), last)
        marked = build.binary("max", build.load(var, place), build.equal(cell, place))
        missing = build.binary("max", build.load(none), build.equal(cell, build.const(-1)))
        return Put(
            (*clauses, Bind(each, value)), ((var, place, marked), (none, build.ZERO, missing))
        )
    for i, clause in enumerate(clauses):
        match clause:
            case Bind(_, Do() as inner) if _reads_all(clauses[i:], value):
                own, (loop, cell) = copy(var), _every(var)
                with suppress(Unsuitable):
                    filled = running(_marking(inner, _Marks(own, wanted)))
                    rows = *clauses[:i], filled, loop, x.Guard(build.load(own, cell))
                    return Put(rows, ((var, cell, build.ONE),))
    if wanted:
        rows = *clauses, x.Guard(build.equal(value, wanted))
        if build.is_idle(found := build.fold("any", rows)):
            return Put((), ((var, build.ZERO, build.binary("max", build.load(var), found)),))
        return Put(rows, ((var, build.ZERO, build.ONE),))
    if value.low < 0 or value.high >= var.size:
        each = build.name_for(value)
        cell, size = build.load(each), build.const(var.size)
        inside = build.both(build.binary("<=", build.ZERO, cell), build.binary("<", cell, size))
        clauses = (*clauses, Bind(each, value), x.Guard(inside))
        value = build.load(each, within=(0, var.size - 1))
    return Put(clauses, ((var, value, build.ONE),))
