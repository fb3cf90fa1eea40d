"""Looks words up in the chosen language, falling back on the file's own, then on bare names."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from copy import copy
from functools import partial, reduce
from typing import Any

from interpreter.diagnostics import OptionError, suggest
from interpreter.program import types as t
from interpreter.program.machine import Event, Program
from interpreter.read.document import Address, bare
from interpreter.read.nodes import Map, Node, Text
from interpreter.read.translations import earlier_languages, full_key, meant, namesakes
from interpreter.wording.messages import Phrases, phrases
from interpreter.wording.values import HIDDEN, entries, stored

__all__ = ["Words", "follow", "phrases"]

DOUBTS = ("assumed", "ambiguous")


def follow(kind: t.Scalar, path: str) -> tuple[list[tuple[int, ...]], t.Scalar, str]:
    """Reads `suit.the`: the tables of the attributes it starts with, their type, and the form."""
    tables, parts = [], path.split(".")
    while parts and isinstance(items := t.plain(kind), t.Items) and parts[0] in items.attributes:
        kind, table = items.attributes[parts.pop(0)]
        tables.append(table)
    return tables, kind, ".".join(parts)


class Words(Phrases):
    """One game's names, values and sentences, besides the phrases, which it may replace."""

    def __init__(self, document: Map, program: Program, language: str | None = None) -> None:
        own = document.string("language", "en")
        self.language = language or own
        self.languages = list(dict.fromkeys([own, *document.map("words").values]))
        codes = {code.casefold().replace("_", "-"): code for code in self.languages}
        wanted = self.language.casefold().replace("_", "-")
        self.language = codes.get(wanted) or codes.get(wanted.split("-")[0], self.language)
        if self.language not in self.languages:
            hint = suggest(self.language, self.languages)
            raise OptionError(f"this game has no wording in `{language}`; {hint}")
        self._document, self._program = document, program
        earlier = earlier_languages(document)
        self._layers = [document.map("words").map(code) for code in (self.language, own, *earlier)]
        replaced = self._layers[0].map("phrases")
        super().__init__(self.language, {key: replaced.string(key) for key in replaced.values})
        self._seat_names: Mapping[int, str] = {}
        self._namesakes: dict[str, dict[str, dict[Address, str]]] = {}
        self.title = self._layers[0].string("name") or document.string("name")
        self.about = self._layers[0].string("about") or document.string("about")

    def name(self, name: str, form: str = "word") -> str:
        """The word for an item, component, variable, action or argument."""
        for layer in self._layers:
            names = layer.map("names")
            forms = names.map(name)
            if found := forms.string(form) or forms.string("word") or names.string(name):
                return found
        return name.replace("_", " ")

    def with_seat_names(self, names: Sequence[str] | Mapping[int, str]) -> Words:
        """The same words, but calling seats by these names. An empty one renames nobody."""
        named = copy(self)
        given = names.items() if isinstance(names, Mapping) else enumerate(names)
        named._seat_names = {**self._seat_names, **{seat: name for seat, name in given if name}}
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
        if plain is self._program.player:
            return self.player(value)
        if not isinstance(plain, t.Items):
            return name
        is_named = any(name in layer.map("names") for layer in self._layers)
        if is_named or not plain.parts or plain.board:
            return self.name(name, form)

        def part(name: str, own_form: str) -> str:
            of, table = plain.attributes[name]
            return self._single(of, table[value], own_form or form)

        patterns = (layer.map("names").map(plain.name).string("each") for layer in self._layers)
        pattern = next(filter(None, patterns), " ".join(f"{{{each}}}" for each in plain.parts))
        return self.fill(pattern, {each: partial(part, each) for each in plain.parts})

    def _entries(self, section: str, path: Address) -> Iterator[Node]:
        """The translations of one declaration's sentences, the most fitting first."""
        if section not in self._namesakes:
            self._namesakes[section] = namesakes(self._document, section)
        name = path[-1] if path[0] == "variants" else bare(path[-1])
        sentences = self._namesakes[section].get(name, {})
        keys = [full_key(path)]
        if path not in sentences or path in meant(sentences):
            keys.append(name)
        for layer in self._layers[:2]:  # the declaration itself comes before earlier languages
            yield from filter(None, map(layer.map(section).values.get, keys))

    def _sentence(self, section: str, path: Address, key: str, declared: Map) -> str:
        for entry in self._entries(section, path):
            if isinstance(entry, Map) and entry.string(key):
                return entry.string(key)
            if isinstance(entry, Text) and entry.value.strip() and key not in DOUBTS:
                return entry.value.strip()
        return declared.string(key)

    def because(self, rule: str, section: Sequence[str]) -> str:
        """`section` is the path to the mapping that declares the rule."""
        path = (*section, rule)
        return self._sentence("because", path, "because", reduce(Map.map, path, self._document))

    def note(self, path: Address, key: str, declared: Map) -> str:
        """The `about`, `assumed` or `ambiguous` of a declaration or variant."""
        return self._sentence("notes", path, key, declared) if key in declared else ""

    def template(self, name: str, section: str) -> str:
        """The `text` of one of the `events` or `actions`, with its gaps."""
        found = (layer.map("texts").string(name) for layer in self._layers[:2])
        return next(filter(None, found), self._document.map(section).map(name).string("text"))

    def event(
        self, event: Event, values: Sequence[int | None], players: Mapping[int, str] | None = None
    ) -> str:
        """The sentence for an event; `None` is a hidden value. `players` renames seats."""
        if players:
            return self.with_seat_names(players).event(event, values)
        names = [field.name for field in event.fields]
        pairs = zip(event.fields, values, strict=True)
        fields = [partial(self._field, field.type, value) for field, value in pairs]
        if template := self.template(event.name, "actions" if event.is_move else "events"):
            mover = {"player": fields[0]} if event.is_move else {}
            text = self.fill(template, mover | dict(zip(names, fields, strict=True)))
        else:
            said = [field("") for field in fields]
            arguments = ", ".join(said[1:] if event.is_move else said)
            text = f"{self.name(event.name)} {arguments}".strip()
            text = self.phrase("moved", player=said[0], move=text) if event.is_move else f"{text}."
        return text[:1].upper() + text[1:]

    def _field(self, kind: t.Scalar, value: int | None, path: str) -> str:
        """What `{field.path}` stands for."""
        if value is None:
            return self.phrase("hidden")
        attributes, kind, form = follow(kind, path)
        for table in attributes:
            if value < 0:
                return self.phrase("none")
            value = table[value]
        return self._single(kind, value, form or "word")
