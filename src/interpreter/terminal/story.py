"""Tells a whole game in a page, from what an onlooker hears."""

from __future__ import annotations

from dataclasses import dataclass

from rich.cells import cell_len
from rich.text import Text

from interpreter.engine import Heard, State
from interpreter.play.timeline import Sentence, sentences
from interpreter.program import types as t
from interpreter.terminal.drawing import draw_view
from interpreter.terminal.looks import Looks
from interpreter.terminal.wrapping import wrapped

PAGE, OPENING = 32, 10  # paragraphs in all, and of those before a cut
PARAGRAPH = 105  # the cells after which the same seat starts a new one


def subject(looks: Looks, heard: Heard) -> int | None:
    """The first seat that an event names."""
    pairs = zip(heard.event.fields, heard.values, strict=True)
    seats = (value for field, value in pairs if t.plain(field.type) is looks.player)
    return next((seat for seat in seats if seat is not None and seat >= 0), None)


@dataclass
class Paragraph:
    seat: int | None
    sentences: list[str]


def add_events(paragraphs: list[Paragraph], looks: Looks, events: list[Sentence]) -> None:
    """Takes the events of one move. A paragraph runs on until another seat is named."""
    may_break = True
    for event in events:
        seat, last = subject(looks, event.heard), paragraphs[-1] if paragraphs else None
        room = PARAGRAPH * (3 if seat is None else 1)
        full = may_break and last and sum(map(cell_len, last.sentences)) > room
        if last and seat in (None, last.seat) and not full:
            last.sentences.append(event.text)
        else:
            paragraphs.append(Paragraph(seat, [event.text]))
        may_break = False


def written(paragraphs: list[Paragraph], looks: Looks, width: int, style: str = "") -> list[Text]:
    return [
        line
        for each in paragraphs
        if each.sentences
        for line in wrapped(
            looks.sentence(" ".join(each.sentences), style),
            width,
            Text("  ") if each.seat is None else looks.mark(each.seat) + " ",
        )
    ]


class Story:
    """A long story first loses the moves that changed nothing in sight, and then its middle."""

    def __init__(self, looks: Looks) -> None:
        self.looks = looks
        self.state: State | None = None
        self._all: list[Paragraph] = []
        self._telling: list[Paragraph] = []
        self._idle = 0
        self._seen: object = None

    def hear(self, state: State) -> None:
        """Takes the state at the start, and again after each move."""
        self.state = state
        if events := sentences(state, None):
            before = self._seen
            self._seen = state.variables(None) if state.racing else None
            add_events(self._all, self.looks, events)
            if state.racing and self._seen == before and events[0].heard.event.is_move:
                self._idle += 1
            else:
                add_events(self._telling, self.looks, events)

    def lines(self, width: int, roles: list[str]) -> list[Text]:
        looks, shorten = self.looks, len(self._all) > PAGE or self._idle > OPENING
        told = self._telling if shorten else self._all
        if (cut := len(told) - PAGE) > 2:
            note = looks.phrase("cut", "dim", count=cut)
            lines = written(told[:OPENING], looks, width) + wrapped(note, width, Text("  "))
            lines += written(told[OPENING + cut :], looks, width)
        else:
            lines = written(told, looks, width)
        if shorten and self._idle:
            note = looks.phrase("idle", "dim", count=self._idle)
            lines += wrapped(note, width, Text("  "))
        if self.state:
            lines += [Text(), *draw_view(looks, self.state.observe(None), width, roles)]
        return lines
