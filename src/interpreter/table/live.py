"""A table in play: people's moves as they arrive, and chance and bots on the clock."""

from __future__ import annotations

import asyncio
import math
import random
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

from interpreter.bots import HUMAN, Lineup, Searcher
from interpreter.diagnostics import Fault, IllegalMove
from interpreter.engine import CHANCE, Move
from interpreter.game import Game, Options
from interpreter.play.records import Seating
from interpreter.table.screens import Json, Screen
from interpreter.table.timeline import Heard, Timeline

HERE, LINK = "(here)", "(link)"  # a person at the screen that opened the table, or at their own
SPEEDS = {"calm": 1.6, "normal": 1.0, "brisk": 0.4, "instant": 0.0}  # factors for these seconds:
THINKING, READING, GLIMPSE, ACT_AT_PACE_ONE = 0.7, 0.9, 2.0, 10.0
RACE_GAP = 0.3  # the least between one seat's acts in a race, or it would pay to call blindly
LEAST_RACE_GAP = 0.02
HALT = 1.5  # for all racers, after an event that lasts
REACTION = 1.0
KEPT_RECORDS = 100  # of a table's earlier games

Result = TypeVar("Result")
_WORKER = ThreadPoolExecutor(1, "rules")  # one, as the parser holds state


async def aside(job: Callable[[], Result]) -> Result:
    """Does slow work without holding up the other tables."""
    return await asyncio.get_running_loop().run_in_executor(_WORKER, job)


class Seat(NamedTuple):
    plays: str  # `HERE`, `LINK` or a bot
    name: str = ""

    @property
    def bot(self) -> str:
        return HUMAN if self.plays in (HERE, LINK) else self.plays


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


class _Cut(NamedTuple):
    """How things stood before an edit made one of the moves illegal."""

    moves: int
    paused: bool


