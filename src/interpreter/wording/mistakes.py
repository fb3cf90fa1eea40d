"""Finds wording that refers to nothing: a misspelt name, or a placeholder with no value."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain

from interpreter.diagnostics import Diagnostic, Source, suggest
from interpreter.model import Model
from interpreter.model import declarations as d
from interpreter.model.sections import Entry, Wording
from interpreter.program.machine import Event, Program
from interpreter.program.types import plain
from interpreter.read.nodes import Text
from interpreter.read.translations import full_key
from interpreter.wording.messages import PLACEHOLDER, phrases
from interpreter.wording.words import follow

FILE_KEYS = ("format", "name", "language", "players", "variants", "add", "remove")


def wording_mistakes(model: Model, program: Program) -> Iterator[Diagnostic]:
    """An edition answers for its own words; inherited ones that it outdates lapse."""
    source = model.source
    own = [model.words[code] for code in model.languages if code in model.words]
    for name, event in program.events.items():
        if declared := model.actions.get(name) or model.events.get(name):
            yield from _placeholders(declared.text, event, own, source)

    def keys(section: Mapping[str, Entry]) -> list[Text]:
        return [entry.key for entry in section.values() if entry.key.span.source == source]

    for words in model.words.values():
        yield from _unknown([*keys(words.names), *keys(words.texts)], _names(model, program))
        for section, entries in (("because", words.because), ("notes", words.notes)):
            yield from _unknown(keys(entries), _names(model, program, full_keys=True))
            yield from _ambiguous(keys(entries), dict(model.shared_names(section)))
        if words.phrases:
            yield from _unknown(keys(words.phrases), phrases())
        for name, entry in words.texts.items():
            if name in program.events:
                text = entry.forms.get("text")
                yield from _placeholders(text, program.events[name], [words], source)


def _declarations(model: Model) -> Iterator[d.Declaration]:
    """Variants may add or remove what the words name, so theirs count, and those without them."""
    yield from model.declarations
    for variant in model.variants.values():
        yield from (variant, *variant.declarations)
    yield from model.plain().declarations


def _names(model: Model, program: Program, full_keys: bool = False) -> Iterator[str]:
    """Whatever words can be given for. What is dear to find comes last, and is seldom needed."""
    yield from ("Player", *program.player.names, *program.events)
    for items in program.components.values():
        yield from items.names
    yield from (found.name for found in model.names.bindings.values())
    for each in _declarations(model):
        if full_keys:
            yield from (each.name, full_key(each.path))
        if not isinstance(each, d.Variant):
            yield from each.path
        match each:
            case d.Definition(parameters=names) | d.Routine(parameters=names):
                yield from names
            case d.Parameter(words=words):
                yield from (word.value for word in words or ())
            case d.Component(items=listed, parts=parts):
                yield from chain(parts, *((item.name.value, *item.attributes) for item in listed))
            case d.Event(fields=fields):
                yield from fields
            case d.Variant(removes=removes):
                yield from (path.rpartition(".")[2] for path in removes)
    for each in (model.heading, *_declarations(model)):
        for key, written in each.written.items():
            yield from (key, *re.findall(r"\b(?:let|for) +(\w+)", written.text))
    yield from FILE_KEYS


def _unknown(keys: list[Text], names: Iterable[str]) -> Iterator[Diagnostic]:
    # A cell's name is known only on a board that is large enough, so it is let pass.
    missing, known = {key.value for key in keys if not key.value[-1:].isdigit()}, set()
    for name in names:
        if not missing:
            return
        known.add(name)
        missing.discard(name)
    for key in keys:
        if key.value in missing:
            message = f"these words are for `{key.value}`, but nothing is called so"
            hint = suggest(key.value, known, "remove it, or use the name that the rules use")
            yield Diagnostic(key.span, message, hint)


def _ambiguous(keys: list[Text], shared: Mapping[str, list[str]]) -> Iterator[Diagnostic]:
    for key in keys:
        if key.value in shared:
            apart = " and ".join(f"`{each}`" for each in shared[key.value])
            message = f"several rules are called `{key.value}`, so these words are used for none"
            yield Diagnostic(key.span, message, f"give each its own, under {apart}", "warning")


def _placeholders(
    text: Text | None, event: Event, languages: list[Wording], source: Source
) -> Iterator[Diagnostic]:
    if text is None:
        return
    known = {field.name: field.type for field in event.fields}
    if event.is_move:
        known.setdefault("player", event.fields[0].type)
    named = (each for words in languages for each in words.names.values())
    forms = {"word", *(form for each in named for form in each.forms)}
    for match in PLACEHOLDER.finditer(text.value):
        span = text.locate(match.start(), len(match[0]))
        if match[1] not in known:
            hint = suggest(match[1], known, "" if known else "declare it under `with`")
            yield Diagnostic(span, f"`{event.name}` has no argument `{match[1]}`", hint)
            continue
        _, kind, form = follow(known[match[1]], match[2] or "")
        if form and form not in forms and span.source == source:
            hint = suggest(form, [*forms, *getattr(plain(kind), "attributes", ())])
            yield Diagnostic(span, f"`{form}` is no attribute, and no form of a word", hint)
