"""Tells a racer who was beaten to a move from one whose move was never legal."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterable, Sequence

from interpreter.play.timeline import News, Timeline, told_to
from interpreter.table.screens import Screen

REACTION = 4.0  # seconds after a halt in which a person may still go for what they saw before it


class Lateness:
    """`stamps` counts for each seat how often another racer has changed things in its sight."""

    def __init__(self) -> None:
        self.stamps: Counter[int] = Counter()
        self._shown: dict[int, dict[str, float]] = {}  # the moves that were legal, and until when

    def note(
        self,
        timeline: Timeline,
        screens: Iterable[Screen],
        racer: int,
        told: Sequence[News],
        resuming: float,
    ) -> None:
        """Takes in an act before the screens show it. Play goes on at the time `resuming`.

        A move that is fleeting and leads to no event voids nobody's click.
        """
        self._shown.pop(racer, None)
        views = [own for screen in screens for own in screen.last.get("seats", ())]
        for seat in timeline.humans:
            events = [each.heard.event for each in told_to(seat, told)]
            if seat != racer and any(not (event.is_move and event.fleeting) for event in events):
                self.stamps[seat] += 1
                moves = [move for own in views if own["seat"] == seat for move in own["moves"]]
                self._shown.setdefault(seat, {}).update(dict.fromkeys(moves, resuming + REACTION))

    def is_late(self, timeline: Timeline, seat: int, move: str, stamp: int, now: float) -> bool:
        """Either the move crossed the news on its way, or the hand was already falling."""
        was_legal = now < self._shown.get(seat, {}).get(move, -math.inf)
        return stamp < self.stamps[seat] or (was_legal and move not in timeline.choices(seat))
