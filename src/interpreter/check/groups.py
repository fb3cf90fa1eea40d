"""Reads statements as *groups*: the stores of one block, and the rows for which that block runs.

Branches, `for` loops and `let`s all become clauses. This forgets which statement comes first, so
whoever uses the groups must show that the order does not matter.
"""

from __future__ import annotations

from collections.abc import Callable, Container, Iterator, Sequence
from typing import NamedTuple

from interpreter.check import tree
from interpreter.program import build as b
from interpreter.program import expressions as x
from interpreter.program import shapes
from interpreter.program.expressions import Binary, Bind, Clause, Const, Expr, Guard, Load, Var
from interpreter.program.machine import Each, Mark, Store, Wipe

MOST_STATEMENTS = 100
Rows = tuple[Clause, ...]


class OtherLoop(Exception):
    """The loop is not of the kind that is looked for."""


class Context(NamedTuple):
    """Where loops are looked for: in play, or in a function or an `after`."""

    local: Callable[[int, int], Var]  # makes one with that range
    most_steps: int
    results: set[Var]  # that are read from outside the statements


class Group(NamedTuple):
    rows: Rows
    stores: list[Store]
    leaves: tree.Section | None = None  # after the stores
    breaks: bool = False  # whether that is the innermost `for`

    def lies_in(self, other: Group) -> bool:
        return self.rows[: len(other.rows)] == other.rows


def plain(body: Sequence[tree.Statement]) -> tree.Body:
    return [each for each in body if not isinstance(each, Mark | Wipe)]


def only_leaves(body: tree.Body, section: tree.Section | None) -> bool:
    match plain(body):
        case [tree.Leave(left)]:
            return left is section
    return False


def _is_leave(body: tree.Body) -> bool:
    return len(body) == 1 and isinstance(body[0], tree.Leave)


def meant(node: Expr, rows: Rows) -> tuple[Expr, int]:
    """Looks through checks and through the names that the rows bind, and splits a constant off."""
    match node:
        case x.Check(value):
            return meant(value, rows)
        case Binary("+", value, Const(more)):
            value, plus = meant(value, rows)
            return value, plus + more
        case Load(var):
            for clause in rows:
                if isinstance(clause, Bind) and clause.var is var:
                    return meant(clause.value, rows)
    return node, 0


def apart(one: Expr, other: Expr, rows: Rows) -> int | None:
    """By how much the first is greater, if that is plainly the same in every row."""
    (one, more), (other, less) = meant(one, rows), meant(other, rows)
    return more - less if shapes.same_rows((Guard(one),), (Guard(other),)) else None


class Reader:
    """Locals from `first_local` on, and those that have no name, are names for values.

    That does not go for `others`, whose stores are listed like any other.
    """

    def __init__(self, first_local: int, others: Container[Var]) -> None:
        self.first_local, self.others, self.statements = first_local, others, 0
        self.bound: set[Var] = set()
        self.sections: set[tree.Section] = set()

    def groups(
        self,
        body: tree.Body,
        rows: Rows,
        inner: tree.Section | None = None,
        step: tree.Section | None = None,
    ) -> Iterator[Group]:
        """`inner` is the `for` loop that this block lies in. It is the whole body of `step`."""
        body, stores, is_used, given = plain(body), list[Store](), False, len(rows)
        self.statements += len(body)
        if self.statements > MOST_STATEMENTS:
            raise OtherLoop
        while body:
            if passes := for_loop(body):
                clauses, block, section, body = passes
                self.sections |= {section} if section else set()
                yield from self.groups(block, self._more(rows, *clauses), section)
                is_used = True
                continue
            match body.pop(0):
                case Store(var, _, value) if self._owns(var):
                    if is_used and not stores:  # as when a step is used once more
                        rows = (*rows[:given], *_but_for(var, rows[given:], value))
                    rows, is_used = self._more(rows, Bind(var, value)), False
                case Store() as store:
                    stores.append(store)
                case tree.When(test, then, []) if only_leaves(then, step) and not stores:
                    rows, is_used = self._more(rows, Guard(b.negate(test))), False
                case tree.When(test, then, otherwise):
                    for arm, holds in ((then, test), (otherwise, b.negate(test))):
                        if arm is then or plain(arm):
                            yield from self.groups(arm, self._more(rows, Guard(holds)), inner)
                    is_used = True
                case tree.Section(_, False, [Store() as result]) if _is_leave(body):
                    stores.append(result)  # of a `return`
                case tree.Call(tree.Procedure(body=called)) | (tree.Section(_, False) as called):
                    self.sections.add(called)
                    yield from self.groups(called.body, rows, None, called)
                    is_used = True
                case tree.Leave(left) if not body:
                    yield Group(rows, stores, left, left is inner)
                    return
                case _:
                    raise OtherLoop
        if stores:
            yield Group(rows, stores)
        elif not is_used:  # no group would evaluate this, though it may fault
            raise OtherLoop

    def _owns(self, var: Var) -> bool:
        is_name = var.role == "local" and var.size == 1 and var not in self.others
        return is_name and (var.offset >= self.first_local or not var.name)

    def _more(self, rows: Rows, *clauses: Clause) -> Rows:
        names = {var for clause in clauses for var in x.bound_by(clause)}
        if any(not names.isdisjoint(x.bound_by(clause)) for clause in rows):
            raise OtherLoop
        self.bound |= names
        return *rows, *b.separate(clauses)


def _but_for(var: Var, rows: Rows, value: Expr) -> Rows:
    """Without an earlier value of the name, if nothing needs that any more."""
    others = tuple(each for each in rows if not (isinstance(each, Bind) and each.var is var))
    return rows if var in b.free(others, value) else others


def listing(body: tree.Body) -> tuple[Rows, Expr, Var, tree.Body] | None:
    """A collection that is copied at the start: its rows and their value, the copy, the sequel."""
    match body:
        case [Store(n, _, Const(0)), Each(rows, (Store(copy, _, value), Store(m))), *rest] if (
            n is m and not copy.name
        ):
            return rows, value, copy, rest
    return None


def for_loop(body: tree.Body) -> tuple[Rows, tree.Body, tree.Section | None, tree.Body] | None:
    """A `for` at the start, as `piles.for_each` writes it: its rows, body, section and sequel."""
    if listed := listing(body):
        body = listed[-1]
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
        case (source, value, copy, _), (x.Range(), Bind(each, Load(read))) if read is copy:
            return (*source, Bind(each, value)), block, section, rest
    return None


def whole_store(statement: tree.Statement) -> tuple[Var, Expr, Var] | None:
    """Of a loop that stores in every cell: the variable, the value, and the cell's number."""
    match statement:
        case Each([x.Range(i, Const(0), Const(last))], [Store(var, Load(j), value)]):
            return (var, value, i) if i is j and last + 1 == var.size else None
    return None
