"""Writes a `Do`: statements inside an expression, and the undoing of what they change.

Only the variables that the statements write are saved: a few registers for a board in masks, and
one short copy for an array.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from typing import assert_never

from interpreter.native.llvm.code import Unsuitable, Value
from interpreter.native.llvm.module import Array, width_for
from interpreter.native.rewriting import snapshots
from interpreter.native.writers import fills, memos, searches
from interpreter.native.writers.emitter import Emitter
from interpreter.native.writers.loops import UNPOLLED_STEPS, Loops
from interpreter.native.writers.storage import Masks
from interpreter.program import bodies, build
from interpreter.program.expressions import Clause, Const, Do, Expr, Var

COPIED_BYTES = 128
MOST_LOGGED = 4096


class _Log:
    """The cells of an array that are stored to, and what they held."""

    def __init__(self, e: Emitter, array: Array, room: int) -> None:
        self.code, self.array, self.length = e.code, array, e.code.slot(0)
        self.cells = e.module.array(room, width_for(0, array.size))
        self.held = e.module.array(room, array.width)

    def note(self, cell: Value) -> None:
        self.cells.store(self.code, at := self.code.bump(self.length), cell)
        self.held.store(self.code, at, self.array.load(self.code, cell))

    def undo(self) -> None:
        code, length = self.code, self.code.get(self.length)
        for back in code.count(1, length):
            at = code.sub(length, back)
            self.array.store(code, self.cells.load(code, at), self.held.load(code, at))


def _log(e: Emitter, var: Var, body: bodies.Body) -> _Log | None:
    array, room = e.storage.place(var), _stores(body, var)
    if isinstance(array, Array) and array.size * array.width > COPIED_BYTES and room <= MOST_LOGGED:
        return _Log(e, array, room)
    return None


def _stores(body: bodies.Body, var: Var) -> int:
    """How many it makes in the variable, at most."""
    total = 0
    for step in body:
        match step:
            case bodies.Put(clauses, stores):
                total += build.extent(clauses)[0] * sum(each is var for each, _, _ in stores)
            case bodies.Guarded(_, inner):
                total += _stores(inner, var)
            case bodies.Part(_, inner, passes):
                total += max(passes, 1) * _stores(inner, var)
    return total


def do(e: Emitter, node: Do) -> Value:
    if e.speculating:
        raise Unsuitable
    return memos.remembered(e, node, lambda: _do(e, node))


def _do(e: Emitter, node: Do) -> Value:
    outer, written = e.bound, set(bodies.written(node.body))
    e.bound = {var: value for var, value in outer.items() if var not in written}
    logs = {var: log for var in node.restores if (log := _log(e, var, node.body))}
    undoings = [e.storage.save(var, cells=var not in logs) for var in node.restores]
    _body(e, node.body, {}, snapshots.uses(node), logs)
    result = e.value(node.result)
    undoings += [log.undo for log in logs.values()]
    for undo in undoings:
        undo()
    e.bound = outer
    return result


def _body(
    e: Emitter, body: bodies.Body, ends: dict[int, str], used: Counter[Var], logs: dict[Var, _Log]
) -> None:
    code, known = e.code, e.bound
    for step in snapshots.fused(body, used):
        e.bound = dict(known)
        match step:
            case bodies.Put(clauses, stores):
                _put(e, clauses, stores, logs)
            case snapshots.ForEach(label, clauses, inner):
                whole = build.do(inner, build.ZERO, (), (Var("", "local", -1, 1, 0, 0),))
                nest, end = Loops(e, e.size(whole), whole.cost), code.name()
                for _ in nest.rows(clauses):
                    _body(e, inner, ends | {label: end}, used, logs)
                code.join(end)
            case bodies.Guarded(test, inner):
                for _ in code.when(e.test(test)):
                    _body(e, inner, ends, used, logs)
            case bodies.Part(shortcut=shortcut) if shortcut:
                e.storage.store(shortcut.var, 0, searches.taken(e, shortcut))
            case bodies.Part(label, inner, 0):
                _body(e, inner, ends | {label: (end := code.name())}, used, logs)
                code.join(end)
            case bodies.Part(label, inner, passes):
                for end in code.repeat():
                    if passes > UNPOLLED_STEPS:
                        e.module.poll()
                    _body(e, inner, ends | {label: end}, used, logs)
            case bodies.Exit(label):
                code.jump(ends[label])
            case _:
                assert_never(step)
    e.bound = known


def _put(
    e: Emitter,
    clauses: Sequence[Clause],
    stores: Sequence[tuple[Var, Expr, Expr]],
    logs: dict[Var, _Log],
) -> None:
    read = build.free(clauses, *(part for _, *parts in stores for part in parts))
    match stores:
        case [(var, index, Const(number))] if clauses and var not in read:
            if isinstance(place := e.storage.place(var), Masks):
                e.storage.fill(
                    place, e.members(clauses, index, 0, e.storage.mask_code(var)), number
                )
                return
    size = sum(3 + e.size(index) + e.size(value) for _, index, value in stores)
    cost = sum(index.cost + value.cost for _, index, value in stores)
    with fills.storing(e, clauses, stores):
        for _ in Loops(e, size, cost).rows(clauses):
            for var, index, value in stores:
                cell, new = e.value(index), e.value(value)
                if var in logs:
                    logs[var].note(cell)
                e.storage.store(var, cell, new)
