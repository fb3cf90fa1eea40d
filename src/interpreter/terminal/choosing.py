"""Builds a move from one answer at a time: first the action, then each argument."""

from __future__ import annotations

import re
import unicodedata
from typing import NamedTuple

from rich.text import Text

from interpreter.diagnostics import IllegalMove
from interpreter.engine import Move, State
from interpreter.program import machine as ir
from interpreter.program import types as t
from interpreter.terminal.keyboard import ARROWS
from interpreter.terminal.looks import Looks, flowed, joined, text, wrapped
from interpreter.terminal.places import Focus

LISTED = 24
STEADY_TAGS = 12  # up to this many items keep their own numbers, whichever of them are on offer
FILLER = "\u2063"  # stands for the arguments that are not yet chosen; it is nobody's name


class Option(NamedTuple):
    token: str  # as it stands in the move's text
    value: int
    word: str
    tag: str  # a number to type instead
    legal: bool


def _fold(words: str) -> str:
    """Accents and case are forgiven, since not every keyboard has them."""
    plain = unicodedata.normalize("NFKD", words.casefold())
    return "".join(c for c in plain if not "\u0300" <= c <= "\u036f")


def _parts(words: str) -> list[str]:
    return re.findall(r"-?[0-9]+|[^\s0-9._-]+", _fold(words))


def _abbreviates(typed: list[str], name: str) -> bool:
    """`m2` stands for `middle 2`, and `qs` for `queen of spades`. A number is never cut short."""
    parts = _parts(name)
    if len(parts) > 1 and typed == [parts[0][0] + parts[-1][0]]:
        return True

    def begins(short: str, part: str) -> bool:
        return short == part if short[-1].isdigit() else part.startswith(short)

    later = iter(parts)  # each answer's part is looked for after the one before it
    return bool(typed) and all(any(begins(short, part) for part in later) for short in typed)


