"""What is on the screen during a live game, and for whose eyes."""

from __future__ import annotations

import math
import time
from collections.abc import Collection, Sequence
from dataclasses import replace

from rich.text import Text

from interpreter.engine import Observation
from interpreter.play.match import Match
from interpreter.play.timeline import Sentence, Timeline
from interpreter.program import types as t
from interpreter.terminal.drawing import draw_view
from interpreter.terminal.keyboard import Keyboard
from interpreter.terminal.looks import Looks, joined, text
from interpreter.terminal.places import Focus
from interpreter.terminal.screen import Screen
from interpreter.terminal.story import Paragraph, add_events, written
from interpreter.terminal.wrapping import wrapped

GLANCE, FLEETING = 0.5, 1.2  # seconds for each sentence
ON_THE_TABLE, LONGEST = 3.0, 4.0  # for what is shown at a place, and for any one move
HISTORY, ASKED, ROOMY = 5, 6, 11  # lines: of history, of a usual question, and of both with a title
TICK = 0.25  # how soon a change of the window's size is noticed


def roles(match: Match) -> list[str]:
    """Who holds each seat."""
    words = match.game.words
    person = words.phrase("you") if len(match.humans) == 1 else ""
    return [
        person if seat in match.humans else words.bot(name.partition(":")[0])
        for seat, name in enumerate(match.names)
    ]


