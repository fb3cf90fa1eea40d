"""Where each value of a range is looked for in a collection, goes through that just once.

A group's liberties are the usual case: `p for p in Point if any(n in group for n in neighbours(p))`
floods the group four times for each point. Gathered, it is one flood and its neighbours.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace

from interpreter.limits import DEAR_PASS, GATHERED_VALUES
from interpreter.program import bodies, shapes
from interpreter.program import build as b
from interpreter.program import expressions as x
from interpreter.program.expressions import Clause, Expr, Var

DEAR_SEARCH, MASK = 16, 64  # rows, and values


def quickened(node: Expr) -> Expr:
    """With a count of different values, as in `count(unique(...)) > 1`, made in one pass."""
    match node:
        case x.Fold(op, clauses, value, empty, site) if (rows := gathered(clauses)) != [*clauses]:
            return b.fold(op, rows, value, empty, site)
        case x.Binary(op, left, right, site) if node.cost:
            return alike(op, left, right) or b.binary(op, quickened(left), quickened(right), site)
        case x.Do(body, result, restores, gives):
            return b.do(_quickened(body), quickened(result), restores, gives)
    return node


def _quickened(body: bodies.Body) -> bodies.Body:
    found: list[bodies.Step] = []
    for step in body:
        if isinstance(step, bodies.Put):
            step = replace(step, clauses=tuple(gathered(step.clauses)))
        elif not isinstance(step, bodies.Exit):
            step = replace(step, body=_quickened(step.body))
        found.append(step)
    return tuple(found)


def alike(op: x.Op, left: Expr, right: Expr) -> Expr | None:
    """Whether the least of some cells near a flood is also the greatest, by counting them."""
    match op, left, right:
        case "==" | "!=", x.Fold("min" | "max") as one, x.Fold("min" | "max") as other:
            rows, others = ((*each.clauses, x.Guard(each.value)) for each in (one, other))
            low, high = one.value.low, one.value.high
            if (
                (one.op != other.op and one.empty == other.empty)
                and (_floods(rows) and high - low < GATHERED_VALUES and b.is_idle(one))
                and shapes.same_rows(rows, others)
            ):
                var = next((c.var for c in rows if isinstance(c, x.Walk)), None)
                if isinstance(one.value, x.Load) and one.value.var is var:
                    source = b.source(one.clauses, one.value)
                    count = b.fold("sum", [x.Among(var, b.const(low), b.const(high), source)])
                    return (
                        b.binary("<", b.ONE, count) if op == "!=" else b.binary("<=", count, b.ONE)
                    )
    return None


def is_dear(loop: x.Range, source: x.Fold) -> bool:
    """Whether one pass beats a search for each value, which within one mask may be quick.

    A listing of moves tries every value, so a fault in the collection comes out either way.
    """
    has_rays = any(isinstance(clause, x.Walk | x.Flood) for clause in source.clauses)
    rows = b.extent(source.clauses)[0]
    if rows < DEAR_SEARCH:  # few values, such as one in each direction
        return source.cost > DEAR_PASS
    return b.passes(loop) > (MASK if has_rays else DEAR_SEARCH)


def gathered(
    clauses: Sequence[Clause],
    pays: Callable[[x.Range, x.Fold], bool] = lambda _, source: not source.may_fault,
) -> list[Clause]:
    found: list[Clause] = []
    for clause in _floods_first(clauses):
        loop = found[-1] if found else None
        if isinstance(loop, x.Range) and (source := _searched(loop, clause)) and pays(loop, source):
            first, last = loop.first, loop.last
            if isinstance(loop, x.Hull) and b.is_idle(first) and b.is_idle(last):
                first, last = b.const(first.low), b.const(last.high)
            found[-1] = x.Among(loop.var, first, last, source)
        else:
            found.append(clause)
    return found


def _floods(clauses: Sequence[Clause]) -> bool:
    return any(isinstance(clause, x.Flood) for clause in clauses)


def _floods_first(clauses: Sequence[Clause]) -> Sequence[Clause]:
    """With a search in a flood moved ahead of the other tests on its loop, if none can fault."""
    for i, loop in enumerate(clauses):
        if isinstance(loop, x.Range):
            rest = b.separate(clauses[i + 1 :])
            for j, test in enumerate(rest):
                if not isinstance(test, x.Guard) or not b.is_idle(test.test):
                    break
                if (source := _searched(loop, test)) and _floods(source.clauses):
                    return *clauses[: i + 1], test, *rest[:j], *rest[j + 1 :]
    return clauses


def _searched(loop: x.Range, clause: Clause) -> x.Fold | None:
    """The collection in which the clause looks for the loop's value, if that draws nothing."""
    match clause:
        case x.Guard(x.Fold("any", clauses) as search) if search.cost > 1:
            draws = any(read.role == "stream" for read in search.reads)
            if draws or not 1 < b.passes(loop) <= GATHERED_VALUES:
                return None
            if _floods(flat := _unnested(clauses)) and not search.may_fault:
                clauses = _turned(flat, loop.var)
            match clauses:
                case (*rows, x.Guard(x.Binary("==", each, x.Load(var)))) if var is loop.var:
                    source = b.fold("last", rows, each) if var not in b.free(rows, each) else None
                    return source if isinstance(source, x.Fold) else None
    return None


def _unnested(clauses: tuple[Clause, ...]) -> tuple[Clause, ...]:
    match clauses:
        case (*rows, x.Guard(x.Fold("any", inner))):
            if not any(isinstance(clause, x.While | x.Tally) for clause in inner):
                return *rows, *_unnested(inner)
    return clauses


def _turned(clauses: tuple[Clause, ...], start: Var) -> tuple[Clause, ...]:
    """For "a walk from `start` meets that cell", "a walk back from that cell meets `start`"."""
    for walk in clauses:
        match walk, clauses[-1]:
            case x.Walk(end, board, x.Load(var), way), x.Guard(x.Binary("==", one, other)) if (
                var is start
            ):
                met, cell = (one, other) if end in one.reads else (other, one)
                rows = [clause for clause in clauses[:-1] if clause is not walk]
                if (
                    (isinstance(met, x.Load) and met.var is end and end not in b.free(rows, cell))
                    and 0 <= cell.low <= cell.high < board.columns * board.rows
                    and not any(isinstance(clause, x.While | x.Tally) for clause in rows)
                ):
                    back = x.Walk(end, board, cell, b.binary("-", b.const(7), way), walk.most)
                    given = b.free(rows)  # a flood that needs only these is made just once
                    rows.sort(key=lambda c: not (_floods([c]) and b.free([c]) <= given))
                    return *rows, back, x.Guard(b.equal(met, b.load(start)))
    return clauses
