"""A live game: people answer at the keyboard, and bots move at a pace that can be followed."""

from __future__ import annotations

from contextlib import suppress

from interpreter.diagnostics import IllegalMove
from interpreter.engine import CHANCE
from interpreter.play import privacy
from interpreter.play.match import Match
from interpreter.terminal.choosing import Chooser
from interpreter.terminal.looks import Looks
from interpreter.terminal.racing import Race
from interpreter.terminal.stage import Stage

COMMANDS = ("undo", "quit")


def roles(match: Match) -> list[str]:
    person = match.game.words.phrase("you") if len(match.humans) == 1 else ""
    return [
        person if seat in match.humans else name.partition(":")[0]
        for seat, name in enumerate(match.names)
    ]


def obey(line: str, chooser: Chooser, match: Match) -> bool:
    """Acts on a typed line, and says whether the position changed. May raise `IllegalMove`.

    `quit` raises `EOFError`. The game's own words win over the commands.
    """
    words, typed = match.game.words, line.strip().casefold()
    own = {name.casefold() for each in chooser.options() for name in (each.token, each.word)}
    asked = [each for each in COMMANDS if typed in {each, words.phrase(each).casefold()} - own]
    if asked == ["quit"]:
        raise EOFError
    if asked == ["undo"]:
        if chooser.back():
            return False
        match.undo()
    elif move := chooser.answer(line):
        match.play(move)
    else:
        return False
    return True


class Sitting:
    def __init__(self, match: Match, looks: Looks) -> None:
        self.match, self.looks = match, looks
        self.stage = Stage(looks, match.humans, roles(match))
        self.race = Race(match, self.stage)
        self.takes_turns_looking = len(match.humans) > 1 and privacy.has_private(match.game.program)

    def run(self) -> None:
        """Plays to the end. Raises `EOFError` if the people leave."""
        stage, match = self.stage, self.match
        with stage.keyboard.opened(), stage.screen.opened():
            self._recall()
            reading = 0.0
            while not match.state.over:
                state = match.state
                if state.racing and state.actor == CHANCE and self.race.has_people():
                    self._linger(reading if stage.news else 0)
                    reading = self.race.run()
                    continue
                if state.actor in match.humans:
                    if not self._ask(state.actor, reading):
                        reading = 0.0
                        continue
                else:
                    self._linger(reading)
                    stage.keyboard.listen(0)  # so that people can leave a game that ignores them
                    match.play(match.pick())
                reading = stage.hear(match.state)
            with suppress(EOFError):
                self._linger(reading)

    def _linger(self, seconds: float) -> None:
        if seconds:
            self.stage.linger(self.match.state.view(self.stage.viewer), seconds)

    def _recall(self) -> None:
        """Fills the histories afresh, from the moves so far."""
        stage, state = self.stage, self.match.game.start()
        stage.begin()
        (stage.note if self.match.history else stage.hear)(state)
        for move in self.match.history:
            state.play(move)
            stage.note(state)

    def _ask(self, seat: int, reading: float) -> bool:
        """Whether a move was played, and not taken back."""
        stage, match, words = self.stage, self.match, self.looks.words
        if self.takes_turns_looking and stage.viewer != seat:
            self._linger(reading)
            stage.turn_to(None)
            sentence = words.phrase("hand_over", player=words.player(seat))
            stage.wait_for_enter(match.state.view(None), [sentence])
            stage.turn_to(seat)
        stage.viewer = seat
        chooser, length = Chooser(self.looks, match.state), len(match.history)
        view = match.state.view(seat)
        hint = words.phrase("hint_ask_undo" if match.can_undo else "hint_ask")
        while True:
            if not stage.keyboard.ahead:
                lines = chooser.lines(stage.screen.size[0])
                stage.paint(view, lines, hint, chooser.focus(), typing=True)
            if (key := stage.key()) is None or (line := chooser.press(key)) is None:
                continue
            stage.notice = ""
            try:
                if obey(line, chooser, match):
                    break
            except IllegalMove as refusal:
                stage.notice = str(refusal)
                stage.keyboard.forget()
        if len(match.history) < length:
            self._recall()
        return len(match.history) > length
