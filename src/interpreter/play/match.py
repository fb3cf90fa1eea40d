"""One game between seated players, with its history."""

from __future__ import annotations

from functools import partial
from typing import Any

from interpreter.bots import HUMAN, Agent, Lineup, Searcher
from interpreter.diagnostics import Fault, IllegalMove
from interpreter.engine import CHANCE, Move, State
from interpreter.engine.autoplay import Autoplay, play_out, rotated
from interpreter.engine.runner import Tracer
from interpreter.program import streams
from interpreter.program.secrets import first_secret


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
        self._start = partial(Autoplay.start, self.game, seed, number, rotate, tracer)
        self._begin()

    def _begin(self) -> None:
        self.auto = self._start()
        self._actors: list[int | None] = []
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
        if isinstance(bot, Agent):
            events, self._unread[seat] = self._unread[seat], []
            return state.legal(bot.choose(state.view(seat), events, state.moves()))
        assert isinstance(bot, Searcher), "a person chooses for this seat"
        seed = streams.stream(self.seed, self.number, seat + 1)
        return bot.search(state.copy(), streams.stream(seed, state.length, 0))

    def play(self, move: Move | str) -> None:
        move, actor = self.state.legal(move), self.state.actor
        try:
            self.state.play(move)
        except Fault:
            self.faulting = move
            raise
        self.faulting = None
        self.history.append(move)
        self._actors.append(actor)
        for seat, events in self._unread.items():
            events += self.state.events(seat)

    def finish(self) -> int:
        """Lets chance and the bots play to the end. Gives the number of moves that seats made."""
        return play_out(self)

    def follow(self, move: Move | str) -> None:
        """Plays a move of an earlier sitting, and spends the randomness that it spent then."""
        seat = self.state.actor
        if seat == CHANCE or (seat is not None and self._outside[seat] is None):
            self.auto.pick()
        self.play(move)

    def _undo_point(self) -> int:
        """How many moves remain after an undo. Raises `IllegalMove` if one would be unfair."""
        if first_secret(self.game.program):
            raise IllegalMove(self.game.words.phrase("no_undo_secrets"))
        for at in reversed(range(len(self._actors))):
            if self._actors[at] == CHANCE:
                if set(self._actors).intersection(self.humans):
                    raise IllegalMove(self.game.words.phrase("no_undo_chance"))
                break
            if self._actors[at] in self.humans:
                return at
        raise IllegalMove(self.game.words.phrase("nothing_to_undo"))

    @property
    def can_undo(self) -> bool:
        try:
            self._undo_point()
        except IllegalMove:
            return False
        return True

    def undo(self) -> None:
        """Goes back to just before a person's last move, unless that person has learnt since."""
        kept = self.history[: self._undo_point()]
        self._begin()
        for move in kept:
            self.follow(move)
