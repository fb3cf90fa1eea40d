"""A collection with a `while` is read place by place inside other loops, which it must not end."""

from __future__ import annotations

from collections.abc import Sequence

from interpreter.program import build, shapes
from interpreter.program import expressions as x
from interpreter.program.expressions import Clause, Var


def by_place(clauses: Sequence[Clause], read: frozenset[Var] | None) -> tuple[Clause, ...] | None:
    """Where a collection is counted and then taken place by place: its own loops instead."""
    match clauses:
        case [
            x.Range(i, x.Const(0), x.Binary("+", x.Fold("sum", counted, x.Const(1)), x.Const(-1))),
            x.Bind(var, x.Fold("first", (*rows, x.Tally(n), x.Guard(test)), value)),
            *rest,
        ] if (
            isinstance(test, x.Binary)
            and test.op == "=="
            and [getattr(side, "var", None) for side in (test.left, test.right)] == [n, i]
            and shapes.same_rows(counted, tuple(rows))
            and all(build.is_idle(each) for c in rows[1:] for each in x.operands(c))
            and all(each.size <= 3 or build.is_idle(each) for each in x.operands(rows[0]))
            and not {i, n} & build.free(rows, value)
            and not any(isinstance(c, x.While | x.Tally) for c in rest)
        ):
            places = [x.Tally(i)] if read is None or i in read | build.free(rest) else []
            return *rows, *places, x.Bind(var, value), *rest
    return None
