"""One game on one engine, with its moves as numbers and its views as vectors."""

from __future__ import annotations

from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, Any

import numpy
from numpy.typing import NDArray

from interpreter.diagnostics import OptionError
from interpreter.engine import State, to_json, views
from interpreter.engine.actions import Actions
from interpreter.engine.runner import Told
from interpreter.engine.vectors import Layout
from interpreter.game import Game, checked_engine

if TYPE_CHECKING:
    from interpreter.native.vectors import Viewer

KEPT_MOVES = 100_000
KEPT_EVENTS = 10_000
KEPT_GAMES = 8
Floats = NDArray[numpy.float32]


class Encoding:
    """Made by `encoding`. It never changes, so copies share it."""

    def __init__(self, game: Game, engine: str) -> None:
        self.game, self.engine = game, engine
        self.actions, self.seen = Actions(game.program), Layout(game.program)
        self.number = lru_cache(KEPT_MOVES)(self.actions.number)
        self.move = lru_cache(KEPT_MOVES)(self.actions.move)
        self._said = lru_cache(KEPT_EVENTS)(self._say)
        self._viewers: dict[Layout, Viewer | None] = {}

    def __deepcopy__(self, memo: object) -> Encoding:
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        return encoding, (self.game, self.engine)

    @cached_property
    def whole(self) -> Layout:
        return Layout(self.game.program, whole=True)

    def start(self) -> State:
        return self.game.start(self.engine)

    def legal(self, state: State) -> list[int]:
        return [*map(self.number, state.moves())]

    def events(self, state: State) -> list[list[dict[str, Any]]]:
        """`state.events` of each seat. Each sentence is put into words only once."""
        found: list[list[dict[str, Any]]] = [[] for _ in range(self.game.players)]
        for told in state.told:
            for seat, event in self._said(told):
                found[seat].append({**event, "values": event["values"].copy()})
        return found

    def _say(self, told: Told) -> list[tuple[int, dict[str, Any]]]:
        game = self.game
        return [
            (seat, to_json.event(game.program, heard, game.words.event(*heard)))
            for seat in range(game.players)
            for heard in views.heard([told], seat)
        ]

    def vector(self, state: State, seat: int | None, layout: Layout | None = None) -> Floats:
        """A new array. What machine code cannot write, the reference engine writes or reports."""
        layout = layout or self.seen
        if seat is not None and 0 <= seat < self.game.players and (viewer := self.viewer(layout)):
            floats = viewer.floats(state, seat)
            if floats is not None:
                return numpy.frombuffer(floats, numpy.float32)
        layout.write(state, seat, vector := numpy.zeros(layout.length, numpy.float32))
        return vector

    def viewer(self, layout: Layout) -> Viewer | None:
        if layout not in self._viewers:
            if self.engine == "reference" or not (stepper := self.game.stepper):
                return None
            from interpreter.native.vectors import Viewer

            self._viewers[layout] = Viewer(stepper, layout)
        return self._viewers[layout]


def encoding(game: Game, engine: str) -> Encoding:
    if not isinstance(game, Game):
        raise OptionError(f"this takes a game from `interpreter.load`, not {game!r:.80}")
    return _shared(game, checked_engine(engine))


_shared = lru_cache(KEPT_GAMES)(Encoding)
