"""Follows where values come from, to tell which of them rest on a secret.

An *origin* is something that not every seat knows: an entry of a hidden variable, a private
argument, or a draw that was put somewhere hidden. A local has the origins of all that was stored in
it. Telling everyone a value, or storing it in plain view, makes its origins *shown*.

Two reads are the same origin if they are the same *term*: the same variable at the same index, seen
through any locals that merely copy it. Terms are numbered, so that comparing them is quick.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterable

from interpreter.program import build as b
from interpreter.program import expressions as x
from interpreter.program.machine import Program

Terms = frozenset[int]
NONE: Terms = frozenset()


class Origins:
    def __init__(self, program: Program) -> None:
        variables = (program.variables | program.internals).values()
        self.hidden = {v.var: v for v in variables if not b.is_true(v.visible)}
        self._uncovers: dict[x.Var | None, set[x.Var]] = {}
        for each in self.hidden.values():
            for var in each.visible.reads:
                self._uncovers.setdefault(var, set()).add(each.var)
        self.names: dict[int, str] = {}  # of the origins that are secret; a plain draw is not
        self.shown: frozenset[int | x.Var] = frozenset()
        self.held: dict[x.Var, Terms] = {}
        self._terms: dict[Hashable, int] = {}
        self._copies: dict[x.Var, int] = {}
        self._homes: dict[int, x.Var] = {}
        self._told: dict[x.Var, set[int]] = {}  # the tests that read each

    def term(self, node: x.Expr) -> int:
        match node:
            case x.Const():
                return self.number(node.value)
            case x.Load():
                copied = self._copies.get(node.var)
                return self.number((node.var, self.term(node.index))) if copied is None else copied
            case x.Binary():
                return self.number((node.op, self.term(node.left), self.term(node.right)))
            case x.Check():
                return self.term(node.value)
        return self.number(node)

    def _shape(self, node: x.Expr, bound: dict[x.Var, int]) -> Hashable:
        """Equal for a test that is written twice, though each loop has its own local."""
        match node:
            case x.Load(var, index):
                return bound.get(var, var), self._shape(index, bound)
            case x.Check(inner):
                return self._shape(inner, bound)
            case x.Binary(op, left, right):
                return op, self._shape(left, bound), self._shape(right, bound)
            case x.Fold(op, clauses, value) if {*map(type, clauses)} <= {x.Range, x.Guard, x.Bind}:
                own = (var for clause in clauses for var in x.bound_by(clause))
                bound = bound | {var: i for i, var in enumerate(own, len(bound))}
                parts = (*(each for clause in clauses for each in x.operands(clause)), value)
                return op, *map(type, clauses), *(self._shape(each, bound) for each in parts)
        return self.term(node)

    def _outcome(self, test: x.Expr) -> int:
        """One for a test and its opposite."""
        shapes = (self._shape(each, {}) for each in (test, b.negate(test)))
        return self.number(frozenset(shapes))

    def tell(self, test: x.Expr) -> None:
        """Everyone learns how the test came out, though not all that it reads."""
        self.shown |= {outcome := self._outcome(test)}
        for var in test.reads:
            self._told.setdefault(var, set()).add(outcome)

    def is_told(self, test: x.Expr) -> bool:
        return bool(self._told) and self._outcome(test) in self.shown

    def outdate(self, var: x.Var) -> None:
        if var in self._told:
            self.shown -= self._told[var]

    def number(self, key: Hashable) -> int:
        return self._terms.setdefault(key, len(self._terms))

    def of(self, *nodes: x.Expr, clauses: Iterable[x.Clause] = ()) -> Terms:
        found: set[int] = set()
        waiting = [*nodes]
        for clause in clauses:
            waiting += x.operands(clause)
        seen, hidden, held = set(), self.hidden.keys(), self.held.keys()
        while waiting:
            node = waiting.pop()
            if node in seen or (hidden.isdisjoint(node.reads) and held.isdisjoint(node.reads)):
                continue
            seen.add(node)
            waiting += x.children(node)
            if isinstance(node, x.Apply):
                waiting.append(node.function.body)
            if isinstance(node, x.Load | x.Line | x.Fits):
                found |= self.held.get(node.var, NONE)
                if self._is_hidden(node):
                    found.add(term := self.term(node))
                    self.names[term], self._homes[term] = f"`{node.var.name}`", node.var
        return frozenset(found - self.shown) if found else NONE

    def _is_hidden(self, node: x.Load | x.Line | x.Fits) -> bool:
        is_size = isinstance(node, x.Load) and node.is_size
        return node.var in self.hidden and node.var not in self.shown and not is_size

    def secret(self, terms: Terms) -> Terms:
        return frozenset(term for term in terms if term in self.names) if terms else NONE

    def start(self, var: x.Var, terms: Terms = NONE, copy_of: x.Expr | None = None) -> None:
        """The local's first value."""
        self.outdate(var)
        self._copies.pop(var, None)
        if copy_of and var.size == 1:
            self._copies[var] = self.term(copy_of)
        self.hold(var, terms)

    def change(self, var: x.Var, terms: Terms) -> None:
        self._copies.pop(var, None)
        self.hold(var, self.held.get(var, NONE) | terms)

    def hold(self, var: x.Var, terms: Terms) -> None:
        self.held.pop(var, None)
        if terms:
            self.held[var] = terms

    def unknown(self, var: x.Var, name: str = "") -> None:
        """The local gets a value that is its own origin: a secret if it has a `name`."""
        self.start(var, frozenset([term := self.number(var)]))
        self.shown -= {term}
        if name:
            self.names[term] = name

    def show(self, terms: Terms, stored_in: x.Var | None = None) -> None:
        """A store may also turn things face up, if a `seen_by` depends on its variable."""
        uncovered = self._uncovers.get(stored_in, NONE)
        if terms or uncovered:
            self.shown |= terms | uncovered

    def hide(self, terms: Terms, name: str, stored_in: x.Var | None = None) -> None:
        for term in terms:
            self.names.setdefault(term, name)
        if stored_in:
            stale = (
                k for k in self.shown if isinstance(k, int) and self._homes.get(k) is stored_in
            )
            self.shown -= frozenset(stale)
