"""The names in placeholders, under `words`, and in catalogues."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from interpreter.diagnostics import Source, Span
from interpreter.lsp import kinds
from interpreter.lsp.keys import address, dotted
from interpreter.lsp.symbols import ACTION, ANY, EVENT, ITEM, Mentions, Sort, sort_at, words
from interpreter.lsp.texts import Texts
from interpreter.lsp.trees import Part, in_layer
from interpreter.program import types as t
from interpreter.read.document import SECTIONS, bare
from interpreter.read.nodes import Text
from interpreter.wording import patterns

ANYTHING = Sort(ANY, ANY)
REASONS = (Sort("require", ANY), Sort("constraints"))
NOTED = (
    *filter(None, (sort_at((section, "")) for section in (*SECTIONS, "variants"))),
    *REASONS,
    Sort("argument", ANY),
    Sort("own", ANY),
)
_LINE = re.compile(r'\s*(msgctxt|msgid|msgstr)?\s*"(.*)"\s*')


class Message(NamedTuple):
    """A catalogue's. An escape stands as two spaces, so that each text keeps step with its file."""

    context: Text
    source: Text
    translation: Text
    lines: range  # from 0, with the comments above it


def note(found: Mentions, types: kinds.Kinds, part: Part) -> None:
    key, text = part.key, part.node if isinstance(part.node, Text) else None
    match in_layer(part.path):
        case ("actions" | "events", name, "text") | ("events", name) | ("events", name, "try"):
            _placeholders(found, types, text, bare(name))
        case "actions", name, "require", _, "because":
            _placeholders(found, types, text, bare(name))
        case "words", _, "texts", name if key:
            found.note(key, ACTION, EVENT)
            _placeholders(found, types, text, name)
        case "words", _, "names", _ if key:
            _name(found, dotted(key))
        case "words", _, "names", name, "each":
            _placeholders(found, types, text, name, "attribute")
        case "words", _, "names", _, _ if key:
            found.note(key, Sort("text", ANY))
        case "words", _, ("because" | "notes") as section, _ if key:
            _sentence(found, dotted(key), REASONS if section == "because" else NOTED)


def _name(found: Mentions, steps: list[Text]) -> None:
    for word in steps:
        found.note(word, ITEM if steps[1:] else ANYTHING, role="uses" if steps[1:] else "label")


def _sentence(found: Mentions, steps: list[Text], sorts: tuple[Sort, ...]) -> None:
    """`enough`, `buy.enough` or `steps.deal`."""
    if len(steps) == 1:
        found.note(steps[0], *sorts, role="label")
    elif len(steps) == 2:
        owner = steps[0].value
        section = Sort(owner) if owner == "constraints" else sort_at((owner, ""))
        found.note(steps[0], ACTION, Sort("bots"))
        inside = (Sort(kind, owner) for kind in ("require", "argument", "own"))
        found.note(steps[1], *inside, *filter(None, [section]))


def _placeholders(
    found: Mentions, types: kinds.Kinds, text: Text | None, owner: str, kind: str = "argument"
) -> None:
    if text is None:
        return
    fields = [field for event in types.events.get(owner, ()) for field in event.fields]
    for slot in patterns.slots(patterns.parse(text.value)):
        steps = list(words(text, slot.start, slot.end))[: 1 + len(re.findall(r"[^.]+", slot.form))]
        known = [each.type for each in fields if each.name == slot.name and kind == "argument"]
        for word in steps[:1]:
            found.note(word, Sort(kind, owner))
        for word in steps[1:]:
            found.note(word, *kinds.sorts("attribute", known), *kinds.sorts("text", known))
            items = (each for each in map(kinds.single, known) if isinstance(each, t.Items))
            # After a form such as `gender` comes no item, and so a type that has none.
            known = [each.attributes.get(word.value, (t.BOOL,))[0] for each in items] or known
        if slot.kind == "select" and (known or not slot.form):
            for word in _branches(text, slot):
                found.note(word, *kinds.sorts("item", [x for k in known for x in kinds.leaves(k)]))


def _branches(text: Text, slot: patterns.Slot) -> Iterator[Text]:
    depth = 0
    for found in re.compile(r"([^\s,{}]*)\s*([{}])").finditer(text.value, slot.start, slot.end):
        if depth == 1 and found[2] == "{" and found[1] != "other":
            yield from words(text, *found.span(1))
        depth += 1 if found[2] == "{" else -1


def catalogue(found: Mentions, types: kinds.Kinds, path: str) -> None:
    for context, source, translation, _ in messages(found.texts, path):
        owner, kind = "", "argument"
        match address(found, context):
            case "names", *rest if rest:
                steps = dotted(context)[-len(rest) :]
                # After a name comes a form. After an item of a product, there may be one.
                _name(found, steps[:1])
                for word in steps[1:] if steps[2:] else ():
                    found.note(word, ITEM)
                if rest[-1] == "each":
                    owner, kind = rest[0], "attribute"
            case ("actions" | "events", owner, "text") | (
                "actions",
                owner,
                "require",
                _,
                "because",
            ):
                pass
        for text in (source, translation) if owner else ():
            _placeholders(found, types, text, owner, kind)


def messages(texts: Texts, path: str) -> Iterator[Message]:
    """Also those that are fuzzy, and those of a catalogue that is damaged elsewhere."""
    source = Source(path, "\n".join(lines := texts.lines(path)))
    parts: dict[str, Text] = {}
    first, last = 0, ""
    for number, line in enumerate([*lines, ""]):
        found = _LINE.fullmatch(line)
        if last == "msgstr" and (not found or found[1]):
            if parts.keys() == {"msgctxt", "msgid", "msgstr"}:
                yield Message(parts["msgctxt"], parts["msgid"], parts[last], range(first, number))
            parts, first, last = {}, number, ""
        if not line.strip() and not parts:
            first = number + 1
        if found and (last := found[1] or last):
            start = number + 1, found.start(2) + 1
            text = parts.setdefault(last, Text("", Span(source, *start)))
            text.marks += ((len(text.value), *start),)
            text.value += re.sub(r"\\.", "  ", found[2])
