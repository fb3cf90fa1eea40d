"""When each seat may act in a live race. It never looks at a clock or sleeps: time is passed in.

A bot's next act falls due some time after its last, by its `pace` and by chance. A person acts at
will. Two rules keep blind hammering from paying: one seat's acts lie a gap apart, and an event that
lasts halts everyone for long enough to read it. Only what all have heard counts, or the length of a
halt would tell of the rest.
"""

from __future__ import annotations

import math
import random

from interpreter.diagnostics import IllegalMove
from interpreter.play.timeline import Sentence, Timeline

# In seconds, at speed 1.
ACT_AT_PACE_ONE = 10.0
GAP, LEAST_GAP = 0.3, 0.02
HALT, HALT_PER_SENTENCE, LONGEST_HALT = 1.5, 0.5, 4.0
BREAK = 1.0  # a bot that is so long overdue has been held up, and takes its time afresh


class RaceClock:
    """`speed` stretches the times. `halt` is the length of the last of the `halts`."""

    def __init__(self, speed: float = 1.0, seed: int | None = None) -> None:
        self.speed, self._jitter = speed, random.Random(seed)
        self.halts, self.halt, self.halted_until = 0, HALT * speed, -math.inf
        self._acted: dict[int, float] = {}
        self._due: dict[int, float] = {}

    @property
    def gap(self) -> float:
        return max(LEAST_GAP, GAP * min(1, self.speed))

    def admit(self, timeline: Timeline, seat: int, now: float) -> None:
        """Counts a person's act, or raises `IllegalMove` if it comes too soon."""
        if now < self.halted_until:
            raise IllegalMove(timeline.words.phrase("table_halted"))
        if now - self._acted.get(seat, -math.inf) < self.gap:
            raise IllegalMove(timeline.words.phrase("table_too_fast"))
        self._acted[seat] = now

    def next_bot(self, timeline: Timeline, now: float) -> tuple[float, int] | None:
        """When a bot acts next, and its seat."""
        bots = [seat for seat in timeline.racers() if seat not in timeline.humans]
        for seat in bots:
            if self._due.get(seat, -math.inf) < now - BREAK:
                wait = ACT_AT_PACE_ONE / timeline.auto.pace(seat) * self._jitter.uniform(0.6, 1.4)
                self._due[seat] = max(now, self.halted_until) + max(self.gap, wait * self.speed)
        return min(((self._due[seat], seat) for seat in bots), default=None)

    def after(self, seat: int | None, public: list[Sentence], now: float) -> None:
        """Takes in what all heard of a seat's act in a race, or of what led into the race."""
        if seat is not None:
            self._due.pop(seat, None)
        events = [each for each in public if not each.heard.event.is_move]
        if events:
            self._due.clear()  # the bots take their time from here, as people must
        if not all(each.fleeting for each in events):
            reading = min(LONGEST_HALT, HALT_PER_SENTENCE * len(public))
            self.halts, self.halt = self.halts + 1, max(HALT, reading) * self.speed
            self.halted_until = now + self.halt

    def restart(self) -> None:
        """For another race, or another position."""
        self.halted_until = -math.inf
        self._due.clear()
