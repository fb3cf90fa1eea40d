"""Lets a person read what stands on the items that they can see."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any

from rich.text import Text

from interpreter.engine import Observation
from interpreter.program import types as t
from interpreter.scene.picture import Picture
from interpreter.terminal.looks import Looks, joined, text
from interpreter.terminal.wrapping import wrapped

LOOK = "?"
Item = tuple[t.Scalar, int]


def in_sight(looks: Looks, seen: Observation) -> list[Item]:
    """The items with a face that are drawn for a seat, as values or as places."""
    shown = Picture(looks.scene, seen.state, seen.view).shown.values()
    items = dict.fromkeys(item for each in shown for item in _items(each.kind, each.value))
    return [each for each in items if looks.scene.faces.of(*each)]


def _items(kind: t.Type, value: Any) -> Iterator[Item]:
    if isinstance(kind, t.Scalar):
        if isinstance(t.plain(kind), t.Items) and value is not None:
            yield t.plain(kind), value
    elif isinstance(value, tuple):
        if isinstance(kind, t.Per) and isinstance(kind.index, t.Items):
            yield from ((kind.index, place) for place in t.values(kind.index))
        for each in value:
            yield from _items(kind.of, each)


def hint(looks: Looks, seen: Observation) -> str:
    """How to look, if something in sight carries a text or more than one attribute."""
    faces = (looks.scene.faces.of(*each) for each in in_sight(looks, seen))
    is_worth_it = any(face.texts or face.facts[1:] for face in faces)
    return looks.words.phrase("hint_look") if is_worth_it else ""


def described(looks: Looks, items: Iterable[Item], width: int) -> list[Text]:
    lines = []
    for item in items:
        if face := looks.scene.faces.of(*item):
            name = looks.full(*item)
            name.stylize("bold")
            said = str(face) if looks.unicode else str(face).replace(" ·", ";").replace("—", "-")
            lines += wrapped(joined([name, text(said)], ": "), width, Text("  "))
    return lines