class _News(NamedTuple):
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
        self._clock: asyncio.Task[None] | None = None
        self._news: dict[int, _News] = {}
        self.timeline: Timeline
        self._acted: dict[int, float] = {}
        self._due: dict[int, float] = {}  # when each bot acts next in a race
        self._halts = 0
        self._quiet = self.used  # until when there is something to read
        self._take(prepared, seed, [], 0)

    def _take(
        self, prepared: Prepared, seed: tuple[int, int], moves: list[str], count: int
    ) -> None:
        timeline = Timeline(prepared.lineup, [seat.name for seat in self.setting.seats], *seed)
        if moves:
            timeline.go_to(moves, count)
            if timeline.state.racing and not timeline.at_rest:  # or the picked seat blocks the rest
                timeline.back([])
        self.prepared, self.seed, self.timeline = prepared, seed, timeline

    @property
    def _speed(self) -> float:
        return SPEEDS[self.setting.speed]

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
                "name": words.player(number),
                "bot": "" if seat.bot == HUMAN else seat.bot,
                "mine": number in screen.seats,
                "link": self.links.get(number) if owner else None,
            }
            for number, seat in enumerate(self.setting.seats)
        ]
        screen.last = {}
        screen.send({"type": "table", "seats": seats, "owner": owner, **self.prepared.scene})

    def refresh(self, told: Sequence[Heard] = ()) -> None:
        """Shows every screen what has changed, and sets the clock for what comes next."""
        awaited = self._awaited()
        shared: Json = {"paused": self.paused, "recorded": self.recorded, "away": self._away()}
        shared |= {"awaited": awaited, "cut": self.cut is not None}
        if not self.timeline.state.over:
            self._ready.clear()
        shared["ready"] = sorted(self._ready)
        shared["earlier"] = [[number, each.outcome] for number, each in self.earlier.items()]
        shared["halt"] = {"count": self._halts, "seconds": HALT * self._speed}
        try:
            for screen in self.screens:
                stamps = {seat: self._news.get(seat, _News()).stamp for seat in screen.seats}
                extra = {**shared, "stamps": stamps, "mistake": self._mistake_for(screen)}
                screen.show(self.timeline, told, extra)
        except Fault as fault:  # in the file's `view`, so there is no frame to send
            self.fault = fault
            for screen in self.screens:
                screen.last = {}
                screen.send({"type": "mistake", "text": self._mistake_for(screen)})
        if self._clock and self._clock is not asyncio.current_task():
            self._clock.cancel()
        waiting = self.paused or self.fault or self.timeline.state.over or not self.screens
        if not waiting and awaited is None:
            self._clock = asyncio.create_task(self._go_on())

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
        news = self._news.get(seat, _News())
        # Either the move crossed the news on its way, or the hand was already falling.
        beaten = now - news.time < REACTION and text.split()[:1] == [news.action]
        if stamp < news.stamp or (beaten and text not in timeline.choices(seat)):
            raise IllegalMove(phrase("table_too_late"))
        if state.over:
            raise IllegalMove(phrase("game_over"))
        if (awaited := self._awaited()) is not None:
            raise IllegalMove(phrase("table_waiting_for", player=timeline.words.player(awaited)))
        move = timeline.legal(seat, text)
        if state.racing:
            if now < self._quiet:
                raise IllegalMove(phrase("table_halted"))
            if now - self._acted.get(seat, -math.inf) < self._race_gap:
                raise IllegalMove(phrase("table_too_fast"))
            self._acted[seat] = now
        else:
            screen.last = {}  # the page waits for a frame, even if the move only faults again
        self.paused, self.fault, self.cut = False, None, None
        self._act([*filter(None, [timeline.pick(seat)]), move])

    def _away(self) -> list[int]:
        people = [] if self.recorded else self.timeline.match.humans
        return [seat for seat in people if all(seat not in s.seats for s in self.screens)]

    def _awaited(self) -> int | None:
        """Play stops for an absent person who would miss a race, or what is shown only once."""
        events = self.timeline.game.program.events.values()
        matters = self.timeline.state.racing or any(event.fleeting for event in events)
        return next(iter(self._away()), None) if matters else None

    @property
    def _race_gap(self) -> float:
        return max(LEAST_RACE_GAP, RACE_GAP * min(1, self._speed))

    def _act(self, moves: Sequence[Move]) -> None:
        """Plays the moves, and all that follows them without anything to watch."""
        timeline, racing = self.timeline, self.timeline.state.racing
        told: list[Heard] = []
        try:
            told += (timeline.play(move) for move in moves)
            while not timeline.at_rest and (racing or not _public(told)):
                told.append(timeline.play(timeline.match.pick()))
        except Fault as fault:
            self.fault = fault
        if racing:
            self._spread_news(told)
        self._quiet = time.monotonic() + self._pause_after(_public(told)) * self._speed
        self.refresh(told)

    def _pause_after(self, events: list[Json]) -> float:
        if not self.timeline.state.racing:
            return max((GLIMPSE if event["fleeting"] else READING for event in events), default=0)
        events = [event for event in events if not event["move"]]
        if events:
            self._due.clear()  # the bots take their time from here, as people must
        if all(event["fleeting"] for event in events):
            return 0
        self._halts += 1
        return HALT

    def _spread_news(self, told: Sequence[Heard]) -> None:
        """A move that is fleeting and leads to no event voids nobody's click."""
        for seat in self.timeline.match.humans:
            events = [event for heard in told for event in heard.get(seat, ())]
            if self.timeline.stops[-1][1] != seat and any(
                not (event["move"] and event["fleeting"]) for event in events
            ):
                stamp = self._news.get(seat, _News()).stamp + 1
                self._news[seat] = _News(stamp, time.monotonic(), events[0]["name"])

    async def _go_on(self) -> None:
        """Makes the next draw or bot's move when it is due. Any change cancels this."""
        timeline, now = self.timeline, time.monotonic()
        state, match = timeline.state, timeline.match
        actor = state.actor
        try:
            if actor == CHANCE and state.racing:
                if (seat := self._next_racer(max(now, self._quiet))) is None:
                    return
                await asyncio.sleep(self._due[seat] - now)
                del self._due[seat]
                move = timeline.pick(seat)
                assert move
            elif actor is None or actor in match.humans:
                return
            else:
                thinking = THINKING * self._speed * (actor != CHANCE)
                await asyncio.sleep(self._quiet + thinking - now)
                searches = actor != CHANCE and isinstance(timeline.lineup.outside[actor], Searcher)
                move = await aside(match.pick) if searches else match.pick()
        except Fault as fault:
            self.fault = fault
            self.refresh()
        else:
            self._act([move])

    def _next_racer(self, start: float) -> int | None:
        match = self.timeline.match
        seats = [move.values[0] for move in match.state.options]
        bots = [seat for seat in seats if seat not in match.humans]
        for seat in bots:
            if self._due.get(seat, 0) < time.monotonic() - 1:  # new, or left from before a break
                gap = ACT_AT_PACE_ONE / match.auto.pace(seat) * random.uniform(0.6, 1.4)
                self._due[seat] = start + max(self._race_gap, gap * self._speed)
        return min(bots, key=self._due.__getitem__, default=None)

    def wind(self, to: str | int) -> None:
        """Steps `back` or `forward`, or jumps to just after so many moves."""
        timeline, told = self.timeline, []
        if to == "back":
            timeline.back([] if self.recorded else timeline.match.humans)
        elif isinstance(to, int):
            timeline.go_to(timeline.moves, to)
            if not timeline.at_rest:
                timeline.forward()
        else:
            told = timeline.forward()
            while not self.recorded and timeline.match.humans and not self._persons_turn():
                if not (more := timeline.forward()):
                    break
                told = more
        self.paused, self.fault = self.recorded or bool(timeline.future), None
        self.cut = None
        self.refresh(told)

    def _persons_turn(self) -> bool:
        return any(self.timeline.asked(seat) for seat in self.timeline.match.humans)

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
        timeline, match = self.timeline, self.timeline.match
        seating = Seating(tuple(match.names), *self.seed)
        return Played(timeline.game, match.history.copy(), seating, timeline.state.outcome())

    def ask_for_another(self, screen: Screen, next_seed: Callable[[], tuple[int, int]]) -> None:
        """The next game begins when every person has asked for it."""
        self._ready.update(screen.seats)
        if not self._ready.issuperset(self.timeline.match.humans):
            return self.refresh()
        number = max(self.earlier, default=0) + 1
        self.earlier[number] = self.played()
        self.earlier.pop(number - KEPT_RECORDS, None)
        self._take(self.prepared, next_seed(), [], 0)
        self.paused, self.cut = False, None
        self._ready.clear()
        for each in self.screens:
            each.sit(each.seats)
        self._start_over()

    def _start_over(self) -> None:
        self._quiet, self.fault = time.monotonic(), None
        for screen in self.screens:
            self._introduce(screen)
        self.refresh()


def _public(told: Sequence[Heard]) -> list[Json]:
    """Pauses rest on what all have heard, or their length would tell of the rest."""
    return [event for heard in told for event in heard.get(None, ())]
