"""Counts move sequences by a depth-first walk.

The flow has no call stack, so the walk keeps its own. Each level has a frame with the position, the
decision at which it stood, and how many of its moves have been tried. When a line ends, the deepest
frame that has a move left is put back, and the flow starts again at that decision. The moves of the
last level are counted without being played.
"""

from __future__ import annotations

from typing import NamedTuple

from interpreter.engine import State
from interpreter.limits import deep_recursion
from interpreter.native.llvm import jit
from interpreter.native.llvm.code import Value
from interpreter.native.llvm.module import FAULT, STOPPED, Module
from interpreter.native.writers import moves
from interpreter.native.writers.expressions import ExpressionEmitter
from interpreter.native.writers.flow import ENDED, TRUNCATED, Flow
from interpreter.native.writers.moves import CountedRows
from interpreter.native.writers.positions import Resumable
from interpreter.program import build
from interpreter.program import expressions as x
from interpreter.program import machine as m

BACK = "%back"


class Walk(NamedTuple):
    """`fault` leads to the first one met: for each move, its place among the legal ones."""

    counts: list[int]
    fault: list[int] | None = None


class Perft:
    """Walks `depth` levels from any position of the program, below one of its moves."""

    def __init__(self, program: m.Program, depth: int) -> None:
        self._positions = Resumable(program)
        self.program = program = self._positions.program
        self._decisions, self._kept = self._positions.decisions, self._positions.kept
        self.depth, self.module = depth, Module()
        self.code, self.e = self.module.code, ExpressionEmitter(self.module, program)
        self._frame_bytes = len(self.e.storage.image(self._kept, program.memory))
        self._frames = self.module.heap(depth * self._frame_bytes, 1)
        self._counts, self._stood_at, self._legal, self._tried = (
            self.module.heap(depth + 1) for _ in range(4)
        )
        self._earlier_moves, self._fault_level = self.module.heap(1), self.module.heap(1)
        self._level = self.code.slot()
        with deep_recursion():
            self._write()
        self._executable = jit.Executable(self.module)

    def _write(self) -> None:
        e, code = self.e, self.code
        flow = Flow(e, self.program, self)
        e.streams.seed(0, 0, 0)  # the flow takes a random number for each draw, and we ignore it
        code.set(self._level, 0)
        code.place(resume := code.name())
        level = code.get(self._level)
        played = code.add(self._earlier_moves.load(code), level)
        self._positions.resume(flow, self._frame(level), self._stood_at.load(code, level), played)
        flow.write()
        for label in (ENDED, TRUNCATED, BACK):
            code.place(label)
        level = code.get(self._level)
        self._tried.store(code, level, 0)
        code.leave(code.compare("sle", level, 1), STOPPED)
        code.set(self._level, level := code.sub(level, 1))
        untried = code.compare("slt", self._tried.load(code, level), self._legal.load(code, level))
        code.leave(untried, resume)
        code.jump(BACK)
        code.place(FAULT)
        self._fault_level.store(code, 0, code.get(self._level))
        code.place(STOPPED)
        code.end("ret void")

    def _frame(self, level: Value) -> str:
        return self._frames.address(self.code, self.code.mul(level, self._frame_bytes))

    def _next_move(self, decision: m.Ask | m.Draw, legal: Value) -> Value:
        code, level = self.code, self.code.get(self._level)
        tried = self._tried.load(code, level)
        for _ in code.when(code.negate(tried)):
            self._counts.bump(code, level, legal)
            code.leave(code.compare("eq", level, self.depth - 1), BACK)
            self._legal.store(code, level, legal)
            self._stood_at.store(code, level, self._decisions.index(decision))
            self.e.storage.keep(self._kept, self._frame(level))
        self._tried.bump(code, level)
        return tried

    # The `Driver`

    def lists(self, ask: m.Ask, seat: Value) -> Value:
        return 1

    def choose(self, ask: m.Ask, seat: Value, offers: list[CountedRows], total: Value) -> Value:
        return self._next_move(ask, total)

    def draw(self, draw: m.Draw) -> tuple[Value, CountedRows]:
        """A row for each outcome that can come up, whatever its weight."""
        outcomes = x.Range(draw.var, build.const(draw.var.low), build.const(draw.var.high))
        possible = x.Guard(build.binary("!=", draw.weight, build.ZERO))
        rows = moves.count_rows(self.e, (outcomes, possible), [draw.var])
        return 0, CountedRows(rows.number, lambda _: rows.enter(self._next_move(draw, rows.number)))

    def played(self, decision: m.Choice | m.Draw, values: list[Value]) -> None:
        self.code.bump(self._level)

    # Running it

    def walk(self, state: State, first: int) -> Walk:
        """Below the move with that place among the legal ones."""
        assert state.decision
        heap = self._executable.heap()
        image = self.e.storage.image(self._kept, state.memory)
        self._frames.within(heap).cast("B")[: len(image)] = image
        self._stood_at.within(heap)[0] = self._decisions.index(state.decision)
        self._earlier_moves.within(heap)[0] = state.length
        self._tried.within(heap)[0] = first
        self._executable.run(heap)
        # The position that we were given has listed its moves, so a fault lies deeper than 0.
        path = self._tried.within(heap)[: self._fault_level.within(heap)[0]]
        return Walk([*self._counts.within(heap)[1 : self.depth]], [n - 1 for n in path] or None)
