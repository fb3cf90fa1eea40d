"""Says a game's names, values and sentences, translated where they are and else as written."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from copy import copy
from functools import cached_property, partial
from typing import Any

from interpreter.model import Model
from interpreter.model import declarations as d
from interpreter.program import types as t
from interpreter.program.machine import Ask, Event, Field, Program
from interpreter.program.subsets import Subsets
from interpreter.wording import lexicon, locales, patterns
from interpreter.wording.lexicon import Lexicon, Message
from interpreter.wording.messages import Phrases, Worded
from interpreter.wording.messages import phrases as phrases
from interpreter.wording.values import HIDDEN, entries, stored

KEPT_FIELDS = 1024
DECLINE = "decline"


def arguments(event: Event) -> dict[str, t.Scalar]:
    """What the placeholders of its text can stand for."""
    mover = {"player": event.fields[0].type} if event.is_move else {}
    return mover | {field.name: field.type for field in event.fields}


def phrase_values(key: str) -> set[str]:
    """Some languages make use of a value that English has no need of."""
    always = {"form"} if key.startswith("sheet_") else set()  # see `explain.phrasing`
    return always.union(*map(patterns.names, phrases()[key].values()))


def is_usable(translation: str, source: str, known: Collection[str]) -> bool:
    """One that would show its braces is not, and `check` says why."""
    is_torn = patterns.strays(translation) and not patterns.strays(source)
    return not is_torn and all(name in known for name in patterns.names(translation))


def follow(kind: t.Scalar, path: str) -> tuple[list[tuple[int, ...]], t.Scalar, str]:
    """Reads `suit.the`: the tables of the attributes it starts with, their type, and the form."""
    tables, parts = [], path.split(".")
    while parts and isinstance(items := t.plain(kind), t.Items) and parts[0] in items.attributes:
        kind, table = items.attributes[parts.pop(0)]
        tables.append(table)
    return tables, kind, ".".join(parts)


def own_phrases(lexicon: Lexicon) -> dict[str, str]:
    own = {key: text.value.strip() for key, text in lexicon.own_phrases()}
    return {k: v for k, v in own.items() if is_usable(v, phrases()[k]["en"], phrase_values(k))}


def phrases_of(lexicon: Lexicon) -> Phrases:
    """The program's phrases as a game words them, even if its rules do not compile."""
    return Phrases(lexicon.language, own_phrases(lexicon))


