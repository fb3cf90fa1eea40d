"""Writes what a seat observes as a vector of fixed length. It reads the view, never the state.

    a number, a truth value   itself; then a flag for `none`, if it is optional
    an item                   a 1 among 0s, with `none` first
    a `per`                   its entries in turn
    a pile, a list            its size; then how many it holds of each value, or its entries

What may be secret has one more flag, for being hidden: at the end of a single value, and after the
size of a pile or list. `native.vectors` writes the same vectors.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, NamedTuple

from interpreter.diagnostics import OptionError
from interpreter.engine.state import State
from interpreter.engine.views import FaceDown, Value
from interpreter.program import types as t
from interpreter.program.build import extent
from interpreter.program.machine import Program, Query, Variable

MOST_ENTRIES = 2**24
LISTED_ROWS = 256  # a `view` entry that may have more items is written as a pile


def length(kind: t.Type, secret: bool = False) -> int:
    match kind:
        case t.Per():
            return t.width(kind.index) * length(kind.of, secret)
        case t.Pile():
            return 1 + secret + t.width(kind.of)
        case t.List():
            return 1 + secret + kind.capacity * length(kind.of)
    own = t.width(plain) if isinstance(plain := t.plain(kind), t.Items) else 1
    return own + isinstance(kind, t.Maybe) + secret


def _bounds(kind: t.Type, secret: bool = False) -> list[tuple[int, int]]:
    flag = [(0, 1)]
    if isinstance(kind, t.Per):
        return _bounds(kind.of, secret) * t.width(kind.index)
    if isinstance(kind, t.Pile | t.List):
        count = [(0, max(1, kind.capacity))]
        if isinstance(kind, t.Pile):
            return count + flag * secret + count * t.width(kind.of)
        return count + flag * secret + _bounds(kind.of) * kind.capacity
    own = flag if isinstance(t.plain(kind), t.Items) else [(min(0, kind.low), max(1, kind.high))]
    return own + flag * (length(kind, secret) - 1)


def write(vector: Any, at: int, kind: t.Type, secret: bool, value: Value) -> None:
    """Writes one value from entry `at` on, where there must be zeros."""
    if value is None:
        vector[at + length(kind)] = 1
    elif isinstance(value, FaceDown):
        vector[at], vector[at + 1] = value.size, 1
    elif isinstance(value, tuple):
        assert isinstance(kind, t.Per | t.Pile | t.List)
        if not isinstance(kind, t.Per):
            vector[at] = len(value)
            at, secret = at + 1 + secret, False
        stride = length(kind.of, secret)
        for i, each in enumerate(value):
            if isinstance(kind, t.Pile):
                assert isinstance(each, int)
                vector[at + each - kind.of.low] += 1
            else:
                write(vector, at + i * stride, kind.of, secret, each)
    elif isinstance(kind.of if isinstance(kind, t.Maybe) else kind, t.Items):
        vector[at + isinstance(kind, t.Maybe) + value] = 1
    elif isinstance(kind, t.Maybe) and value == kind.none:
        vector[at + 1] = 1
    else:
        vector[at] = value


class Part(NamedTuple):
    """`source` is a variable, an entry of the `view` section, or the word `seat` or `actor`."""

    source: Variable | Query | str
    kind: t.Type
    secret: bool = False


def _of_query(query: Query) -> Part:
    if query.clauses is None:
        return Part(query, query.type)
    rows = extent(query.clauses)[0]
    if isinstance(query.type, t.Items) and rows > LISTED_ROWS:
        return Part(query, t.Pile(query.type, rows))
    return Part(query, t.List(query.type, rows))


class Layout:
    """Of a seat's view; or with `whole`, of the actor and of every variable with nothing hidden."""

    def __init__(self, program: Program, whole: bool = False) -> None:
        self.whole = whole
        parts = [Part(name, t.Maybe(program.player)) for name in ("seat", "actor")[whole:]]
        for variable in program.variables.values():
            parts.append(Part(variable, variable.type, not (whole or variable.visible.low)))
        if not whole:
            parts += map(_of_query, program.views.values())
        self.parts: list[tuple[int, Part]] = []  # each with its first entry
        self.length = 0
        for part in parts:
            self.parts.append((self.length, part))
            self.length += length(part.kind, part.secret)
        if self.length > MOST_ENTRIES:
            raise OptionError(f"an observation of this game needs over {MOST_ENTRIES:,} entries")

    def bounds(self) -> Iterable[tuple[int, int]]:
        """The least and the greatest value of each entry."""
        return (ends for _, part in self.parts for ends in _bounds(part.kind, part.secret))

    def actor(self, state: State, seat: int | None) -> int:
        """The seat to move, as `seat` sees it: in a race, only the racer knows."""
        actor = state.actor
        if actor is None or (actor != seat and not self.whole and state.racing):
            return t.Items.none
        return max(actor, t.Items.none)

    def write(self, state: State, seat: int | None, vector: Any) -> None:
        """The vector must hold zeros. They stay for a `view` entry that an onlooker lacks."""
        seats = {"seat": t.Items.none if seat is None else seat, "actor": self.actor(state, seat)}
        variables = state.everything() if self.whole else state.variables(seat)
        derived = {} if self.whole else state.derived(seat)
        for at, (source, kind, secret) in self.parts:
            if isinstance(source, str):
                write(vector, at, kind, secret, seats[source])
            elif isinstance(source, Variable):
                write(vector, at, kind, secret, variables[source.name])
            elif source.name in derived:
                write(vector, at, kind, secret, derived[source.name])
