"""A table in play: people's moves as they arrive, and chance and bots on the clock."""

from __future__ import annotations

import asyncio
import time
import unicodedata
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

from interpreter.diagnostics import Fault, IllegalMove
from interpreter.engine import CHANCE, Move
from interpreter.game import Game, Options
from interpreter.play.clock import RaceClock
from interpreter.play.lineup import HUMAN, Lineup, Searcher
from interpreter.play.records import Seating
from interpreter.play.sealing import SealingTimeline
from interpreter.play.search import Search
from interpreter.play.timeline import News, told_to
from interpreter.table.languages import bot_label, seat_wording
from interpreter.table.screens import Json, Screen

HERE, LINK = "(here)", "(link)"  # a person at the screen that opened the table, or at their own
SPEEDS = {"calm": 1.6, "normal": 1.0, "brisk": 0.4, "instant": 0.0}  # factors for these seconds:
THINKING, READING, GLIMPSE = 0.7, 0.9, 2.0
REACTION = 1.0
KEPT_RECORDS = 100  # of a table's earlier games

Result = TypeVar("Result")
_WORKER = ThreadPoolExecutor(1, "rules")  # one, as the parser holds state


async def in_worker(job: Callable[[], Result]) -> Result:
    """Does slow work without holding up the other tables."""
    return await asyncio.get_running_loop().run_in_executor(_WORKER, job)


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


class Played(NamedTuple):
    """A game that has ended, with all that its record needs."""

    game: Game
    moves: list[Move]
    seating: Seating
    outcome: str
    label: str = ""  # of the button that downloads it


class _Cut(NamedTuple):
    """How things stood before an edit made one of the moves illegal."""

    moves: int
    paused: bool


class _Change(NamedTuple):
    """The last time that another racer changed things for a seat, and how often they have."""

    stamp: int = 0
    time: float = 0.0
    action: str | None = None