class Words(Phrases):
    """One game's names, values and sentences, besides the phrases, which it may replace."""

    def __init__(
        self,
        model: Model,
        program: Program,
        language: str | None = None,
        variants: Sequence[str] = (),
    ) -> None:
        self.languages = lexicon.languages(model)
        self.lexicon = Lexicon(model, lexicon.choose(model, language), variants)
        super().__init__(self.lexicon.language, own_phrases(self.lexicon))
        self.title, self.about = self.lexicon.title().text, self.lexicon.about().text
        self._model, self._program = model, program
        self._seat_names: Mapping[int, str] = {}
        self._namer: Words | None = None
        self._fields: dict[tuple[t.Scalar, int, str], str] = {}

    def name(self, name: str, form: str = "word") -> str:
        """The word for anything that has a name. A form that it lacks gives the plain word."""
        if self._namer:
            return self._namer.name(name, form)
        if self._is_built_in(name) and not self.lexicon.name(name).translation:
            return self.phrase(DECLINE)
        if name in self.lexicon.links and not self.lexicon.is_named(name):
            return self._link(name)
        wanted = self.lexicon.name(name, form or "word")
        if wanted.translation or not (word := self.lexicon.name(name)).translation:
            return wanted.text
        is_english = form == "plural" and locales.alike(self.language, "en")
        return lexicon.english_plural(word.text) if is_english else word.text

    @cached_property
    def links(self) -> dict[t.Items, t.Items]:
        """The links of each map, with its places."""
        known, maps = self._program.components, self._model.components.values()
        return {known[x.link]: known[x.name] for x in maps if {x.link, x.name} <= known.keys()}

    def _link(self, name: str) -> str:
        """By its ends. The second between the same two has a 2 after them."""
        links = self._program.components[self.lexicon.links[name][0]]
        at, tables = links.index[name], {end: links.attributes[end] for end in lexicon.ENDS}
        words = {end: partial(self.name, of.show(table[at])) for end, (of, table) in tables.items()}
        pattern, language = self._pattern(self.lexicon.each(links.name, lexicon.ENDS), words)
        ends = list(zip(*(table[: at + 1] for _, table in tables.values()), strict=True))
        said, number = self.fill(pattern, words, language), ends.count(ends[at])
        return f"{said} {number}" if number > 1 else said

    def _is_built_in(self, name: str) -> bool:
        event = self._program.events.get(name) if name == DECLINE else None
        return bool(event and event.is_move and name not in self._model.actions)

    def measure(self, key: str) -> str:
        """A measure, or one entry of it, by its key in `Program.measures`."""
        name, query = self.name(key.partition("[")[0]), self._program.measures.get(key)
        if not (query and query.entry):
            return name
        entry = ", ".join(self.value(*each) for each in query.entry)
        return self.phrase("entry_of", name=name, entry=entry)

    def team(self, name: str) -> str:
        """The word for one of `Teams.names`."""
        teams = self._program.teams
        if teams is None or name not in teams.names:
            return self.name(name)
        return self.value(teams.type, teams.type.low + teams.names.index(name))

    def noun(self, name: str) -> Callable[[str], str]:
        """A value for a phrase, which may ask for any of its forms."""
        return partial(self.name, name)

    def bot(self, choice: str) -> str:
        """A bot as it is named after `--bots`, with its parameters."""
        name, _, settings = choice.partition(":")
        pairs = (each.partition("=") for each in re.split("[:,]", settings) if each)
        told = [f"{self.bot_word(name, key)}={value}" for key, _, value in pairs]
        title = self.bot_word(name, name)
        return f"{title} ({', '.join(told)})" if told else title

    def bot_word(self, bot: str, key: str) -> str:
        """That bot's name, or the name of one of its parameters."""
        is_built_in = bot not in self._model.bots and f"bot_{key}" in phrases()
        return self.phrase(f"bot_{key}") if is_built_in else self.name(key)

    def text(self, component: str, item: str, key: str) -> str:
        """One of the `texts` of an item, or "" if it has none."""
        return self.lexicon.item_text(component, item, key).text

    def printed(self, kind: t.Scalar, value: int) -> list[str]:
        """What stands on an item besides its title."""
        keys = [key for key in self.lexicon.texts_of(kind) if key != lexicon.TITLE]
        said = (self._single(kind, value, key) for key in keys if value != kind.none)
        return [each for each in said if each]

    def heading(self, cite: str) -> str:
        """The heading of the rulebook that a `cite` names."""
        return cite and self.lexicon.heading(cite).text

    def with_seat_names(self, names: Sequence[str]) -> Words:
        """The same words, but calling seats by these names. An empty one renames nobody."""
        named = copy(self)
        named._seat_names, named._fields = dict(enumerate(names)), {}
        return named

    def with_names_of(self, other: Words) -> Words:
        """The same sentences, but calling everything what `other` calls it."""
        named = copy(self)
        named._namer, named._fields = other, {}
        return named

    def player(self, seat: int) -> str:
        return self._seat_names.get(seat) or self.phrase("player", number=seat + 1)

    def value(self, kind: t.Type, value: Any, form: str = "word") -> str:
        """A value as it reads in a sentence. It is given as for `typed`."""
        if isinstance(kind, t.Per):
            return "; ".join(
                f"{self.value(kind.index, index)}: {self.value(kind.of, each, form)}"
                for index, each in entries(kind, value)
            )
        if value == HIDDEN or isinstance(value, Mapping):
            return self.phrase("hidden")
        if isinstance(kind, Subsets) and isinstance(value, list | tuple):
            return self._several(kind.of, [stored(kind.of, each) for each in value], form)
        if isinstance(kind, t.Pile | t.List) or isinstance(value, list | tuple):
            of = kind.of if isinstance(kind, t.Pile | t.List) else kind
            said = [self.value(of, each, form) for each in value]
            return self.listing(said) if said else self.phrase("none")
        if value is None:
            return self.phrase("none")
        return self._single(kind, stored(kind, value), form)

    def _single(self, kind: t.Scalar, value: int, form: str) -> str:
        name, plain = kind.show(value), t.plain(kind)
        if isinstance(plain, t.Bool) or (isinstance(kind, t.Maybe) and value == kind.none):
            return self.phrase(name)
        if isinstance(plain, Subsets):
            return self._several(plain.of, plain.members(value), form)
        if plain is self._program.player:
            return self.player(value)
        if not isinstance(plain, t.Items):
            return name
        if form in self.lexicon.texts_of(plain):
            return self.text(plain.name, name, form)
        if not plain.parts or plain.board or self.lexicon.is_named(name):
            return self.name(name, form)

        def part(name: str, own_form: str) -> str:
            of, table = plain.attributes[name]
            return self._single(of, table[value], own_form or form)

        pattern, language = self._pattern(
            self.lexicon.each(plain.name, list(plain.parts)), plain.parts
        )
        return self.fill(pattern, {each: partial(part, each) for each in plain.parts}, language)

    def _several(self, kind: t.Plain, members: Sequence[int], form: str) -> str:
        """Equal items are counted. Equal numbers are not, since that would read as a product."""
        counted = Counter(members).items() if isinstance(kind, t.Items) else None
        said = [
            self._single(kind, member, form)
            if count == 1
            else self.phrase("copies", count=count, thing=partial(self._single, kind, member))
            for member, count in counted or ((member, 1) for member in members)
        ]
        return self.listing(said) if said else self.phrase("none")

    def because(self, rule: str, section: Sequence[str], chosen: Sequence[int] = ()) -> str:
        """The reason for a requirement or constraint. `section` is the path to its mapping.

        `chosen` are the move's first arguments. Each of the others is named, in square brackets.
        """
        declared = self._model.by_path[*section, rule]
        assert isinstance(declared, d.Rule)
        event = self._program.events.get(section[1]) if section[0] == "actions" else None
        fields, message = event.fields[1:] if event else (), self.lexicon.because(declared)
        values = {x.name: partial(self._gap, x) for x in fields}
        for field, value in zip(fields, chosen, strict=False):
            values[field.name] = partial(self._field, field.type, value)
        pattern, language = self._pattern(message, {*values, *patterns.names(message.source)})
        return self.fill(pattern, values, language)

    def _gap(self, field: Field, path: str) -> str:
        attributes = path.split(".")[: len(follow(field.type, path)[0])]
        return f"[{self.name([field.name, *attributes][-1])}]"

    def note(self, declared: d.Declaration, which: str) -> str:
        """A declaration's `about`, `assumed` or `ambiguous`."""
        return self.lexicon.note(declared, which).text if getattr(declared, which) else ""

    def template(self, name: str) -> str:
        """The `text` of an event or action, with its placeholders."""
        return self._template(name)[0]

    def _template(self, name: str) -> tuple[str, str]:
        if self._is_built_in(name):
            own = self.lexicon.built_in_text(name)
            return (own.value.strip(), self.language) if own else self._message("declines")
        if not (declared := self._model.actions.get(name) or self._model.events.get(name)):
            return "", ""
        message, event = self.lexicon.text(declared), self._program.events.get(name)
        return self._pattern(message, arguments(event) if event else patterns.names(message.text))

    def _pattern(self, message: Message, known: Collection[str]) -> tuple[str, str]:
        """With the language that it is in."""
        if message.translation and is_usable(message.text, message.source, known):
            return message.text, self.language
        return message.source, message.language

    def event(self, event: Event, values: Sequence[int | None]) -> str:
        """The sentence for an event; `None` is a hidden value."""
        names = [field.name for field in event.fields]
        pairs = zip(event.fields, values, strict=True)
        fields = [partial(self._field, field.type, value) for field, value in pairs]
        template, language = self._template(event.name)
        if template:
            mover = {"player": fields[0]} if event.is_move else {}
            text = self.fill(template, mover | dict(zip(names, fields, strict=True)), language)
        else:
            said = [field("") for field in fields]
            arguments = ", ".join(said[1:] if event.is_move else said)
            text = f"{self.name(event.name)} {arguments}".strip()
            text = self.phrase("moved", player=said[0], move=text) if event.is_move else f"{text}."
        return text[:1].upper() + text[1:].rstrip()  # a card's text at the end may be empty

    def _offer(self, ask: Ask) -> str:
        """The actions that `decline` turns down."""
        names = (choice.action.name for choice in ask.choices)
        return " / ".join(self.name(name) for name in names if name != DECLINE)

    def decline_label(self, ask: Ask) -> str:
        word, offer = self.name(DECLINE), self._offer(ask)
        return self.phrase("decline_offer", decline=word, offer=offer) if offer else word

    def declining(self, ask: Ask, event: Event, values: Sequence[int | None]) -> str:
        """The sentence for `decline`, which names the offer unless the author has worded it."""
        is_own = not self._is_built_in(DECLINE) or self.lexicon.built_in_text(DECLINE)
        if is_own or values[0] is None or not (offer := self._offer(ask)):
            return self.event(event, values)
        text = self.phrase("declines_offer", player=self.player(values[0]), offer=offer)
        return text[:1].upper() + text[1:]

    def _field(self, kind: t.Scalar, value: int | None, path: str) -> str:
        """What `{field.path}` stands for."""
        if value is None:
            return self.phrase("hidden")
        if (said := self._fields.get((kind, value, path))) is None:
            if len(self._fields) >= KEPT_FIELDS:
                self._fields.clear()
            said = self._fields[kind, value, path] = self._known_field(kind, value, path)
        return said

    def _known_field(self, kind: t.Scalar, value: int, path: str) -> str:
        attributes, kind, form = follow(kind, path)
        for table in attributes:
            if value < 0:
                return self.phrase("none")
            value = table[value]
        said = self._single(kind, value, form or "word")
        if form:
            return said
        if isinstance(kind, Subsets):  # so that a text can choose its plural
            return Worded(said, len(kind.members(value)))
        is_number = isinstance(t.plain(kind), t.Number) and kind.show(value) != "none"
        return Worded(said, value if is_number else kind.show(value))
