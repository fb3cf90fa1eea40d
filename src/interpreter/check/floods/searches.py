"""Finds the searches that keep a stack or a queue, where only their answer is ever read.

    while not empty(todo):
      let c = take todo
      if c.row == 9:
        found = true
        break
      for n in neighbours(c) if open(c, n) and not seen[n]:
        seen[n] = true
        add n to todo

Such a loop comes to every cell that its steps lead to, unless it meets a goal first. Its order
shows only in what it leaves behind in `todo` and `seen`. If the rules always set those afresh
before they read them, then an engine that shows no position may search in its own way.
"""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace

from interpreter.check import tree
from interpreter.check.floods.marks import Marks, evaluated
from interpreter.check.floods.rings import Rings
from interpreter.check.floods.tracking import Opening
from interpreter.check.floods.uses import Uses
from interpreter.check.floods.worklists import Worklist
from interpreter.check.groups import (
    Context,
    Group,
    OtherLoop,
    Reader,
    Rows,
    only_leaves,
    plain,
)
from interpreter.program import build as b
from interpreter.program import expressions as x
from interpreter.program import shapes
from interpreter.program.expressions import Binary, Bind, Const, Expr, Guard, Var
from interpreter.program.machine import FOUND, Marking, Rule, Search, Store


def _worklist(body: tree.Body, opening: Opening) -> Worklist:
    with suppress(OtherLoop):
        return Worklist(body, opening)
    return Rings(body, opening)


def alternatives(test: Expr) -> list[Expr]:
    """The tests of which any makes this one hold."""
    match test:
        case x.If(one, Const(1), other):
            return alternatives(one) + alternatives(other)
        case Binary("==", x.If(one, other, Const(0)), Const(0)):
            return alternatives(b.negate(one)) + alternatives(b.negate(other))
    return [test]


