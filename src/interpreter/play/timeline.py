"""A match that people play: each seat's history, undo and redo, and races a move at a time."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property, lru_cache, partial
from typing import NamedTuple

from interpreter.diagnostics import Fault, IllegalMove, printable
from interpreter.engine import CHANCE, Heard, Move, State
from interpreter.engine.unlisted import Unlisted
from interpreter.play.ending import announced
from interpreter.play.ledger import Ledger
from interpreter.play.lineup import Lineup
from interpreter.play.match import Match
from interpreter.play.picking import abridged
from interpreter.program import types as t
from interpreter.program.expressions import Var
from interpreter.program.machine import Ask, Draw, Mark
from interpreter.program.secrets import first_secret
from interpreter.program.subsets import EMPTY, JOINER, Subsets
from interpreter.wording import Words
from interpreter.wording.words import DECLINE

KEPT_MOVES = 100  # at least, in each seat's history
TRAIL_MARKS = 8
KEPT_SENTENCES, KEPT_WORDINGS = 512, 8
WAIT = "wait"


class Sentence(NamedTuple):
    heard: Heard
    text: str

    @property
    def fleeting(self) -> bool:
        return self.heard.event.fleeting


News = dict[int | None, list[Sentence]]  # what one move told each seat, and onlookers


def sentences(state: State, seat: int | None) -> list[Sentence]:
    return [Sentence(each, state.words.event(*each)) for each in state.heard(seat)]


@lru_cache(KEPT_WORDINGS)
def _wording(plain: Words, names: tuple[str, ...]) -> tuple[Words, Callable[[Heard], Sentence]]:
    """Most events are the same for all who hear them, and come again, in other games too."""
    words = plain.with_seat_names(names)
    return words, lru_cache(KEPT_SENTENCES)(lambda heard: Sentence(heard, words.event(*heard)))


def told_to(seat: int | None, news: Iterable[News]) -> list[Sentence]:
    return [each for move in news for each in move[seat]]


def in_words(
    refusal: IllegalMove, move: str, ask: Ask | None, words: Words, state: State | None
) -> IllegalMove:
    """The engine quotes a move as programs spell it. People know only the language's words.

    `state` is where the seat is asked, or None for a racer who has no legal move.
    """
    name, *tokens = move.split() or [""]
    offered = {choice.action.name: choice.action for choice in ask.choices} if ask else {}
    if ask and name.casefold() not in map(str.casefold, offered):
        legal = (each for each in offered if state and state.beginnings(each, (), 0))
        if not (actions := ", ".join(map(words.name, legal))):
            return IllegalMove(words.phrase("not_allowed"))
        action = printable(words.name(name[:80]))
        return IllegalMove(words.phrase("not_on_offer", action=action, actions=actions))
    fields = offered[name].fields[1:] if name in offered else ()
    for field, token in zip(fields, tokens, strict=False):
        unfit = partial(words.phrase, "not_a_choice", argument=words.name(field.name))
        is_meant = str(refusal).split() == unfit(value=token).split()
        if is_meant and isinstance(field.type, Subsets):
            value = field.type.read(token)
            members = [words.name(each) for each in token.split(JOINER) if each != EMPTY]
            said = words.listing(members) if value is None else words.value(field.type, value)
            return IllegalMove(printable(unfit(value=said or token)))
        if is_meant and not isinstance(t.plain(field.type), t.Number):
            for value in t.values(field.type):
                if field.type.show(value) == token:
                    return IllegalMove(printable(unfit(value=words.value(field.type, value))))
    return refusal


class Act(NamedTuple):
    """A seat's move. In a race it begins with the draw that picks the seat."""

    moves_before: int
    seat: int


