"""Machine code that plays one move in each of many games, and writes what their next movers see.

Each game is a *row* of words: the `HEADER`, an image of the position, and a bit for each action
that is legal. A step reads one array of rows and writes another, so that a step which is refused
halfway has changed nothing. Chance is drawn on the way, and a game that ends is followed by the one
whose number is `size` higher.
"""

from __future__ import annotations

import ctypes
import struct
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from interpreter.engine.actions import Actions
from interpreter.engine.vectors import Layout
from interpreter.limits import BATCH_STARTS, deep_recursion
from interpreter.native.llvm import jit
from interpreter.native.llvm.code import Value, signed
from interpreter.native.llvm.desks import Desk
from interpreter.native.llvm.module import FAULT, STOPPED, Array, Module
from interpreter.native.vectors import VectorWriter, store_float
from interpreter.native.writers import chance, images
from interpreter.native.writers.expressions import ExpressionEmitter
from interpreter.native.writers.flow import ENDED, TRUNCATED, Flow
from interpreter.native.writers.moves import CountedRows
from interpreter.native.writers.positions import Resumable
from interpreter.program import machine as m
from interpreter.program import streams
from interpreter.program import types as t
from interpreter.program.evaluator import Memory
from interpreter.program.expressions import Expr, Site, Var

AT, LENGTH, GAME, STREAM, HEADER = range(5)  # its ask, moves so far, number and chance stream
# The request. All but two are the addresses of arrays, of which the last three must hold zeros.
SIZE, SEED, BEFORE, ACTIONS, AFTER, VECTORS, MASKS, ACTORS, REWARDS, DONE, CUT, REQUEST = range(12)
FINE, ILLEGAL, FAULTED, MOVELESS = range(4)
START, STANDING, NO_MOVE, NO_GAME = "%start", "%standing", "%illegal", "%moveless"
_REQUEST, _REPORT = struct.Struct(f"{REQUEST}q"), struct.Struct("4q")


class Refusal(NamedTuple):
    """A step broke off at this row: for its action, for a fault, or else for lack of a game."""

    row: int
    is_illegal: bool
    fault: tuple[Site, int] | None  # with the value at fault


