"""Looks words up in the chosen language, falling back on the file's own, then on bare names."""

from __future__ import annotations

import json
import re
from collections.abc import Mapping, Sequence
from functools import cache, reduce
from pathlib import Path

from interpreter.diagnostics import OptionError, suggest
from interpreter.nodes import Map
from interpreter.program import types as t
from interpreter.program.machine import Event, Program

# Not `str.format`, which would let a text reach into objects.
PLACEHOLDER = re.compile(r"\{([^{}.\s]+)(?:\.([^{}\s]+))?\}")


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
        self._layers = [document.map("words").map(code) for code in (self.language, own)]
        self.title = self._layers[0].string("name") or document.string("name")
        self.about = self._layers[0].string("about") or document.string("about")

    def _find(self, section: str, key: str) -> str:
        found = (layer.map(section).string(key) for layer in self._layers)
        return next(filter(None, found), "")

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

    def because(self, rule: str, section: Sequence[str]) -> str:
        """`section` is the path to the mapping that declares the rule."""
        declared = reduce(Map.map, (*section, rule), self._document)
        return self._find("because", rule) or declared.string("because")

    def note(self, name: str, key: str, declared: Map) -> str:
        """A declaration's `about`, `assumed` or `ambiguous`."""
        for notes in (layer.map("notes") for layer in self._layers if key in declared):
            if found := notes.map(name).string(key) or notes.string(name) * (key == "about"):
                return found
        return declared.string(key)

    def template(self, name: str, section: str) -> str:
        """The `text` of one of the `events` or `actions`, with its gaps."""
        return self._find("texts", name) or self._document.map(section).map(name).string("text")

    def event(
        self, event: Event, values: Sequence[int | None], players: Mapping[int, str] | None = None
    ) -> str:
        """The sentence for an event; `None` is a hidden value. `players` renames seats."""
        fields = {f.name: (f.type, value) for f, value in zip(event.fields, values, strict=True)}
        if event.is_move:
            fields.setdefault("player", (event.fields[0].type, values[0]))

        def say(name: str, form: str | None = None) -> str:
            kind, value = fields[name]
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
            mover = say(event.fields[0].name) if event.is_move else None
            text = self.phrase("moved", player=mover, move=text) if mover else f"{text}."
        return text[:1].upper() + text[1:]

    def listing(self, parts: Sequence[str]) -> str:
        if len(parts) < 2:
            return "".join(parts)
        return self.phrase("and", first=", ".join(parts[:-1]), last=parts[-1])