class Timeline(Match):
    """`future` holds the moves that were undone, or that the rules no longer allow.

    What a seat or an onlooker (None) may look up again is in `histories`, move by move, and in
    `latest`, by the event's name. Nothing fleeting gets in there.
    """

    def __init__(
        self, lineup: Lineup, seed: int, number: int = 0, seat_names: Sequence[str] = ()
    ) -> None:
        self.lineup = lineup
        self.words, self._worded = _wording(lineup.game.words, tuple(seat_names))
        self.future: deque[str] = deque()
        self.trail: deque[Mark] = deque(maxlen=TRAIL_MARKS)  # the rules that ran last
        self._idling = None if WAIT in lineup.game.model.actions else WAIT
        super().__init__(lineup, seed, number, tracer=self._trace)

    def _trace(self, mark: Mark, memory: object) -> None:
        self.trail.append(mark)
        self.ledger.enter(mark)

    def _begin(self) -> None:
        self.trail.clear()
        self.ledger = Ledger(self.game)
        super()._begin()
        self.state.words = self.words
        viewers = [*range(self.game.players), None]
        self.histories: dict[int | None, list[list[Sentence]]] = {each: [] for each in viewers}
        self.latest: dict[int | None, dict[str, Heard]] = {each: {} for each in viewers}
        self.acts: list[Act] = []
        self.blocked_by: Fault | None = None  # what the first move of the future ran into
        self._actors: list[int | None] = []
        self._note({})

    def _step(self, move: Move) -> None:
        seat, rests, before = self.state.actor, self.at_rest, self.state.length
        asked = self.state.decision
        super()._step(move)
        self._actors.append(seat)
        if rests and seat is not None:
            self.acts.append(Act(before, move.values[0] if seat == CHANCE else seat))
        self._note(self._declined(asked, seat) if move.name == DECLINE else {})

    def _declined(self, asked: object, seat: int | None) -> dict[int | None, Ask]:
        """Who may learn what was on offer. With secrets about, that itself may give one away."""
        if not isinstance(asked, Ask) or asked.manner != "open":
            return {}
        return dict.fromkeys([seat] if self._has_secrets else self.histories, asked)

    @cached_property
    def _has_secrets(self) -> bool:
        return bool(first_secret(self.game.program))

    def _note(self, declined: Mapping[int | None, Ask]) -> None:
        state = self.state
        self.ledger.note(state)
        self.news: News = {viewer: [] for viewer in self.histories}
        self._picked: dict[int, State | None] = {}
        picking = state.racing and state.actor == CHANCE
        self._racers = {move.values[0]: move for move in state.options} if picking else {}
        for viewer, history in self.histories.items() if state.told else ():
            if not (heard := [x for x in state.heard(viewer) if x.event.name != self._idling]):
                continue
            self.news[viewer] = [*map(self._worded, heard)]
            if viewer in declined and heard[0].event.name == DECLINE:
                said = self.words.declining(declined[viewer], *heard[0])
                self.news[viewer][0] = Sentence(heard[0], said)
            if lasting := [each for each in self.news[viewer] if not each.fleeting]:
                history.append(lasting)
                self.latest[viewer] |= {each.heard.event.name: each.heard for each in lasting}
            if len(history) > 2 * KEPT_MOVES:
                del history[:-KEPT_MOVES]

    @property
    def moves(self) -> list[str]:
        return [*map(str, self.history), *self.future]

    @property
    def at_rest(self) -> bool:
        """Whether a player is to act, or nobody ever will. In a race, none is picked yet."""
        state = self.state
        return (state.actor == CHANCE) == state.racing

    def play(self, move: Move | str) -> None:
        """Raises `IllegalMove` or `Fault`, and then changes nothing."""
        super().play(move)
        self.future.clear()
        self.blocked_by = None

    def act(self, moves: Iterable[Move]) -> Iterator[News]:
        """Plays the moves, and the draws that follow: in a race all, or else until one is told.

        Only what all have heard counts, or the pauses would tell of the rest.
        """
        racing, told = self.state.racing, False
        waiting = deque(moves)
        while waiting or (not self.at_rest and (racing or not told)):
            self.play(waiting.popleft() if waiting else self.pick())
            told = told or bool(self.news[None])
            yield self.news

    def go_to(self, moves: Sequence[str], count: int) -> None:
        """Starts afresh, and replays up to `count` of the moves while they are legal."""
        self._begin()
        self.future = deque(moves)
        with suppress(IllegalMove, Fault):
            while self.state.length < count and self.future:
                self._redo()

    def _redo(self) -> News:
        try:
            self.follow(self.future[0])
        except Fault as fault:
            self.blocked_by = fault
            raise
        self.future.popleft()
        return self.news

    def back(self, seats: Sequence[int]) -> None:
        """To just before the last act of one of these seats, or failing that of anyone."""
        if theirs := [act for act in self.acts if act.seat in seats] or self.acts:
            self.go_to(self.moves, theirs[-1].moves_before)

    def forward(self) -> list[News]:
        """Plays the next act again, with the draws that follow it."""
        told: list[News] = []
        with suppress(IllegalMove, Fault):
            while self.future and not (told and self.at_rest):
                told.append(self._redo())
        return told

    def why_no_undo(self) -> str:
        """A player may go `back` only if that cannot pay. Empty if it cannot."""
        if self._has_secrets:
            return self.words.phrase("no_undo_secrets")
        theirs = [at for at, actor in enumerate(self._actors) if actor in self.humans]
        if not theirs:
            return self.words.phrase("nothing_to_undo")
        return self.words.phrase("no_undo_chance") if CHANCE in self._actors[theirs[-1] :] else ""

    def undo(self) -> None:
        """For a player. Raises `IllegalMove` if it would be unfair."""
        if reason := self.why_no_undo():
            raise IllegalMove(reason)
        self.back(self.humans)

    def racers(self) -> dict[int, Move]:
        """The draw by which a race lets each seat act. Empty unless one is to be picked now."""
        return self._racers

    def asked(self, seat: int) -> State | None:
        """The position in which this seat could move now. In a race, it has been picked."""
        if seat in self._picked:
            return self._picked[seat]
        if (pick := self.racers().get(seat)) is None:
            return self.state if self.state.actor == seat else None
        state, self._picked[seat] = self.state.copy(), None
        state.tracer = None
        with suppress(Fault):
            state.play(pick)
            self._picked[seat] = state if state.racing and state.actor == seat else None
        return self._picked[seat]

    def question(self, seat: int) -> Ask | None:
        """What the seat is asked, or in a race would be, even if it has no legal move."""
        jump = self.state.decision
        if isinstance(jump, Draw) and seat in self.racers():
            return self._races[jump.var]
        return jump if isinstance(jump, Ask) and self.state.actor == seat else None

    @cached_property
    def _races(self) -> dict[Var, Ask]:
        """What a race asks first, by the variable that holds the picked seat."""
        exits = (block.exit for block in reversed(self.game.program.blocks))
        return {ask.seat: ask for ask in exits if isinstance(ask, Ask)}

    def offers(self, ask: Ask | None) -> list[str]:
        """A person waits by doing nothing, so that action is left out, here and in `choices`."""
        names = [choice.action.name for choice in ask.choices] if ask else []
        return [name for name in names if name != self._idling]

    def choices(self, seat: int) -> list[str]:
        """Where they are too many to list, none with a subset."""
        state = self.asked(seat)
        if state and isinstance(state.offer, Unlisted):
            return [text for text in self.openings(seat) if not text.endswith(JOINER)]
        return [move.text for move in state.moves() if move.name != self._idling] if state else []

    def openings(self, seat: int, begun: str = "") -> list[str]:
        """The choices, `abridged` so that no subsets are listed."""
        state = self.asked(seat)
        return [text for text in abridged(state, begun) if text != self._idling] if state else []

    def outcome(self) -> str:
        return announced(self.state)

    def legal(self, seat: int, text: str) -> Move:
        """Raises `IllegalMove`, with the reason."""
        state, ask = self.asked(seat), self.question(seat)
        try:
            if state:
                return state.legal(text)
            if ask:
                return self.state.legal_for(seat, ask, text)
        except IllegalMove as refusal:
            raise in_words(refusal, text, ask, self.words, state) from None
        raise IllegalMove(self.words.phrase("table_not_your_turn"))
