"""Recognises how a search keeps from going in circles.

Each cell is marked as it is put in the worklist, and the first one beforehand. Or else each is
marked as it is taken. The mark is a constant or, with a queue, the cell's distance.
"""

from __future__ import annotations

from interpreter.check.floods.tracking import Opening
from interpreter.check.floods.worklists import Worklist
from interpreter.check.groups import Group, OtherLoop, Rows, apart
from interpreter.program import build as b
from interpreter.program import expressions as x
from interpreter.program.evaluator import OPERATORS
from interpreter.program.expressions import Binary, Bind, Clause, Const, Expr, Guard, Load
from interpreter.program.machine import Store


class Marks:
    """`puts` has the groups that put a cell in, each with that cell."""

    def __init__(
        self, groups: list[Group], puts: list[tuple[Group, Expr]], work: Worklist, opening: Opening
    ) -> None:
        found = [(g, store) for g in groups for store in g.stores if store.var in opening.filled]
        found = [(g, s) for g, s in found if s.var in b.free(g.rows) - work.written]
        if not found:
            raise OtherLoop
        group, store = found[0]
        self.var, self._blank = store.var, opening.filled[store.var]
        self.taken = b.name_for(work.start)
        self.names = tuple(Bind(name, b.load(self.taken)) for name in work.names)
        cell = next((cell for put, cell in puts if put is group), None)
        self.on_taking = None if cell else group
        self.more = int(not isinstance(store.value, Const))  # for each step of the distance
        self.first = self._first(group, [value for _, value in opening.stores[self.var]])
        plus = self.apart(store.index, cell or b.load(self.taken), group.rows)
        if plus is None or (self.more and not work.is_queue):
            raise OtherLoop
        self.plus = plus  # a cell's place among the marks, less its value
        self.farthest = self.more * (self.var.size - 1)
        self.taking_tests = self._taking_tests(group) if self.on_taking else []
        for put, cell in puts:
            self._follow(put, cell)

    def _first(self, group: Group, given: list[int | None]) -> int:
        match given, group.stores:
            case [], [Store(value=Const(first))] if self.on_taking and not group.leaves:
                return first
            case [int(first)], _ if not self.on_taking:
                return first
        raise OtherLoop

    def _taking_tests(self, group: Group) -> list[Clause]:
        tests = self.tests(group.rows, b.load(self.taken))
        if not tests or any(not isinstance(c, Bind) and c not in tests for c in group.rows):
            raise OtherLoop
        return tests

    def _follow(self, put: Group, cell: Expr) -> None:
        tests = self.tests(put.rows, cell)
        match [store for store in put.stores if store.var is self.var]:
            case [] if self.on_taking and put.lies_in(self.on_taking):
                is_marked = True
            case [Store(_, index, value)] if tests and not self.on_taking:
                is_next = self.beyond(value, put.rows, self.farthest - 1) == 1
                is_same = isinstance(value, Const) and value.value == self.first
                is_right = is_next if self.more else is_same
                is_marked = is_right and self.apart(index, cell, put.rows) == self.plus
            case _:
                is_marked = False
        if not is_marked:
            raise OtherLoop

    def apart(self, one: Expr, other: Expr, rows: Rows) -> int | None:
        return apart(one, other, (*self.names, *rows))

    def _is_mark(self, node: Expr, cell: Expr, rows: Rows) -> bool:
        match node:
            case Load(var, index) if var is self.var:
                return self.apart(index, cell, rows) == self.plus
        return False

    def tests(self, rows: Rows, cell: Expr) -> list[Clause]:
        """The guards that pass just if this cell has no mark."""
        found, marks = list[Clause](), range(self.first, self.first + self.farthest + 1)
        for clause in rows:
            match clause:
                case Guard(Binary(op, mark, Const(other))) if self._is_mark(mark, cell, rows):
                    passes = OPERATORS[op]
                    if passes(self._blank, other) and not any(passes(n, other) for n in marks):
                        found.append(clause)
        return found

    def beyond(self, node: Expr, rows: Rows, farthest: int) -> int | None:
        """By how much it exceeds the mark of the cell that was taken, if it cannot fault."""
        names = {clause.var: clause.value for clause in rows if isinstance(clause, Bind)}
        match node:
            case Load(var) if var in names:
                return self.beyond(names[var], rows, farthest)
            case Load() if not self.on_taking and self._is_mark(node, b.load(self.taken), rows):
                return 0
            case Binary("+", inner, Const(more)):
                found = self.beyond(inner, rows, farthest)
                return None if found is None else found + more
            case x.Check(inner, least, most):
                found = self.beyond(inner, rows, farthest)
                if found is not None and least <= self.first + found <= most - farthest:
                    return found
        return None

    def left_out(self, rows: Rows, tests: list[Clause]) -> Rows:
        """The rows without these tests and without distances. What could fault in a test stays."""
        found: list[Clause] = []
        for clause in rows:
            match clause:
                case Guard(Binary(_, Load(_, index))) if clause in tests:
                    found.append(evaluated(index))
                case Bind(_, value) if self.beyond(value, rows, self.farthest) is not None:
                    pass
                case _:
                    found.append(clause)
        return tuple(found)


def evaluated(node: Expr) -> Bind:
    return Bind(b.name_for(node), node)
