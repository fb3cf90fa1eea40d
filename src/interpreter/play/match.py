"""One game between seated players, with its history."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

from interpreter.diagnostics import Fault
from interpreter.engine import CHANCE, Move, State
from interpreter.engine.autoplay import Autoplay, play_out, rotated
from interpreter.engine.runner import Tracer
from interpreter.play.lineup import HUMAN, Agent, Lineup, Searcher
from interpreter.play.search import Search, Thinker
from interpreter.program import streams


class Match:
    """Game `number` of a seed. With rule-file bots it is the game that a simulation plays."""

    def __init__(
        self,
        lineup: Lineup,
        seed: int,
        number: int = 0,
        rotate: bool = False,
        tracer: Tracer | None = None,
    ) -> None:
        self.game, self.seed, self.number = lineup.game, seed, number
        turns = number if rotate else 0
        self.names, outside = rotated(lineup.names, turns), rotated(lineup.outside, turns)
        self._outside = [each() if isinstance(each, type) else each for each in outside]
        self.humans = [seat for seat, each in enumerate(self._outside) if each == HUMAN]
        self.thinkers = {
            seat: Thinker(each, seat, streams.stream(seed, number, seat + 1))
            for seat, each in enumerate(self._outside)
            if isinstance(each, Search)
        }
        self._start = partial(Autoplay.start, self.game, seed, number, rotate, tracer)
        self._begin()

    def _begin(self) -> None:
        self.auto = self._start()
        self.history: list[Move] = []
        self.faulting: Move | None = None  # the last move tried, if it ran into a fault
        self._unread: dict[int, list[dict[str, Any]]] = {
            seat: self.state.events(seat)
            for seat, each in enumerate(self._outside)
            if each is not None and isinstance(each, Agent)
        }

    @property
    def state(self) -> State:
        return self.auto.state

    def pick(self) -> Move:
        """The next draw, or the move of the bot whose turn it is. It is not yet played."""
        state, seat = self.state, self.state.actor
        bot = None if seat is None or seat == CHANCE else self._outside[seat]
        if seat is None or bot is None:
            return self.auto.pick()
        if search := self.search():
            return search()
        assert isinstance(bot, Agent), "a person chooses for this seat"
        events, self._unread[seat] = self._unread[seat], []
        return state.legal(bot.choose(state.view(seat), events, state.moves()))

    def search(self) -> Callable[[], Move] | None:
        """If a searching bot is to move, its work. That may run while the game is wound back."""
        state, seat = self.state, self.state.actor
        if seat is None or seat == CHANCE or seat in self._unread:
            return None
        if seat in self.thinkers:
            return partial(self.thinkers[seat].think, state.copy(), self.history.copy())
        if not isinstance(bot := self._outside[seat], Searcher):
            return None
        seed = streams.stream(self.seed, self.number, seat + 1)
        return partial(bot.search, state.copy(), streams.stream(seed, state.length, 0))

    def play(self, move: Move | str) -> None:
        self._step(self.state.legal(move))

    def _step(self, move: Move) -> None:
        try:
            self.state.play(move)
        except Fault:
            self.faulting = move
            raise
        self.faulting = None
        self.history.append(move)
        for seat, events in self._unread.items():
            events += self.state.events(seat)

    def searches(self) -> tuple[int, int]:
        """How often `search` bots have searched, and how often with no guess that fitted."""
        thinkers = self.thinkers.values()
        return sum(each.searches for each in thinkers), sum(each.lost for each in thinkers)

    def finish(self) -> int:
        """Lets chance and the bots play to the end. Gives the number of moves that seats made."""
        return play_out(self)

    def follow(self, move: Move | str) -> None:
        """Plays a move that was made before, and spends the randomness that it spent then."""
        move, seat = self.state.legal(move), self.state.actor
        if seat == CHANCE or (seat is not None and self._outside[seat] is None):
            self.auto.skip()
        self._step(move)
