"""A record that is stepped through. Its holder knows all of it, and so also who was told what."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator

from interpreter.engine import Move
from interpreter.engine.views import heard
from interpreter.play.sealing import SealingTimeline

LOG_LINES = 60


class RecordedTimeline(SealingTimeline):
    def _begin(self) -> None:
        self.log: deque[str] = deque(maxlen=LOG_LINES)
        super()._begin()
        self.log += self._lines()

    def _step(self, move: Move) -> None:
        super()._step(move)
        self.log += self._lines()

    def _lines(self) -> Iterator[str]:
        """Each way in which an event reached anyone, and whom, unless it reached all alike."""
        words, players = self.words, self.game.players
        for told in self.state.told:
            hearers: dict[str, list[int]] = {}
            for seat in range(players):
                for each in heard([told], seat) if told.event.name != self._idling else ():
                    hearers.setdefault(words.event(*each), []).append(seat)
            for text, seats in hearers.items():
                names = words.listing([*map(words.player, seats)])
                only = words.phrase("table_told_only", players=names, text=text)
                yield text if len(seats) == players else only
