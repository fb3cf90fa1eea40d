"""Steps many games at once, with a row of NumPy arrays for each."""

from __future__ import annotations

from functools import cached_property
from operator import index
from typing import Any

import numpy
from numpy.typing import ArrayLike

from interpreter.adapters import batch_engines
from interpreter.adapters.batch_engines import Arrays, Flags, Numbers
from interpreter.adapters.encoding import Floats, encoding
from interpreter.adapters.episodes import checked_seed
from interpreter.adapters.rewards import Rewards
from interpreter.diagnostics import OptionError
from interpreter.game import Game

MOST_BYTES = 2**36  # of one step's observations and masks


class Batch:
    """`size` games, each of which stands where a seat is to move. Chance plays itself.

    Each step makes new arrays, which are the caller's to keep or change. `observations` and `masks`
    are those of the `actors`. `rewards` has a column for each seat, and like `done` and `truncated`
    it tells of the last step: where a game ended, the other three are of the next one already.
    """

    observations: Floats
    masks: Flags
    actors: Numbers
    rewards: Floats
    done: Flags
    truncated: Flags

    def __init__(
        self,
        game: Game,
        size: int = 1024,
        seed: int | None = None,
        *,
        rewards: str | None = None,
        engine: str = "native",
    ) -> None:
        shared = self._encoding = encoding(game, engine)
        self._size = _checked_size(size, 4 * shared.seen.length + shared.actions.count)
        self._seed, self._worth = checked_seed(seed), Rewards(game.program, rewards)
        self._games: Any = None  # as the engine keeps them
        self._advance(None)

    def __repr__(self) -> str:
        return f"<Batch of {self._size:,} games of {self._encoding.game.name!r}>"

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_engine"}

    @cached_property
    def _engine(self) -> batch_engines.Engine:
        return batch_engines.engine(self._encoding, self._size, self._seed, self._worth)

    def action_text(self, action: int) -> str:
        return self._encoding.actions.text(int(action))

    def step(self, actions: ArrayLike) -> None:
        """Plays an action in each game. After any error, all of them stand as they did."""
        self._advance(_checked_actions(actions, self._size))

    def _advance(self, actions: Numbers | None) -> None:
        shared, size = self._encoding, self._size
        arrays = Arrays(
            numpy.empty((size, shared.seen.length), numpy.float32),
            numpy.empty((size, shared.actions.count), bool),
            numpy.empty(size, numpy.int64),
            numpy.zeros((size, shared.game.players), numpy.float32),
            numpy.zeros(size, bool),
            numpy.zeros(size, bool),
        )
        games = self._engine.step(self._games, actions, arrays)
        vars(self).update(arrays._asdict(), _games=games)


def _checked_size(size: Any, row_bytes: int) -> int:
    most = MOST_BYTES // row_bytes
    if isinstance(size, bool) or not hasattr(size, "__index__") or not 1 <= index(size) <= most:
        raise OptionError(
            f"the size of a batch of this game is a whole number from 1 to {most:,},"
            f" not {size!r:.80}"
        )
    return index(size)


def _checked_actions(given: ArrayLike, size: int) -> Numbers:
    wanted = f"a step takes one action number for each of the {size:,} games"
    try:
        actions = numpy.asarray(given)
    except (ValueError, TypeError, RuntimeError) as refusal:
        raise OptionError(f"{wanted}, but these make no array: {refusal}") from None
    if actions.shape != (size,):
        raise OptionError(f"{wanted}, so the shape ({size},), not {actions.shape}")
    if actions.dtype.kind not in "iu":
        raise OptionError(f"{wanted}, as integers, not as {actions.dtype}")
    return actions.astype(numpy.int64)
