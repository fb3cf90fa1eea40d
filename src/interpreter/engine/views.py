"""What a seat may know, as JSON-ready data.

An item is its name, and a seat its number from 0. `per Player` gives a list, any other `per` an
object, and a pile or list a list. A hidden value is `"?"`, and a hidden pile or list `{"?": size}`.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from interpreter.engine.runner import Runner, Told
from interpreter.program import machine as ir
from interpreter.program import types as t
from interpreter.program.build import free
from interpreter.program.meaning import Memory
from interpreter.wording import Words

HIDDEN = "?"
KEPT_ANSWERS = 512


def scalar(program: ir.Program, kind: t.Scalar, value: int) -> Any:
    plain = t.plain(kind)
    if isinstance(kind, t.Maybe) and value == kind.none:
        return None
    if isinstance(plain, t.Bool):
        return bool(value)
    return (
        int(value) if isinstance(plain, t.Number) or plain is program.player else kind.show(value)
    )


def decode(program: ir.Program, kind: t.Type, m: Memory, at: int, seen: Iterable[bool]) -> Any:
    """The value stored from `at` on. `seen` has an entry for each outermost index."""
    if isinstance(kind, t.Per):
        size, seen = t.cells(kind.of), list(seen)
        seen *= t.width(kind.index) if len(seen) == 1 else 1
        if isinstance(of := kind.of, t.Scalar):  # the usual case, and a board has many
            entries = [scalar(program, of, m[at + i]) if s else HIDDEN for i, s in enumerate(seen)]
        else:
            entries = [decode(program, of, m, at + i * size, [s]) for i, s in enumerate(seen)]
        if kind.index is program.player:
            return entries
        return dict(zip(map(kind.index.show, t.values(kind.index)), entries, strict=True))
    if not all(seen):
        return HIDDEN if isinstance(kind, t.Scalar) else {HIDDEN: m[at]}
    if isinstance(kind, t.Pile):
        held = zip(t.values(kind.of), m[at + 1 : at + t.cells(kind)], strict=True)
        return [scalar(program, kind.of, value) for value, copies in held for _ in range(copies)]
    if isinstance(kind, t.List):
        return [scalar(program, kind.of, value) for value in m[at + 1 : at + 1 + m[at]]]
    return scalar(program, kind, m[at])


def variables(runner: Runner, m: Memory, seat: int | None) -> dict[str, Any]:
    """An onlooker sees what every seat sees."""
    program, found = runner.program, {}
    for name, variable in program.variables.items():
        visible, seen = runner.meaning.value(variable.visible), []
        entries = range(variable.entry.low, variable.entry.high + 1)
        for m[variable.entry.offset] in (
            entries if variable.entry in variable.visible.reads else [0]
        ):
            by_all = True
            for m[variable.viewer.offset] in range(program.players) if seat is None else [seat]:
                by_all = by_all and bool(visible(m))
            seen.append(by_all)
        found[name] = decode(program, variable.type, m, variable.var.offset, seen)
    return found


def everything(program: ir.Program, m: Memory) -> dict[str, Any]:
    """Every variable, secret or not. This is for the author, and never for a seat."""
    declared = program.variables.items()
    return {name: decode(program, v.type, m, v.var.offset, [True]) for name, v in declared}


def answer(runner: Runner, m: Memory, query: ir.Query) -> Any:
    value = runner.meaning.value(query.value)
    if query.clauses is None:
        return scalar(runner.program, query.type, value(m))
    rows = runner.meaning.rows(query.clauses)
    return [scalar(runner.program, query.type, value(m)) for _ in rows(m)]


def derived(runner: Runner, m: Memory, seat: int | None) -> dict[str, Any]:
    """The `view` section. An onlooker gets the entries that do not depend on `player`."""
    program = runner.program
    m[program.viewer.offset] = seat or 0
    found = {}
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
        value = known[key] = known[key] if key in known else answer(runner, m, query)
        found[name] = value.copy() if isinstance(value, list) else value
    return found


def heard(told: Iterable[Told], seat: int | None) -> Iterator[tuple[ir.Event, list[int | None]]]:
    """The events that reach a seat, with `None` for each value that does not."""
    for each, values, hears in told:
        if hears[-1 if seat is None else seat]:
            pairs = zip(each.fields, values, strict=True)
            yield each, [None if f.private and values[0] != seat else v for f, v in pairs]


def event(
    program: ir.Program, words: Words, told: ir.Event, values: Sequence[int | None]
) -> dict[str, Any]:
    return {
        "name": told.name,
        "move": told.is_move,
        "values": {
            field.name: HIDDEN if value is None else scalar(program, field.type, value)
            for field, value in zip(told.fields, values, strict=True)
        },
        "text": words.event(told, values),
        "fleeting": told.fleeting,
    }