class Display:
    """Shows the side of one person, or of an onlooker (`None`)."""

    def __init__(self, looks: Looks, timeline: Timeline) -> None:
        self.looks, self.timeline, humans = looks, timeline, timeline.humans
        self.screen, self.keyboard = Screen(), Keyboard()
        self.viewer: int | None = humans[0] if len(humans) == 1 else None
        self._missed: dict[int | None, list[Sentence]] = {each: [] for each in (*humans, None)}
        self.news: list[Sentence] = []  # the latest events, if any of them is fleeting
        self.news_until = 0.0
        self.notice = ""
        self._scroll = self._too_low = 0

    def history(self, viewer: int | None) -> list[Paragraph]:
        """It opens with what the game is about, and leaves out what stands in the news."""
        moves = self.timeline.histories[viewer]
        if not all(each.fleeting for each in self.news):
            moves = moves[:-1]
        paragraphs = [Paragraph(None, self.looks.words.about.split()), Paragraph(None, [])]
        for move in moves:
            add_events(paragraphs, self.looks, move)
        return paragraphs[-HISTORY:]

    def hear(self) -> float:
        """Takes in what the last move told, and gives the seconds that reading it needs."""
        news = self.timeline.news
        heard = news[self.viewer]
        for seat, missed in self._missed.items():
            if seat != self.viewer and not self.timeline.state.racing:
                missed += [each for each in news[seat] if each.fleeting and each not in heard]
        return self._flash(heard) if heard else 0.0

    def _flash(self, events: list[Sentence]) -> float:
        fleeting = sum(each.fleeting for each in events)
        self.news = events if fleeting else []
        seconds = min(LONGEST, GLANCE * len(events) + (FLEETING - GLANCE) * fleeting)
        seconds = max(seconds, ON_THE_TABLE) if self._shown().shown else seconds
        self.news_until = time.monotonic() + seconds
        return seconds

    def turn_to(self, seat: int | None) -> None:
        """Shows that seat's side from now on, and what was meant for it alone meanwhile."""
        self.viewer, self.notice = seat, ""
        missed, self._missed[seat] = self._missed[seat], []
        self._flash(missed)

    def _shown(self) -> Focus:
        """A fleeting event that names a place has its other values shown at that place."""
        program = self.looks.game.program
        places = {v.type.index for v in program.variables.values() if isinstance(v.type, t.Per)}
        shown: dict[int, list[tuple[t.Scalar, int]]] = {}
        kind = None
        for event, told in (each.heard for each in self.news if each.fleeting):
            values: list[tuple[t.Scalar, int]] = [
                (of, value)
                for of, value in zip((t.plain(f.type) for f in event.fields), told, strict=True)
                if of is not program.player and value is not None and value != of.none
            ]
            named = (each for each in values if each[0] in places and kind in (None, each[0]))
            if len(values) > 1 and (place := next(named, None)):
                kind = t.plain(place[0])
                shown[place[1]] = [each for each in values if each is not place]
        return Focus(shown_on=kind, shown=shown)

    def observation(self) -> Observation:
        return self.timeline.state.observe(self.viewer)

    def paint(
        self,
        below: Sequence[Text] = (),
        hint: str = "",
        focus: Focus | None = None,
        typing: bool = False,
        seen: Observation | None = None,
        instead: Sequence[Text] = (),
    ) -> None:
        """`below` is what the person is asked, and `instead` takes the place of the position.

        In a low window the history gives way first.
        """
        looks, (width, height) = self.looks, self.screen.size
        if time.monotonic() >= self.news_until:
            self.news = []
        shown = self._shown()
        focus = replace(focus or shown, shown_on=shown.shown_on, shown=shown.shown)
        position = draw_view(looks, seen or self.observation(), width, roles(self.timeline), focus)
        position = [*instead] or position
        news = looks.sentence(" ".join(each.text for each in self.news), "bold")
        notice = wrapped(text(self.notice, "bold yellow"), width, text("! ", "bold yellow"))
        asked = [*wrapped(news, width), *(notice if self.notice else []), *below]
        footer = wrapped(text(hint, "dim"), width)
        history = written(self.history(self.viewer), looks, width)
        for line in history[:-1]:
            line.stylize("dim")

        # A window that was once too low stays compact, or the position would jump about.
        if len(position) + ROOMY > height and not instead:
            self._too_low = max(self._too_low, height)
        if height <= self._too_low:
            position = [line for line in position if line]
        else:
            position = [*wrapped(text(looks.game.name, "bold"), width), Text(), *position]
        spare = height - len(position) - len(asked) - len(footer)
        if spare < 1:
            spare, footer = spare + len(footer), []
        if spare < 1:
            position = self._window(position, len(position) + spare - 1)
        # The history keeps its height as it fills, so that what is below it stays in place.
        room = max(1, min(HISTORY + 1, spare, height - len(position) - ASKED))
        if not self.timeline.history:  # what the game is about is told whole, if it fits
            room = max(room, min(len(history) + 1, spare))
        history = ([Text()] * room + history[-max(1, room - 1) :])[-room:]
        frame = [*position, *history, *asked]
        frame = frame[max(0, len(frame) + 1 - height) :]
        self.screen.paint([*frame, *footer], len(frame) - 1 if typing else None)

    def _window(self, lines: list[Text], room: int) -> list[Text]:
        scroll = joined([self.looks.sign("…"), self.looks.phrase("scroll", "dim")])
        more = wrapped(scroll, self.screen.size[0])
        room = max(0, room - len(more))
        self._scroll = max(0, min(self._scroll, len(lines) - room))
        return [*lines[self._scroll : self._scroll + room], *more]

    def key(self, seconds: float = math.inf) -> str | None:
        """The next key, or None when the time is up or the screen needs painting again."""
        end = min(time.monotonic() + seconds, self.news_until if self.news else math.inf)
        while not (key := self.keyboard.read(min(end - time.monotonic(), TICK))):
            if time.monotonic() >= end or self.screen.resized:
                return None
        if key in ("page up", "page down"):
            self._scroll += 5 if key == "page down" else -5
            return None
        return key

    def linger(self, seconds: float) -> None:
        """Lets people read. Enter or Space cuts it short, and other keys wait for their turn."""
        end, ahead = time.monotonic() + seconds, self.keyboard.ahead
        while (left := end - time.monotonic()) > 0:
            self.paint(hint=self.looks.words.phrase("hint_skip"))
            if ahead and ahead[0] in ("enter", " "):
                ahead.popleft()
                break
            self.keyboard.listen(min(left, TICK))
        self.news = []

    def wait_for_enter(self, sentences: Sequence[str], also: Collection[str] = ()) -> None:
        self.keyboard.forget()
        while True:
            width = self.screen.size[0]
            lines = [
                line
                for each in sentences
                for line in wrapped(self.looks.sentence(each, "bold"), width)
            ]
            self.paint(lines, self.looks.words.phrase("hint_enter"))
            if self.key() in ("enter", " ", *also):
                return
