"""One numbered game in which chance plays itself."""

from __future__ import annotations

import secrets
from collections.abc import Iterator
from operator import index
from typing import Any, NamedTuple

from interpreter.diagnostics import OptionError
from interpreter.engine import CHANCE, Move, State
from interpreter.engine.autoplay import weighted
from interpreter.program import streams


class Episode(NamedTuple):
    """A position, and the chance stream there. Its state is never played on."""

    state: State
    stream: int

    @classmethod
    def begin(cls, start: State, seed: int, number: int) -> Episode:
        return cls(start, streams.stream(seed, number, streams.CHANCE_STREAM))

    def after(self, move: Move | None) -> Iterator[Episode]:
        """The position after the move, if any, and after each draw until a seat is to move."""
        state, stream = self
        if move:
            (state := state.copy()).play(move)
        yield Episode(state, stream)
        while state.actor == CHANCE:
            stream, drawn = weighted(stream, state.options, state.weights)
            (state := state.copy()).play(drawn)
            yield Episode(state, stream)


def checked_seed(seed: Any) -> int:
    """A fresh one for None."""
    try:
        return secrets.randbits(63) if seed is None else index(seed)
    except TypeError:
        raise OptionError(f"a seed is a whole number, not {seed!r:.80}") from None
