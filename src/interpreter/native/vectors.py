"""Writes the vectors of `engine.vectors` in machine code, straight from the position."""

from __future__ import annotations

import struct
import threading
from dataclasses import replace
from itertools import groupby

from interpreter.engine import State
from interpreter.engine.vectors import Layout, Part, length
from interpreter.limits import deep_recursion
from interpreter.native.llvm import jit
from interpreter.native.llvm.code import Value
from interpreter.native.llvm.desks import Desk
from interpreter.native.llvm.module import FAULT, STOPPED, VECTOR, Array, Module
from interpreter.native.state import NativeState, Stepper
from interpreter.native.writers.emitter import Emitter
from interpreter.native.writers.expressions import ExpressionEmitter
from interpreter.native.writers.loops import Loops
from interpreter.native.writers.storage import Masks
from interpreter.program import types as t
from interpreter.program.expressions import Var
from interpreter.program.machine import Program, Query, Variable

BOARD_ITEMS = 8  # with more, it is quicker to find the place of each 1
_BYTES = f"<{VECTOR} x i8>"
_SEATS = struct.Struct("2q")


def store_float(e: Emitter, floats: Array, index: Value, value: Value) -> None:
    number = e.code.pure(f"sitofp i64 {value} to float")
    e.code.do(f"store float {number}, ptr {floats.address(e.code, index)}")


def _is_board(part: Part) -> bool:
    """Whether it is an open variable with many cells, each of which holds one of a few items."""
    if part.secret or not isinstance(part.source, Variable):
        return False
    var, cell = part.source.var, t.innermost(part.kind)
    if not isinstance(cell, t.Scalar) or not isinstance(t.plain(cell), t.Items):
        return False
    return var.size > 1 and var.high - var.low + 1 == length(cell) <= BOARD_ITEMS


