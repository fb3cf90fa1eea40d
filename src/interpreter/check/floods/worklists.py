"""Recognises a stack or a queue: a list, or an array with counters of the author's own.

A search may be run in any order only if each cell that is put in comes out once, and nothing else
does. That follows from how the counters move, and they only ever move by constants. The ranges that
are checked on the way show whether the worklist has room.
"""

from __future__ import annotations

from interpreter.check import tree
from interpreter.check.floods.tracking import Entry, Opening, Sum, Tracker
from interpreter.check.groups import Group, OtherLoop, Rows
from interpreter.program import build as b
from interpreter.program import expressions as x
from interpreter.program.evaluator import OPERATORS
from interpreter.program.expressions import Binary, Const, Expr, Load, Range, Var
from interpreter.program.machine import Each, Store


class Worklist:
    """Reads how the body of a loop takes its cell. `rest` is what it then does with it.

    `head` is the counter that moves as a cell is taken, and `tail` the one that moves as one is
    put in. In a stack or a list they are the same. As the loop starts, it holds just `start`.
    """

    def __init__(self, body: tree.Body, opening: Opening) -> None:
        self._taking, self._putting, self.rest = Tracker(), list[Tracker](), list(body)
        self._removed: Sum | Entry | None = None  # where a list closes up
        self._blanked: Var | None = None  # a list whose top is cleared
        self._opening = opening
        while self.rest and self._takes(self.rest[0]):
            del self.rest[0]
        values = self._taking.values
        self.names = [var for var, value in values.items() if isinstance(value, Entry)]
        entries = {value for value in values.values() if isinstance(value, Entry)}
        moved = self._moved()
        match self.rest[-1:]:
            case [Store(var, _, value)] if not moved and self._taking.value(value) == Sum(var, 1):
                moved, self.rest = {var: 1}, self.rest[:-1]
        if len(entries) != 1 or [*moved.values()] not in ([1], [-1]):
            raise OtherLoop
        (self.array, self._place), (self.head, step) = entries.pop(), moved.popitem()
        self.shrinks, self.written = step < 0, {self.array, self.head, *values}
        self.scratch = self.written  # which a quicker search leaves in another state
        self.sections: set[tree.Section] = set()  # that lie around `rest`
        self.is_queue = not self.shrinks or self._place == Sum(None, 1)
        self.tail = self.head if self.shrinks else None
        if not self._taking.listed <= {(self.array, self._place)}:
            raise OtherLoop
        if is_list := self.head is self.array or bool(self._taking.listed):
            self.tail = self.array
        self._first, at = self._list_start() if is_list else self._array_start()
        self._at, self.start = at, b.load(self.array, b.const(at))
        self.ready = b.equal(b.load(self.array), b.ONE) if is_list else b.TRUE

    def _moved(self) -> dict[Var, int]:
        values = self._taking.values.items()
        return {var: now.plus for var, now in values if isinstance(now, Sum) and now.counter is var}

    def _list_start(self) -> tuple[int, int]:
        """The first value of `head`, and where the first cell lies."""
        top, first = Sum(self.array, 0), self._first_of(self.head)
        if self.head is self.array:
            is_end = self._place in (Sum(None, 1), top) and (self._removed or top) == self._place
            takes_one = self.shrinks and is_end and self._blanked is self.array
        else:  # it only grows, and is read from its first entry on
            is_kept = not (self._removed or self._blanked or self.array in self._taking.values)
            takes_one = not self.shrinks and is_kept and self._place == Sum(self.head, 1 - first)
        if not takes_one or self.array not in self._opening.defined:
            raise OtherLoop
        return first, 1

    def _array_start(self) -> tuple[int, int]:
        first, stores = self._first_of(self.head), self._opening.stores.get(self.array, ())
        changes = self._removed or self._blanked or self.array in self._taking.values
        at = first + self._place.plus
        if changes or self._place.counter is not self.head or all(at != i for i, _ in stores):
            raise OtherLoop
        return first, at

    def _first_of(self, counter: Var) -> int:
        if counter is self.array:
            return 1
        if counter.size > 1 or (first := self._opening.number(b.load(counter))) is None:
            raise OtherLoop
        return first

    def put(self, group: Group) -> Expr:
        """The cell that its stores put in."""
        self._putting.append(tracker := Tracker())
        found = []
        for store in group.stores:
            if isinstance(store.index, Const):
                tracker.values[store.var] = (
                    None if store.index.value else tracker.value(store.value)
                )
            elif store.var is self.array:
                found.append((tracker.value(store.index), store.value))
            elif store.var in self.written:
                raise OtherLoop
        if len(found) != 1 or len(tracker.values) != 1 or tracker.listed or group.leaves:
            raise OtherLoop
        (place, cell), (tail, moved) = found[0], tracker.values.popitem()
        if self.shrinks:  # above the top
            free = 1 if tail is self.array else self._place.plus + 1
        else:
            free = self._at + 1 - self._first_of(tail)
        is_tail = tail is self.tail if self.tail else tail not in self.written
        if not is_tail or moved != Sum(tail, 1) or place != Sum(tail, free):
            raise OtherLoop
        self.tail = tail
        self.written.add(tail)
        return cell

    def is_empty(self, test: Expr) -> bool:
        """Whether that is what it tests."""
        if not isinstance(test, Binary) or test.op not in ("==", "<", "<=") or not self.tail:
            return False
        tracker = Tracker()
        sides = [side for each in x.children(test) if isinstance(side := tracker.value(each), Sum)]
        counters = {self.tail, None if self.shrinks else self.head}
        if test.may_fault or len(sides) != 2 or {side.counter for side in sides} != counters:
            return False

        def holds(waiting: int) -> int:
            values = {None: 0, self.head: self._first, self.tail: self._first_tail + waiting - 1}
            return OPERATORS[test.op](*(values[side.counter] + side.plus for side in sides))

        return bool(holds(0) and not holds(1))

    def goal(self, test: Expr, cell: Expr) -> Rows | None:
        """If the test looks for a goal among the cells that wait: the rows that make one a goal."""
        return None

    @property
    def _first_tail(self) -> int:
        return self._first if self.shrinks or not self.tail else self._first_of(self.tail)

    def has_room(self, more: int, cells: range) -> bool:
        """Whether nothing faults, if so many cells are put in after the first."""
        assert self.tail
        first, tail = self._first, self._first_tail
        return self._taking.allows(self.head, first, first + more, cells) and all(
            each.allows(self.tail, tail - self.shrinks, tail + more - 1, cells)
            for each in self._putting
        )

    def _takes(self, statement: tree.Statement) -> bool:
        tracker, before = self._taking, len(self._taking.checks)
        match statement:
            case Store(var, Const(0), value) if found := tracker.value(value):
                if isinstance(found, Entry):
                    belongs = var.role == "local" and var.size == 1
                else:  # a counter that moves, or a number that a list keeps on the way to that
                    is_kept = var.role == "local" and not var.name and not self._moved()
                    belongs = found.counter is var or is_kept
                if belongs:
                    tracker.values[var] = found
                    return True
            case Store(var, index, Const()) if tracker.value(index) == Sum(var, 0):
                self._blanked = var
                return True
            case Each(
                [Range(i, first, last)],
                [Store(var, Load(j), Load(same, Binary("+", Load(k), Const(1))))],
            ) if i is j is k and var is same and tracker.value(last) == Sum(var, -1):
                self._removed = tracker.value(first)
                return self._removed is not None
        del tracker.checks[before:]
        return False
