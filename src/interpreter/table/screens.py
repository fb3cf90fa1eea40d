"""A connected browser, and the frames that it is sent. All that leaves a table passes here."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

from interpreter.engine import to_json
from interpreter.engine.sights import Sight
from interpreter.play.sealing import SealingTimeline
from interpreter.play.timeline import News, Sentence, Timeline, told_to
from interpreter.table import summing
from interpreter.table.designer import designers_view

Json = dict[str, Any]
LOG_LINES = 30


@dataclass(eq=False)
class Screen:
    """`seats` are those that it plays. Several share it, and then it shows only one at a time."""

    send: Callable[[Json], None]
    key: str = ""  # by which it came in
    stalled: bool = False
    host: bool = False
    designing: bool = False
    seats: tuple[int, ...] = ()
    focus: int | None = None
    last: Json = field(default_factory=dict)
    _sights: dict[int | None, Sight] = field(default_factory=dict)
    _known: tuple[object, bool, Json] | None = None

    def sit(self, seats: Sequence[int]) -> None:
        self.seats, self.last = tuple(seats), {}
        self.focus = seats[0] if len(seats) == 1 else None

    def show(self, timeline: SealingTimeline, told: Sequence[News], extra: Json) -> None:
        """Sends nothing if nothing has changed for it, since even a frame's arrival is news."""
        state, words = timeline.state, timeline.words
        racing, sealing = state.racing, extra["sealing"]
        asked: Sequence[int | None] = [] if racing else sealing or [state.actor]
        due = next((seat for seat in asked if seat in self.seats), None)
        if due is not None and due != self.focus and self._may_pass_to(due, timeline, told):
            self.focus = due
        shown = self.seats if racing else () if self.focus is None else (self.focus,)
        if recorded := extra["recorded"]:  # whoever holds a record knows all of it
            shown = tuple(range(timeline.game.players))
        program = state.program
        views = {seat: self._sight(timeline, seat).view(state) for seat in shown}
        frame = {
            "type": "frame",
            "view": self._sight(timeline, None).view(state)
            if self.focus is None
            else views[self.focus],
            "seats": [
                {"seat": seat, "state": view["state"], "view": view["view"]}
                | {"moves": [] if recorded else timeline.openings(seat)}
                | {"offers": [] if recorded else timeline.offers(timeline.question(seat))}
                for seat, view in views.items()
            ],
            "hand_over": due if due != self.focus else None,
            **self._past(timeline),
            "sealed": _sealed(timeline, self.focus),
            **extra,
        }
        if self.focus in sealing:
            frame["view"]["actor"] = self.focus
        if self.designing or recorded:
            done = state.length
            frame["designer"] = designers_view(timeline)
            history = {"done": done, "all": done + len(timeline.future)}
            frame["history"] = history
            frame["position"] = words.phrase("table_position", **history)
        events = [event for news in told for event in _merged(news, shown or (None,))]
        if events or frame != self.last:
            self.last = frame
            self.send({**frame, "events": [to_json.event(program, *each) for each in events]})

    def _sight(self, timeline: Timeline, seat: int | None) -> Sight:
        program = timeline.game.program
        if seat not in self._sights or self._sights[seat].program is not program:
            self._sights[seat] = Sight(program, seat)
        return self._sights[seat]

    def _past(self, timeline: Timeline) -> Json:
        """Most acts add nothing to it."""
        history, latest = timeline.histories[self.focus], timeline.latest[self.focus]
        known, program = self._known, timeline.game.program
        newest = history[-1] if history else history
        if not known or known[0] is not newest or known[1] != timeline.state.racing:
            past = {
                "log": _log(timeline, self.focus),
                "latest": {name: to_json.arguments(program, each) for name, each in latest.items()},
                "since": summing.since(timeline, self.focus),
            }
            known = self._known = newest, timeline.state.racing, past
        return known[2]

    def _may_pass_to(self, seat: int, timeline: Timeline, told: Sequence[News]) -> bool:
        """Without a curtain, only while the next player knows just what the last one does."""

        def knows(viewer: int | None) -> object:
            return timeline.state.variables(viewer), _log(timeline, viewer), told_to(viewer, told)

        return self.designing or knows(seat) == knows(self.focus)


def _sealed(timeline: SealingTimeline, seat: int | None) -> Json | None:
    if seat is None or (move := timeline.sealed.get(seat)) is None:
        return None
    said = timeline.words.event(timeline.game.program.events[move.name], (seat, *move.values))
    return {"seat": seat, "move": move.text, "text": said}


def _log(timeline: Timeline, viewer: int | None) -> list[str]:
    moves = timeline.histories[viewer][-LOG_LINES:]
    return [each.text for move in moves for each in move][-LOG_LINES:]


def _merged(news: News, viewers: Sequence[int | None]) -> list[Sentence]:
    """The events of one move that reached any of the viewers, each once."""
    first, *others = (news[viewer] for viewer in viewers)
    merged = list(first)
    for events in others:
        merged += [event for event in events if event not in merged]
    return merged
