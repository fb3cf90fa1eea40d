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

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from interpreter.check import tree
from interpreter.program import build as b
from interpreter.program import expressions as x
from interpreter.program import shapes
from interpreter.program.expressions import Binary, Bind, Clause, Const, Expr, Guard, Load, Var
from interpreter.program.machine import Each, Mark, Rule, Store, Wipe

MOST_STATEMENTS = 100
Rows = tuple[Clause, ...]


class Closure(NamedTuple):
    marks: Var
    rules: tuple[Rule, ...]
    skipped: Expr  # whether the loop is not entered
    last_round: list[Store]  # what is left of a round that marks nothing
    charge: int  # loop steps, the same however it is run


class _OtherLoop(Exception):
    pass


class _Group(NamedTuple):
    """The stores of one block, and the rows for which it runs."""

    rows: Rows
    stores: list[Store]


def closure(loop: tree.Section, most_steps: int) -> Closure | None:
    if loop.first_local is None:
        return None
    leaving: Expr
    match _plain(loop.body):
        case [tree.When(leaving, then, []), *body] if _leaves(then, loop):
            skipped = leaving
        case [*body, tree.When(leaving, then, [])] if _leaves(then, loop):
            skipped = b.FALSE
        case _:
            return None
    start = [first for first in body[:1] if isinstance(first, Store) and first.var in leaving.reads]
    flags = {first.var for first in start}
    reader = _Reader(loop.first_local, flags)
    try:
        groups = list(reader.groups(body[len(start) :], (), None))
    except _OtherLoop:
        return None
    marking = [(rows, s) for rows, stores in groups for s in stores if s.var not in flags]
    if len({s.var for _, s in marking}) != 1 or not all(b.is_true(s.value) for _, s in marking):
        return None
    marks = marking[0][1].var
    rules = tuple(Rule(b.separate(rows), s.index) for rows, s in marking)
    if not start:
        ends = skipped is leaving and _ends_by_search(leaving, rules, marks)
    elif len(marking) < sum(len(stores) for _, stores in groups):
        ends = _ends_by_flag(start[0], leaving, groups, marks)
    else:
        ends = not reader.breaks and _ends_by_count(start[0], leaving, marks)
    grows = all(_grows(rule, marks, reader.bound | flags) for rule in rules)
    steps = sum(b.extent(rule.clauses, rule.cell.cost)[1] for rule in rules)
    lasts = (marks.low, marks.high) == (0, 1) and marks.offset < loop.first_local
    if ends and grows and lasts and (marks.size + 1) * steps <= most_steps:
        return Closure(marks, rules, skipped, start, max(1, min(marks.size, steps)))
    return None


def _plain(body: Sequence[tree.Statement]) -> tree.Body:
    return [each for each in body if not isinstance(each, Mark | Wipe)]


def _leaves(body: tree.Body, loop: tree.Section | None) -> bool:
    match _plain(body):
        case [tree.Leave(section)]:
            return section is loop
    return False


class _Reader:
    """Turns branches, `for` loops and the loop's own `let`s into clauses."""

    def __init__(self, first_local: int, flags: set[Var]) -> None:
        self.first_local, self.flags, self.statements, self.breaks = first_local, flags, 0, False
        self.bound: set[Var] = set()

    def groups(self, body: tree.Body, rows: Rows, inner: tree.Section | None) -> Iterator[_Group]:
        """`inner` is the `for` loop that this block lies in."""
        body, stores, is_used = _plain(body), list[Store](), False
        self.statements += len(body)
        if self.statements > MOST_STATEMENTS:
            raise _OtherLoop
        while body:
            if passes := _for_loop(body):
                clauses, block, section, body = passes
                yield from self.groups(block, self._more(rows, *clauses), section)
                is_used = True
                continue
            match body.pop(0):
                case Store(var, _, value) if self._owns(var):
                    rows, is_used = self._more(rows, Bind(var, value)), False
                case Store() as store:
                    stores.append(store)
                case tree.When(test, then, otherwise):
                    yield from self.groups(then, (*rows, Guard(test)), inner)
                    if _plain(otherwise):
                        yield from self.groups(otherwise, (*rows, Guard(b.negate(test))), inner)
                    is_used = True
                case tree.Call(tree.Procedure(body=block_)) | (tree.Section(_, False) as block_):
                    yield from self.groups(block_.body, rows, None)
                    is_used = True
                case tree.Leave(section) if section is inner and stores and not body:
                    self.breaks = True  # if the mark was new, a later round makes up for it
                case _:
                    raise _OtherLoop
        if stores:
            yield _Group(rows, stores)
        elif not is_used:  # no rule would evaluate this, though it may fault
            raise _OtherLoop

    def _owns(self, var: Var) -> bool:
        is_name = var.role == "local" and var.size == 1 and var not in self.flags
        return is_name and var.offset >= self.first_local

    def _more(self, rows: Rows, *clauses: Clause) -> Rows:
        names = {var for clause in clauses for var in x.bound_by(clause)}
        if any(not names.isdisjoint(x.bound_by(clause)) for clause in rows):
            raise _OtherLoop
        self.bound |= names
        return *rows, *clauses


def _for_loop(body: tree.Body) -> tuple[Rows, tree.Body, tree.Section | None, tree.Body] | None:
    """A `for` at the start, as `piles.for_each` writes it: its rows, body, section and sequel."""
    listed: tuple[Rows, Var, Expr] | None = None
    match body:
        case [Store(n, _, Const(0)), Each(rows, (Store(copy, _, value), Store(m))), *rest] if (
            n is m and not copy.name
        ):
            listed, body = (rows, copy, value), rest
    match body:
        case [Each(rows, stores), *rest]:
            block, section = tree.Body(stores), None
        case [Store(i, _, Const(0)), tree.Section(_, True, most=int()) as section, *rest]:
            match section.body:
                case [tree.When(Binary("<=", count, Load(j))), Store(each, _, at), _, *block] if (
                    i is j
                ):
                    rows = x.Range(i, b.ZERO, b.plus(count, -1)), Bind(each, at)
                case _:
                    return None
        case _:
            return None
    match listed, rows:
        case None, _:
            return rows, block, section, rest
        case (source, copy, value), (x.Range(), Bind(each, Load(read))) if read is copy:
            return (*source, Bind(each, value)), block, section, rest
    return None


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
    names = {each.var: each.value for each in rule.clauses if isinstance(each, Bind)}

    def meant(node: Expr) -> Rows:
        match node:
            case x.Check(value):
                return meant(value)
            case Load(var) if var in names:
                return meant(names[var])
        return (Guard(node),)

    match clause:
        case Guard(Binary("==", Load(var, index), Const(0))) if var is marks:
            return shapes.same_rows(meant(index), meant(rule.cell))
    return False


def _is_new(rule: Rule, marks: Var) -> bool:
    return any(_is_unmarked(clause, rule, marks) for clause in rule.clauses)


def _ends_by_flag(reset: Store, leaving: Expr, groups: list[_Group], marks: Var) -> bool:
    """Whether each new mark, and nothing else, sets a flag that makes the loop go on."""

    def leaves(store: Store) -> list[int] | None:
        return b.constants([Bind(store.var, store.value)], leaving)

    for rows, stores in groups:
        flags = [store for store in stores if store.var is reset.var]
        rules = [Rule(b.separate(rows), store.index) for store in stores if store.var is marks]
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
