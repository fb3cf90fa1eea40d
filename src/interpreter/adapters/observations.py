"""Writes a seat's view as a vector of fixed length. It reads the view, never the state."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from interpreter.diagnostics import OptionError
from interpreter.engine import FaceDown, Observation
from interpreter.program import types as t
from interpreter.program.build import extent
from interpreter.program.machine import Program

MOST_ENTRIES = 2**24
Write = Callable[[Any, Any], None]  # an observed value, and the vector


class Observations:
    """`low` and `high` bound each entry, and `parts` says where each variable lies."""

    def __init__(self, program: Program) -> None:
        self.low: list[float] = []
        self.high: list[float] = []
        self.parts: dict[str, slice] = {}
        self._writers: list[tuple[str, str, Write]] = []
        for name in ("seat", "actor"):
            self._part("", name, t.Maybe(program.player))
        for name, variable in program.variables.items():
            self._part("state", name, variable.type, secret=variable.visible.low == 0)
        for name, query in program.views.items():
            kind: t.Type = query.type
            if query.clauses is not None:
                rows = extent(query.clauses)[0]
                as_pile = isinstance(query.type, t.Items) and rows > 256
                kind = t.Pile(t.plain(query.type), rows) if as_pile else t.List(query.type, rows)
            self._part("view", name, kind)

    def write(self, seen: Observation, vector: Any) -> None:
        """The vector must hold zeros. They stay for a `view` entry that an onlooker lacks."""
        seats = {"seat": seen.seat, "actor": seen.actor}
        stored = {name: t.Items.none if seat is None else seat for name, seat in seats.items()}
        sections: dict[str, Any] = {"": stored, "state": seen.state, "view": seen.view}
        for section, name, writer in self._writers:
            if name in sections[section]:
                writer(sections[section][name], vector)

    def _part(self, section: str, name: str, kind: t.Type, secret: bool = False) -> None:
        start = len(self.low)
        self._writers.append((section, name, self._writer(kind, secret)))
        self.parts[f"{section}.{name}".lstrip(".")] = slice(start, len(self.low))

    def _entries(self, count: int, low: int = 0, high: int = 1) -> int:
        start = len(self.low)
        if start + count > MOST_ENTRIES:
            raise OptionError(f"an observation of this game needs over {MOST_ENTRIES:,} entries")
        self.low += [min(0, low)] * count
        self.high += [max(1, high)] * count
        return start

    def _writer(self, kind: t.Type, secret: bool) -> Write:
        if isinstance(kind, t.Per):
            return _in_turn([self._writer(kind.of, secret) for _ in range(t.width(kind.index))])
        if isinstance(kind, t.Scalar):
            return self._scalar(kind, secret)
        size, hidden = self._entries(1, high=kind.capacity), self._entries(secret)
        if isinstance(kind, t.List):
            contents = _in_turn([self._scalar(kind.of, False) for _ in range(kind.capacity)])
        else:
            contents = self._counts(kind)

        def write(value: Any, vector: Any) -> None:
            if isinstance(value, FaceDown):
                vector[size], vector[hidden] = value.size, 1
            else:
                vector[size] = len(value)
                contents(value, vector)

        return write

    def _places(self, kind: t.Scalar, high: int = 1) -> dict[int | None, int]:
        start = self._entries(t.width(t.plain(kind)) + isinstance(kind, t.Maybe), high=high)
        return {value: at for at, value in enumerate(t.values(kind), start)}

    def _counts(self, kind: t.Pile) -> Write:
        places = self._places(kind.of, kind.capacity)

        def write(values: Any, vector: Any) -> None:
            for value in values:
                vector[places[value]] += 1

        return write

    def _scalar(self, kind: t.Scalar, secret: bool) -> Write:
        """A number or truth value stands as itself, and an item as a 1 among 0s."""
        if isinstance(t.plain(kind), t.Items):
            flags, own = self._places(kind), -1
        else:
            own = self._entries(1, kind.low, kind.high)
            flags = {kind.none: self._entries(1)} if isinstance(kind, t.Maybe) else {}
        if secret:
            flags[None] = self._entries(1)

        def write(value: Any, vector: Any) -> None:
            if value in flags:
                vector[flags[value]] = 1
            else:
                vector[own] = value

        return write


def _in_turn(writers: list[Write]) -> Write:
    def write(values: Any, vector: Any) -> None:
        for writer, value in zip(writers, values, strict=False):
            writer(value, vector)

    return write
