"""Recognises a search that goes ring by ring, from one list to another.

    for c in ring:
      ...
        add n to fresh
    clear ring
    move fresh to ring

It follows which cells each list holds: none, those of this ring, or those of the next.
"""

from __future__ import annotations

from typing import Literal

from interpreter.check import tree
from interpreter.check.floods.tracking import Opening, Sum, Tracker
from interpreter.check.floods.worklists import Worklist
from interpreter.check.groups import (
    Group,
    OtherLoop,
    Reader,
    Rows,
    apart,
    for_loop,
    listing,
    whole_store,
)
from interpreter.program import build as b
from interpreter.program.expressions import Binary, Bind, Const, Expr, Fold, Guard, Load, Range, Var
from interpreter.program.machine import Store


class Rings(Worklist):
    """Its `array` is the list that gets the next ring."""

    is_queue = shrinks = True

    def __init__(self, body: tree.Body, opening: Opening) -> None:
        self._holds: dict[Var, Literal["none", "this", "next"]] = {}
        self._taken_for_empty: set[Var] = set()
        self._lengths: dict[Var, Var] = {}  # of the copies that a `for` makes
        self._putting, self.names = [], []
        while body:
            body = self._follow(body)
        if not self.names or self._holds[self._ring] != "next":
            raise OtherLoop
        if self._ring not in opening.defined or self._ring in self._taken_for_empty:
            raise OtherLoop
        if any(self._holds[var] != "none" for var in self._taken_for_empty):
            raise OtherLoop
        self.written = {*self._holds, *self.names}
        self.scratch = self.written - (self._taken_for_empty - opening.defined)
        self.start = b.load(self._ring, b.ONE)
        self.ready = b.equal(b.load(self._ring), b.ONE)
        for var in self._taken_for_empty:
            self.ready = b.both(self.ready, b.equal(b.load(var), b.ZERO))

    def _follow(self, body: tree.Body) -> tree.Body:
        """Gives the statements after the first."""
        match whole_store(body[0]):
            case var, Const(0), _:
                self._holds[var] = "none"
                return body[1:]
            case var, Load(other, Load(i)), cell if i is cell and other in self._holds:
                self._holds[var] = self._holds[other]
                return body[1:]
        if listed := listing(body):
            rows, value, copy, rest = listed
            assert isinstance(body[0], Store)
            self._holds[copy] = self._holds[self._source(rows, value)]
            self._lengths[copy] = body[0].var
            return rest
        match for_loop(body):
            case (Range() as loop, Bind(each, value)), block, section, rest:
                self._go_through(self._source((loop,), value), each, block, section)
                return rest
        raise OtherLoop

    def _source(self, rows: Rows, value: Expr) -> Var:
        """The list or copy of which these are all the entries. The first one holds the ring."""
        match rows, value:
            case [Range(i, Const(0), last)], Load(var, index):
                is_copy = var in self._lengths
                is_whole = Tracker().value(last) == Sum(self._lengths.get(var, var), -1)
                if is_whole and apart(index, b.load(i), ()) == (0 if is_copy else 1):
                    if var not in self._holds and "this" not in self._holds.values():
                        self._ring, self._holds[var] = var, "this"
                    if var in self._holds:
                        return var
        raise OtherLoop

    def _go_through(
        self, source: Var, each: Var, block: tree.Body, section: tree.Section | None
    ) -> None:
        groups = list(Reader(each.offset, ()).groups(block, ()))
        sizes = (s for group in groups for s in group.stores if isinstance(s.index, Const))
        if not (target := next((store.var for store in sizes if store.var.size > 1), None)):
            raise OtherLoop
        if target not in self._holds:
            self._taken_for_empty.add(target)
        if self._holds.get(target, "none") != "none":
            raise OtherLoop
        if self._holds[source] == "this" and not self.names:
            self.names, self.rest, self._holds[target] = [each], block, "next"
            self.sections = {section} if section else set()
            self.array = self.head = self.tail = target
        elif len(groups) == 1 and _only_adds(groups[0], each, target):
            self._holds[target] = self._holds[source]
        else:
            raise OtherLoop

    def is_empty(self, test: Expr) -> bool:
        match test:
            case Binary("==" | "<=", Load(var, Const(0)), Const(0)):
                return var is self._ring
        return False

    def goal(self, test: Expr, cell: Expr) -> Rows | None:
        match test:
            case Fold("any", (Range() as loop, Bind(each, entry), *rest)):
                rows: Rows = Bind(each, cell), *rest
            case Fold("any", (Range() as loop, Guard(Binary("==", entry, wanted)))):
                rows = (Guard(b.equal(cell, wanted)),)
            case _:
                return None
        is_ring = self._ring in entry.reads and self._source((loop,), entry) is self._ring
        return rows if is_ring and loop.var not in b.free(rows) else None

    def has_room(self, more: int, cells: range) -> bool:
        fits = all(var.size + (var in self._lengths) > more + 1 for var in self._holds)
        return (
            fits
            and more < len(cells)
            and all(each.allows(self.array, 0, more, cells) for each in self._putting)
        )


def _only_adds(group: Group, each: Var, target: Var) -> bool:
    match group:
        case rows, [Store(_, _, size), Store(var, place, cell)], None, _ if var is target:
            numbers = [Tracker().value(number) for number in (size, place)]
            is_plain = all(isinstance(c, Bind) and b.is_idle(c.value) for c in rows)
            is_same = apart(cell, b.load(each), rows) == 0 and b.is_idle(cell)
            return is_plain and is_same and numbers == [Sum(target, 1), Sum(target, 0)]
    return False
