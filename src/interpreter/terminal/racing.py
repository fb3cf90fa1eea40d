"""A race: people press single keys, and bots act on the clock."""

from __future__ import annotations

import string
import time
from collections import Counter
from dataclasses import replace

from rich.cells import cell_len
from rich.text import Text

from interpreter.diagnostics import IllegalMove, OptionError
from interpreter.engine import FaceDown, Move, Observation
from interpreter.play import privacy, spelling
from interpreter.play.clock import RaceClock
from interpreter.play.timeline import Timeline, told_to
from interpreter.program import machine as ir
from interpreter.program import types as t
from interpreter.program.build import free
from interpreter.scene.picture import Picture
from interpreter.terminal.choosing import Chooser
from interpreter.terminal.display import Display
from interpreter.terminal.looks import Looks, joined, text
from interpreter.terminal.wrapping import flowed

# For the second person and later ones, keys that lie together and away from the others'.
CLUSTERS = ("klop", "vbnm", "7890", "1234")
SPINNER = "|/-\\"


def assign_keys(looks: Looks, actions: list[str], seats: list[int]) -> dict[str, tuple[int, str]]:
    """The first person has each action's `key`, or else a letter of its name."""
    wishes = {name: looks.game.model.actions[name].key.lower() for name in actions}
    wishes = {name: {"space": " "}.get(key, key) for name, key in wishes.items()}
    spare, keys = string.ascii_lowercase + string.digits + string.punctuation, {}
    for number, seat in enumerate(seats):
        for name in sorted(actions, key=lambda name: number == 0 and len(wishes[name]) != 1):
            # A wide letter or one with a mark may take several presses to type.
            letters = spelling.unmarked(looks.words.name(name))
            own = [wishes[name], *(c for c in letters if c.isalnum() and cell_len(c) == 1)]
            liked = "".join(CLUSTERS[number - 1 :]) if number else own
            key = next((k for k in [*liked, *spare] if len(k) == 1 and k not in keys), None)
            if key is None:
                raise OptionError(looks.words.phrase("too_few_keys"))
            keys[key] = seat, name
    return keys