class Chooser:
    """`state` has a seat to move. It may be swapped for a later one, as a race goes on."""

    def __init__(self, looks: Looks, state: State, action: str | None = None) -> None:
        self.looks, self.state = looks, state
        self.typed = ""
        self.cursor: str | None = None
        only = {move.name for move in state.options}
        if not action and len(only) == 1 and state.options[0].values:
            (action,) = only
        self.chosen = [action] if action else []
        self._given = len(self.chosen)
        self._options: dict[object, list[Option]] = {}

    @property
    def field(self) -> ir.Field | None:
        """The argument that is asked for, or None while the action is."""
        events = self.looks.game.program.events
        return events[self.chosen[0]].fields[len(self.chosen)] if self.chosen else None

    def _moves(self) -> list[Move]:
        start = " ".join([*self.chosen, ""])
        return [move for move in self.state.options if f"{move.text} ".startswith(start)]

    def options(self) -> list[Option]:
        """Illegal ones are included, so that choosing one can be answered with the reason."""
        if (key := (self.state.length, *self.chosen)) not in self._options:
            self._options = {key: self._find_options()}
        return self._options[key]

    def _find_options(self) -> list[Option]:
        words, field, moves = self.looks.words, self.field, self._moves()
        if field is None:
            assert isinstance(self.state.decision, ir.Ask)
            names = [choice.action.name for choice in self.state.decision.choices]
            legal = {names.index(move.name) for move in moves}
            named = [(name, at, words.name(name)) for at, name in enumerate(names)]
        else:
            kind, legal = field.type, {move.values[len(self.chosen) - 1] for move in moves}
            values = sorted(legal) if isinstance(t.plain(kind), t.Number) else t.values(kind)
            named = [(kind.show(value), value, words.value(kind, value)) for value in values]
        if any(re.fullmatch(r"[a-z]{0,2}-?[0-9]+", token) for token, _, _ in named):
            tagged = []  # `7` and `b3` are short already, and a second number would confuse
        else:
            tagged = [v for _, v, _ in named if v in legal or len(named) <= STEADY_TAGS]
        tags = {value: str(number) for number, value in enumerate(tagged, 1)}
        return [Option(*each, tags.get(each[1], ""), each[1] in legal) for each in named]

    def _meant(self, answer: str) -> list[Option]:
        options, typed = self.options(), _parts(answer)
        for found in (
            [each for each in options if answer in (each.token, each.tag)],
            [each for each in options if typed and typed in map(_parts, (each.token, each.word))],
            [
                each
                for each in options
                if typed and _fold(each.word).startswith(_fold(answer)) and not answer[-1].isdigit()
            ],
            [each for each in options if _abbreviates(typed, each.word)],
            [each for each in options if _abbreviates(typed, each.token)],
        ):
            if found:
                return [each for each in found if each.legal] or found
        return []

    def answer(self, line: str) -> Move | None:
        """Takes one answer, or several, or a whole move. Gives the move once it is complete.

        Raises `IllegalMove` with the reason, and then stands where it stood.
        """
        before, words = self.chosen.copy(), line.split()
        if not words:
            legal = [each.token for each in self.options() if each.legal]
            words = [self.cursor] if self.cursor else legal if len(legal) == 1 else []
        elif len(words) > 1 and self._names_action(words[0]) and not self._meant(line):
            self.chosen = []
        try:
            while words:
                words = self._take(words)
                if move := next(
                    (m for m in self._moves() if m.text == " ".join(self.chosen)), None
                ):
                    self.chosen, self.cursor = before, None
                    return self.state.legal(" ".join([move.text, *words]))
        except IllegalMove:
            self.chosen = before
            raise
        self.cursor = None
        return None

    def _names_action(self, word: str) -> bool:
        names = self.looks.game.program.events
        return any(
            _fold(word) in map(_fold, (n, self.looks.words.name(n)))
            for n in names
            if names[n].is_move
        )

    def _take(self, words: list[str]) -> list[str]:
        """Chooses by the longest run of words that names one option, and gives the rest."""
        runs = ((n, self._meant(" ".join(words[:n]))) for n in range(min(len(words), 4), 0, -1))
        length, meant = next((run for run in runs if run[1]), (1, []))
        if len(meant) > 1:
            some = ", ".join(each.word for each in meant[:6]) + (", ..." if meant[6:] else "")
            raise IllegalMove(self.looks.words.phrase("which", choices=some))
        if not meant or not meant[0].legal:
            raise self.refusal(meant[0].token if meant else words[0])
        self.chosen.append(meant[0].token)
        return words[length:]

    def refusal(self, token: str = FILLER) -> IllegalMove:
        """The reason why no legal move goes on with that answer."""
        tokens = [*self.chosen, token]
        action = self.looks.game.program.events.get(tokens[0])
        try:
            self.state.legal(
                " ".join(tokens + [FILLER] * (len(action.fields if action else ()) - len(tokens)))
            )
        except IllegalMove as refusal:
            if FILLER not in str(refusal):
                return refusal
        choice = tokens[0] if token == FILLER else token
        return IllegalMove(self.looks.words.phrase("leads_nowhere", choice=choice))

    def back(self) -> bool:
        """Takes the last answer back, if there is one."""
        if len(self.chosen) <= self._given:
            return False
        self.cursor = self.chosen.pop()
        return True

    def press(self, key: str) -> str | None:
        """Edits the line, and gives it on Enter."""
        if key == "enter":
            line, self.typed = self.typed, ""
            return line
        if key in ARROWS or key == "tab":
            self._steer(key)
        elif key in ("backspace", "escape") and not self.typed:
            self.back()
        elif key in ("backspace", "escape"):
            self.typed = self.typed[:-1] if key == "backspace" else ""
        elif len(key) == 1 and len(self.typed) < 200:
            self.typed += key
        return None

    def _steer(self, key: str) -> None:
        legal, now = [each for each in self.options() if each.legal], self._current()
        self.typed = ""
        if not now or not now.legal:
            self.cursor = legal[0].token if legal else None
            return
        if key in ARROWS and (start := self._place(now)):
            right, up = ARROWS[key]
            ahead = []
            for each in legal:
                x, y = (a - b for a, b in zip(self._place(each) or start, start, strict=True))
                if (along := x * right + y * up) > 0:
                    ahead.append((along + 3 * abs(x * up + y * right), each.token))
            self.cursor = min(ahead)[1] if ahead else now.token
        else:
            step = -1 if key in ("up", "left") else 1
            self.cursor = legal[(legal.index(now) + step) % len(legal)].token

    def _place(self, option: Option) -> tuple[int, int] | None:
        """Where it is drawn, as (right, up)."""
        kind = t.plain(self.field.type) if self.field else None
        if not isinstance(kind, t.Items) or len(kind.parts) != 2 or not self._is_drawn(kind):
            return None
        across, along = (kind.attributes[part][1][option.value] for part in kind.parts)
        return across, along if kind.board else -along

    def _is_drawn(self, kind: t.Scalar) -> bool:
        """Whether its values are places in the drawing."""
        types = (each.type for each in self.looks.game.program.variables.values())
        return any(isinstance(each, t.Per) and each.index == t.plain(kind) for each in types)

    def _answers(self) -> list[tuple[t.Scalar, int]]:
        """The arguments that are chosen already."""
        for move in self._moves()[:1] if self.chosen else ():
            fields = self.looks.game.program.events[move.name].fields[1 : len(self.chosen)]
            return [(each.type, value) for each, value in zip(fields, move.values, strict=False)]
        return []

    def _current(self) -> Option | None:
        answer = self.typed.strip() or self.cursor
        meant = self._meant(answer) if answer else []
        return meant[0] if len(meant) == 1 else None

    def focus(self) -> Focus:
        if self.field is None:
            return Focus()
        kind, current = t.plain(self.field.type), self._current()
        legal = {each.value: each.tag for each in self.options() if each.legal}
        focus = Focus(kind, legal, legal, [current.value] if current else [])
        for earlier, value in self._answers():
            if t.plain(earlier) == kind:
                focus.cursor = [*focus.cursor, value]
            elif self._is_drawn(earlier) and not self._is_drawn(kind):
                focus = Focus(t.plain(earlier), cursor=[value])
        for cells in self.looks.game.program.components.values():
            if cells.board and self.field.name == "column" and isinstance(kind, t.Number):
                columns = enumerate(cells.attributes["column"][1])
                cursor = [cell for cell, column in columns if column in focus.cursor]
                return Focus(cells, cursor=cursor, by_column=True)
        return focus

    def lines(self, width: int) -> list[Text]:
        """The question, the options, and last the line that is being typed."""
        looks, seat, field = self.looks, self.state.actor, self.field
        assert seat is not None
        so_far = [looks.words.name(name) for name in self.chosen[:1]]
        so_far += [looks.words.value(*each) for each in self._answers()]
        asked = looks.words.name(field.name) if field else ""
        question = looks.words.phrase(
            "ask_argument" if field else "ask_action",
            player=looks.words.player(seat),
            move=", ".join(so_far),
            argument=asked,
        )
        return [
            *wrapped(looks.sentence(question, "bold"), width),
            *flowed(self._offers(), width, lead=Text("  ")),
            Text.assemble(looks.sign("› ", "bold"), text(self.typed[4 - width :])),
        ]

    def _offers(self) -> list[Text]:
        looks, field, current = self.looks, self.field, self._current()
        legal = [each for each in self.options() if each.legal]
        if len(legal) > LISTED and self.typed.strip():
            legal = [each for each in self._meant(self.typed.strip()) if each.legal] or legal
        offers = []
        for each in legal if len(legal) <= LISTED else [*legal[:3], current or legal[3], legal[-1]]:
            label = looks.full(field.type, each.value) if field else text(each.word)
            offer = joined([text(f"[{each.tag}]" if each.tag else "", "bold"), label])
            offer.stylize("reverse" if each == current else "")
            offers.append(offer)
        if len(legal) > LISTED:
            offers[3:4] = (
                [looks.sign("…"), offers[3], looks.sign("…")] if current else [looks.sign("…")]
            )
            offers.append(looks.phrase("so_many", "dim", count=len(legal)))
        return offers
