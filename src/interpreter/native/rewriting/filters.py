"""Where each tried move is looked for in one long list, as a position is in a history.

One pass marks the remainders of the list's entries, and a value whose remainder has no mark needs
no search.
"""

from __future__ import annotations

from interpreter.native.rewriting.marking import cleared, running
from interpreter.native.rewriting.snapshots import is_load
from interpreter.program import build
from interpreter.program import expressions as x
from interpreter.program.bodies import Put
from interpreter.program.expressions import Bind, Const, Expr, Guard, Load, Range, Var

ENTRIES = range(65, 4097)
SPARSENESS = 8  # marks for each entry, at least


def ahead_of(search: x.Fold, trial: x.Do) -> tuple[Bind, Expr] | None:
    """A clause to put before the listing, and a test that fails only if the search would."""
    match search:
        case x.Fold(
            "any",
            (
                Range(i, Const(0), x.Binary("+", Load(owner, Const(0), True), Const(-1))),
                Guard(x.Binary("==", Load(entries, at), Load() as wanted)),
            ),
        ) if owner is entries and is_load(at, i, 1) and i not in wanted.reads:
            is_steady = entries.role == "state" and entries not in trial.restores
            if is_steady and entries.size - 1 in ENTRIES and build.is_idle(search):
                marks = Var("", "local", -1, 1 << (SPARSENESS * entries.size).bit_length(), 0, 1)
                return _marking(marks, entries), build.load(marks, _place(wanted, marks))
    return None


def _place(value: Expr, marks: Var) -> Expr:
    return build.binary("%", value, build.const(marks.size))


def _marking(marks: Var, entries: Var) -> Bind:
    i = Var("", "local", -1, 1, 0, entries.size - 1)
    listed = Range(i, build.ONE, build.size(entries, build.ZERO, i.high))
    place = _place(build.load(entries, build.load(i)), marks)
    body = cleared(marks), Put((listed,), ((marks, place, build.ONE),))
    return running(build.do(body, build.ZERO, (), (marks,)))
