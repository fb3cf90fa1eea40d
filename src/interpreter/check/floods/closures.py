"""Finds the loops that mark cells until no more can be marked, as a flood fill does.

    while changed:
      changed = false
      for c in Cell if not seen[c] and any(seen[n] for n in neighbours(c) if open(c, n)):
        seen[c] = true
        changed = true

The body is read as *rules*: rows, each of which marks a cell. If a mark can only give a rule more
rows, then the loop ends with the same marks in whatever order the rules are applied. So an engine
may apply each to all cells at once. It is also sure to end, and its passes need not be counted.
"""

from __future__ import annotations

from collections.abc import Sequence

from interpreter.check import tree
from interpreter.check.groups import (
    MOST_STATEMENTS,
    Context,
    Group,
    OtherLoop,
    Reader,
    apart,
    only_leaves,
    plain,
)
from interpreter.program import build as b
from interpreter.program import expressions as x
from interpreter.program import shapes
from interpreter.program.expressions import Binary, Bind, Clause, Const, Expr, Guard, Load, Var
from interpreter.program.machine import Rule, Shortcut, Store


def closure(loop: tree.Section, context: Context) -> tree.Quicker | None:
    if loop.first_local is None:
        return None
    leaving: Expr
    match plain(loop.body):
        case [tree.When(leaving, then, []), *body] if only_leaves(then, loop):
            skipped = leaving
        case [*body, tree.When(leaving, then, [])] if only_leaves(then, loop):
            skipped = b.FALSE
        case _:
            return None
    start = [first for first in body[:1] if isinstance(first, Store) and first.var in leaving.reads]
    flags = {first.var for first in start}
    reader = Reader(loop.first_local, flags)
    try:
        groups = list(reader.groups(body[len(start) :], ()))
    except OtherLoop:
        return None
    breaking = [group for group in groups if group.leaves]
    if not all(group.breaks and group.stores for group in breaking):
        return None  # after a `break` at a new mark, a later round makes up for it
    marking = [(group.rows, s) for group in groups for s in group.stores if s.var not in flags]
    if len({s.var for _, s in marking}) != 1 or not all(b.is_true(s.value) for _, s in marking):
        return None
    marks = marking[0][1].var
    rules = tuple(Rule(rows, s.index) for rows, s in marking)
    if not start:
        ends = skipped is leaving and _ends_by_search(leaving, rules, marks)
    elif len(marking) < sum(len(group.stores) for group in groups):
        ends = _ends_by_flag(start[0], leaving, groups, marks)
    else:
        ends = not breaking and _ends_by_count(start[0], leaving, marks)
    grows = all(_grows(rule, marks, reader.bound | flags) for rule in rules)
    steps = sum(b.extent(rule.clauses, rule.cell.cost)[1] for rule in rules)
    lasts = (marks.low, marks.high) == (0, 1) and marks.offset < loop.first_local
    if not (ends and grows and lasts) or (marks.size + 1) * steps > context.most_steps:
        return None
    done = context.local(0, 1)
    shortcut = Shortcut(done, b.ZERO, b.ZERO, marks=marks, rules=rules)
    ways = tree.When(b.load(done), [*start], [loop])  # what is left of a round that marks nothing
    return tree.Quicker([tree.When(skipped, [], [shortcut, ways])], max(1, min(marks.size, steps)))


def _grows(rule: Rule, marks: Var, written: set[Var]) -> bool:
    """Whether more marks only give it more cells to mark, leaving aside those that have one."""
    clauses = [clause for clause in rule.clauses if not _is_unmarked(clause, rule, marks)]
    reads = b.free(rule.clauses, rule.cell)
    return (
        reads.isdisjoint(written)
        and all(var.role != "stream" for var in reads)
        and not any(isinstance(clause, x.While | x.Tally) for clause in clauses)
        and marks not in rule.cell.reads
        and _more_rows(clauses, marks)
    )


def _more_rows(clauses: Sequence[Clause], marks: Var) -> bool:
    steady = [clause for clause in clauses if not isinstance(clause, Guard)]
    guards = [clause.test for clause in clauses if isinstance(clause, Guard)]
    counts = any(isinstance(clause, x.While | x.Tally) for clause in steady)
    return marks not in b.free(clauses if counts else steady) and all(
        _rises(test, marks) for test in guards
    )


def _rises(node: Expr, marks: Var) -> bool:
    """Whether its value never falls when a cell is marked."""
    if marks not in node.reads:
        return True
    match node:
        case Load(_, index):
            return marks not in index.reads
        case x.If(test, then, otherwise) if marks not in test.reads or (then.low >= otherwise.high):
            return all(_rises(each, marks) for each in (test, then, otherwise))
        case Binary("<" | "<=", steady, rising) | x.Let(_, steady, rising):
            return marks not in steady.reads and _rises(rising, marks)
        case Binary("==", rising, Const(1)) if rising.high == 1:
            return _rises(rising, marks)
        case x.Fold("any" | "sum", clauses, Const(1)):
            return _more_rows(clauses, marks)
        case x.Apply(function, arguments) if function.size <= 10 * MOST_STATEMENTS:
            return marks not in b.free((), *arguments) and _rises(function.body, marks)
    return False


def _is_unmarked(clause: Clause, rule: Rule, marks: Var) -> bool:
    """Whether it tests that the rule's cell has no mark yet."""
    match clause:
        case Guard(Binary("==", Load(var, index), Const(0))) if var is marks:
            return apart(index, rule.cell, rule.clauses) == 0
    return False


def _is_new(rule: Rule, marks: Var) -> bool:
    return any(_is_unmarked(clause, rule, marks) for clause in rule.clauses)


def _ends_by_flag(reset: Store, leaving: Expr, groups: list[Group], marks: Var) -> bool:
    """Whether each new mark, and nothing else, sets a flag that makes the loop go on."""

    def leaves(store: Store) -> list[int] | None:
        return b.constants([Bind(store.var, store.value)], leaving)

    for rows, stores, *_ in groups:
        flags = [store for store in stores if store.var is reset.var]
        rules = [Rule(rows, store.index) for store in stores if store.var is marks]
        if not flags or any(leaves(store) != [0] for store in flags):
            return False
        if not any(_is_new(rule, marks) for rule in rules):
            return False
    return reset.var.size == 1 and leaves(reset) == [1]


def _ends_by_count(before: Store, leaving: Expr, marks: Var) -> bool:
    """Whether it goes on until a round leaves the number of marks as it was."""
    cell = Var("", "local", -1, 1, 0, marks.size - 1)
    marked = x.Range(cell, b.ZERO, b.const(cell.high)), Guard(b.load(marks, b.load(cell)))

    def is_count(node: Expr) -> bool:
        return shapes.same_rows((Guard(node),), (Guard(b.fold("sum", marked)),))

    match leaving:
        case Binary("==", Load(var), count) | Binary("==", count, Load(var)) if var is before.var:
            return var.size == 1 and is_count(count) and is_count(before.value)
    return False


def _ends_by_search(leaving: Expr, rules: tuple[Rule, ...], marks: Var) -> bool:
    """Whether it goes on for as long as its one rule has a row."""
    match leaving, rules:
        case Binary("==", x.Fold("any", clauses), Const(0)), [rule] if _is_new(rule, marks):
            rows = list(rule.clauses)
            while rows and isinstance(rows[-1], Bind):
                rows.pop()
            return shapes.same_rows(b.separate(clauses), tuple(rows))
    return False
