"""What a seat may know, as typed values. This is the one door through which it learns anything.

A value is read together with its type from `program.types`. A single value is the integer that
stores it, or None if the seat may not see it. A `per`, a pile and a list are tuples, and a pile or
list that the seat may not see is `FaceDown`.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from interpreter.engine.runner import Runner, Told
from interpreter.program import machine as ir
from interpreter.program import types as t
from interpreter.program.build import free
from interpreter.program.evaluator import Memory
from interpreter.program.expressions import Var

KEPT_ANSWERS = 512


@dataclass(frozen=True)
class FaceDown:
    """A pile or list of which only the size shows."""

    size: int


Value = int | None | FaceDown | tuple["Value", ...]


@dataclass(frozen=True)
class Observation:
    """All that one seat sees of a position. Seat None is an onlooker."""

    seat: int | None
    actor: int | None  # None for chance, and for another seat in a race
    racing: bool
    over: bool
    winners: list[int]
    scores: list[int]
    state: dict[str, Value]
    view: dict[str, Value]


class Heard(NamedTuple):
    """An event as it reached a seat, with None for each value that did not."""

    event: ir.Event
    values: tuple[int | None, ...]


def view_type(query: ir.Query) -> t.Type:
    """Of an entry of the `view` section. A list of capacity 0 has no fixed length."""
    return query.type if query.clauses is None else t.List(query.type, 0)


def _read(kind: t.Type, m: Memory, at: int, seen: list[bool]) -> Value:
    """The value stored from `at` on. `seen` has one entry, or one for each outermost index."""
    if isinstance(kind, t.Per):
        if len(seen) == 1:
            seen = seen * t.width(kind.index)
        if isinstance(kind.of, t.Scalar):  # the usual case, and a board has many
            return tuple([int(m[cell]) if shows else None for cell, shows in enumerate(seen, at)])
        size = t.cells(kind.of)
        return tuple([_read(kind.of, m, at + i * size, [shows]) for i, shows in enumerate(seen)])
    if not all(seen):
        return None if isinstance(kind, t.Scalar) else FaceDown(m[at])
    if isinstance(kind, t.Pile):
        held = zip(t.values(kind.of), m[at + 1 : at + t.cells(kind)], strict=True)
        return tuple([value for value, copies in held for _ in range(copies)])
    if isinstance(kind, t.List):
        return tuple(map(int, m[at + 1 : at + 1 + m[at]]))
    return int(m[at])


def variables(runner: Runner, m: Memory, seat: int | None) -> dict[str, Value]:
    return {name: variable(runner, m, seat, v) for name, v in runner.program.variables.items()}


def variable(runner: Runner, m: Memory, seat: int | None, declared: ir.Variable) -> Value:
    """An onlooker sees what every seat sees."""
    visible, entry, seen = runner.evaluator.value(declared.visible), declared.entry, []
    entries = range(entry.low, entry.high + 1) if entry in declared.visible.reads else [0]
    for m[entry.offset] in entries:
        by_all = True
        for m[declared.viewer.offset] in range(runner.program.players) if seat is None else [seat]:
            by_all = by_all and bool(visible(m))
        seen.append(by_all)
    return _read(declared.type, m, declared.var.offset, seen)


def everything(program: ir.Program, m: Memory) -> dict[str, Value]:
    """Every variable, secret or not. This is for the author, and never for a seat."""
    return {name: _read(v.type, m, v.var.offset, [True]) for name, v in program.variables.items()}


def of_layout(program: ir.Program, layout: Mapping[tuple[Var, int], int]) -> dict[str, Value]:
    """The variables that a layout of the setup constraints sets, secret or not."""
    memory = program.memory.copy()
    for (var, index), value in layout.items():
        memory[var.offset + index] = value
    values = everything(program, memory)
    return {name: values[name] for name, v in program.variables.items() if (v.var, 0) in layout}


def answer(runner: Runner, m: Memory, query: ir.Query) -> int | tuple[int, ...]:
    value = runner.evaluator.value(query.value)
    if query.clauses is None:
        return int(value(m))
    return tuple([int(value(m)) for _ in runner.evaluator.rows(query.clauses)(m)])


def derived(runner: Runner, m: Memory, seat: int | None) -> dict[str, Value]:
    """The `view` section. An onlooker gets the entries that do not depend on `player`."""
    program = runner.program
    m[program.viewer.offset] = seat or 0
    found: dict[str, Value] = {}
    for name, query in program.views.items():
        if name not in runner.answers:
            runner.answers[name] = tuple(free(query.clauses or (), query.value)), {}
        reads, known = runner.answers[name]
        if seat is None and program.viewer in reads:
            continue
        # A view is asked for far more often than what it reads changes. `fits` reads more than
        # it names, so what rests on that is not kept.
        key = tuple(cell for var in reads for cell in m[var.offset : var.offset + var.size])
        if len(known) > KEPT_ANSWERS or any(var in program.layouts.placed for var in reads):
            known.clear()
        if not isinstance(value := known.get(key), int | tuple):
            value = known[key] = answer(runner, m, query)
        found[name] = value
    return found


def heard(told: Iterable[Told], seat: int | None) -> list[Heard]:
    """The events that reach a seat."""
    found = []
    for event, values, hears in told:
        if hears[-1 if seat is None else seat]:
            pairs, own = zip(event.fields, values, strict=True), values[:1] == (seat,)
            seen = [None if field.private and not own else int(value) for field, value in pairs]
            found.append(Heard(event, tuple(seen)))
    return found
