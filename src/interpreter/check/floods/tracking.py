"""Follows a run of stores, knowing each number as a counter's earlier value plus a constant."""

from __future__ import annotations

from typing import NamedTuple

from interpreter.check.groups import whole_store
from interpreter.program import expressions as x
from interpreter.program.expressions import Binary, Check, Const, Expr, Load, Range, Var
from interpreter.program.machine import Each, Store


class Sum(NamedTuple):
    """What a counter held when the tracker began, if there is one, and so much more."""

    counter: Var | None  # a list's is its size, which is its first cell
    plus: int


class Entry(NamedTuple):
    array: Var
    place: Sum


class Tracker:
    def __init__(self) -> None:
        self.values: dict[Var, Sum | Entry | None] = {}  # of the first cells that were stored to
        self.checks: list[tuple[Sum | Entry, Check]] = []
        self.listed: set[Entry] = set()  # it is checked that their lists are so long

    def value(self, node: Expr) -> Sum | Entry | None:
        match node:
            case Const(number):
                return Sum(None, number)
            case Load(var, Const(0)):
                return self.values.get(var, Sum(var, 0))
            case Load(var, index) if isinstance(place := self.value(index), Sum):
                return None if var in self.values else Entry(var, place)
            case Binary("+", inner, Const(more)) if isinstance(found := self.value(inner), Sum):
                return Sum(found.counter, found.plus + more)
            case Check(inner) if checked := self.value(inner):
                self.checks.append((checked, node))
                return checked
            case x.If(Check(Binary("<=", index, Load(var, Const(0)) as size), 1, 1), again):
                if isinstance(at := self.value(index), Sum) and self.value(size) == Sum(var, 0):
                    self.listed.add(Entry(var, at))
                    return at if at == self.value(again) else None
            case x.Fold("first" | "last"):
                return self._end(node)
        return None

    def _end(self, node: x.Fold) -> Sum | Entry | None:
        """The first or last entry of a list; or where a value lies that was read from one."""
        match node.clauses, node.value:
            case [Range(i, Const(0), last)], Load(var, Binary("+", Load(j), Const(1))) if i is j:
                if self.value(last) == Sum(var, -1):
                    return Entry(var, Sum(None, 1) if node.op == "first" else Sum(var, 0))
            case [
                Range(i, Const(1), last),
                x.Guard(Binary("==", Load(var, Load(j)), wanted)),
            ], Load(k) if i is j is k and node.op == "first" and self.value(last) == Sum(var, 0):
                if isinstance(found := self.value(wanted), Entry) and found.array is var:
                    return found.place  # or an equal entry, which comes to the same
        return None

    def allows(self, counter: Var, least: int, most: int, entries: range) -> bool:
        """Whether its checks pass, if the counter began within these bounds."""
        for checked, check in self.checks:
            if isinstance(checked, Entry):
                low, high = entries[0], entries[-1]
            elif checked.counter is counter:
                low, high = least + checked.plus, most + checked.plus
            elif checked.counter is None:
                low = high = checked.plus
            else:
                return False
            if not check.least <= low <= high <= check.most:
                return False
        return True


class Opening:
    """What a run of stores, such as the one before a loop, leaves in the variables."""

    def __init__(self) -> None:
        self.filled: dict[Var, int] = {}  # each cell got this number, before the `stores`
        self.stores: dict[Var, list[tuple[int | None, int | None]]] = {}  # index and value if known
        self.defined: set[Var] = set()  # nothing is left of what these held before
        self._tracker = Tracker()

    def number(self, node: Expr) -> int | None:
        found = self._tracker.value(node)
        return found.plus if isinstance(found, Sum) and not found.counter else None

    def add(self, statement: Store | Each) -> None:
        values = self._tracker.values
        match statement, whole_store(statement):
            case _, (var, Const(number), _):
                self.filled[var], self.stores[var], values[var] = number, [], Sum(None, number)
                self.defined.add(var)
            case Each(_, stores), _:
                for store in stores:
                    values[store.var] = None
                    self.filled.pop(store.var, None)
                    self.stores.pop(store.var, None)
            case Store(var, index, value), _:
                at, known = self.number(index), self.number(value)
                self.stores.setdefault(var, []).append((at, known))
                if not at:
                    values[var] = None if known is None or at is None else Sum(None, known)
                if var.size == 1:
                    self.defined.add(var)
