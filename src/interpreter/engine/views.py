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
        entries = [decode(program, kind.of, m, at + i * size, [s]) for i, s in enumerate(seen)]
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
    return {
        name: answer(runner, m, query)
        for name, query in program.views.items()
        if seat is not None or program.viewer not in free(query.clauses or (), query.value)
    }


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