class Race:
    def __init__(self, timeline: Timeline, display: Display) -> None:
        self.timeline, self.display, self.looks = timeline, display, display.looks
        self.clock = RaceClock(seed=timeline.seed)
        self._introduced: set[ir.Exit] = set()
        self._acts: Counter[int] = Counter()
        self._chooser: Chooser | None = None
        self._shared: list[ir.Variable] = []

    def people(self) -> list[int]:
        """Those who are racing now."""
        return [seat for seat in self.timeline.racers() if seat in self.timeline.humans]

    def _actions(self, ask: ir.Ask) -> list[str]:
        """With those that follow an `otherwise`."""
        blocks = self.looks.game.program.blocks
        later = None if ask.otherwise is None else blocks[ask.otherwise].exit
        return self.timeline.offers(ask) + (
            self._actions(later) if isinstance(later, ir.Ask) else []
        )

    def run(self) -> float:
        """Runs while chance stands at this race. Gives the seconds that its last act needs."""
        timeline, display, program = self.timeline, self.display, self.looks.game.program
        race, ask = timeline.state.stop, timeline.question(self.people()[0])
        assert ask
        keys = assign_keys(self.looks, self._actions(ask), timeline.humans)
        # The private variables that racers must see, even if they share the screen.
        touched = privacy.touched_by(program, ask)
        self._shared = [each for each in privacy.private_variables(program) if each.var in touched]
        if len(timeline.humans) > 1:
            display.turn_to(None)
        if race not in self._introduced:
            self._introduce(keys)
            self._introduced.add(race)
        self.clock.restart()
        self._chooser, reading = None, 0.0
        while timeline.state.stop is race and self.people():
            now = time.monotonic()
            due, bot = self.clock.next_bot(timeline, now) or (now + 1, None)
            self._paint(keys)
            key = display.key(due - time.monotonic())
            if key and (chosen := self._pressed(key, keys)):
                reading = self._act(*chosen)
            elif bot is not None and due <= time.monotonic():
                reading = self._act(bot, None)
        display.notice = ""
        display.keyboard.forget()
        return reading

    def _introduce(self, keys: dict[str, tuple[int, str]]) -> None:
        words = self.looks.words
        sentences = [words.phrase("race"), *(line.plain for line in self._legend(keys, 999))]
        if len(self.timeline.humans) > 1 and (shared := self._shared):
            names = words.listing([words.name(each.name) for each in shared])
            sentences.append(words.phrase("race_shared", things=names))
        self.display.wait_for_enter(sentences, keys)

    def _pressed(self, key: str, keys: dict[str, tuple[int, str]]) -> tuple[int, Move] | None:
        chooser = self._chooser
        if chooser and key == "escape" and not chooser.typed:
            self._chooser = chooser if chooser.back() else None
            return None
        single = next((each for each in (key.lower(), spelling.caseless(key)) if each in keys), "")
        if not chooser and not single:
            return None
        seat, action = (chooser.state.actor, chooser.chosen[0]) if chooser else keys[single]
        assert seat is not None
        self.display.notice = ""
        try:
            if (state := self.timeline.asked(seat)) is None:
                self._chooser = None
                raise IllegalMove(self.looks.words.phrase("not_allowed"))
            if chooser:
                chooser.state = state
                move = None if (line := chooser.press(key)) is None else chooser.answer(line)
            elif len(state.program.events[action].fields) == 1:
                move = state.legal(action)
            else:
                chooser = Chooser(self.looks, state, action)
                if not any(each.legal for each in chooser.options()):
                    raise chooser.refusal()
                self._chooser, move = chooser, None
            if move is None:
                return None
            self.clock.admit(self.timeline, seat, time.monotonic())
        except IllegalMove as refusal:
            self.display.notice = str(refusal)
            return None
        self._chooser = None
        return seat, move

    def _act(self, seat: int, move: Move | None) -> float:
        """Picks the seat, and plays the person's move or the bot's own."""
        timeline, display, reading, told = self.timeline, self.display, 0.0, []
        for news in timeline.act([timeline.racers()[seat], *filter(None, [move])]):
            told.append(news)
            reading = display.hear() or reading
        self._acts[seat] += 1
        if timeline.state.racing:
            self.clock.after(seat, told_to(None, told), time.monotonic())
        while (left := self.clock.halted_until - time.monotonic()) > 0:
            display.notice, reading = "", 0.0
            display.paint([self.looks.phrase("halt", "bold reverse")])
            display.key(left)
        return reading

    def _own(self, seat: int) -> Observation:
        """What that person races on, without the secrets that the race has no use for."""
        program, seen = self.looks.game.program, self.timeline.state.observe(seat)
        withheld = {v.var for v in privacy.private_variables(program) if v not in self._shared}
        for name, query in program.views.items():
            reads = free(query.clauses or (), query.value)
            if program.viewer not in reads or reads & withheld:
                del seen.view[name]
        return replace(seen, state={each.name: seen.state[each.name] for each in self._shared})

    def _legend(
        self, keys: dict[str, tuple[int, str]], width: int, seat: int | None = None
    ) -> list[Text]:
        looks, lines, space = self.looks, [], self.looks.words.phrase("space_key")
        for each in self.timeline.humans if seat is None else [seat]:
            offers = [
                joined(
                    [
                        text(f"[{space if key == ' ' else key}]", "bold"),
                        text(looks.words.name(action)),
                    ]
                )
                for key, (owner, action) in keys.items()
                if owner == each
            ]
            lines += flowed(offers, width, lead=looks.full(looks.player, each) + "  ")
        return lines

    def _panel(self, seat: int, keys: dict[str, tuple[int, str]], width: int) -> list[Text]:
        looks, lines = self.looks, self._legend(keys, width, seat)
        own = self._own(seat)
        for shown in reversed(Picture(looks.scene, own.state, own.view).shown.values()):
            kind, value = shown.kind, shown.value
            if isinstance(kind, t.Per):
                if kind.index is not looks.player:
                    continue
                kind, value = kind.of, value[seat]
            if isinstance(kind, t.Per) or isinstance(value, FaceDown):
                continue
            of, values = (kind, [value]) if isinstance(kind, t.Scalar) else (kind.of, value)
            parts = [looks.full(of, each) for each in values]
            if shown.name in own.state:
                # The same value can come twice running, and the key must still be seen to work.
                spinner = text(SPINNER[self._acts[seat] % len(SPINNER)], "dim")
                parts = [spinner, *(Text.assemble(each, style="bold") for each in parts)]
            lines += flowed(parts, width, lead=Text.assemble("    ", looks.label(shown), " "))
        return lines

    def _paint(self, keys: dict[str, tuple[int, str]]) -> None:
        display, words, humans = self.display, self.looks.words, self.timeline.humans
        seen, width = display.observation(), display.screen.size[0]
        for name in self._own(humans[0]).view:
            seen.view.pop(name, None)  # it stands in the panel
        lines = [line for seat in humans for line in self._panel(seat, keys, width)]
        if chooser := self._chooser:
            lines += chooser.lines(width)
            hint = words.phrase("hint_race_ask")
            display.paint(lines, hint, chooser.focus(), typing=True, seen=seen)
        else:
            display.paint(lines, words.phrase("hint_race"), seen=seen)
