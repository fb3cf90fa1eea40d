"""Writes what a seat recalls as two tables of fixed size, each with the latest row first.

`observations` has the seat's vector at each moment. A row of `events` is what it was told: how many
moments ago, which event, and its values. Events share columns, so the first seat that any event
names lies in one place, and so does the first card. Unused rows hold zeros.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable

import numpy

from interpreter.adapters.encoding import Encoding, Floats
from interpreter.adapters.history import Moment
from interpreter.adapters.survey import longest
from interpreter.diagnostics import OptionError
from interpreter.engine import vectors
from interpreter.program import types as t

TABLE_ENTRIES = 8_192  # for a game that may be long
MOMENTS, EVENTS = 64, 256  # and at most so many rows
WHOLE_ENTRIES = 65_536  # up to here, a game that is known to be short is recalled whole


class Recall:
    """`rows` is for both tables. Without it, they hold the longest game if that is short."""

    def __init__(self, shared: Encoding, rows: int | None) -> None:
        events = shared.game.program.events.values()
        self._places: dict[str, tuple[int, list[int]]] = {}
        columns: dict[tuple[t.Scalar, bool, int], int] = {}
        width, seen = 1 + len(events), shared.seen.length
        for flag, event in enumerate(events, 1):
            self._places[event.name], used = (flag, []), Counter[tuple[t.Scalar, bool]]()
            for field in event.fields:
                used[field.type, field.private] += 1
                if (
                    key := (field.type, field.private, used[field.type, field.private])
                ) not in columns:
                    columns[key] = width
                    width += vectors.length(field.type, field.private)
                self._places[event.name][1].append(columns[key])
        if rows:
            moments, told = rows, rows
        elif (most := longest(shared)) and most[0] * seen + most[1] * width <= WHOLE_ENTRIES:
            moments, told = most
        else:
            moments = max(1, min(MOMENTS, TABLE_ENTRIES // seen))
            told = max(1, min(EVENTS, TABLE_ENTRIES // width))
        self.shapes = {"observations": (moments, seen), "events": (told, width)}
        self.length = moments * seen + told * width
        if self.length > vectors.MOST_ENTRIES:
            raise OptionError(
                f"an information state of this game needs over {vectors.MOST_ENTRIES:,} entries;"
                " use a lower `recall`"
            )

    def tables(self, tensor: Floats) -> dict[str, Floats]:
        """The two parts of a tensor, which share its memory."""
        (moments, seen), _ = shapes = self.shapes.values()
        parts = numpy.split(tensor, [moments * seen])
        return {n: p.reshape(s) for n, p, s in zip(self.shapes, parts, shapes, strict=True)}

    def write(self, moments: Iterable[Moment], observations: Floats, events: Floats) -> None:
        """The tables must hold zeros."""
        rows = iter(events)
        left = len(events)
        for age, moment in enumerate(moments):
            if age < len(observations):
                observations[age] = moment.seen
            elif left <= 0:
                return
            left -= len(moment.heard)
            for (event, values), row in zip(reversed(moment.heard), rows, strict=False):
                flag, places = self._places[event.name]
                row[0], row[flag] = age, 1
                for field, at, value in zip(event.fields, places, values, strict=True):
                    vectors.write(row, at, field.type, field.private, value)
