"""Builds a move from one answer at a time: first the action, then each argument.

A subset takes an answer for each member, and one more to say that it is done.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from rich.text import Text

from interpreter.diagnostics import IllegalMove, printable
from interpreter.engine import Move, State
from interpreter.engine.refusals import against, read_value
from interpreter.play.spelling import caseless, meant, unmarked
from interpreter.play.timeline import in_words
from interpreter.program import machine as ir
from interpreter.program import types as t
from interpreter.program.subsets import EMPTY, JOINER, Subsets
from interpreter.terminal import looking
from interpreter.terminal.keyboard import ARROWS
from interpreter.terminal.looks import Looks, joined, text
from interpreter.terminal.places import Focus
from interpreter.terminal.wrapping import flowed, tail, wrapped
from interpreter.wording.words import DECLINE

LISTED = 24
LONGEST_ANSWER = 12  # words
STEADY_TAGS = 12  # up to this many items keep their own numbers, whichever of them are on offer
FILLER = "\u2063"  # stands for the arguments that are not yet chosen; it is nobody's name


class Option(NamedTuple):
    token: str  # as it stands in the move's text
    value: int
    word: str
    tag: str  # a number to type instead
    legal: bool
    ends: bool = False  # it finishes a subset, and is no value


def _parts(words: str) -> list[str]:
    return re.findall(r"-?[0-9]+|[^\s0-9._–-]+", unmarked(words))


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
        only = [] if action else self._actions()
        if len(only) == 1 and self._kinds(only[0]):
            (action,) = only
        self.chosen = [action] if action else []
        self.picked: list[Option] = []  # the members so far of the subset that is asked for
        self._given = len(self.chosen)
        self._options: dict[object, list[Option]] = {}

    @property
    def field(self) -> ir.Field | None:
        """The argument that is asked for, or None while the action is."""
        events = self.looks.game.program.events
        return events[self.chosen[0]].fields[len(self.chosen)] if self.chosen else None

    @property
    def _subsets(self) -> Subsets | None:
        return self.field.type if self.field and isinstance(self.field.type, Subsets) else None

    @property
    def _kind(self) -> t.Scalar | None:
        """Of one answer."""
        return self._subsets.of if self._subsets else self.field.type if self.field else None

    def _actions(self) -> list[str]:
        """Those that have a legal move."""
        assert isinstance(self.state.decision, ir.Ask)
        names = (choice.action.name for choice in self.state.decision.choices)
        return [name for name in names if self.state.beginnings(name, (), 0)]

    def _values(self) -> list[int]:
        return [value for _, value in self._answers()]

    def options(self) -> list[Option]:
        """Illegal ones are included, so that choosing one can be answered with the reason."""
        if (key := (self.state.length, *self.chosen)) not in self._options:
            self._options = {key: self._find_options()}
        if self.picked and (key, *self.picked) not in self._options:
            self._options[key, *self.picked] = self._narrowed(self._options[key][:-1])
        return self._options[(key, *self.picked) if self.picked else key]

    def _narrowed(self, members: list[Option]) -> list[Option]:
        """They keep the numbers that they had before anything was picked."""
        picked = [each.value for each in self.picked]
        more, done = self.state.picks(self.chosen[0], self._values(), picked)
        ending = self._ending(done, "picking_done", members)
        return [*(each._replace(legal=each.value in more) for each in members), ending]

    def _ending(self, done: int | None, phrase: str, members: list[Option]) -> Option:
        token, tag = JOINER if phrase != EMPTY else EMPTY, "0" * any(x.tag for x in members)
        return Option(token, 0, self.looks.words.phrase(phrase), tag, done is not None, ends=True)

    def _find_options(self) -> list[Option]:
        words, field, earlier = self.looks.words, self.field, self._values()
        if field is None:
            assert isinstance(self.state.decision, ir.Ask)
            names = [choice.action.name for choice in self.state.decision.choices]
            legal = {*map(names.index, self._actions())}
            named = [(name, at, words.name(name)) for at, name in enumerate(names)]
        else:
            kind = field.type
            if isinstance(kind, Subsets):
                more, done = self.state.picks(self.chosen[0], earlier, [])
                legal, kind = set(more), kind.of
            else:
                onward = self.state.beginnings(self.chosen[0], earlier, len(self.chosen))
                legal = {each[-1] for each in onward}
            values = sorted(legal) if isinstance(t.plain(kind), t.Number) else t.values(kind)
            named = [(kind.show(value), value, words.value(kind, value)) for value in values]
        if any(re.fullmatch(r"[a-z]{0,2}-?[0-9]+", token) for token, _, _ in named):
            tagged = []  # `7` and `b3` are short already, and a second number would confuse
        else:
            tagged = [v for _, v, _ in named if v in legal or len(named) <= STEADY_TAGS]
        tags = {value: str(number) for number, value in enumerate(tagged, 1)}
        found = [Option(*each, tags.get(each[1], ""), each[1] in legal) for each in named]
        return [*found, self._ending(done, EMPTY, found)] if self._subsets else found

    def _meant(self, answer: str) -> list[Option]:
        found = next(filter(None, self._readings(answer)), [])
        return [each for each in found if each.legal] or found

    def _readings(self, answer: str) -> Iterator[list[Option]]:
        """The options that an answer may stand for, from the surest reading to the loosest."""
        options, typed, plain = self.options(), _parts(answer), unmarked(answer)
        if not typed:
            yield [each for each in options if answer in (each.token, each.word)]
            return
        yield [each for each in options if plain == each.tag]
        yield [each for each in options if answer == each.word]
        yield [each for each in options if answer == each.token]
        yield meant(answer, {each: each.word for each in options})
        yield [each for each in options if typed in map(_parts, (each.token, each.word))]
        if not plain[-1].isdigit():
            if (marked := caseless(answer)) != plain:
                yield [each for each in options if caseless(each.word).startswith(marked)]
            yield [each for each in options if unmarked(each.word).startswith(plain)]
        yield [each for each in options if _abbreviates(typed, each.word)]
        yield [each for each in options if _abbreviates(typed, each.token)]

    def answer(self, line: str) -> Move | None:
        """Takes one answer, or several, or a whole move. Gives the move once it is complete.

        Raises `IllegalMove` with the reason, and then stands where it stood.
        """
        before, words = (self.chosen.copy(), self.picked.copy()), line.split()
        if is_whole := len(words) > 1 and self._names_action(words) and not self._meant(line):
            with suppress(IllegalMove):
                if any(isinstance(kind, Subsets) for kind in self._kinds(words[0])):
                    return self.state.legal(line)
            self.chosen, self.picked = [], []
        try:
            if not words and (offered := self._offered()):
                self._choose(offered)
            while words and not self._complete():
                words = self._take_joined(words) if self._subsets else self._take(words)
            if is_whole and self.picked and self.options()[-1].legal:
                self._choose(self.options()[-1])
            if move := self._complete():
                (self.chosen, self.picked), self.cursor = before, None
                if words:
                    raise IllegalMove(self.looks.words.phrase("left_over", words=" ".join(words)))
                return move
        except IllegalMove:
            self.chosen, self.picked = before
            raise
        self.cursor = None
        return None

    def _offered(self) -> Option | None:
        """What Enter alone chooses."""
        legal = [each for each in self.options() if each.legal]
        is_plain = len(legal) == 1 or (self.picked and self.options()[-1].legal)
        return self._at_cursor() or (legal[-1] if is_plain else None)

    def _kinds(self, action: str) -> list[t.Scalar]:
        event = self.looks.game.program.events.get(action)
        return [field.type for field in event.fields[1:]] if event else []

    def _at_cursor(self) -> Option | None:
        return next((each for each in self.options() if each.token == self.cursor), None)

    def _complete(self) -> Move | None:
        if not self.chosen or len(self.chosen) <= len(self._kinds(self.chosen[0])):
            return None
        return self.state.legal(" ".join(self.chosen))

    def _names_action(self, words: list[str]) -> bool:
        """Whether the line begins with an action's name, which may be of several words."""
        line, events = unmarked(" ".join(words)) + " ", self.looks.game.program.events
        actions = [name for name, event in events.items() if event.is_move]
        names = [*actions, *map(self.looks.words.name, actions)]
        return any(line.startswith(f"{unmarked(name)} ") for name in names)

    def _take_joined(self, words: list[str]) -> list[str]:
        """Members that are joined by `+` make a whole subset."""
        first, *rest = re.sub(r" ?\+ ?", JOINER, " ".join(words)).split()
        if len(self.chosen) == len(self._kinds(self.chosen[0])):  # names may then have spaces
            first, rest = " ".join([first, *rest]), []
        if JOINER not in first:
            return self._take(words)
        place = len(self.chosen)
        for left in map(str.split, first.split(JOINER)):
            while left and len(self.chosen) == place:
                left = self._take(left)
        if len(self.chosen) == place:
            self._choose(self.options()[-1])
        return rest

    def _take(self, words: list[str]) -> list[str]:
        """Chooses by the longest run of words that names one option, and gives the rest."""
        wording, longest = self.looks.words, min(len(words), LONGEST_ANSWER)
        runs = ((n, self._meant(" ".join(words[:n]))) for n in range(longest, 0, -1))
        length, found = next((run for run in runs if run[1]), (1, []))
        if len(found) > 1:
            some = ", ".join(each.word for each in found[:6]) + (", ..." if found[6:] else "")
            raise IllegalMove(wording.phrase("which", choices=some))
        if not found:
            raise self.refusal(words[0])
        option, rest = found[0], words[length:]
        is_last = len(self.chosen) >= len(self._kinds([*self.chosen, option.token][0]))
        if rest and not (option.legal or is_last or self._subsets):
            self.chosen.append(option.token)  # what follows is refused, with a reason of its own
        else:
            self._choose(option)
        return rest

    def _choose(self, option: Option) -> None:
        kind, token = self._subsets, option.token
        if kind:
            members = self.picked if option.ends else [*self.picked, option]
            token = JOINER.join(each.token for each in members) or EMPTY
        if not option.legal:
            raise self.refusal(token, option.word)
        if kind and not option.ends:
            self.picked.append(option)
            return
        self.chosen.append(kind.show(kind.number(x.value for x in self.picked)) if kind else token)
        self.picked = []

    def refusal(self, token: str = FILLER, word: str = "") -> IllegalMove:
        """The reason why no legal move goes on with that answer."""
        tokens, words = [*self.chosen, token], self.looks.words
        action = self.looks.game.program.events.get(tokens[0])
        try:
            self.state.legal(
                " ".join(tokens + [FILLER] * (len(action.fields if action else ()) - len(tokens)))
            )
        except IllegalMove as refusal:
            if FILLER not in str(refusal):
                ask = self.state.decision if isinstance(self.state.decision, ir.Ask) else None
                return in_words(refusal, " ".join(tokens), ask, words, self.state)
        choice = words.name(tokens[0]) if token == FILLER else word or token
        said = [words.phrase("leads_nowhere", choice=choice), *self._against_the_next(tokens)]
        return IllegalMove(printable(" ".join(said)))

    def _against_the_next(self, tokens: list[str]) -> Sequence[str]:
        """The commonest reasons why no value of the next argument will do."""
        state, kinds = self.state, [*map(t.plain, self._kinds(tokens[0]))][: len(tokens)]
        choices = state.decision.choices if isinstance(state.decision, ir.Ask) else ()
        choice = next((each for each in choices if each.action.name == tokens[0]), None)
        values = [x for x in map(read_value, kinds, tokens[1:]) if x is not None]
        if (
            not choice
            or len(values) < len(tokens) - 1
            or any(isinstance(x, Subsets) for x in kinds)
        ):
            return ()
        return against(state.runner, self.looks.words, state.memory.copy(), choice, values).later

    def back(self) -> bool:
        """Takes the last answer back, if there is one."""
        if self.picked:
            self.cursor = self.picked.pop().token
            return True
        if len(self.chosen) <= self._given:
            return False
        self.cursor = self.chosen.pop()
        if self._subsets and self.cursor != EMPTY:
            members = {each.token: each for each in self.options()}
            self.picked, self.cursor = [members[x] for x in self.cursor.split(JOINER)], None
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
        kind = t.plain(self._kind) if self._kind and not option.ends else None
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
        kinds = self._kinds(self.chosen[0]) if self.chosen else []
        pairs = zip(kinds, self.chosen[1:], strict=False)
        read = ((kind, read_value(t.plain(kind), token)) for kind, token in pairs)
        return [(kind, value) for kind, value in read if value is not None]

    def _current(self) -> Option | None:
        if not self.typed.strip():
            return self._at_cursor()
        found = self._meant(self.typed.strip())
        return found[0] if len(found) == 1 else None

    def focus(self) -> Focus:
        if self.field is None or self._kind is None:
            return Focus()
        kind, marked = t.plain(self._kind), [*filter(None, [self._current()]), *self.picked]
        legal = {each.value: each.tag for each in self.options() if each.legal and not each.ends}
        focus = Focus(kind, legal, legal, [each.value for each in marked if not each.ends])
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

    def look(self, name: str) -> list[looking.Item]:
        """The items in sight or on offer that go by that name, or all. May raise `IllegalMove`."""
        words, seen = self.looks.words, self.state.observe(self.state.actor)
        offered = self._items(each for each in self.options() if each.legal)
        items = [*dict.fromkeys([*offered, *looking.in_sight(self.looks, seen)])]
        if name:
            items = (
                self._items(each for each in self.options() if each.legal and each.tag == name)
                or meant(name, {each: words.value(*each) for each in items})
                or [x for x in items if _abbreviates(_parts(name), words.value(*x))]
            )
        if not items:
            raise IllegalMove(words.phrase("nothing_to_read"))
        return items

    def _items(self, options: Iterable[Option | None]) -> list[looking.Item]:
        """Those that have a face."""
        kind = self._kind
        items = ((t.plain(kind), x.value) for x in options if kind and x and not x.ends)
        return [each for each in items if self.looks.scene.faces.of(*each)]

    def lines(self, width: int, in_full: bool = False) -> list[Text]:
        """The question, the options, and last the line that is being typed.

        Before that stands what the highlighted option carries, or `in_full` what each does.
        """
        legal = [each for each in self.options() if each.legal]
        read = self._items(legal if in_full and len(legal) <= LISTED else [self._current()])
        looks, seat, field = self.looks, self.state.actor, self.field
        assert seat is not None
        so_far = [looks.words.name(name) for name in self.chosen[:1]]
        so_far += [looks.words.value(*each) for each in self._answers()]
        asked = looks.words.noun(field.name) if field else ""
        question = looks.words.phrase(
            "ask_several" if self._subsets else "ask_argument" if field else "ask_action",
            player=looks.words.player(seat),
            move=", ".join(so_far),
            argument=asked,
        )
        if self._subsets and self.picked:
            things = looks.words.value(self._subsets, [each.value for each in self.picked])
            question += " " + looks.words.phrase("picked_so_far", things=things)
        return [
            *wrapped(looks.sentence(question, "bold"), width),
            *flowed(self._offers(), width, lead=Text("  ")),
            *looking.described(looks, read, width),
            Text.assemble(looks.sign("› ", "bold"), text(tail(self.typed, width - 4))),
        ]

    def _settled(self, name: str) -> list[str]:
        """The first argument of an action whose parameters leave it a single value."""
        action, kinds = self.looks.game.model.actions.get(name), self._kinds(name)
        if not (action and action.parameters and kinds) or isinstance(kinds[0], Subsets):
            return []
        first, *others = self.state.beginnings(name, (), 1)
        return [] if others else [self.looks.words.value(kinds[0], first[0])]

    def _offers(self) -> list[Text]:
        looks, kind, current = self.looks, self._kind, self._current()
        legal = [each for each in self.options() if each.legal]
        if len(legal) > LISTED and self.typed.strip():
            legal = [each for each in self._meant(self.typed.strip()) if each.legal] or legal
        offers = []
        for each in legal if len(legal) <= LISTED else [*legal[:3], current or legal[3], legal[-1]]:
            label = looks.full(kind, each.value) if kind and not each.ends else text(each.word)
            if not kind and each.token == DECLINE and isinstance(self.state.decision, ir.Ask):
                label = text(looks.words.decline_label(self.state.decision))
            elif not kind:
                label = text(" ".join([each.word, *self._settled(each.token)]))
            offer = joined([text(f"[{each.tag}]" if each.tag else "", "bold"), label])
            offer.stylize("reverse" if each == current else "")
            offers.append(offer)
        if len(legal) > LISTED:
            offers[3:4] = (
                [looks.sign("…"), offers[3], looks.sign("…")] if current else [looks.sign("…")]
            )
            offers.append(looks.phrase("so_many", "dim", count=len(legal)))
        return offers
