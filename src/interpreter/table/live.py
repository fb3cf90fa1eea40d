"""A table in play: people's moves as they arrive, and chance and bots on the clock."""

from __future__ import annotations

import asyncio
import time
import unicodedata
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from types import MappingProxyType
from typing import NamedTuple

from interpreter.diagnostics import Fault, IllegalMove
from interpreter.engine import Move
from interpreter.game import Options
from interpreter.play.lineup import HUMAN, Lineup
from interpreter.play.records import Record, Seating
from interpreter.play.sealing import SealingTimeline
from interpreter.play.timeline import News
from interpreter.table import summing
from interpreter.table.languages import bot_label, seat_wording
from interpreter.table.lateness import Lateness
from interpreter.table.pacing import Due, Pacer
from interpreter.table.recorded import RecordedTimeline
from interpreter.table.screens import Json, Screen
from interpreter.table.threads import Lane, at_leisure, when_done

HERE, LINK = "(here)", "(link)"  # a person at the screen that opened the table, or at their own
KEPT_RECORDS = 100  # of a table's earlier games

Seed = tuple[int, int]  # with the game's number


class Seat(NamedTuple):
    plays: str  # `HERE`, `LINK` or a bot
    name: str = ""

    @property
    def bot(self) -> str:
        return HUMAN if self.plays in (HERE, LINK) else self.plays


def _isolated(name: str, direction: str) -> str:
    """Where directions mix, a name must not reorder the sentence around it."""
    mixed = direction == "rtl" or any(unicodedata.bidirectional(c) in ("R", "AL") for c in name)
    return f"\N{FIRST STRONG ISOLATE}{name}\N{POP DIRECTIONAL ISOLATE}" if name and mixed else name


@dataclass(frozen=True)
class Setting:
    options: Options
    seats: tuple[Seat, ...]
    speed: str = "normal"


class Prepared(NamedTuple):
    lineup: Lineup
    scene: Json
    rules: Record  # with no moves


class Played(NamedTuple):
    """A game that is left behind, with all that its record needs."""

    rules: Record
    moves: tuple[str, ...]
    seating: Seating
    outcome: str


class Cut(NamedTuple):
    """How things stood before an edit made one of the moves illegal."""

    moves: int
    paused: bool


class Progress(NamedTuple):
    """How far a game has come. Only the first moves may be `done`, since undo keeps the rest."""

    seed: Seed
    moves: Sequence[Move | str] = ()
    done: int = 0
    is_over: bool = False
    paused: bool = False
    paused_by_host: bool = False
    cut: Cut | None = None
    ready: frozenset[int] = frozenset()
    sealed: Mapping[int, str] = MappingProxyType({})


class Change(NamedTuple):
    """Edited rules that the table can take up only with other choices than its own."""

    text: str
    setting: Setting
    prepared: Prepared
    kept: Sequence[int]  # the seats that stay


