"""A live game: people answer at the keyboard, and bots move at a pace that can be followed."""

from __future__ import annotations

import unicodedata
from contextlib import suppress

from interpreter.diagnostics import IllegalMove
from interpreter.play import privacy, spelling
from interpreter.play.timeline import Timeline
from interpreter.terminal import looking
from interpreter.terminal.choosing import Chooser
from interpreter.terminal.display import Display
from interpreter.terminal.looks import Looks
from interpreter.terminal.racing import Race

COMMANDS = ("undo", "quit")


def obey(line: str, chooser: Chooser, timeline: Timeline) -> bool:
    """Acts on a typed line, and says whether the position changed. May raise `IllegalMove`.

    `quit` raises `EOFError`. The game's own words win over the commands.
    """
    words = timeline.game.words
    # Each word with the command that it gives. The game's come last, and give none.
    known = {word: each for each in COMMANDS for word in (each, words.phrase(each))}
    known |= {word: "" for each in chooser.options() for word in (each.token, each.word)}
    asked = sorted({known[word] for word in spelling.meant(line, {each: each for each in known})})
    if asked == ["quit"]:
        raise EOFError
    if asked == ["undo"]:
        if chooser.back():
            return False
        timeline.undo()
    elif move := chooser.answer(line):
        timeline.play(move)
    else:
        return False
    return True


def look(line: str, chooser: Chooser) -> list[looking.Item]:
    """What the line asks to read, if it does. May raise `IllegalMove`."""
    line = unicodedata.normalize("NFKC", line).strip()
    is_answer = any(each.word == line for each in chooser.options())
    return chooser.look(line[1:].strip()) if line[:1] == looking.LOOK and not is_answer else []


class LiveGame:
    def __init__(self, timeline: Timeline, looks: Looks) -> None:
        self.timeline, self.looks = timeline, looks
        self.display = Display(looks, timeline)
        self.race = Race(timeline, self.display)
        self.takes_turns_looking = len(timeline.humans) > 1 and privacy.has_private(
            timeline.game.program
        )

    def run(self) -> None:
        """Plays to the end. Raises `EOFError` if the people leave."""
        display, timeline = self.display, self.timeline
        with display.keyboard.opened(), display.screen.opened():
            if not timeline.history:
                display.hear()
            reading = 0.0
            while not timeline.state.over:
                actor = timeline.state.actor
                if self.race.people():
                    self._linger(reading if display.news else 0)
                    reading = self.race.run()
                elif actor in timeline.humans:
                    reading = self._ask(actor, reading)
                else:
                    self._linger(reading)
                    display.keyboard.listen(0)  # so that people can leave a game that ignores them
                    timeline.play(timeline.pick())
                    reading = display.hear()
            with suppress(EOFError):
                self._linger(reading)
            display.news = []

    def _linger(self, seconds: float) -> None:
        if seconds:
            self.display.linger(seconds)

    def _ask(self, seat: int, reading: float) -> float:
        """Until a move is played or taken back. Gives the seconds that its events need."""
        display, timeline, words = self.display, self.timeline, self.looks.words
        if self.takes_turns_looking and display.viewer != seat:
            self._linger(reading)
            display.turn_to(None)
            display.wait_for_enter([words.phrase("hand_over", player=words.player(seat))])
            display.turn_to(seat)
        display.viewer = seat
        chooser, length = Chooser(self.looks, timeline.state), timeline.state.length
        commands = {each: words.phrase(each) for each in COMMANDS}
        hint = words.phrase("hint_ask" if timeline.why_no_undo() else "hint_ask_undo", **commands)
        hint = f"{hint} {looking.hint(self.looks, display.observation())}".strip()
        read: list[looking.Item] = []
        while True:
            if not display.keyboard.ahead:
                lines = chooser.lines(width := display.screen.size[0])
                page = looking.described(self.looks, read, width)
                display.paint(lines, hint, chooser.focus(), typing=True, instead=page)
            if (key := display.key()) is None:
                continue
            was_reading, read = read, []
            if (was_reading and key in ("enter", "escape")) or (line := chooser.press(key)) is None:
                continue
            display.notice = ""
            try:
                if not (read := look(line, chooser)) and obey(line, chooser, timeline):
                    break
            except IllegalMove as refusal:
                display.notice = str(refusal)
                display.keyboard.forget()
        if timeline.state.length > length:
            return display.hear()
        display.news = []
        return 0.0
