"""Finds wording that refers to nothing: a misspelt name, or a placeholder with no value."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Mapping

from interpreter.diagnostics import Diagnostic, Source, suggest
from interpreter.program.machine import Event, Program
from interpreter.program.types import plain
from interpreter.read import RuleFile, declarations
from interpreter.read.document import Address
from interpreter.read.nodes import Map, Text
from interpreter.read.translations import earlier_languages, full_key, meant, namesakes
from interpreter.wording.messages import PLACEHOLDER, phrases
from interpreter.wording.words import follow


def wording_mistakes(document: Map, program: Program, rules: RuleFile) -> list[Diagnostic]:
    """An edition answers for its own words; inherited ones that it outdates lapse.

    Variants may add or remove what the words name, so their names count as known too.
    """
    found: list[Diagnostic] = []
    source = rules.sources[0]
    codes = [document.string("language", "en"), *earlier_languages(document)]
    own = [document.map("words").map(code) for code in codes]
    for event in program.events.values():
        declared = document.map("actions" if event.is_move else "events").map(event.name)
        found += _placeholders(declared.text("text"), event, own, source)
    if not document.map("words").values:
        return found
    names = {"Player", *program.player.names, *program.events}
    for items in program.components.values():
        names.update(items.names)
    for tree in (document, rules.base, *rules.variants.values()):
        names.update(_names_in(tree))
    layers = [rules.base, *rules.variants.values()]
    layers += [layer.map("add") for layer in layers]
    full = {*names, *(full_key(path) for layer in layers for path, _ in declarations(layer))}
    notes = {*full, *rules.variants}
    shared = {section: namesakes(document, section) for section in ("because", "notes")}
    for _, words in document.map("words").declarations():
        for section, known in (
            *(("names", names), ("texts", names), ("because", full), ("notes", notes)),
            ("phrases", phrases() if "phrases" in words else ()),
        ):
            keys = [key for key in words.map(section).keys.values() if key.span.source == source]
            found += _unknown(keys, known)
            found += _ambiguous(keys, shared.get(section, {}))
        for name in words.map("texts").values.keys() & program.events.keys():
            text = words.map("texts").text(name)
            found += _placeholders(text, program.events[name], [words], source)
    return found


def _ambiguous(keys: list[Text], shared: Mapping[str, dict[Address, str]]) -> Iterator[Diagnostic]:
    for key in keys:
        if (sentences := shared.get(key.value)) and not meant(sentences):
            apart = " and ".join(f"`{full_key(path)}`" for path, text in sentences.items() if text)
            message = f"several rules are called `{key.value}`, so these words are used for none"
            yield Diagnostic(key.span, message, f"give each its own, under {apart}", "warning")


def _names_in(tree: Map) -> Iterator[str]:
    for key, node in tree.values.items():
        if key in ("words", "scenarios", "table"):
            continue
        yield from re.findall(r"[^(), ]+", key)  # a definition's or step's name and arguments
        if isinstance(node, Text):
            yield from re.findall(r"\b(?:let|for) +(\w+)", node.value)
        if isinstance(node, Map):
            yield from _names_in(node)
        elif key in ("remove", "items", "ring", "type") and not isinstance(node, Text):
            yield from (e.value.rpartition(".")[2] for e in node.items if isinstance(e, Text))


def _unknown(keys: list[Text], known: Collection[str]) -> Iterator[Diagnostic]:
    for key in keys:
        name = key.value
        # A cell's name is known only on a board that is large enough, so it is let pass.
        if name not in known and not name[-1:].isdigit():
            hint = suggest(name, known, "remove it, or use the name that the rules use")
            yield Diagnostic(
                key.span, f"these words are for `{name}`, but nothing is called so", hint
            )


def _placeholders(
    text: Text | None, event: Event, languages: list[Map], source: Source
) -> Iterator[Diagnostic]:
    known = {field.name: field.type for field in event.fields}
    if event.is_move:
        known.setdefault("player", event.fields[0].type)
    named = (each for words in languages for _, each in words.map("names").declarations())
    forms = {"word", *(form for each in named for form in each.values)}
    for match in PLACEHOLDER.finditer(text.value) if text else ():
        assert text
        span = text.locate(match.start(), len(match[0]))
        if match[1] not in known:
            hint = suggest(match[1], known, "" if known else "declare it under `with`")
            yield Diagnostic(span, f"`{event.name}` has no argument `{match[1]}`", hint)
            continue
        _, kind, form = follow(known[match[1]], match[2] or "")
        if form and form not in forms and span.source == source:
            hint = suggest(form, [*forms, *getattr(plain(kind), "attributes", ())])
            yield Diagnostic(span, f"`{form}` is no attribute, and no form of a word", hint)
