"""A race: people press single keys, and bots act on the clock."""

from __future__ import annotations

import random
import string
import time
from collections import defaultdict
from typing import Any

from rich.text import Text

from interpreter.diagnostics import IllegalMove, OptionError
from interpreter.engine import CHANCE, Move, State
from interpreter.play import privacy
from interpreter.play.match import Match
from interpreter.program import machine as ir
from interpreter.program import types as t
from interpreter.program.build import free
from interpreter.terminal.choosing import Chooser
from interpreter.terminal.drawing import things_in
from interpreter.terminal.looks import Looks, flowed, joined, text
from interpreter.terminal.stage import GLANCE, Stage

PACE_PER_ACT = 10  # the pace of one act a second
# A held key must not win. The same act can be repeated only so often, and less often if it
# disturbs the others.
QUIET_REST, LOUD_REST = 0.2, 1.0
STOPS_THE_CLOCK = 3  # so many sentences at once cannot be read in passing
# For the second person and later ones, keys that lie together and away from the others'.
CLUSTERS = ("klop", "vbnm", "7890", "1234")
SPINNER = "|/-\\"


def assign_keys(looks: Looks, actions: list[str], seats: list[int]) -> dict[str, tuple[int, str]]:
    """The first person has each action's `key`, or else a letter of its name."""
    declared = looks.game.document.map("actions")
    wishes = {name: declared.map(name).string("key").lower() for name in actions}
    wishes = {name: {"space": " "}.get(key, key) for name, key in wishes.items()}
    spare, keys = string.ascii_lowercase + string.digits + string.punctuation, {}
    for number, seat in enumerate(seats):
        for name in sorted(actions, key=lambda name: number == 0 and len(wishes[name]) != 1):
            own = [wishes[name], *looks.words.name(name).lower().replace(" ", "")]
            liked = "".join(CLUSTERS[number - 1 :]) if number else own
            key = next((k for k in [*liked, *spare] if len(k) == 1 and k not in keys), None)
            if key is None:
                raise OptionError("this race needs more keys than a keyboard has; seat more bots")
            keys[key] = seat, name
    return keys