class Table:
    """A `recorded` table steps through a record, and nobody plays at it.

    Making one and calling its methods run the rules. So the event loop passes each call to `do`.
    """

    def __init__(
        self, setting: Setting, prepared: Prepared, progress: Progress, recorded: bool = False
    ) -> None:
        self.setting, self.recorded = setting, recorded
        self.screens: list[Screen] = []
        self.key = ""  # of the screen that opened it
        self.links: dict[int, str] = {}
        self.keep: Callable[[], None] = lambda: None  # saves it
        self.mistake = ""  # why the rule file as it is now cannot be played here
        self.change: Change | None = None
        self.earlier: dict[int, Played] = {}  # by their numbers at this table, from 1
        self.used = time.monotonic()
        self.do = Lane(self._schedule).do
        self._pacer, self._lateness = Pacer(setting.speed), Lateness()
        self.clock = self._pacer.clock
        self._due: Due | None = None
        self._timer: tuple[Due, asyncio.TimerHandle] | None = None
        self._take(setting, prepared, progress)

    def _take(self, setting: Setting, prepared: Prepared, progress: Progress) -> None:
        """Replays a game. A `Fault` before its first move is raised, and changes nothing.

        If the rules forbid one of the moves, bots and chance are held there, since their next act
        would drop the rest. Mending the rules then brings it all back.
        """
        direction = prepared.lineup.game.words.direction
        names = [_isolated(seat.name, direction) for seat in setting.seats]
        kind = RecordedTimeline if self.recorded else SealingTimeline
        timeline = kind(prepared.lineup, *progress.seed, names)
        before = progress.cut or Cut(progress.done, progress.paused)
        if progress.moves:
            timeline.go_to([*map(str, progress.moves)], before.moves)
        is_cut, self.fault = timeline.state.length < before.moves, timeline.blocked_by
        if timeline.state.racing and not timeline.at_rest:  # or the picked seat blocks the rest
            timeline.back([])
        for seat in set(timeline.sealing) - {timeline.state.actor}:
            with suppress(KeyError, IllegalMove, Fault):
                timeline.sealed[seat] = timeline.legal(seat, progress.sealed[seat])
        self.setting, self.prepared, self.seed = setting, prepared, progress.seed
        self.timeline: SealingTimeline = timeline
        self.cut = before if is_cut else None
        self.paused = before.paused or is_cut or self.recorded
        self._paused_by_host = progress.paused_by_host
        self._ready = set(progress.ready)  # the people who have asked for another game
        self._pacer.restart()

    def progress(self) -> Progress:
        timeline, state = self.timeline, self.timeline.state
        moves: list[Move | str] = [*timeline.history, *timeline.future]
        early = {seat: move.text for seat, move in timeline.early.items()}
        pauses = self.paused, self._paused_by_host
        ready = frozenset(self._ready)
        return Progress(self.seed, moves, state.length, state.over, *pauses, self.cut, ready, early)

    def seats_for(self, key: str) -> list[int]:
        if key != self.key:
            return [seat for seat, link in self.links.items() if link == key]
        here = [number for number, seat in enumerate(self.setting.seats) if seat.plays == HERE]
        return [] if self.recorded else here

    def join(self, screen: Screen) -> None:
        screen.sit(self.seats_for(screen.key))
        self.screens.append(screen)
        self._introduce(screen)
        self.refresh()

    def leave(self, screen: Screen) -> None:
        self.screens.remove(screen)
        self.used = time.monotonic()
        self.refresh()

    def _introduce(self, screen: Screen) -> None:
        words, owner = self.timeline.words, screen.key == self.key
        seats = [
            {
                **seat_wording(words, number),
                "bot": "" if seat.bot == HUMAN else bot_label(words, seat.bot),
                "mine": number in screen.seats,
                "link": self.links.get(number) if owner else None,
            }
            for number, seat in enumerate(self.setting.seats)
        ]
        screen.last = {}
        screen.send({"type": "table", "seats": seats, "owner": owner, **self.prepared.scene})

    def refresh(self, told: Sequence[News] = ()) -> None:
        """Saves what has changed, then shows it on every screen, and sees what comes next."""
        if not self.timeline.state.over:
            self._ready.clear()
        self.keep()
        awaited, self._due = self._awaited(), None
        is_held = self.paused or self.fault or awaited is not None
        try:
            if self.screens and not is_held:
                self._due = self._pacer.next(self.timeline)
        except Fault as fault:
            self.fault = fault
        try:
            shared = self._shared(awaited)
            for screen in self.screens:
                stamps = {seat: self._lateness.stamps[seat] for seat in screen.seats}
                extra = {**shared, "stamps": stamps, "mistake": self._mistake_for(screen)}
                screen.show(self.timeline, told, extra)
        except Fault as fault:  # in the file's `view`, so there is no frame to send
            self.fault, self._due = fault, None
            for screen in self.screens:
                screen.last = {}
                screen.send({"type": "mistake", "text": self._mistake_for(screen)})

    def _shared(self, awaited: int | None) -> Json:
        """The part of a frame that is the same for all."""
        timeline, words = self.timeline, self.timeline.words
        unready = (words.player(seat) for seat in timeline.humans if seat not in self._ready)
        shared: Json = {
            "outcome": timeline.outcome(),
            "ending": summing.ending(timeline),
            "untouched": not timeline.acts,
            "dealing": not (timeline.acts or timeline.ledger.is_set_up or timeline.at_rest),
            "sealing": timeline.sealing,
            "paused": self.paused,
            "recorded": self.recorded,
            "away": self._away(),
            "awaited": awaited,
            "cut": self.cut is not None,
            "changed": self.change and self.change.text,
            "ready": sorted(self._ready),
            "unready": bool(self._ready)
            and words.phrase("table_waiting_again", players=words.listing([*unready])),
            "earlier": [[number, each.outcome] for number, each in self.earlier.items()],
            "downloads": {n: words.phrase("table_download_game", number=n) for n in self.earlier},
            "halt": {"count": self.clock.halts, "seconds": self.clock.halt},
        }
        return shared | ({"log": [*timeline.log]} if isinstance(timeline, RecordedTimeline) else {})

    def _mistake_for(self, screen: Screen) -> str:
        """A fault may quote a secret value, so only the host reads it."""
        if self.fault and not self.mistake:
            may_read = screen.host or self.recorded
            return str(self.fault) if may_read else self.timeline.words.phrase("table_fault")
        return self.mistake

    def move(self, screen: Screen, seat: int, text: str, stamp: int) -> None:
        """Raises `IllegalMove`, with what the person is to be told."""
        timeline, now = self.timeline, time.monotonic()
        state, phrase = timeline.state, timeline.words.phrase
        if seat not in screen.seats:
            raise IllegalMove(phrase("table_not_your_seat"))
        if self._lateness.is_late(timeline, seat, text, stamp, now):
            raise IllegalMove(phrase("table_too_late"))
        if state.over:
            raise IllegalMove(phrase("game_over"))
        if (awaited := self._awaited()) is not None:
            raise IllegalMove(phrase("table_waiting_for", player=timeline.words.player(awaited)))
        move = timeline.legal(seat, text)
        if state.racing:
            self.clock.admit(timeline, seat, now)
        else:
            screen.last = {}  # the page waits for a frame, even if the move only faults again
        self.paused, self._paused_by_host, self.fault, self.cut = False, False, None, None
        if seat != state.actor and seat in timeline.sealing:
            timeline.sealed[seat] = move
            return self.refresh()
        self._act([*filter(None, [timeline.racers().get(seat)]), move])

    def _away(self) -> list[int]:
        present = {seat for screen in self.screens if not screen.stalled for seat in screen.seats}
        return [] if self.recorded else [s for s in self.timeline.humans if s not in present]

    def _awaited(self) -> int | None:
        """Play stops for an absent person who would miss a race, or what is shown only once."""
        if not (away := self._away()):
            return None
        events = self.timeline.game.program.events.values()
        return away[0] if self.timeline.state.racing or any(x.fleeting for x in events) else None

    def _act(self, moves: Sequence[Move]) -> None:
        timeline, racing = self.timeline, self.timeline.state.racing
        told: list[News] = []
        try:
            told += timeline.act(moves)
        except Fault as fault:
            self.fault = fault
        racer = timeline.acts[-1].seat if racing and told else None
        self._pacer.after(timeline, racer, told)
        if racer is not None:
            resuming = max(time.monotonic(), self.clock.halted_until)
            self._lateness.note(timeline, self.screens, racer, told, resuming)
        self.refresh(told)

    def _schedule(self) -> None:
        """On the event loop, after each job."""
        if self._timer and self._timer[0] is not self._due:
            self._timer[1].cancel()
            self._timer = None
        if self._due and not self._timer:
            wait, loop = self._due.time - time.monotonic(), asyncio.get_running_loop()
            self._timer = self._due, loop.call_later(wait, self._fall_due, self._due)

    def _fall_due(self, due: Due) -> None:
        if due.thought and not due.thought.done():
            when_done(due.thought, partial(self._fall_due, due))
        else:
            at_leisure(partial(self.do, partial(self._go_on, due)))

    def _go_on(self, due: Due) -> None:
        """Makes a draw or a bot's move, unless something has changed since it fell due."""
        if due is not self._due:
            return
        try:
            move = due.move or (due.thought.result() if due.thought else self.timeline.pick())
        except Fault as fault:
            self.fault = fault
            self.refresh()
        else:
            self._act([move])

    def wind(self, to: str | int) -> None:
        """Steps `back` or `forward`, or jumps to just after so many moves."""
        timeline, told = self.timeline, []
        if to == "back":
            timeline.back([] if self.recorded else timeline.humans)
        elif isinstance(to, int):
            timeline.go_to(timeline.moves, to)
            if not timeline.at_rest:
                timeline.forward()
        else:
            told = timeline.forward()
            while not self.recorded and timeline.humans and not self._persons_turn():
                if not (more := timeline.forward()):
                    break
                told = more
        self.paused = self.recorded or self._paused_by_host or bool(timeline.future)
        self.fault, self.cut = timeline.blocked_by, None
        self.refresh(told)

    def _persons_turn(self) -> bool:
        return any(self.timeline.asked(seat) for seat in self.timeline.humans)

    def pause(self, paused: bool) -> None:
        self.paused, self._paused_by_host, self.fault = paused or self.recorded, paused, None
        self.cut = self.cut if paused else None
        self.refresh()

    def carry_over(self, setting: Setting, prepared: Prepared) -> None:
        """Replays the game under other rules."""
        self._take(setting, prepared, self.progress())
        self.change = None
        self._start_over()
        key = "table_cut_by_fault" if self.fault else "table_cut_short" if self.cut else ""
        text = self.timeline.words.phrase(key or "table_reloaded")
        for screen in self.screens:
            screen.send({"type": "notice", "text": text})

    def accept(self, change: Change, next_seed: Callable[[], Seed]) -> None:
        """With another number of players the moves would mean nothing, so a new game begins."""
        if len(change.setting.seats) == len(self.setting.seats):
            return self.carry_over(change.setting, change.prepared)
        self._begin_another(change.setting, change.prepared, next_seed())
        kept = enumerate(change.kept)
        self.links = {new: self.links[old] for new, old in kept if old in self.links}
        self.change = None
        self._seat_all()

    def played(self) -> Played:
        timeline, names = self.timeline, tuple(seat.name for seat in self.setting.seats)
        seating = Seating(tuple(timeline.names), *self.seed, names if any(names) else ())
        outcome = timeline.outcome() or timeline.words.phrase("table_unfinished")
        return Played(self.prepared.rules, tuple(map(str, timeline.history)), seating, outcome)

    def ask_for_another(self, screen: Screen, next_seed: Callable[[], Seed]) -> None:
        """The next game begins when every person has asked for it."""
        self._ready.update(screen.seats)
        if not self._ready.issuperset(self.timeline.humans):
            return self.refresh()
        self._begin_another(self.setting, self.prepared, next_seed())
        self._seat_all()

    def _begin_another(self, setting: Setting, prepared: Prepared, seed: Seed) -> None:
        played, number = self.played(), max(self.earlier, default=0) + 1
        self._take(setting, prepared, Progress(seed))
        self.earlier[number] = played
        self.earlier.pop(number - KEPT_RECORDS, None)

    def _seat_all(self) -> None:
        for screen in self.screens:
            screen.sit(self.seats_for(screen.key))
        self._start_over()

    def _start_over(self) -> None:
        for screen in self.screens:
            self._introduce(screen)
        self.refresh()
