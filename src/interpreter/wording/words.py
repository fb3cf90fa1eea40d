"""Looks words up in the chosen language, falling back on the file's own, then on bare names."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, reduce
from pathlib import Path

from interpreter.diagnostics import OptionError, suggest
from interpreter.program import types as t
from interpreter.program.machine import Event, Program
from interpreter.read.document import Address, bare
from interpreter.read.nodes import Map, Node, Text
from interpreter.read.translations import earlier_languages, full_key, meant, namesakes

# Not `str.format`, which would let a text reach into objects.
PLACEHOLDER = re.compile(r"\{([^{}.\s]+)(?:\.([^{}\s]+))?\}")
DOUBTS = ("assumed", "ambiguous")


@cache
def phrases() -> dict[str, dict[str, str]]:
    """The program's own phrases, by key and then by language."""
    files = sorted(Path(__file__).with_name("phrases").glob("*.json"))
    return {key: said for file in files for key, said in json.loads(file.read_bytes()).items()}


def follow(kind: t.Scalar, path: str) -> tuple[list[tuple[int, ...]], t.Scalar, str]:
    """Reads `suit.the`: the tables of the attributes it starts with, their type, and the form."""
    tables, parts = [], path.split(".")
    while parts and isinstance(items := t.plain(kind), t.Items) and parts[0] in items.attributes:
        kind, table = items.attributes[parts.pop(0)]
        tables.append(table)
    return tables, kind, ".".join(parts)


class Words:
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

    def phrase(self, key: str, /, **values: object) -> str:
        built_in = phrases()[key]
        template = self._layers[0].map("phrases").string(key)
        template = template or built_in.get(self.language.split("-")[0]) or built_in["en"]
        return PLACEHOLDER.sub(lambda m: str(values.get(m[1], m[0])), template)

    def player(self, seat: int) -> str:
        return self.phrase("player", number=seat + 1)

    def value(self, kind: t.Scalar, value: int, form: str = "word") -> str:
        """A stored value, as it reads in a sentence."""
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

        def part(name: str, form: str) -> str:
            of, table = plain.attributes[name]
            return self.value(of, table[value], form)

        patterns = (layer.map("names").map(plain.name).string("each") for layer in self._layers)
        pattern = next(filter(None, patterns), " ".join(f"{{{each}}}" for each in plain.parts))
        return PLACEHOLDER.sub(
            lambda m: part(m[1], m[2] or form) if m[1] in plain.parts else m[0], pattern
        )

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
        fields = {f.name: (f.type, value) for f, value in zip(event.fields, values, strict=True)}
        if event.is_move:
            fields.setdefault("player", (event.fields[0].type, values[0]))

        def say(name: str, form: str | None = None) -> str:
            return say_value(*fields[name], form)

        def say_value(kind: t.Scalar, value: int | None, form: str | None = None) -> str:
            if value is None:
                return self.phrase("hidden")
            attributes, kind, form = follow(kind, form or "")
            for table in attributes:
                if value < 0:
                    return self.phrase("none")
                value = table[value]
            if players and t.plain(kind) is self._program.player and value in players:
                return players[value]
            return self.value(kind, value, form or "word")

        template = self.template(event.name, "actions" if event.is_move else "events")
        if template:
            text = PLACEHOLDER.sub(lambda m: say(m[1], m[2]) if m[1] in fields else m[0], template)
        else:
            arguments = ", ".join(say(field.name) for field in event.fields[event.is_move :])
            text = f"{self.name(event.name)} {arguments}".strip()
            mover = say_value(event.fields[0].type, values[0]) if event.is_move else None
            text = self.phrase("moved", player=mover, move=text) if mover else f"{text}."
        return text[:1].upper() + text[1:]

    def listing(self, parts: Sequence[str]) -> str:
        if len(parts) < 2:
            return "".join(parts)
        return self.phrase("and", first=", ".join(parts[:-1]), last=parts[-1])
