"""Looks words up in the chosen language, falling back on the file's own, then on bare names."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from copy import copy
from functools import partial
from typing import Any

from interpreter.diagnostics import OptionError, suggest
from interpreter.model import Model
from interpreter.model import declarations as d
from interpreter.model.sections import Entry
from interpreter.program import types as t
from interpreter.program.machine import Event, Program
from interpreter.wording.messages import Phrases
from interpreter.wording.messages import phrases as phrases
from interpreter.wording.values import HIDDEN, entries, stored


def _first(found: Iterable[Entry | None], *forms: str) -> str:
    """The text of the first entry that has any of these forms."""
    texts = (entry.forms.get(form) for entry in found if entry for form in forms)
    return next((text.value.strip() for text in texts if text and text.value.strip()), "")


def follow(kind: t.Scalar, path: str) -> tuple[list[tuple[int, ...]], t.Scalar, str]:
    """Reads `suit.the`: the tables of the attributes it starts with, their type, and the form."""
    tables, parts = [], path.split(".")
    while parts and isinstance(items := t.plain(kind), t.Items) and parts[0] in items.attributes:
        kind, table = items.attributes[parts.pop(0)]
        tables.append(table)
    return tables, kind, ".".join(parts)


class Words(Phrases):
    """One game's names, values and sentences, besides the phrases, which it may replace."""

    def __init__(self, model: Model, program: Program, language: str | None = None) -> None:
        own = model.languages[0]
        self.languages = list(dict.fromkeys([own, *model.words]))
        codes = {code.casefold().replace("_", "-"): code for code in self.languages}
        wanted = (language or own).casefold().replace("_", "-")
        if not (chosen := codes.get(wanted) or codes.get(wanted.split("-")[0])):
            hint = suggest(language or own, self.languages)
            raise OptionError(f"this game has no wording in `{language}`; {hint}")
        wording = model.words.get(chosen)
        replaced = wording.phrases if wording else {}
        super().__init__(chosen, {key: _first([each], "text") for key, each in replaced.items()})
        self.title = (wording and wording.title) or model.title
        self.about = (wording and wording.about) or model.heading.about
        self._model, self._program = model, program
        self._seat_names: Mapping[int, str] = {}
        # A name may come from the language of a file that this one extends. A sentence may not,
        # since the declaration has its own.
        self._layers = [model.words[code] for code in (chosen, own) if code in model.words]
        known = (code for code in (chosen, *model.languages) if code in model.words)
        self._glossaries = [model.words[code].names for code in known]

    def name(self, name: str, form: str = "word") -> str:
        """The word for an item, component, variable, action or argument."""
        found = (names.get(name) for names in self._glossaries)
        return _first(found, form, "word") or name.replace("_", " ")

    def with_seat_names(self, names: Sequence[str]) -> Words:
        """The same words, but calling seats by these names. An empty one renames nobody."""
        named = copy(self)
        named._seat_names = dict(enumerate(names))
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
        is_named = any(name in names for names in self._glossaries)
        if is_named or not plain.parts or plain.board:
            return self.name(name, form)

        def part(name: str, own_form: str) -> str:
            of, table = plain.attributes[name]
            return self._single(of, table[value], own_form or form)

        pattern = _first((names.get(plain.name) for names in self._glossaries), "each")
        pattern = pattern or " ".join(f"{{{each}}}" for each in plain.parts)
        return self.fill(pattern, {each: partial(part, each) for each in plain.parts})

    def because(self, rule: str, section: Sequence[str]) -> str:
        """The reason for a requirement or constraint. `section` is the path to its mapping."""
        declared = self._model.by_path[*section, rule]
        assert isinstance(declared, d.Rule)
        keys = self._model.wording_keys("because", declared)
        found = (layer.because.get(key) for layer in self._layers for key in keys)
        return _first(found, "text") or declared.because

    def note(self, declared: d.Declaration, which: str) -> str:
        """A declaration's `about`, `assumed` or `ambiguous`."""
        own: str = getattr(declared, which)
        keys = self._model.wording_keys("notes", declared)
        found = (layer.notes.get(key) for layer in self._layers for key in keys)
        return own and (_first(found, which) or own)

    def template(self, name: str) -> str:
        """The `text` of an event or action, with its placeholders."""
        declared = self._model.actions.get(name) or self._model.events.get(name)
        own = declared.text.value.strip() if declared and declared.text else ""
        return _first((layer.texts.get(name) for layer in self._layers), "text") or own

    def event(self, event: Event, values: Sequence[int | None]) -> str:
        """The sentence for an event; `None` is a hidden value."""
        names = [field.name for field in event.fields]
        pairs = zip(event.fields, values, strict=True)
        fields = [partial(self._field, field.type, value) for field, value in pairs]
        if template := self.template(event.name):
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
