"""Whether there is any row. Their order and repeats do not matter, so some detours can go."""

from __future__ import annotations

from collections.abc import Sequence

from interpreter.program import build as b
from interpreter.program import expressions as x
from interpreter.program.expressions import Binary, Clause, Const, Expr, Guard, Load, Range
from interpreter.program.places import by_place


def exists(clauses: Sequence[Clause]) -> Expr:
    match clauses:
        case [
            Range(var, Const(low), Const(high)),
            Guard(x.Fold("any", (*rows, Guard(Binary("==", each, Load(same))))) as search),
        ] if same is var and low <= each.low <= each.high <= high and b.is_idle(search):
            if var not in b.free(rows, each):  # as in `unique`
                return exists(rows)
    for i in range(1, len(clauses)):
        if direct := by_place(clauses[i:], frozenset()):  # a `while` then ends only its own loops
            return b.fold("any", (*clauses[:i], Guard(exists(direct))))
    return b.fold("any", clauses)
