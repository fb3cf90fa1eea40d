"""The names in scenarios and in the `table` section that stand outside code."""

from __future__ import annotations

import re

from interpreter.lsp import kinds
from interpreter.lsp.keys import setting
from interpreter.lsp.symbols import (
    ACTION,
    ATTRIBUTE,
    EVENT,
    ITEM,
    VALUE,
    VIEW,
    Mentions,
    Sort,
    words,
)
from interpreter.lsp.trees import Part, in_layer
from interpreter.read.nodes import Text

SHOWN = {
    "click": (ACTION,),
    "when": (EVENT, ACTION),
    "with": (VALUE, VIEW, ATTRIBUTE),
    "scenery": (VALUE,),
    "by": (VALUE,),
}


def note(found: Mentions, types: kinds.Kinds, part: Part) -> None:
    key, text = part.key, part.node if isinstance(part.node, Text) else None
    match in_layer(part.path):
        case "table", "looks", _ if key:
            for word in words(key):
                found.note(word, ITEM, VALUE, VIEW, EVENT, role="label")
        case "table", "show", _ if key:
            _shown(found, key, VALUE, VIEW, EVENT, ACTION)
        case "table", "show", _, *_, role if text and "enum" not in (part.schema or {"enum": ()}):
            _shown(found, text, *SHOWN.get(role, (VALUE, VIEW)))
        case "scenarios", _, "variants" if text:
            found.note(Text(text.value, text.locate(0, len(text.value))), Sort("variants"))
        case "scenarios", _, "set", _:
            if key:
                setting(found, key)
            for word in words(text) if text else ():
                found.note(word, ITEM, VALUE)
        case "scenarios", _, *_, "odds", _ if key:
            _move(found, types, key, ACTION)
        case "scenarios", _, *_, "play" | "legal" | "illegal" if text:
            _move(found, types, text, ACTION)
        case "scenarios", _, *_, "told" | "not_told", _ if text:
            _move(found, types, text, EVENT, ACTION)
        case "scenarios", _, *_, "teams" if text:
            found.note(text, ITEM)
        case "scenarios", _, *_, "sees" | "cannot_see", _ if text:
            for number, word in enumerate(words(text)):
                found.note(word, ITEM if number else VALUE)


def _shown(found: Mentions, name: Text, *sorts: Sort) -> None:
    """A definition is not drawn, so a view or event of the same name is meant."""
    is_state = name.value in found.variables
    found.note(name, *(sorts if is_state else sorted(sorts, key=lambda each: each == VALUE)))


def _move(found: Mentions, types: kinds.Kinds, text: Text, *sorts: Sort) -> None:
    """As in `lift left.1`, `pay gold+copper` or `chance two`."""
    if not text.value.strip():
        return
    name, *given = re.finditer(r"\S+", text.value)
    found.note(Text(name[0], text.locate(name.start(), len(name[0]))), *sorts)
    events = [each.fields[each.is_move :] for each in types.events.get(name[0], ())]
    for number, argument in enumerate(given):
        # The members of a subset, which comes last, may stand apart.
        fields = [each[min(number, len(each) - 1)].type for each in events if each]
        for place, word in enumerate(words(text, *argument.span())):
            leaves = [(own := kinds.leaves(each))[place % len(own)] for each in fields]
            found.note(word, *kinds.sorts("item", leaves))