class VectorWriter:
    """Writes the code that fills `vector`, whose cells are 32-bit floats."""

    def __init__(self, e: Emitter, program: Program, vector: Array) -> None:
        self.e, self.code, self.program, self.vector = e, e.code, program, vector

    def write(self, layout: Layout, seat: Value, actor: Value) -> None:
        for is_board, run in groupby(layout.parts, lambda each: _is_board(each[1])):
            parts = [*run]
            if not is_board:  # a board fills all its entries, and clearing first triples the time
                entries = sum(length(part.kind, part.secret) for _, part in parts)
                Array(self.vector.address(self.code, parts[0][0]), entries, 4).clear(self.code)
            for at, (source, kind, secret) in parts:
                self.e.bound = {}
                if isinstance(source, Variable) and is_board:
                    self._board(at, source.var)
                elif isinstance(source, Variable):
                    self._variable(at, source, secret, seat)
                elif isinstance(source, Query):
                    self.e.bound[self.program.viewer] = seat
                    self._query(at, source, kind)
                else:
                    named = seat if source == "seat" else actor
                    self._single(at, t.Maybe(self.program.player), named)

    def _set(self, at: Value, value: Value = 1) -> None:
        store_float(self.e, self.vector, at, value)

    def _single(self, at: Value, kind: t.Scalar, value: Value) -> None:
        code, optional = self.code, isinstance(kind, t.Maybe)
        if isinstance(t.plain(kind), t.Items):
            self._set(code.add(at, int(optional), value))
        elif optional:
            is_none = code.compare("eq", value, kind.none)
            self._set(code.add(at, is_none), code.select(is_none, 1, value))
        else:
            self._set(at, value)

    def _variable(self, at: int, variable: Variable, secret: bool, seat: Value) -> None:
        e, code, kind = self.e, self.code, variable.type

        def shows(entry: Value) -> Value:
            e.bound = {variable.viewer: seat, variable.entry: code.add(entry, variable.entry.low)}
            return e.test(e.simple.value(variable.visible)) if secret else 1

        if not isinstance(kind, t.Per) or variable.entry not in variable.visible.reads:
            self._stored(at, kind, secret, variable.var, 0, shows(0))
            return
        for i in code.count(0, t.width(kind.index) - 1):
            start = code.add(at, code.mul(i, length(kind.of, secret)))
            cell = code.mul(i, t.cells(kind.of))
            self._stored(start, kind.of, secret, variable.var, cell, shows(i))

    def _stored(
        self, at: Value, kind: t.Type, secret: bool, var: Var, cell: Value, shows: Value
    ) -> None:
        """The value that lies in the variable from that cell on."""
        code, load = self.code, self.e.storage.load
        if isinstance(kind, t.Per):
            for i in code.count(0, t.width(kind.index) - 1):
                start = code.add(at, code.mul(i, length(kind.of, secret)))
                inner = code.add(cell, code.mul(i, t.cells(kind.of)))
                self._stored(start, kind.of, secret, var, inner, shows)
            return
        if secret:
            flag = length(kind) if isinstance(kind, t.Scalar) else 1
            self._set(code.add(at, flag), code.negate(shows))
        first = load(var, cell)
        if isinstance(kind, t.Scalar):
            for _ in code.when(shows):
                self._single(at, kind, first)
            return
        self._set(at, first)
        start = code.add(at, 1 + secret)
        for _ in code.when(shows):
            last = t.width(kind.of) - 1 if isinstance(kind, t.Pile) else code.sub(first, 1)
            for i in code.count(0, last):
                held = load(var, code.add(cell, i, 1))
                if isinstance(kind, t.Pile):
                    self._set(code.add(start, i), held)
                else:
                    self._single(code.add(start, code.mul(i, length(kind.of))), kind.of, held)

    def _board(self, at: int, var: Var) -> None:
        """Several cells at a time: each is repeated once for each item, and compared with it."""
        code, place, items = self.code, self.e.storage.place(var), [*range(var.low, var.high + 1)]
        assert not isinstance(place, str)

        def some(first: Value, count: int) -> None:
            entries = count * len(items)
            cells, wide = self._bytes(var, place, first), f"<{entries} x i8>"
            order = ", ".join(f"i32 {i // len(items)}" for i in range(entries))
            repeated = code.pure(
                f"shufflevector {_BYTES} {cells}, {_BYTES} poison, <{entries} x i32> <{order}>"
            )
            wanted = ", ".join(f"i8 {item}" for item in items * count)
            flags = code.pure(f"icmp eq {wide} {repeated}, <{wanted}>")
            floats = code.pure(f"uitofp <{entries} x i1> {flags} to <{entries} x float>")
            address = self.vector.address(code, code.add(at, code.mul(first, len(items))))
            code.do(f"store <{entries} x float> {floats}, ptr {address}, align 4")

        whole, rest = divmod(var.size, VECTOR)
        for i in code.count(0, whole - 1):
            some(code.mul(i, VECTOR), VECTOR)
        if rest:
            some(whole * VECTOR, rest)

    def _bytes(self, var: Var, place: Masks | Array, first: Value) -> str:
        """The values of the cells from that one on."""
        code = self.code
        if isinstance(place, Array):
            return code.fresh(f"load {_BYTES}, ptr {place.address(code, first)}, align 1")
        cells = f"splat (i8 {var.low})"
        for value, slot in place.slots.items():
            bits = code.pure(f"trunc i64 {code.down(code.get(slot), first)} to i{VECTOR}")
            flags = code.pure(f"bitcast i{VECTOR} {bits} to <{VECTOR} x i1>")
            cells = code.pure(
                f"select <{VECTOR} x i1> {flags}, {_BYTES} splat (i8 {value}), {_BYTES} {cells}"
            )
        return cells

    def _query(self, at: int, query: Query, kind: t.Type) -> None:
        e, code = self.e, self.code
        if query.clauses is None:
            self._single(at, query.type, e.value(e.simple.value(query.value)))
            return
        rows = code.slot(0)
        for _ in Loops(e, query.value.size + 9, query.value.cost).rows(
            e.simple.rows(query.clauses)
        ):
            value, row = e.value(query.value), code.bump(rows)
            if isinstance(kind, t.Pile):
                address = self.vector.address(code, code.add(at + 1, value))
                copies = code.fresh(f"fadd float 1.0, {code.fresh(f'load float, ptr {address}')}")
                code.do(f"store float {copies}, ptr {address}")
            else:
                self._single(code.add(at + 1, code.mul(row, length(query.type))), query.type, value)
        self._set(at, code.get(rows))


class Viewer:
    """Writes vectors for native states. Any number of threads may use it."""

    def __init__(self, stepper: Stepper, layout: Layout) -> None:
        module, program, self._layout = Module(), stepper.runner.program, layout
        code, e = module.code, ExpressionEmitter(module, replace(program, bots=[]))
        kept = [*stepper.places]
        assert e.storage.layout(kept) == stepper.layout
        request = module.heap(2 + len(e.storage.image(kept, program.memory)) // 8)
        vector, written = module.heap(layout.length, 4), module.heap(1, 1)
        with deep_recursion():
            written.store(code, 0, 0)
            e.storage.restore(kept, request.address(code, 2))
            e.fitting.forget()
            seat, actor = (request.load(code, i) for i in range(2))
            VectorWriter(e, program, vector).write(layout, seat, actor)
            written.store(code, 0, 1)
        for label in (FAULT, STOPPED):
            code.place(label)
        code.end("ret void")
        self._desk = Desk(jit.Executable(module), code.names, program.limits)
        self._request, self._written = request, written.offset
        self._vector = slice(vector.offset, vector.offset + 4 * layout.length)
        self._lock = threading.Lock()

    def floats(self, state: State, seat: int) -> bytearray | None:
        """The vector's bytes, unless a rule faulted on the way."""
        assert isinstance(state, NativeState)
        request = _SEATS.pack(seat, self._layout.actor(state, seat)) + state.image
        with self._lock:
            heap = self._desk.run(self._request, request)
            return bytearray(heap[self._vector]) if heap[self._written] else None
