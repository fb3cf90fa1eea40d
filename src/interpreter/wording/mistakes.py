"""Finds wording that refers to nothing: a misspelt name, or a placeholder with no value."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Mapping

from interpreter.diagnostics import Diagnostic, suggest
from interpreter.nodes import Map, Text
from interpreter.program.machine import Event, Program
from interpreter.program.types import plain
from interpreter.wording.words import PLACEHOLDER, follow, phrases


def wording_mistakes(
    document: Map, program: Program, variants: Mapping[str, Map]
) -> list[Diagnostic]:
    """`variants` may add or remove what the words name, so their names count as known too."""
    found: list[Diagnostic] = []
    own = document.map("words").map(document.string("language", "en"))
    for event in program.events.values():
        declared = document.map("actions" if event.is_move else "events").map(event.name)
        found += _placeholders(declared.text("text"), event, own)
    if not document.map("words").values:
        return found
    names = {"Player", *program.player.names, *program.events}
    for items in program.components.values():
        names.update(items.names)
    for tree in (document, *variants.values()):
        names.update(_names_in(tree))
    for _, words in document.map("words").declarations():
        for section, known in (("names", names), ("texts", names), ("because", names)):
            found += _unknown(words.map(section), known)
        found += _unknown(words.map("notes"), {*names, *variants})
        if "phrases" in words:
            found += _unknown(words.map("phrases"), phrases())
        for name in words.map("texts").values.keys() & program.events.keys():
            found += _placeholders(words.map("texts").text(name), program.events[name], words)
    return found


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


def _unknown(section: Map, known: Collection[str]) -> Iterator[Diagnostic]:
    for name, key in section.keys.items():
        # A cell's name is known only on a board that is large enough, so it is let pass.
        if name not in known and not name[-1:].isdigit():
            hint = suggest(name, known, "remove it, or use the name that the rules use")
            yield Diagnostic(
                key.span, f"these words are for `{name}`, but nothing is called so", hint
            )


def _placeholders(text: Text | None, event: Event, words: Map) -> Iterator[Diagnostic]:
    known = {field.name: field.type for field in event.fields}
    if event.is_move:
        known.setdefault("player", event.fields[0].type)
    forms = {
        "word",
        *(form for _, each in words.map("names").declarations() for form in each.values),
    }
    for match in PLACEHOLDER.finditer(text.value) if text else ():
        assert text
        span = text.locate(match.start(), len(match[0]))
        if match[1] not in known:
            hint = suggest(match[1], known, "" if known else "declare it under `with`")
            yield Diagnostic(span, f"`{event.name}` has no argument `{match[1]}`", hint)
            continue
        _, kind, form = follow(known[match[1]], match[2] or "")
        if form and form not in forms:
            hint = suggest(form, [*forms, *getattr(plain(kind), "attributes", ())])
            yield Diagnostic(span, f"`{form}` is no attribute, and no form of a word", hint)
