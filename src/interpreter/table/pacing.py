"""When chance or a bot moves next at a table, and the thinking that goes on until then."""

from __future__ import annotations

import time
from collections.abc import Sequence
from concurrent.futures import Future
from typing import NamedTuple

from interpreter.engine import CHANCE, Move
from interpreter.play.clock import RaceClock
from interpreter.play.timeline import News, Timeline, told_to
from interpreter.table import threads

SPEEDS = {"calm": 1.6, "normal": 1.0, "brisk": 0.4, "instant": 0.0}  # factors for these seconds:
THINKING, READING, GLIMPSE = 0.7, 0.9, 2.0


class Due(NamedTuple):
    """A move to make at that time. With neither `move` nor `thought`, it is picked then."""

    time: float
    move: Move | None = None
    thought: Future[Move] | None = None


class Pacer:
    def __init__(self, speed: str) -> None:
        self.clock = RaceClock(SPEEDS[speed])
        self._quiet = time.monotonic()  # until when there is something to read
        self._thinking: tuple[object, object, Future[Move]] | None = None

    def restart(self) -> None:
        self._quiet = time.monotonic()
        self.clock.restart()

    def after(self, timeline: Timeline, racer: int | None, told: Sequence[News]) -> None:
        now, public = time.monotonic(), told_to(None, told)
        if timeline.state.racing:
            self.clock.after(racer, public, now)
            self._quiet = now
        else:
            self.clock.restart()
            pause = max((GLIMPSE if each.fleeting else READING for each in public), default=0)
            self._quiet = now + pause * self.clock.speed

    def next(self, timeline: Timeline) -> Due | None:
        """None if only a person can move. Raises `Fault`."""
        actor = timeline.state.actor
        if racers := timeline.racers():
            bot = self.clock.next_bot(timeline, time.monotonic())
            return bot and Due(bot[0], racers[bot[1]])
        if actor is None or actor in timeline.humans:
            return None
        if actor == CHANCE:
            return Due(self._quiet)
        return Due(self._quiet + THINKING * self.clock.speed, thought=self._thought(timeline))

    def _thought(self, timeline: Timeline) -> Future[Move] | None:
        """A search runs beside the table, and is not begun again for the same position."""
        past, known = timeline.state.past, self._thinking
        if known and known[0] is timeline and known[1] is past:
            return known[2]
        if (search := timeline.search()) is None:
            return None
        self._thinking = timeline, past, threads.start(search)
        return self._thinking[2]
