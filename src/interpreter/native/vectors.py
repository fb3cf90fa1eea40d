"""Writes the vectors of `engine.vectors` in machine code, straight from the position."""

from __future__ import annotations

import struct
import threading
from dataclasses import replace

from interpreter.engine import State
from interpreter.engine.vectors import Layout, length
from interpreter.limits import deep_recursion
from interpreter.native import jit
from interpreter.native.code import Value
from interpreter.native.desks import Desk
from interpreter.native.emitter import Emitter
from interpreter.native.expressions import ExpressionEmitter
from interpreter.native.loops import Loops
from interpreter.native.module import FAULT, STOPPED, Array, Module
from interpreter.native.state import NativeState, Stepper
from interpreter.program import types as t
from interpreter.program.expressions import Var
from interpreter.program.machine import Program, Query, Variable

_SEATS = struct.Struct("2q")


def store_float(e: Emitter, floats: Array, index: Value, value: Value) -> None:
    number = e.code.pure(f"sitofp i64 {value} to float")
    e.code.do(f"store float {number}, ptr {floats.address(e.code, index)}")


class VectorWriter:
    """Writes the code that fills `vector`, whose cells are 32-bit floats."""

    def __init__(self, e: Emitter, program: Program, vector: Array) -> None:
        self.e, self.code, self.program, self.vector = e, e.code, program, vector

    def write(self, layout: Layout, seat: Value, actor: Value) -> None:
        self.vector.clear(self.code)
        for at, (source, kind, secret) in layout.parts:
            self.e.bound = {}
            if isinstance(source, Variable):
                self._variable(at, source, secret, seat)
            elif isinstance(source, Query):
                self.e.bound[self.program.viewer] = seat
                self._query(at, source, kind)
            else:
                self._single(at, t.Maybe(self.program.player), seat if source == "seat" else actor)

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
            return e.test(variable.visible) if secret else 1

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

    def _query(self, at: int, query: Query, kind: t.Type) -> None:
        e, code = self.e, self.code
        if query.clauses is None:
            self._single(at, query.type, e.value(query.value))
            return
        rows = code.slot(0)
        for _ in Loops(e, query.value.size + 9, query.value.cost).rows(query.clauses):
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
