"""Writes a `Do`: statements inside an expression, and the undoing of what they change.

Only the variables that the statements write are saved: a few registers for a board in masks, and
one short copy for an array.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from typing import assert_never

from interpreter.native.llvm.code import Unsuitable, Value
from interpreter.native.rewriting import snapshots
from interpreter.native.writers import fills
from interpreter.native.writers.emitter import Emitter
from interpreter.native.writers.loops import UNPOLLED_STEPS, Loops
from interpreter.native.writers.storage import Masks
from interpreter.program import bodies, build
from interpreter.program.expressions import Clause, Const, Do, Expr, Var


def do(e: Emitter, node: Do) -> Value:
    if e.speculating:
        raise Unsuitable
    outer, written = e.bound, set(bodies.written(node.body))
    e.bound = {var: value for var, value in outer.items() if var not in written}
    undoings = [e.storage.save(var) for var in node.restores]
    _body(e, node.body, {}, snapshots.uses(node))
    result = e.value(node.result)
    for undo in undoings:
        undo()
    e.bound = outer
    return result


def _body(e: Emitter, body: bodies.Body, ends: dict[int, str], used: Counter[Var]) -> None:
    code, known = e.code, e.bound
    for step in snapshots.fused(body, used):
        e.bound = dict(known)
        match step:
            case bodies.Put(clauses, stores):
                _put(e, clauses, stores)
            case snapshots.ForEach(label, clauses, inner):
                whole = build.do(inner, build.ZERO, (), (Var("", "local", -1, 1, 0, 0),))
                nest, end = Loops(e, e.size(whole), whole.cost), code.name()
                for _ in nest.rows(clauses):
                    _body(e, inner, ends | {label: end}, used)
                code.join(end)
            case bodies.Guarded(test, inner):
                for _ in code.when(e.test(test)):
                    _body(e, inner, ends, used)
            case bodies.Part(label, inner, 0):
                _body(e, inner, ends | {label: (end := code.name())}, used)
                code.join(end)
            case bodies.Part(label, inner, passes):
                for end in code.repeat():
                    if passes > UNPOLLED_STEPS:
                        e.module.poll()
                    _body(e, inner, ends | {label: end}, used)
            case bodies.Exit(label):
                code.jump(ends[label])
            case _:
                assert_never(step)
    e.bound = known


def _put(e: Emitter, clauses: Sequence[Clause], stores: Sequence[tuple[Var, Expr, Expr]]) -> None:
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
                e.storage.store(var, e.value(index), e.value(value))
