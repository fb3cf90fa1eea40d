"""`Fits`: one pass answers it for every cell and value, and holds until the layout changes.

A group's legal layouts are the paths through its diagram. An edge is open if its cell is unset, or
set to the edge's value. One sweep down marks the nodes that open edges reach from the root, and one
sweep up marks those from which they reach the end. A value fits a cell if one of its edges there
joins a node of the first kind to one of the second.
"""

from __future__ import annotations

from interpreter.native.llvm.code import Code, Value
from interpreter.native.llvm.module import Array, Module
from interpreter.native.writers.storage import Storage
from interpreter.program.expressions import Var
from interpreter.program.machine import Group, Layouts

FRESH_FOR_ALL, STALE = -1, -2


class Fitting:
    """The answers for all groups. A pass for a shuffle leaves out the one cell that is asked about.

    Cells are numbered through all groups. `answers[starts[cell] + k]` is for the cell's kth value;
    the cells of a shuffle share their answers.
    """

    def __init__(self, module: Module, storage: Storage, layouts: Layouts) -> None:
        self.module, self.storage, self.layouts = module, storage, layouts
        self.watched = {*layouts.placed, *layouts.placed.values()}
        self._state = module.slot()  # STALE, FRESH_FOR_ALL, or the cell that was left out
        self._cells: dict[Var, list[int]] = {var: [0] * var.size for var in layouts.placed}
        self._values: dict[Var, tuple[int, ...]] = {}
        self._starts: list[int] = []
        self._shuffled: list[int] = []
        self._answers: Array | None = None

    def forget(self) -> None:
        self.module.code.set(self._state, STALE)

    def fits(self, var: Var, index: Value, value: Value) -> Value:
        module, code = self.module, self.module.code
        answers = self._answers = self._answers or self._write_pass()
        cell = module.look_up(self._cells[var], index)
        placed = self.storage.load(self.layouts.placed[var], index)
        in_the_way = code.both(module.look_up(self._shuffled, cell), placed)
        wanted = code.select(in_the_way, cell, FRESH_FOR_ALL)
        for _ in code.when(code.compare("ne", code.get(self._state), wanted)):
            code.do(f"call void @fit(ptr %heap, i64 {wanted})")
            code.set(self._state, wanted)
        rank, exists = _rank(code, self._values[var], value)
        at = code.add(module.look_up(self._starts, cell), code.select(exists, rank, 0))
        return code.both(exists, answers.load(code, at))

    def _write_pass(self) -> Array:
        module, groups, size = self.module, self.layouts.groups, 0
        firsts = []
        for group in groups:
            firsts.append(len(self._starts))
            for (var, index), values in zip(group.cells, group.values, strict=True):
                self._cells[var][index], self._values[var] = len(self._starts), values
                self._starts.append(size)
                self._shuffled.append(int(not group.edges))
                size += len(values) if group.edges else 0
            size += 0 if group.edges else len(group.values[0])
        code, answers = Code(), module.heap(size, 1)
        known, uses = module.heap(len(self._starts), 4), module.heap(size, 4)
        for var, twin in self.layouts.placed.items():
            held, placed = self.storage.place(var), self.storage.place(twin)
            assert isinstance(held, Array) and isinstance(placed, Array)
            for at in code.count(0, var.size - 1):
                cell = module.table(self._cells[var]).load(code, at)
                counts = code.both(placed.load(code, at), code.compare("ne", cell, "%skipped"))
                rank, _ = _rank(code, self._values[var], held.load(code, at))
                known.store(code, cell, code.select(counts, rank, -1))
        answers.clear(code)
        diagrams = [(g, first) for g, first in zip(groups, firsts, strict=True) if g.edges]
        if diagrams:
            self._follow_diagrams(code, diagrams, known, answers)
        shuffles = [(g, first) for g, first in zip(groups, firsts, strict=True) if not g.edges]
        if shuffles:
            self._count_shuffles(code, shuffles, known, uses, answers)
        code.end("ret void")
        module.add_function("internal void @fit(ptr noalias %heap, i64 %skipped) noinline", code)
        return answers

    def _follow_diagrams(
        self, code: Code, groups: list[tuple[Group, int]], known: Array, answers: Array
    ) -> None:
        """A value fits if an edge of it joins a node that is reached to one that can finish."""
        edges: list[tuple[int, int, int, int, int]] = []
        roots: list[int] = []
        ends: list[int] = []
        for group, first in groups:
            root = ends[-1] + 1 if ends else 0
            roots.append(root)
            ends.append(root + len(group.edges) - 1)
            cells = {0: first}
            for node, children in enumerate(group.edges):
                for rank, child in enumerate(children):
                    if child >= 0:
                        cell = cells[node]
                        cells[child] = cell + 1
                        edges.append(
                            (root + node, root + child, cell, rank, self._starts[cell] + rank)
                        )
        columns = [self.module.table(column) for column in zip(*edges, strict=True)]
        reached, finishing = (self.module.heap(ends[-1] + 1, 1) for _ in range(2))
        opened = self.module.heap(len(edges), 1)
        for marks, nodes in ((reached, roots), (finishing, ends)):
            marks.clear(code)
            for i in code.count(0, len(nodes) - 1):
                marks.store(code, self.module.table(nodes).load(code, i), 1)

        def join(marks: Array, at: Value, a: Value, b: Value) -> None:
            marks.store(code, at, code.either(marks.load(code, at), code.both(a, b)))

        for edge in code.count(0, len(edges) - 1):
            parent, child_, cell_, rank_ = (column.load(code, edge) for column in columns[:4])
            held = known.load(code, cell_)
            is_open = code.either(code.compare("slt", held, 0), code.compare("eq", held, rank_))
            opened.store(code, edge, is_open)
            join(reached, child_, reached.load(code, parent), is_open)
        for back in code.count(0, len(edges) - 1):
            edge = code.sub(len(edges) - 1, back)
            parent, child_, answer = (columns[i].load(code, edge) for i in (0, 1, 4))
            onward = finishing.load(code, child_)
            join(finishing, parent, onward, opened.load(code, edge))
            join(answers, answer, onward, reached.load(code, parent))

    def _count_shuffles(
        self, code: Code, groups: list[tuple[Group, int]], known: Array, uses: Array, answers: Array
    ) -> None:
        """A value fits if no cell holds it, and no two cells hold the same."""
        rows = [
            (first, first + len(g.cells) - 1, self._starts[first], len(g.values[0]) - 1)
            for g, first in groups
        ]
        columns = [self.module.table(column) for column in zip(*rows, strict=True)]
        uses.clear(code)
        for group in code.count(0, len(rows) - 1):
            first, last, start, top = (column.load(code, group) for column in columns)
            clash = code.slot(0)
            for cell in code.count(first, last):
                rank = known.load(code, cell)
                for _ in code.when(code.compare("sle", 0, rank)):
                    at = code.add(start, rank)
                    code.set(clash, code.either(code.get(clash), uses.load(code, at)))
                    uses.store(code, at, 1)
            for at in code.count(start, code.add(start, top)):
                barred = code.either(code.get(clash), uses.load(code, at))
                answers.store(code, at, code.negate(barred))


def _rank(code: Code, values: tuple[int, ...], value: Value) -> tuple[Value, Value]:
    """A value's place among a type's values, and whether it has one. Only `none` lies apart."""
    apart = len(values) > 1 and values[1] != values[0] + 1
    rank = code.sub(value, values[apart])
    exists = code.compare("ult", rank, len(values) - apart)
    if not apart:
        return rank, exists
    is_none = code.compare("eq", value, values[0])
    return code.select(is_none, 0, code.add(rank, 1)), code.either(is_none, exists)
