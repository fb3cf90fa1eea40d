"""Compares pieces of IR from different loads, whose objects are never the same."""

from __future__ import annotations

from collections.abc import Hashable

from interpreter.diagnostics import Span
from interpreter.program import build
from interpreter.program.expressions import Clause, Const, Site, Var
from interpreter.program.machine import Program

VAR_FIELDS = ("role", "size", "low", "high")


def shape(root: object) -> tuple[Hashable, list[Var]]:
    """Equal if only places in the file and in memory differ; and the variables met, in order."""
    numbers: dict[int, int] = {}
    queue: list[object] = []

    def refer(thing: object) -> Hashable:
        if isinstance(thing, Site | Span):
            return None
        if isinstance(thing, Const):
            return "const", thing.value
        if isinstance(thing, dict):
            return tuple((refer(key), refer(value)) for key, value in thing.items())
        if isinstance(thing, tuple | list):
            return tuple([each if type(each) is int else refer(each) for each in thing])
        if not hasattr(thing, "__match_args__"):
            return thing
        if id(thing) not in numbers:
            numbers[id(thing)] = len(queue)
            queue.append(thing)
        return "object", numbers[id(thing)]

    found = [refer(root)]
    for thing in queue:
        names = VAR_FIELDS if isinstance(thing, Var) else getattr(thing, "__match_args__", ())
        found.append((type(thing), *[refer(getattr(thing, name)) for name in names]))
    return tuple(found), [thing for thing in queue if isinstance(thing, Var)]


def same_rows(a: tuple[Clause, ...], b: tuple[Clause, ...]) -> bool:
    """Whether two runs of clauses in one program differ only in the variables that they bind."""
    (one, these), (other, those), given = shape(a), shape(b), build.free(a) | build.free(b)
    pairs = zip(these, those, strict=True)
    return one == other and all(p is q or given.isdisjoint((p, q)) for p, q in pairs)


def play_alike(a: Program, b: Program) -> bool:
    """Whether the two are one and the same machine, leaving aside bots, measures and invariants."""
    return essence(a, a.layouts) == essence(b, b.layouts)


def wholly_alike(a: Program, b: Program) -> bool:
    """The same, with those three included. It may miss equal programs, but never the reverse."""
    one, other = (essence(p, p.layouts, p.bots, p.measures, p.invariants) for p in (a, b))
    return one == other


def essence(p: Program, *more: object) -> object:
    """The shape of all that play runs, shows and aims at, with the first value of every cell."""
    fixed = p.player, p.winners, p.scores, p.best, p.ending, p.viewer, p.teams
    found, met = shape((fixed, p.blocks, p.variables, p.views, *more))
    return found, [p.memory[var.offset : var.offset + var.size] for var in met]
