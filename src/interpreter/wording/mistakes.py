"""Finds wording that refers to nothing: a misspelt name, or a placeholder with no value."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain

from interpreter.diagnostics import Diagnostic, suggest
from interpreter.model import Model
from interpreter.model import declarations as d
from interpreter.model.sections import Entry
from interpreter.program.machine import Program
from interpreter.read.catalogues import Catalogue
from interpreter.read.nodes import Text
from interpreter.read.translations import full_key
from interpreter.wording import patterns, placeholders
from interpreter.wording.lexicon import ENDS, Lexicon
from interpreter.wording.messages import phrases
from interpreter.wording.words import arguments, phrase_values

FILE_KEYS = ("format", "name", "language", "players", "variants", "add", "remove")


def wording_mistakes(model: Model, program: Program) -> Iterator[Diagnostic]:
    """An edition answers for its own words; inherited ones that it outdates lapse."""
    source = model.source
    yield from _texts(model, program)

    def keys(section: Mapping[str, Entry]) -> list[Text]:
        return [entry.key for entry in section.values() if entry.key.span.source == source]

    for words in model.words.values():
        yield from _unknown([*keys(words.names), *keys(words.texts)], _names(model, program))
        for section, entries in (("because", words.because), ("notes", words.notes)):
            yield from _unknown(keys(entries), _names(model, program, full_keys=True))
            yield from _ambiguous(keys(entries), dict(model.shared_names(section)))
        if words.phrases:  # which ones there are changes between releases
            unknown = _unknown(keys(words.phrases), phrases())
            yield from (each._replace(severity="warning") for each in unknown)


def _declarations(model: Model) -> Iterator[d.Declaration]:
    """Variants may add or remove what the words name, so theirs count, and those without them."""
    yield from model.declarations
    for variant in model.variants.values():
        yield from (variant, *variant.declarations)
    yield from model.plain().declarations


def _names(model: Model, program: Program, full_keys: bool = False) -> Iterator[str]:
    """Whatever words can be given for. What is dear to find comes last, and is seldom needed."""
    yield from ("Player", *program.player.names, *program.events, *model.variants)
    yield from (name for each in model.declarations for name in each.path)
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


def _texts(model: Model, program: Program) -> Iterator[Diagnostic]:
    """Catalogues are left out, since they are read only when their language is wanted."""
    own = model.languages[0]
    for code in dict.fromkeys([own, *model.words]):
        lexicon = Lexicon(model, code, catalogues=False)
        for name, event in program.events.items():
            if not (declared := model.actions.get(name) or model.events.get(name)):
                continue
            message = lexicon.text(declared)
            text = message.translation or (declared.text if code == own else None)
            if text and text.span.source == model.source:
                sources = [] if code == own else [message.source]
                known, unshown = arguments(event), _unshown(model, declared)
                yield from placeholders.mistakes(text, code, name, known, sources, unshown)
            if text and (message.translation or message.language == code):
                yield from placeholders.missing_forms(text, arguments(event), lexicon)
        yield from _reasons(program, lexicon)
        for name, entry in (model.words[code].names if code in model.words else {}).items():
            items, text = program.components.get(name), entry.forms.get("each")
            if items and text and text.span.source == model.source:
                parts = ENDS if lexicon.is_links(name) else list(items.parts)
                source = lexicon.each(name, parts).source
                yield from placeholders.mistakes(text, code, name, parts, [source])
        for key, text in lexicon.own_phrases():
            if text.span.source == model.source:
                yield from _phrase(key, text, code)


def _unshown(model: Model, declared: d.Action | d.Event) -> dict[str, tuple[str, str]]:
    """What an author may expect a `text` to show, and how to show it."""
    hint = "declare an event that has it under `with`, and `tell` that in the action's `do`"
    if isinstance(declared, d.Event):
        hint = "declare it under `with`, and give it in the `tell`"
    found = {
        name: (f"a `text` shows only its arguments, and cannot read `{name}`", hint)
        for name in (*model.state, *model.define, *model.parameters)
    }
    for name in declared.parameters if isinstance(declared, d.Action) else ():
        found[name] = (
            f"`{name}` is a parameter, which is no part of the move, so a `text` cannot show it",
            f"make it part of the move with `choose: {{amount: [{name}]}}`, and write `{{amount}}`",
        )
    return found


def _reasons(program: Program, lexicon: Lexicon) -> Iterator[Diagnostic]:
    """All are warnings, since a `because` with any braces has always loaded."""
    model, code = lexicon.model, lexicon.language
    for rule in model.declarations:
        if not isinstance(rule, d.Rule):
            continue
        message, is_own = lexicon.because(rule), code == model.languages[0]
        text = message.translation or (rule.reason if is_own else None)
        if not text or text.span.source != model.source:
            continue
        action = model.actions.get(rule.path[1]) if rule.path[0] == "actions" else None
        known = action.choose if action else {}
        hint = "say it in words" + "".join(f", or use `{{{name}}}`" for name in known)
        unshown = {
            name: (f"a `because` shows only what its move chooses, and not `{name}`", hint)
            for name in patterns.names(text.value)
        }
        sources = [] if is_own else [message.source]
        found = [*placeholders.mistakes(text, code, rule.name, known, sources, unshown)]
        if action and (event := program.events.get(action.name)):
            found += placeholders.missing_forms(text, arguments(event), lexicon)
        yield from (each._replace(severity="warning") for each in found)


def _phrase(key: str, text: Text, language: str) -> Iterator[Diagnostic]:
    sources = list(phrases()[key].values())
    return placeholders.mistakes(text, language, key, phrase_values(key), sources)


def catalogue_mistakes(
    model: Model, program: Program, catalogue: Catalogue
) -> Iterator[Diagnostic]:
    """Raises `RulesError` if it cannot be read."""
    code = catalogue.language
    lexicon = Lexicon(model, code)
    for (context, source), text in catalogue.translations.items():
        match context.split("."):
            case ["phrases", key] if key in phrases():
                yield from _phrase(key, text, code)
            case [*_, "actions" | "events", name, "text"]:
                known = arguments(program.events[name]) if name in program.events else {}
                values = {*known, *patterns.names(source)}
                yield from placeholders.mistakes(text, code, name, values, [source])
                yield from placeholders.missing_forms(text, known, lexicon)
            case [*path, name, "because"]:
                action = model.actions.get(path[-2]) if path[-1:] == ["require"] else None
                values = {*(action.choose if action else ()), *patterns.names(source)}
                yield from placeholders.mistakes(text, code, name, values, [source])
            case [*_, "names", name, "each"] if name in program.components:
                parts = ENDS if lexicon.is_links(name) else program.components[name].parts
                yield from placeholders.mistakes(text, code, name, parts, [source])