class Table:
    """A `recorded` table steps through a record, and nobody plays at it."""

    def __init__(
        self, setting: Setting, prepared: Prepared, seed: tuple[int, int], recorded: bool = False
    ) -> None:
        self.setting, self.recorded, self.paused = setting, recorded, recorded
        self.screens: list[Screen] = []
        self.links: dict[int, str] = {}
        self.mistake = ""  # why the rule file as it is now cannot be played here
        self.fault: Fault | None = None
        self.cut: _Cut | None = None
        self.earlier: dict[int, Played] = {}  # by their numbers at this table, from 1
        self._ready: set[int] = set()  # the people who have asked for another game
        self.used = time.monotonic()
        self._task: asyncio.Task[None] | None = None
        self._changes: dict[int, _Change] = {}
        self.timeline: SealingTimeline
        self.clock = RaceClock(SPEEDS[setting.speed])
        self._quiet = self.used  # until when there is something to read
        self._take(prepared, seed, [], 0)

    def _take(
        self, prepared: Prepared, seed: tuple[int, int], moves: list[str], count: int
    ) -> None:
        direction = prepared.lineup.game.words.direction
        names = [_isolated(seat.name, direction) for seat in self.setting.seats]
        timeline = SealingTimeline(prepared.lineup, *seed, names)
        if moves:
            timeline.go_to(moves, count)
            if timeline.state.racing and not timeline.at_rest:  # or the picked seat blocks the rest
                timeline.back([])
        self.prepared, self.seed, self.timeline = prepared, seed, timeline

    def join(self, screen: Screen, seats: Sequence[int]) -> None:
        screen.sit(seats)
        self.screens.append(screen)
        self._introduce(screen)
        self.refresh()

    def leave(self, screen: Screen) -> None:
        self.screens.remove(screen)
        self.used = time.monotonic()
        self.refresh()

    def owned_by(self, screen: Screen) -> bool:
        return not any(seat in self.links for seat in screen.seats)

    def _introduce(self, screen: Screen) -> None:
        words, owner = self.timeline.words, self.owned_by(screen)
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
        """Shows every screen what has changed, and sets the clock for what comes next."""
        awaited = self._awaited()
        shared: Json = {"paused": self.paused, "recorded": self.recorded, "away": self._away()}
        shared |= {"awaited": awaited, "cut": self.cut is not None}
        if not self.timeline.state.over:
            self._ready.clear()
        shared["ready"] = sorted(self._ready)
        words = self.timeline.words
        unready = [words.player(seat) for seat in self.timeline.humans if seat not in self._ready]
        shared["unready"] = bool(self._ready) and words.phrase(
            "table_waiting_again", players=words.listing(unready)
        )
        shared["earlier"] = [[number, each.outcome] for number, each in self.earlier.items()]
        shared["downloads"] = {number: each.label for number, each in self.earlier.items()}
        shared["halt"] = {"count": self.clock.halts, "seconds": self.clock.halt}
        try:
            for screen in self.screens:
                stamps = {seat: self._changes.get(seat, _Change()).stamp for seat in screen.seats}
                extra = {**shared, "stamps": stamps, "mistake": self._mistake_for(screen)}
                screen.show(self.timeline, told, extra)
        except Fault as fault:  # in the file's `view`, so there is no frame to send
            self.fault = fault
            for screen in self.screens:
                screen.last = {}
                screen.send({"type": "mistake", "text": self._mistake_for(screen)})
        if self._task and self._task is not asyncio.current_task():
            self._task.cancel()
        waiting = self.paused or self.fault or self.timeline.state.over or not self.screens
        if not waiting and awaited is None:
            self._task = asyncio.create_task(self._go_on())

    def _mistake_for(self, screen: Screen) -> str:
        """A fault may quote a secret value, so only the host reads it."""
        if self.fault and not self.mistake:
            return str(self.fault) if screen.host else self.timeline.words.phrase("table_fault")
        return self.mistake

    def move(self, screen: Screen, seat: int, text: str, stamp: int) -> None:
        """Raises `IllegalMove`, with what the person is to be told."""
        timeline, now = self.timeline, time.monotonic()
        state, phrase = timeline.state, timeline.words.phrase
        if seat not in screen.seats:
            raise IllegalMove(phrase("table_not_your_seat"))
        change = self._changes.get(seat, _Change())
        # Either the move crossed the news on its way, or the hand was already falling.
        beaten = now - change.time < REACTION and text.split()[:1] == [change.action]
        if stamp < change.stamp or (beaten and text not in timeline.choices(seat)):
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
        self.paused, self.fault, self.cut = False, None, None
        if seat != state.actor and seat in timeline.sealing:
            timeline.sealed[seat] = move
            return self.refresh()
        self._act([*filter(None, [timeline.racers().get(seat)]), move])

    def _away(self) -> list[int]:
        people = [] if self.recorded else self.timeline.humans
        return [seat for seat in people if all(seat not in s.seats for s in self.screens)]

    def _awaited(self) -> int | None:
        """Play stops for an absent person who would miss a race, or what is shown only once."""
        events = self.timeline.game.program.events.values()
        matters = self.timeline.state.racing or any(event.fleeting for event in events)
        return next(iter(self._away()), None) if matters else None

    def _act(self, moves: Sequence[Move]) -> None:
        timeline, racing = self.timeline, self.timeline.state.racing
        told: list[News] = []
        try:
            told += timeline.act(moves)
        except Fault as fault:
            self.fault = fault
        now, public = time.monotonic(), told_to(None, told)
        racer = timeline.acts[-1].seat if racing and told else None
        if racer is not None:
            self._note_changes(racer, told, now)
        if timeline.state.racing:
            self.clock.after(racer, public, now)
            self._quiet = now
        else:
            self.clock.restart()
            pause = max((GLIMPSE if each.fleeting else READING for each in public), default=0)
            self._quiet = now + pause * self.clock.speed
        self.refresh(told)

    def _note_changes(self, racer: int, told: Sequence[News], now: float) -> None:
        """A move that is fleeting and leads to no event voids nobody's click."""
        for seat in self.timeline.humans:
            events = [each.heard.event for each in told_to(seat, told)]
            if seat != racer and any(not (event.is_move and event.fleeting) for event in events):
                stamp = self._changes.get(seat, _Change()).stamp + 1
                self._changes[seat] = _Change(stamp, now, events[0].name)

    async def _go_on(self) -> None:
        """Makes the next draw or bot's move when it is due. Any change cancels this."""
        timeline, now = self.timeline, time.monotonic()
        actor = timeline.state.actor
        try:
            if racers := timeline.racers():
                if (bot := self.clock.next_bot(timeline, now)) is None:
                    return
                due, seat = bot
                await asyncio.sleep(due - now)
                move = racers[seat]
            elif actor is None or actor in timeline.humans:
                return
            else:
                thinking = 0 if actor == CHANCE else THINKING * self.clock.speed
                await asyncio.sleep(self._quiet + thinking - now)
                seated = None if actor == CHANCE else timeline.lineup.outside[actor]
                searches = isinstance(seated, Searcher | Search)
                move = await in_worker(timeline.pick) if searches else timeline.pick()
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
        self.paused, self.fault = self.recorded or bool(timeline.future), None
        self.cut = None
        self.refresh(told)

    def _persons_turn(self) -> bool:
        return any(self.timeline.asked(seat) for seat in self.timeline.humans)

    def pause(self, paused: bool) -> None:
        self.paused, self.fault = paused or self.recorded, None
        self.cut = self.cut if paused else None
        self.refresh()

    def carry_over(self, prepared: Prepared) -> None:
        """Replays the game under other rules.

        If they forbid one of its moves, bots and chance are held there, since their next act would
        drop the rest. Mending the rules then brings it all back.
        """
        before = self.cut or _Cut(self.timeline.state.length, self.paused)
        self._take(prepared, self.seed, self.timeline.moves, before.moves)
        self.cut = before if self.timeline.state.length < before.moves else None
        self.paused = before.paused or self.cut is not None
        self._start_over()

    def played(self) -> Played:
        timeline = self.timeline
        seating = Seating(tuple(timeline.names), *self.seed)
        return Played(timeline.game, timeline.history.copy(), seating, timeline.outcome())

    def ask_for_another(self, screen: Screen, next_seed: Callable[[], tuple[int, int]]) -> None:
        """The next game begins when every person has asked for it."""
        self._ready.update(screen.seats)
        if not self._ready.issuperset(self.timeline.humans):
            return self.refresh()
        number = max(self.earlier, default=0) + 1
        label = self.timeline.words.phrase("table_download_game", number=number)
        self.earlier[number] = self.played()._replace(label=label)
        self.earlier.pop(number - KEPT_RECORDS, None)
        self._take(self.prepared, next_seed(), [], 0)
        self.paused, self.cut = False, None
        self._ready.clear()
        for each in self.screens:
            each.sit(each.seats)
        self._start_over()

    def _start_over(self) -> None:
        self._quiet, self.fault = time.monotonic(), None
        self.clock.restart()
        for screen in self.screens:
            self._introduce(screen)
        self.refresh()