class Searching:
    """Raises `OtherLoop` unless the loop is a search.

    Each of its groups puts a cell in, marks the cell that was taken, or else is a *finding*: what
    is done at a goal. A finding `stops` the search by leaving the loop, or by setting a flag.
    """

    def __init__(self, loop: tree.Section, opening: Opening, context: Context) -> None:
        self.context = context
        match plain(loop.body):
            case [tree.When(leaving, then, []), *body] if only_leaves(then, loop):
                self.loop, self.work = loop, (work := _worklist(body, opening))
            case _:
                raise OtherLoop
        reader = Reader(loop.first_local or 0, work.written)
        groups = list(reader.groups(work.rest, ()))
        putting = [g for g in groups if any(store.var is work.array for store in g.stores)]
        self.puts = [(group, work.put(group)) for group in putting]
        self.marks = marks = Marks(groups, self.puts, work, opening)
        stored = {store.var for group in putting for store in group.stores}
        if not putting or not stored <= {*work.written, marks.var}:
            raise OtherLoop
        self.cell = Var("", "local", -1, 1, 0, marks.var.size - 1)
        self.steps = [self._step(*put) for put in self.puts]
        findings = [g for g in groups if g not in putting and g is not marks.on_taking]
        self.finding, self.goals = (findings or [Group((), [])])[0], self._goals(findings)
        self._find_ending(alternatives(leaving), reader.sections | work.sections)
        self.inputs = self._inputs(reader.bound)
        self.charge = self._charge(context.most_steps)

    def _find_ending(self, tests: list[Expr], inner: set[tree.Section]) -> None:
        finding, marks = self.finding, self.marks
        others = [test for test in tests if not self.work.is_empty(test)]
        sought = {test: self.work.goal(test, b.load(marks.taken)) for test in others}
        self.flags = [test for test in others if not sought[test]]
        self.looks_ahead = self.flags != others  # it then ends with cells that wait, at a goal
        if self.looks_ahead and self.goals:
            raise OtherLoop
        self.goals += [self._rows(rows) for rows in sought.values() if rows]
        self.leaves = None if finding.leaves in inner else finding.leaves
        self.stops = bool(self.leaves or others)
        self.distances = {  # for the stores that note one, by how much they exceed it
            store: marks.first + more
            for store in finding.stores
            if (more := marks.beyond(store.value, finding.rows, marks.farthest)) is not None
        }
        if others == tests or not all(map(self._is_set, self.flags)):
            raise OtherLoop
        if (finding.leaves or self.distances) and not self.stops:
            raise OtherLoop
        if self.leaves and self.work.scratch != self.work.written:
            raise OtherLoop

    def _rows(self, rows: Rows) -> Rows:
        marks = self.marks
        return Bind(marks.taken, b.plus(b.load(self.cell), -marks.plus)), *marks.names, *rows

    def _step(self, put: Group, cell: Expr) -> Rule:
        marks, nowhere = self.marks, x.Site(self.loop.span, "")
        rows = marks.left_out(put.rows, marks.taking_tests + marks.tests(put.rows, cell))
        places = [evaluated(store.index) for store in put.stores if store.var is marks.var]
        place = b.check(b.plus(cell, marks.plus), 0, self.cell.high, nowhere)
        return Rule(self._rows((*rows, *places)), place)

    def _goals(self, findings: list[Group]) -> list[Rows]:
        marks, first = self.marks, findings[:1]
        if any((g.stores, g.leaves) != (first[0].stores, first[0].leaves) for g in findings):
            raise OtherLoop
        if marks.on_taking or not any(g.lies_in(put) for g in findings for put, _ in self.puts):
            return [self._rows(marks.left_out(g.rows, marks.taking_tests)) for g in findings]
        # A goal that is tested as a cell is put in must not depend on where that came from.
        if len(findings) != len(self.puts):
            raise OtherLoop
        goals, wanted = [], findings[0].rows[len(self.puts[0][0].rows) :]
        for finding, (put, cell), step in zip(findings, self.puts, self.steps, strict=True):
            tests = finding.rows[len(put.rows) :]
            names = b.free(tests).intersection(v for c in step.clauses for v in x.bound_by(c))
            ways = {marks.apart(b.load(name), cell, put.rows) for name in names}
            if not finding.lies_in(put) or ways - {0} or not shapes.same_rows(tests, wanted):
                raise OtherLoop
            goals.append((*step.clauses, Guard(b.binary("!=", cell, self.work.start)), *tests))
        return goals

    def _is_set(self, flag: Expr) -> bool:
        """Whether a finding makes this test hold."""
        stores = (s for s in self.finding.stores if s.var.size == 1 and s.var in flag.reads)
        return b.constants([Bind(store.var, store.value) for store in stores], flag) == [1]

    def _inputs(self, names: set[Var]) -> frozenset[Var]:
        """What it reads, of which it must change nothing."""
        stores, scratch = self.finding.stores, {*self.work.written, self.marks.var}
        values = [store.value for store in stores if store not in self.distances]
        read = b.free((), *values, *(store.index for store in stores))
        for rows in (*((*rule.clauses, Guard(rule.cell)) for rule in self.steps), *self.goals):
            if any(isinstance(clause, x.While | x.Tally) for clause in rows):
                raise OtherLoop
            read |= b.free(c for c in rows if not self._is_past_start(c))
        changed = {store.var for store in stores}
        if read & (scratch | changed | names) or changed & scratch:
            raise OtherLoop
        if any(var.role == "stream" for var in read):
            raise OtherLoop
        return read | b.free((), *self.flags) | self.work.written - self.work.scratch

    def _is_past_start(self, clause: x.Clause) -> bool:
        return isinstance(clause, Guard) and self.work.start in x.children(clause.test)

    def _charge(self, most_steps: int) -> int:
        """Also makes sure that the worklist has room, and that no search is a runaway."""
        size, plus = self.marks.var.size, self.marks.plus
        rows = sum(b.extent(rule.clauses)[0] for rule in self.steps)
        more = (rows - self.work.shrinks) * size if self.marks.on_taking else size - 1
        steps = 1 + sum(
            b.extent(c)[1] for c in (*(rule.clauses for rule in self.steps), *self.goals)
        )
        if not self.work.has_room(more, range(-plus, size - plus)):
            raise OtherLoop
        if (more + size) * steps > most_steps:
            raise OtherLoop
        return min(size, steps)

    def quicker(self, uses: Uses) -> tree.Quicker | None:
        """Unless the rules read something in which the order shows."""
        marks, work = self.marks, self.work
        emptied = uses.tested & work.start.reads if self.looks_ahead else set()
        read = uses.read | uses.tested - emptied
        keeps_marks = marks.var in read
        if read & work.scratch or (keeps_marks and self.stops):
            return None
        start = b.plus(work.start, marks.plus)
        inside = b.binary("max", b.binary("min", start, b.const(self.cell.high)), b.ZERO)
        ready = b.both(work.ready, b.equal(start, inside))
        if not marks.on_taking:
            ready = b.both(ready, b.equal(b.load(marks.var, inside), b.const(marks.first)))
        for flag in self.flags:
            ready = b.both(ready, b.negate(flag))
        answer = self.context.local(0, FOUND + self.cell.high)
        search = Search(
            answer,
            b.ZERO,
            b.ZERO,
            ready=ready,
            cell=self.cell,
            start=inside,
            steps=tuple(self.steps),
            goals=tuple(self.goals),
            measures=bool(self.distances and marks.more),
            marking=Marking(marks.var, marks.first, marks.more) if keeps_marks else None,
        )
        far = b.times(b.plus(b.load(answer, within=(FOUND, answer.high)), -FOUND), marks.more)
        finding: tree.Body = [self._noting(store, far) for store in self.finding.stores]
        if self.leaves and self.leaves is not self.loop:
            finding.append(tree.Leave(self.leaves))
        found = tree.When(b.binary("<=", b.const(FOUND), b.load(answer)), finding)
        found.otherwise += [Store(var, b.ZERO, b.ZERO) for var in emptied]
        return tree.Quicker(
            [search, tree.When(b.equal(b.load(answer), b.ZERO), [self.loop], [found])], self.charge
        )

    def _noting(self, store: Store, far: Expr) -> Store:
        more = self.distances.get(store)
        return store if more is None else replace(store, value=b.plus(far, more))
