"""The two ways to step a `Batch`, which give the same arrays and the same errors.

Row i of `size` plays the games numbered i, i + size, and so on. A step takes the games as they
stand, or None to start them, and gives them as they stand afterwards. It changes nothing else but
the arrays that it is to fill.
"""

from __future__ import annotations

import time
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

import numpy
from numpy.typing import NDArray

from interpreter import native
from interpreter.adapters.encoding import KEPT_GAMES, Encoding, Floats
from interpreter.adapters.episodes import Episode
from interpreter.adapters.rewards import Rewards, expressions
from interpreter.diagnostics import Fault, IllegalMove, OptionError
from interpreter.engine import refusals
from interpreter.limits import BATCH_STARTS
from interpreter.program.evaluator import fail
from interpreter.program.machine import Ask

if TYPE_CHECKING:
    from interpreter.native.batch import BatchStep

LONG_STEP = 0.05  # seconds; after one of these, the next runs where Ctrl-C can end it
Numbers = NDArray[numpy.int64]
Flags = NDArray[numpy.bool_]


class Arrays(NamedTuple):
    """The last three start as zeros."""

    observations: Floats
    masks: Flags
    actors: Numbers
    rewards: Floats
    done: Flags
    truncated: Flags


class Engine(Protocol):
    def step(self, games: Any, actions: Numbers | None, arrays: Arrays, /) -> Any: ...


def engine(shared: Encoding, size: int, seed: int, worth: Rewards) -> Engine:
    is_native = shared.engine == "native" and native.available()
    return (_Native if is_native else _Reference)(shared, size, seed, worth)


@contextmanager
def _blaming(row: int) -> Iterator[None]:
    try:
        yield
    except IllegalMove as reason:
        raise IllegalMove(f"Row {row}: {reason}") from None
    except Fault as fault:
        fault.add_note(f"This happened in row {row} of the batch.")
        raise


def _moveless() -> OptionError:
    return OptionError(
        f"{BATCH_STARTS:,} games in a row ended before any seat had a move, so there is no step"
        " for a batch to take"
    )


class _Reference:
    """Keeps a list of each row's game number and episode."""

    def __init__(self, shared: Encoding, size: int, seed: int, worth: Rewards) -> None:
        self._shared, self._size, self._seed, self._worth = shared, size, seed, worth
        self._start = shared.start()

    def step(
        self, games: list[tuple[int, Episode]], actions: Numbers | None, arrays: Arrays
    ) -> list[tuple[int, Episode]]:
        shared, after = self._shared, []
        arrays.masks.fill(False)
        for row in range(self._size):
            with _blaming(row):
                if actions is None:
                    number, episode = self._begin(row)
                else:
                    number, episode = games[row]
                    episode = deque(episode.after(shared.move(int(actions[row]))), 1).pop()
                if episode.state.over:
                    arrays.rewards[row] = self._worth(episode.state)
                    arrays.done[row], arrays.truncated[row] = True, episode.state.truncated
                    number, episode = self._begin(number + self._size)
                arrays.actors[row] = seat = episode.state.actor or 0
                arrays.observations[row] = shared.vector(episode.state, seat)
                arrays.masks[row, shared.legal(episode.state)] = True
            after.append((number, episode))
        return after

    def _begin(self, first: int) -> tuple[int, Episode]:
        for number in range(first, first + BATCH_STARTS * self._size, self._size):
            episode = deque(Episode.begin(self._start, self._seed, number).after(None), 1).pop()
            if not episode.state.over:
                return number, episode
        raise _moveless()


@lru_cache(KEPT_GAMES)
def _compiled(shared: Encoding, kind: str) -> BatchStep:
    from interpreter.native.batch import BatchStep

    program = shared.game.program
    return BatchStep(program, shared.actions, shared.seen, expressions(program, kind))


class _Native:
    """Keeps the rows of `native.batch` in an array."""

    def __init__(self, shared: Encoding, size: int, seed: int, worth: Rewards) -> None:
        self._shared, self._size, self._seed = shared, size, seed
        self._code = _compiled(shared, worth.kind)
        self._desk, self._was_long = self._code.desk(), True

    def step(self, rows: Numbers | None, actions: Numbers | None, arrays: Arrays) -> Numbers:
        after = numpy.empty((self._size, self._code.words), numpy.int64)
        lent = rows, actions, after, *arrays
        began = time.monotonic()
        refusal = self._code.run(self._desk, self._size, self._seed, lent, self._was_long)
        self._was_long = time.monotonic() - began > LONG_STEP
        if refusal:
            with _blaming(refusal.row):
                if refusal.fault:
                    fail(*refusal.fault)
                if refusal.is_illegal and rows is not None and actions is not None:
                    self._refuse(rows[refusal.row].tobytes(), int(actions[refusal.row]))
            raise _moveless()
        return after

    def _refuse(self, row: bytes, action: int) -> None:
        """The reference engine says why."""
        game, move = self._shared.game, self._shared.move(action)
        at, memory = self._code.position(row)
        ask = game.runner.exits[at]
        assert isinstance(ask, Ask)
        refusals.find(game.runner, game.words, memory, ask, game.runner.offer(memory, at)[0], move)
        raise AssertionError(f"the engines differ on whether `{move}` is legal")