class _Writer(Flow):
    """Writes the code into `module`. It is its own `Driver`."""

    shows_positions = True

    def __init__(
        self, program: m.Program, actions: Actions, layout: Layout, rewards: Sequence[Expr]
    ) -> None:
        counters = [var for var in program.vars if var.role == "counter"]
        self.kept = [*Resumable(program).kept, *counters]
        self.module, program = Module(), replace(program, bots=[])
        super().__init__(ExpressionEmitter(self.module, program), program, self)
        self._actions, self._layout, self._rewards = actions, layout, rewards
        exits = (block.exit for block in program.blocks)
        self._asks = {jump: at for at, jump in enumerate(exits) if isinstance(jump, m.Ask)}
        self._image = self.e.storage.image(self.kept, program.memory)
        self._legal = HEADER + len(self._image) // 8  # where the bits start
        self.words = self._legal + -(-actions.count // 64)
        self.request = self.module.heap(REQUEST)
        self.report = self.module.heap(4)
        self._game, self._starts, self._seat = (self.code.slot() for _ in range(3))
        self._write()

    def _row_of(self, argument: int, row: Value, size: int, width: int) -> Array:
        """One row of the array whose address is in the request."""
        code = self.code
        start = code.fresh(f"inttoptr i64 {self.request.load(code, argument)} to ptr")
        offset = code.mul(row, size * width)
        return Array(code.fresh(f"getelementptr i8, ptr {start}, i64 {offset}"), size, width)

    def _bits(self, row: Array) -> Array:
        return Array(row.address(self.code, self._legal), self.words - self._legal, 8)

    def _write(self) -> None:
        code, program, request = self.code, self.program, self.request
        size = request.load(code, SIZE)
        index = code.slot(0)
        for row in code.count(0, code.sub(size, 1)):
            code.set(index, row)
            self._after = self._row_of(AFTER, row, self.words, 8)
            self._bits(self._after).clear(code)
            code.set(self._game, row)
            code.set(self._starts, 0)
            code.leave(code.negate(request.load(code, BEFORE)), START)
            self._enter(self._row_of(BEFORE, row, self.words, 8), self._row_of(ACTIONS, row, 1, 8))
            self._start()
            self.write()
            self._end(row, size)
            code.place(STANDING)
            self._keep()
            self._row_of(ACTORS, row, 1, 8).store(code, 0, seat := code.get(self._seat))
            vector = self._row_of(VECTORS, row, self._layout.length, 4)
            VectorWriter(self.e, program, vector).write(self._layout, seat, seat)
            self._spell_out(self._row_of(MASKS, row, self._actions.count, 1))
        endings = {STOPPED: FINE, NO_MOVE: ILLEGAL, FAULT: FAULTED, NO_GAME: MOVELESS}
        for label, why in endings.items():
            code.place(label)
            details = map(code.get, (index, self.module.site, self.module.culprit))
            for i, value in enumerate((why, *details)):
                self.report.store(code, i, value)
            code.end("ret void")

    def _restore(self, image: str, moves: Value) -> None:
        self.e.storage.restore(self.kept, image)
        self.e.fitting.forget()
        self.refill()
        self.code.set(self.moves, moves)
        self._known = {}

    def _start(self) -> None:
        code = self.code
        code.place(START)
        code.leave(code.compare("eq", code.bump(self._starts), BATCH_STARTS), NO_GAME, rarely=True)
        self._restore(self.module.constant(self._image), 0)
        seed = self.request.load(code, SEED)
        self.e.streams.seed(seed, code.get(self._game), streams.CHANCE_STREAM)
        code.jump(self.label(0))

    def _enter(self, before: Array, actions: Array) -> None:
        """Goes on from the row's position with its action, if that is legal."""
        code, number = self.code, actions.load(self.code)
        code.leave(code.compare("ult", self._actions.count - 1, number), NO_MOVE, rarely=True)
        word = self._bits(before).load(code, code.shift(number, -6))
        code.leave(code.negate(code.bit(word, number)), NO_MOVE, rarely=True)
        code.set(self._game, before.load(code, GAME))
        self.e.streams.states.store(code, streams.CHANCE_STREAM, before.load(code, STREAM))
        self._restore(before.address(code, HEADER), code.add(before.load(code, LENGTH), 1))
        labels = {at: code.name() for at in self._asks.values()}
        code.switch(before.load(code, AT), {**labels, -1: NO_MOVE})
        for ask, at in self._asks.items():
            code.place(labels[at])
            for choice in ask.choices:
                numbers, kinds = self._actions.blocks[choice.action.name]
                rest = code.sub(number, numbers.start)
                for _ in code.when(code.compare("ult", rest, len(numbers))):
                    self._known = {}
                    for argument, kind in zip(choice.arguments[::-1], kinds[::-1], strict=True):
                        digit = code.op("urem", rest, t.width(kind))
                        self.assign(argument.var, code.add(digit, kind.low))
                        rest = code.op("udiv", rest, t.width(kind))
                    code.jump(self.label(choice.target))
            code.jump(NO_MOVE)

    def _end(self, row: Value, size: Value) -> None:
        """Reports the game, unless it started in this very step, and goes on to the next."""
        e, code = self.e, self.code
        for label in (ENDED, TRUNCATED):
            code.place(label)
            for _ in code.when(code.negate(code.get(self._starts))):
                self._row_of(DONE, row, 1, 1).store(code, 0, 1)
                if label == TRUNCATED:
                    self._row_of(CUT, row, 1, 1).store(code, 0, 1)
                else:
                    e.bound, rewards = {}, self._row_of(REWARDS, row, len(self._rewards), 4)
                    for seat, reward in enumerate(self._rewards):
                        store_float(e, rewards, seat, e.value(reward))
            code.bump(self._game, size)
            code.jump(START)

    def _keep(self) -> None:
        code, after = self.code, self._after
        after.store(code, LENGTH, code.get(self.moves))
        after.store(code, GAME, code.get(self._game))
        after.store(code, STREAM, self.e.streams.states.load(code, streams.CHANCE_STREAM))
        self.e.storage.keep(self.kept, after.address(code, HEADER))

    def _spell_out(self, mask: Array) -> None:
        """A byte for each of the row's bits. The caller may change these, and never the bits."""
        code, bits = self.code, self._bits(self._after)

        def spell(first: Value, held: Value, count: int) -> None:
            held = held if count == 64 else code.pure(f"trunc i64 {held} to i{count}")
            flags = code.pure(f"bitcast i{count} {held} to <{count} x i1>")
            entries = code.pure(f"zext <{count} x i1> {flags} to <{count} x i8>")
            code.do(f"store <{count} x i8> {entries}, ptr {mask.address(code, first)}, align 1")

        whole, rest = divmod(mask.size, 64)
        for word in code.count(0, whole - 1):
            spell(code.mul(word, 64), bits.load(code, word), 64)
        # Without AVX-512, LLVM aborts on such a vector unless its length is a power of two.
        for count in (32, 16, 8, 4, 2, 1):
            if rest & count:
                done = rest & -2 * count
                spell(64 * whole + done, code.down(bits.load(code, whole), done), count)

    def _play(self, decision: m.Choice | m.Draw, variables: list[Var]) -> None:
        if isinstance(decision, m.Draw):
            super()._play(decision, variables)
        else:
            self.code.end("unreachable")  # the next step will, by `_enter`

    def _mark(self, choice: m.Choice, rows: CountedRows) -> None:
        """Sets the bits of a choice's moves, of which there is at least one."""
        code, bits = self.code, self._bits(self._after)
        numbers, kinds = self._actions.blocks[choice.action.name]
        variables = [argument.var for argument in choice.arguments]
        if (mask := rows.mask) and variables == [mask.var] and mask.origin >= kinds[0].low:
            first, shift = divmod(numbers.start + mask.origin - kinds[0].low, 64)
            words = self.module.array(mask.m.words)
            mask.m.store(words.pointer, mask.m.get(mask.slot))
            for i in range(words.size):
                for word, by in ((first + i, shift), (first + i + 1, shift - 64)):
                    if word < bits.size:
                        more = code.shift(words.load(code, i), by)
                        bits.store(code, word, code.either(bits.load(code, word), more))
            return
        for k in code.count(0, code.sub(rows.number, 1)):
            self._rebind()
            rows.enter(k)
            index: Value = 0
            for var, kind in zip(variables, kinds, strict=True):
                digit = code.sub(self.e.bound[var], kind.low)
                index = code.add(code.mul(index, t.width(kind)), digit)
            bits.mark(code, code.add(index, numbers.start), 1)

    # The `Driver`

    def lists(self, ask: m.Ask, seat: Value) -> Value:
        return 1

    def choose(self, ask: m.Ask, seat: Value, offers: list[CountedRows], total: Value) -> Value:
        code = self.code
        for choice, rows in zip(ask.choices, offers, strict=True):
            for _ in code.when(rows.number):
                self._mark(choice, rows)
        self._after.store(code, AT, self._asks[ask])
        code.set(self._seat, seat)
        code.jump(STANDING)
        return 0

    def draw(self, draw: m.Draw) -> tuple[Value, CountedRows]:
        return streams.CHANCE_STREAM, chance.weigh(self.e, draw)

    def played(self, decision: m.Choice | m.Draw, values: list[Value]) -> None:
        pass


class BatchStep:
    """The code for one game and one kind of reward, which gives an expression for each seat."""

    def __init__(
        self, program: m.Program, actions: Actions, layout: Layout, rewards: Sequence[Expr]
    ) -> None:
        with deep_recursion():
            writer = _Writer(program, actions, layout, rewards)
        self.words = writer.words  # in a row
        self._program, self._layout = program, writer.e.storage.layout(writer.kept)
        self._request, self._report = writer.request, writer.report
        self._sites, self._registers = writer.module.sites, writer.code.names
        self._executable = jit.Executable(writer.module)

    def desk(self) -> Desk:
        return Desk(self._executable, self._registers, self._program.limits)

    def run(
        self, desk: Desk, size: int, seed: int, arrays: Sequence[Any], long: bool
    ) -> Refusal | None:
        """Takes NumPy arrays in the order of the request. The first two are None at the start."""
        mixed = signed(streams.mix((seed + streams.GAMMA) & streams.MASK))
        addresses = (0 if each is None else _address(each) for each in arrays)
        heap = desk.run(self._request, _REQUEST.pack(size, mixed, *addresses), arrays, long)
        why, row, site, culprit = _REPORT.unpack_from(heap, self._report.offset)
        if why == FINE:
            return None
        return Refusal(
            row, why == ILLEGAL, (self._sites[site], culprit) if why == FAULTED else None
        )

    def position(self, row: bytes) -> tuple[int, Memory]:
        """The block that a row stands at, and its memory for the reference engine."""
        memory = self._program.memory.copy()
        images.unpack(self._layout, row[8 * HEADER :], memory)
        return memoryview(row).cast("q")[AT], memory


def _address(array: Any) -> int:
    return ctypes.addressof(ctypes.c_char.from_buffer(array))
