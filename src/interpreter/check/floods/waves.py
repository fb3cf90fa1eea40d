"""Finds the loops that number cells by their distance, in one sweep of the board for each number.

    while far[goal] == none and wave in far:
      for c in Cell if far[c] == wave:
        for n in neighbours(c) if open(c, n) and far[n] == none:
          far[n] = wave + 1
      wave += 1

A sweep numbers the same cells in whatever order, so an engine may do each with shifts. The cells
may also look for a neighbour with the number, and a flag may tell whether any was found.
"""

from __future__ import annotations

from collections.abc import Iterator

from interpreter.check import tree
from interpreter.check.floods.marks import evaluated
from interpreter.check.floods.searches import alternatives
from interpreter.check.groups import Context, OtherLoop, Reader, Rows, apart, only_leaves, plain
from interpreter.program import build as b
from interpreter.program import expressions as x
from interpreter.program.expressions import Binary, Const, Expr, Guard, Load, Range, Var
from interpreter.program.machine import Rule, Store, Wave


def wave(loop: tree.Section, context: Context) -> tree.Quicker | None:
    match plain(loop.body):
        case [tree.When(leaving, then, []), *body] if only_leaves(then, loop):
            pass
        case _:
            return None
    own = [each for each in body if isinstance(each, Store) and each.var.name]
    counts = [each for each in own if apart(each.value, b.load(each.var), ()) == 1]
    resets = [each for each in own if isinstance(each.value, Const) and each is body[0]]
    resets = [each for each in resets if each.var in leaving.reads]
    nest = body[len(resets) :]
    if len(counts) != 1 or not nest or counts[0] not in (nest[0], nest[-1]):
        return None
    if any(each.var.size > 1 for each in (*counts, *resets)):
        return None
    try:
        return _Sweep(loop, leaving, counts[0], resets, nest).quicker(context)
    except OtherLoop:
        return None


class _Sweep:
    def __init__(
        self, loop: tree.Section, leaving: Expr, count: Store, resets: list[Store], nest: tree.Body
    ) -> None:
        self.loop, self.leaving, self.count, self.resets = loop, leaving, count, resets
        self.ahead = int(count is nest[0])  # the counter then has the new number during a sweep
        self.changed = {count.var, *(each.var for each in resets)}
        reader = Reader(loop.first_local or 0, self.changed)
        match [*reader.groups([each for each in nest if each is not count], ())]:
            case [((Range() as cells, *_) as rows, stores, None, _)]:
                self.rows, self.cells = tuple(_unnested(rows, count.var)), cells
            case _:
                raise OtherLoop
        self.flags = [each for each in stores if each.var in self.changed - {count.var}]
        match [each for each in stores if each not in self.flags]:
            case [store] if self._is_counter(store.value, 1) and store.var not in self.changed:
                self.store = store
            case _:
                raise OtherLoop
        self.changed |= {store.var}
        self.names = reader.bound

    def _is_counter(self, node: Expr, more: int) -> bool:
        """Whether it is so much more than the number of the cells that the sweep starts from."""
        return apart(node, b.load(self.count.var), self.rows) == more - self.ahead

    def _without_tests(self) -> tuple[Rows, Expr, int]:
        """The rows of a step, the cell that it starts from, and what stands for no number."""
        rows, starts, blanks = list[x.Clause](), list[Expr](), list[int]()
        for row in self.rows[1:]:
            match row:
                case Guard(Binary("==", Load(self.store.var, index), other)):
                    row = evaluated(index)
                    if self._is_counter(other, 0) and b.is_idle(other):
                        starts.append(index)
                    elif (
                        isinstance(other, Const) and apart(index, self.store.index, self.rows) == 0
                    ):
                        blanks.append(other.value)
                    else:
                        raise OtherLoop
                case x.While() | x.Tally():
                    raise OtherLoop
            rows.append(row)
        if len(starts) != 1 or len(blanks) != 1:
            raise OtherLoop
        return (*rows, evaluated(self.store.index)), starts[0], blanks[0]

    def _is_swept(self, index: Expr) -> bool:
        """Whether the first loop has it take each cell of the marks."""
        match self.cells:
            case Range(cell, Const(first), Const(last)) if first == cell.low:
                is_whole = last - first + 1 == self.store.var.size > 1
                return is_whole and apart(index, b.load(cell), self.rows) == -first
        return False

    def quicker(self, context: Context) -> tree.Quicker:
        (rows, start, blank), store, count = self._without_tests(), self.store, self.count
        pulls = not self._is_swept(start)
        step = Rule(rows, start if pulls else store.index)
        reads = b.free(rows, step.cell) - {self.cells.var}
        steps = b.extent(self.rows)[1] + self.leaving.cost
        if (
            (pulls and not self._is_swept(store.index))
            or any(var in self.changed | self.names or var.role == "stream" for var in reads)
            or not all(isinstance(each.value, Const) for each in self.flags)
            or self._rounds(store.var) * steps > context.most_steps
        ):
            raise OtherLoop
        shortcut = Wave(
            context.local(0, 0),
            b.ZERO,
            b.ZERO,
            leaving=self.leaving,
            marks=store.var,
            blank=blank,
            counter=count.var,
            numbers=range(
                max(store.value.low, count.value.low) - 1, min(store.value.high, count.value.high)
            ),
            flags=(*self.resets, *self.flags),
            cell=self.cells.var,
            step=step,
            pulls=pulls,
        )
        return tree.Quicker([shortcut, self.loop], min(store.var.size, steps))

    def _rounds(self, marks: Var) -> int:
        """At most. A counter that leaves its range ends the loop too, with a fault."""
        most = self.count.var.high - self.count.var.low + 2
        for test in alternatives(self.leaving):
            lowered = [x.Bind(each.var, each.value) for each in self.resets]
            if b.constants(lowered, test) == [1] or self._is_spent(test, marks):
                return min(most, 2 * marks.size + 2)
        return most

    def _is_spent(self, test: Expr, marks: Var) -> bool:
        """Whether it tests that no cell has the counter's number."""
        match test:
            case Binary(
                "==", x.Fold("any", (Range(), Guard(Binary("==", Load(var), n)))), Const(0)
            ):
                return var is marks and apart(n, b.load(self.count.var), ()) == 0
        return False


def _unnested(rows: Rows, counter: Var) -> Iterator[x.Clause]:
    """With the rows of a look for the number in its place. A cell may as well get it twice."""
    for row in rows:
        match row:
            case Guard(x.Fold("any", inner) as search) if counter in search.reads:
                yield from b.separate(inner)
            case _:
                yield row
