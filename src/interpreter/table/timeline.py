"""One game that can be wound back and forth, and carried over to changed rules."""

from __future__ import annotations

from collections import deque
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from interpreter.bots import Lineup
from interpreter.diagnostics import Fault, IllegalMove
from interpreter.engine import CHANCE, Move, State
from interpreter.play.match import Match
from interpreter.program.machine import Ask, Draw, Mark
from interpreter.wording import Words

LOG_LINES = 30
TRAIL_MARKS = 8
WAIT = "wait"

Event = dict[str, Any]
Heard = dict[int | None, list[Event]]  # what one move told each seat, and onlookers


class _NamedWords(Words):
    """A game's words, with the names that the players gave themselves."""

    def __init__(self, words: Words, names: Sequence[str]) -> None:
        vars(self).update(vars(words))
        self._names = names

    def player(self, seat: int) -> str:
        return self._names[seat] or super().player(seat)


class Memo:
    """What one seat, or an onlooker, may look up again. Nothing fleeting gets in."""

    def __init__(self) -> None:
        self.log: deque[str] = deque(maxlen=LOG_LINES)
        self.latest: dict[str, Any] = {}


class Timeline:
    """`future` holds the moves that were undone, or that the rules no longer allow."""

    def __init__(self, lineup: Lineup, names: Sequence[str], seed: int, number: int) -> None:
        self.lineup, self.game = lineup, lineup.game
        self.words = _NamedWords(self.game.words, names)
        self._seed = seed, number
        self._viewers = [*range(self.game.players), None]
        self._idling = None if WAIT in self.game.document.map("actions") else WAIT
        self.go_to([], 0)

    @property
    def state(self) -> State:
        return self.match.state

    @property
    def moves(self) -> list[str]:
        return [*map(str, self.match.history), *self.future]

    @property
    def at_rest(self) -> bool:
        """Whether a player is to act, or nobody ever will. In a race, none is picked yet."""
        return (self.state.actor == CHANCE) == self.state.racing

    def go_to(self, moves: Sequence[str], count: int) -> None:
        """Starts afresh, and replays up to `count` of the moves while they are legal."""
        self.trail: deque[Mark] = deque(maxlen=TRAIL_MARKS)
        self.match = Match(self.lineup, *self._seed, tracer=lambda mark, _: self.trail.append(mark))
        self.state.words = self.words
        self.memos = {viewer: Memo() for viewer in self._viewers}
        self.stops: list[tuple[int, int]] = []  # how many moves came before each act, and whose
        self.future = deque(moves)
        self._note()
        with suppress(IllegalMove, Fault):
            while self.state.length < count and self.future:
                self._follow()

    def play(self, move: Move | str) -> Heard:
        """Gives what each seat was told. Raises `IllegalMove` or `Fault`, and changes nothing."""
        self._step(move, replayed=False)
        self.future.clear()
        return self._note()

    def _follow(self) -> Heard:
        self._step(self.future[0], replayed=True)
        self.future.popleft()
        return self._note()

    def _step(self, move: Move | str, replayed: bool) -> None:
        state = self.state
        move, seat, rests, before = state.legal(move), state.actor, self.at_rest, state.length
        (self.match.follow if replayed else self.match.play)(move)
        if rests and seat is not None:
            self.stops.append((before, move.values[0] if seat == CHANCE else seat))

    def _note(self) -> Heard:
        heard: Heard = {}
        worded: dict[object, list[Event]] = {}  # most events are the same for all who hear them
        for viewer in self._viewers if self.state.told else ():
            key = tuple(self.state.heard(viewer))
            if key not in worded:
                worded[key] = [e for e in self.state.events(viewer) if e["name"] != self._idling]
            heard[viewer] = worded[key]
            for event in heard[viewer]:
                if not event["fleeting"]:
                    self.memos[viewer].log.append(event["text"])
                    self.memos[viewer].latest[event["name"]] = event["values"]
        return heard

    def back(self, seats: Sequence[int]) -> None:
        """To just before the last act of one of these seats, or failing that of anyone."""
        theirs = [stop for stop in self.stops if stop[1] in seats] or self.stops
        if theirs:
            self.go_to(self.moves, theirs[-1][0])

    def forward(self) -> list[Heard]:
        """Plays the next act again, with the draws that follow it."""
        told: list[Heard] = []
        with suppress(IllegalMove, Fault):
            while self.future and not (told and self.at_rest):
                told.append(self._follow())
        return told

    def asked(self, seat: int) -> State | None:
        """The position in which this seat could move now. In a race, it has been picked."""
        state = self.state
        if state.actor == CHANCE and state.racing:
            pick = self.pick(seat)
            if pick is None:
                return None
            state = state.copy()
            state.tracer = None
            try:
                state.play(pick)
            except Fault:
                return None
            return state if state.racing and state.actor == seat else None
        return state if state.actor == seat else None

    def pick(self, seat: int) -> Move | None:
        """The draw by which a race lets this seat act."""
        racing = self.state.actor == CHANCE and self.state.racing
        return next(
            (move for move in self.state.options if racing and move.values[0] == seat), None
        )

    def _ask(self, seat: int) -> Ask | None:
        """What the seat is asked, or in a race would be, even if it has no legal move."""
        state, jump = self.state, self.state.decision
        if isinstance(jump, Draw) and self.pick(seat):
            asks = (each for each in state.runner.exits if isinstance(each, Ask))
            return next(ask for ask in asks if ask.seat is jump.var)
        return jump if isinstance(jump, Ask) and state.actor == seat else None

    def offers(self, seat: int) -> list[str]:
        ask = self._ask(seat)
        names = [choice.action.name for choice in ask.choices] if ask else []
        return [name for name in names if name != self._idling]

    def legal(self, seat: int, text: str) -> Move:
        """Raises `IllegalMove`, with the reason."""
        if state := self.asked(seat):
            return state.legal(text)
        if (ask := self._ask(seat)) is None:
            raise IllegalMove(self.words.phrase("table_not_your_turn"))
        return self.state.legal_for(seat, ask, text)

    def choices(self, seat: int) -> list[str]:
        """A person waits by doing nothing, so that move is left out."""
        state = self.asked(seat)
        return [move.text for move in state.moves() if move.name != self._idling] if state else []
