"""Generates the routine that writes to `target` the cells that `seat` sees at `source`.

They are the `state` of an observation. Its `view` follows from that and from the events.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from interpreter.native.llvm.code import Value
from interpreter.native.llvm.module import FAULT, STOPPED
from interpreter.native.planning.board import FIRST_CELL, HIDDEN, MOVE_COUNT, NUMBERS
from interpreter.native.planning.tables import RoutineModule, Tables, words_at
from interpreter.native.writers.expressions import ExpressionEmitter
from interpreter.program import build
from interpreter.program import machine as m
from interpreter.program import types as t
from interpreter.program.expressions import Const, Var

NO_SORT = -1


class Cell(NamedTuple):
    sort: int
    member: int = HIDDEN  # that it counts, in a pile
    is_size: bool = False


class Observing:
    def __init__(self, tables: Tables) -> None:
        program = tables.program
        self.module, self.tables = RoutineModule(), tables
        self.code, self.e = self.module.code, ExpressionEmitter(self.module, program)
        self.cells = [Cell(NUMBERS if i == MOVE_COUNT else NO_SORT) for i in range(FIRST_CELL)]
        self.layout = self.e.storage.layout(tables.kept)
        code, storage = self.code, self.e.storage
        self._out, self._seat = (
            words_at(code, self.module.given("target")),
            self.module.given("seat"),
        )
        storage.restore(tables.kept, self.module.source_image())
        self.e.fitting.forget()
        for budget in program.budgets:
            storage.store(budget, 0, budget.high)
        for var in (program.winners, program.scores):
            self._copy(var, 0, var.size, self._add([Cell(NUMBERS)] * var.size))
        for variable in program.variables.values():
            self._variable(variable)
        code.end("ret void")
        code.place(FAULT)
        code.place(STOPPED)
        for i in code.count(FIRST_CELL, len(self.cells) - 1):
            self._out.store(code, i, HIDDEN)
        code.end("ret void")

    def _add(self, cells: list[Cell]) -> int:
        self.cells += cells
        return len(self.cells) - len(cells)

    def _cells(self, kind: t.Type) -> Iterator[Cell]:
        if isinstance(kind, t.Per):
            yield from [*self._cells(kind.of)] * t.width(kind.index)
        elif isinstance(kind, t.Scalar):
            yield Cell(self.tables.sort(kind))
        else:
            yield Cell(NUMBERS, is_size=True)
            sort = self.tables.sort(kind.of)
            if isinstance(kind, t.Pile):
                yield from (Cell(sort, value) for value in t.values(kind.of))
            else:
                yield from [Cell(sort)] * kind.capacity

    def _copy(self, var: Var, first: Value, count: int, to: Value, shows: Value = 1) -> None:
        code = self.code
        for i in code.count(0, count - 1) if count > 1 else [0]:
            value = self.e.storage.load(var, code.add(first, i))
            self._out.store(code, code.add(to, i), code.select(shows, value, HIDDEN))

    def _variable(self, variable: m.Variable) -> None:
        e, code, var = self.e, self.code, variable.var
        cells = [*self._cells(variable.type)]
        sizes = [i for i, cell in enumerate(cells) if cell.is_size]
        is_never_seen = isinstance(variable.visible, Const) and not variable.visible.value
        if not is_never_seen:
            to = self._add(cells)
            entry = variable.entry
            entries = entry.high - entry.low + 1 if entry in variable.visible.reads else 1
            for n in code.count(0, entries - 1):
                e.bound = {variable.viewer: self._seat, entry: code.add(n, entry.low)}
                first = code.mul(n, size := var.size // entries)
                self._copy(var, first, size, code.add(to, first), e.test(variable.visible))
        if sizes and not build.is_true(variable.visible):
            to = self._add([Cell(NUMBERS)] * len(sizes))
            for n in code.count(0, len(sizes) - 1):
                self._copy(var, self.module.look_up(sizes, n), 1, code.add(to, n))