class Race:
    def __init__(self, match: Match, stage: Stage) -> None:
        self.match, self.stage, self.looks = match, stage, stage.looks
        self._introduced: set[int] = set()
        self._jitter = random.Random(match.seed)
        self._rested: dict[tuple[int, str], float] = defaultdict(float)
        self._acts: dict[int, int] = defaultdict(int)
        self._due: dict[int, float] = {}
        self._chooser: Chooser | None = None
        self._shared: list[ir.Variable] = []

    def has_people(self) -> bool:
        return any(seat in self.match.humans for seat in self._entrants())

    def _entrants(self) -> dict[int, Move]:
        return {move.values[0]: move for move in self.match.state.options}

    def _ask(self) -> ir.Ask:
        """What the seat that chance picks will be asked."""
        exits, at = self.match.state.runner.exits, self.match.state.at
        while not isinstance(jump := exits[at], ir.Ask):
            at = ir.targets(jump)[0]
        return jump

    def _actions(self) -> list[str]:
        exits, ask, names = self.match.state.runner.exits, self._ask(), []
        while True:
            names += [choice.action.name for choice in ask.choices]
            later = None if ask.otherwise is None else exits[ask.otherwise]
            if not isinstance(later, ir.Ask):
                break
            ask = later
        declared = self.match.game.document.map("actions")
        return [name for name in names if name in declared]  # `wait` needs no key

    def run(self) -> float:
        """Runs while chance stands at this race. Gives the seconds that its last act needs."""
        match, stage, at = self.match, self.stage, self.match.state.at
        keys = assign_keys(self.looks, self._actions(), match.humans)
        # The private variables that racers must see, even if they share the screen.
        touched = privacy.touched_by(match.game.program, self._ask())
        self._shared = [
            v for v in privacy.private_variables(match.game.program) if v.var in touched
        ]
        if len(match.humans) > 1:
            stage.turn_to(None)
        if at not in self._introduced:
            self._introduce(keys)
            self._introduced.add(at)
        self._due, self._chooser, reading = {}, None, 0.0
        while not match.state.over and match.state.at == at and self.has_people():
            now, entrants = time.monotonic(), self._entrants()
            self._due = {
                seat: self._due.get(seat) or now + self._interval(seat)
                for seat in entrants
                if seat not in match.humans
            }
            self._paint(keys)
            bot = min(self._due, key=self._due.__getitem__, default=None)
            key = stage.key(1 if bot is None else self._due[bot] - time.monotonic())
            if key and (chosen := self._pressed(key, keys)):
                reading = self._act(*chosen)
            elif bot is not None and self._due[bot] <= time.monotonic():
                del self._due[bot]
                reading = self._act(bot, None)
        stage.notice = ""
        stage.keyboard.forget()
        return reading

    def _interval(self, seat: int) -> float:
        return PACE_PER_ACT / self.match.auto.pace(seat) * self._jitter.uniform(0.6, 1.4)

    def _introduce(self, keys: dict[str, tuple[int, str]]) -> None:
        words = self.looks.words
        sentences = [words.phrase("race"), *(line.plain for line in self._legend(keys, 999))]
        if len(self.match.humans) > 1 and (shared := self._shared):
            names = words.listing([words.name(each.name) for each in shared])
            sentences.append(words.phrase("race_shared", things=names))
        self.stage.wait_for_enter(self.match.state.view(self.stage.viewer), sentences, keys)

    def _turn_of(self, seat: int) -> State | None:
        """The position if that seat were picked now, unless it would have no move."""
        state = self.match.state.copy()
        if seat in (entrants := self._entrants()):
            state.play(entrants[seat])
        return state if state.actor == seat and state.racing else None

    def _pressed(self, key: str, keys: dict[str, tuple[int, str]]) -> tuple[int, Move] | None:
        chooser = self._chooser
        if chooser and key == "escape" and not chooser.typed:
            self._chooser = chooser if chooser.back() else None
            return None
        if not chooser and key.lower() not in keys:
            return None
        seat, action = (chooser.state.actor, chooser.chosen[0]) if chooser else keys[key.lower()]
        assert seat is not None
        if time.monotonic() < self._rested[seat, action] and not chooser:
            return None
        self.stage.notice = ""
        try:
            if (state := self._turn_of(seat)) is None:
                self._chooser = None
                raise IllegalMove(self.looks.words.phrase("not_allowed"))
            if chooser:
                chooser.state = state
                move = None if (line := chooser.press(key)) is None else chooser.answer(line)
            elif len(self.match.game.program.events[action].fields) == 1:
                move = state.legal(action)
            else:
                chooser = Chooser(self.looks, state, action)
                if not any(each.legal for each in chooser.options()):
                    raise chooser.refusal()
                self._chooser, move = chooser, None
        except IllegalMove as refusal:
            self.stage.notice = str(refusal)
            return None
        self._chooser = None if move else self._chooser
        return (seat, move) if move else None

    def _act(self, seat: int, move: Move | None) -> float:
        """Picks the seat and plays its move at once, with the draws that follow."""
        match, stage = self.match, self.stage
        match.play(self._entrants()[seat])
        reading, public = stage.hear(match.state), 0
        if match.state.actor == seat and match.state.racing:
            match.play(move or match.pick())
            while True:
                reading = stage.hear(match.state) or reading
                public += len(match.state.events(None))
                if match.state.actor != CHANCE or match.state.racing:
                    break
                match.play(match.pick())
        if move:
            self._acts[seat] += 1
            self._rested[seat, move.name] = time.monotonic() + (LOUD_REST if public else QUIET_REST)
        if public >= STOPS_THE_CLOCK and match.state.racing:
            end = time.monotonic() + GLANCE * (public + 1)
            while (left := end - time.monotonic()) > 0:
                halt = [self.looks.phrase("halt", "bold reverse")]
                stage.paint(match.state.view(stage.viewer), halt)
                stage.key(left)
            self._due, stage.notice, reading = {}, "", 0.0
        return reading

    def _own(self, seat: int) -> dict[str, Any]:
        """What that person races on, without the secrets that the race has no use for."""
        program, view = self.match.game.program, self.match.state.view(seat)
        shared = self._shared
        withheld = {v.var for v in privacy.private_variables(program) if v not in shared}
        view["state"] = {each.name: view["state"][each.name] for each in shared}
        for name, query in program.views.items():
            reads = free(query.clauses or (), query.value)
            if program.viewer not in reads or reads & withheld:
                del view["view"][name]
        return view

    def _legend(
        self, keys: dict[str, tuple[int, str]], width: int, seat: int | None = None
    ) -> list[Text]:
        looks, lines = self.looks, []
        for each in self.match.humans if seat is None else [seat]:
            offers = [
                joined(
                    [
                        text(f"[{'space' if key == ' ' else key}]", "bold"),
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
        for thing in things_in(looks, self._own(seat))[::-1]:
            kind, value = thing.kind, thing.value
            if isinstance(kind, t.Per):
                if kind.index is not looks.player:
                    continue
                kind, value = kind.of, value[seat]
            if isinstance(kind, t.Per) or isinstance(value, dict):
                continue
            of, values = (kind, [value]) if isinstance(kind, t.Scalar) else (kind.of, value)
            parts = [looks.full(of, each) for each in values]
            if thing.name in self.match.game.program.variables:
                # The same value can come twice running, and the key must still be seen to work.
                spinner = text(SPINNER[self._acts[seat] % len(SPINNER)], "dim")
                parts = [spinner, *(Text.assemble(each, style="bold") for each in parts)]
            lines += flowed(parts, width, lead=Text.assemble("    ", thing.label, " "))
        return lines

    def _paint(self, keys: dict[str, tuple[int, str]]) -> None:
        stage, words, width = self.stage, self.looks.words, self.stage.screen.size[0]
        view = self.match.state.view(stage.viewer)
        for name in self._own(self.match.humans[0])["view"]:
            view["view"].pop(name, None)  # it stands in the panel
        lines = [line for seat in self.match.humans for line in self._panel(seat, keys, width)]
        if chooser := self._chooser:
            lines += chooser.lines(width)
            stage.paint(view, lines, words.phrase("hint_race_ask"), chooser.focus(), typing=True)
        else:
            stage.paint(view, lines, words.phrase("hint_race"))
