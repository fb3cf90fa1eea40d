"""Sums up each procedure once, so that its callers need not look inside it.

A summary of some statements is made from those of its parts, and a call takes its procedure's. So
the work is linear, even where writing all the calls out would be exponential. The summaries decide
which procedures are written out after all, what a call is charged, and which loops can spin.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from interpreter.check import tree
from interpreter.limits import call_charge
from interpreter.program.machine import Draw, End, Store

INLINE_SIZE = 60  # statements; a procedure that is used once is written out whatever its size
INLINE_GROWTH = 600  # statements, in all the copies of one procedure
INLINE_DEPTH = 40  # deeper ones are called, so that lowering never nests far
CALL_SIZE = 10  # what a call counts for, since it ends a block and adds a way back
STATEMENT_SIZE = 20  # so many operations of an expression count as one more statement

Exits = frozenset[tree.Section | None]
ONWARD: Exits = frozenset([None])


class Summary(NamedTuple):
    """Of some statements. What they read and write is summed up by `liveness`."""

    size: int = 0  # with the procedures that are written out
    depth: int = 0
    calls: int = 0  # the most on one way through that nothing has paid for
    # Where play can come out without a move or a draw: the sections left, and None for the end.
    undecided: Exits = ONWARD

    def then(self, other: Summary) -> Summary:
        exits = self.undecided
        if None in exits:
            exits = exits - ONWARD | other.undecided
        depth = max(self.depth, other.depth)
        return Summary(self.size + other.size, depth, self.calls + other.calls, exits)

    def otherwise(self, other: Summary) -> Summary:
        depth, calls = max(self.depth, other.depth), max(self.calls, other.calls)
        return Summary(self.size + other.size, depth, calls, self.undecided | other.undecided)


class Procedures:
    """Those that one routine can reach."""

    def __init__(self, routine: tree.Section) -> None:
        self._uses: Counter[tree.Procedure] = Counter()
        self._bodies: dict[tree.Section, Summary] = {}
        callees_first, waiting = [], [(routine, _callees(routine))]
        while waiting:
            if (callee := next(waiting[-1][1], None)) is None:
                callees_first.append(waiting.pop()[0])
                continue
            if callee not in self._uses:
                waiting.append((callee.body, _callees(callee.body)))
            self._uses[callee] += 1
        for section in callees_first:  # in this order, summing up never recurses into a callee
            self._inside(section)

    def is_inlined(self, procedure: tree.Procedure) -> bool:
        body = self._inside(procedure.body)
        uses = self._uses[procedure]
        few = body.size <= CALL_SIZE or body.size * uses <= INLINE_GROWTH
        return body.depth < INLINE_DEPTH and (uses == 1 or (body.size < INLINE_SIZE and few))

    def charge(self, procedure: tree.Procedure) -> int:
        """The loop steps that each call pays."""
        return call_charge(1 + self._inside(procedure.body).calls)[0]

    def spins(self, section: tree.Section) -> bool:
        """Whether it is a loop that can go round without a move or a draw."""
        return section.repeats and None in self._inside(section).undecided

    def _inside(self, section: tree.Section) -> Summary:
        if section not in self._bodies:
            self._bodies[section] = self._body(section.body)
        return self._bodies[section]

    def _body(self, body: tree.Body) -> Summary:
        total = Summary()
        for statement in body:
            total = total.then(self._statement(statement))
        return total

    def _nested(self, body: tree.Body) -> Summary:
        inner = self._body(body)
        return inner._replace(size=inner.size + 1, depth=inner.depth + 1)

    def _statement(self, statement: tree.Statement) -> Summary:
        match statement:
            case tree.When():
                arms, last = tree.chain(statement)
                total = self._nested(last)
                for before, when in reversed(arms):
                    test = Summary(when.test.size // STATEMENT_SIZE)
                    total = self._nested(when.then).otherwise(total)
                    total = self._nested(before).then(test).then(total)
                return total
            case tree.Decision(_, bodies, otherwise):
                total = Summary(undecided=frozenset())
                for body in bodies:
                    total = total.otherwise(self._nested(body)._replace(undecided=frozenset()))
                return total if otherwise is None else total.otherwise(self._nested(otherwise))
            case tree.Section():
                size, depth, calls, exits = self._inside(statement)
                ends = statement in exits or (None in exits and not statement.repeats)
                exits -= {statement, None}
                return Summary(size, depth + 1, calls, exits | ONWARD if ends else exits)
            case tree.Call(procedure):
                size, depth, calls, exits = self._statement(procedure.body)
                if not self.is_inlined(procedure):
                    size, depth = CALL_SIZE, 0
                return Summary(size, depth, call_charge(1 + calls)[1], exits)
            case tree.Leave(section):
                return Summary(1, undecided=frozenset([section]))
            case tree.Arrange(variables):
                return Summary(sum(var.size for var in variables))
            case Draw() | End():
                return Summary(1, undecided=frozenset())
            case Store(_, index, value):
                return Summary(1 + (index.size + value.size) // STATEMENT_SIZE)
        return Summary(1)


def _callees(section: tree.Section) -> Iterator[tree.Procedure]:
    """One for each call that the section makes itself."""
    waiting = list(section.body)
    while waiting:
        match waiting.pop():
            case tree.Call(procedure):
                yield procedure
            case tree.When(_, then, otherwise):
                waiting += then + otherwise
            case tree.Section(body=body):
                waiting += body
            case tree.Decision(_, bodies, otherwise):
                waiting += [each for body in (*bodies, otherwise or []) for each in body]
