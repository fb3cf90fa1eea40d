"""A connected browser, and the frames that it is sent. All that leaves a table passes here."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

from interpreter.engine import to_json
from interpreter.play.sealing import SealingTimeline
from interpreter.play.timeline import News, Sentence, Timeline, told_to
from interpreter.table import summing
from interpreter.table.designer import designers_view
from interpreter.table.sights import Sight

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

    def sit(self, seats: Sequence[int]) -> None:
        self.seats, self.last = tuple(seats), {}
        self.focus = seats[0] if len(seats) == 1 else None

    def show(self, timeline: SealingTimeline, told: Sequence[News], extra: Json) -> None:
        """Sends nothing if nothing has changed for it, since even a frame's arrival is news."""
        state, words = timeline.state, timeline.words
        if told and self._missed_nothing(timeline, told, extra):
            return
        sealing = timeline.sealing
        asked: Sequence[int | None] = [] if state.racing else sealing or [state.actor]
        due = next((seat for seat in asked if seat in self.seats), None)
        if due is not None and due != self.focus and self._may_pass_to(due, timeline, told):
            self.focus = due
        shown = self.seats if state.racing else () if self.focus is None else (self.focus,)
        if recorded := extra["recorded"]:  # whoever holds a record knows all of it
            shown = tuple(range(timeline.game.players))
        program, latest = state.program, timeline.latest[self.focus]
        views = {seat: self._sight(timeline, seat).view(state) for seat in shown}
        frame = {
            "type": "frame",
            "view": state.view(None) if self.focus is None else views[self.focus],
            "seats": [
                {"seat": seat, "state": view["state"], "view": view["view"]}
                | {"moves": [] if recorded else timeline.openings(seat)}
                | {"offers": [] if recorded else timeline.offers(timeline.question(seat))}
                for seat, view in views.items()
            ],
            "hand_over": due if due != self.focus else None,
            "log": _log(timeline, self.focus),
            "latest": {name: to_json.arguments(program, heard) for name, heard in latest.items()},
            "outcome": timeline.outcome(),
            "ending": summing.ending(timeline),
            "since": summing.since(timeline, self.focus),
            "untouched": not timeline.acts,
            "dealing": not (timeline.acts or timeline.ledger.is_set_up or timeline.at_rest),
            "sealing": sealing,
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

    def _missed_nothing(self, timeline: Timeline, told: Sequence[News], extra: Json) -> bool:
        """Most acts in a race concern one seat, and this is far quicker than making the frame."""
        state, last = timeline.state, self.last
        if not (state.racing and last and last["view"]["racing"]) or "designer" in last:
            return False
        return (
            bool(self.seats)
            and not any(told_to(seat, told) for seat in self.seats)
            and all(last[key] == value for key, value in extra.items())
            and all(
                own["state"] == self._sight(timeline, own["seat"]).variables(state)
                and own["moves"] == timeline.openings(own["seat"])
                and own["offers"] == timeline.offers(timeline.question(own["seat"]))
                for own in last["seats"]
            )
        )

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
