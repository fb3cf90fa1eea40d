"""What stands on an item besides its name: its attributes in words, and its texts."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection
from functools import cached_property, partial
from typing import NamedTuple

from interpreter.game import Game
from interpreter.model import declarations as d
from interpreter.program import types as t
from interpreter.read.items import OF_EVERY_LINK
from interpreter.syntax import tree as s

COORDINATES = ("column", "row")
UNKNOWN = "?"  # stands for what is only worked out in play
BEFORE_PLAY, BESIDE_PLAY = ("setup", "state"), ("measures", "invariants", "bots")


class Fact(NamedTuple):
    label: str
    value: str  # empty for an attribute that is simply true
    main: bool  # else only the setup reads it, as it does a card's number of copies
    amounts: tuple[tuple[str, str], ...] = ()  # how many of which item, if that is what it says

    def __str__(self) -> str:
        return f"{self.label} {self.value}".strip()


class Face(NamedTuple):
    facts: tuple[Fact, ...] = ()
    texts: tuple[str, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.facts or self.texts)

    def __str__(self) -> str:
        return " — ".join(filter(None, [" · ".join(map(str, self.facts)), *self.texts]))


class Faces:
    """The components of `scenery` have none, since their attributes say where to draw them."""

    def __init__(self, game: Game, scenery: Collection[t.Items | None] = ()) -> None:
        self.game, self.words, self._scenery = game, game.words, scenery
        self._columns: dict[t.Items, list[str]] = {}

    def of(self, kind: t.Scalar, value: int) -> Face:
        """What is 0, false or `none` is left out."""
        items = t.plain(kind)
        if not isinstance(items, t.Items) or value == kind.none:
            return Face()
        facts = filter(None, (self._fact(items, name, value) for name in self.columns(items)))
        return Face(tuple(facts), tuple(self.words.printed(items, value)))

    def columns(self, items: t.Items) -> list[str]:
        """The attributes that say more than where an item lies, or whose it is."""
        if items not in self._columns:
            components = self.game.model.components
            declared = None if items in self._scenery else components.get(items.name)
            written = (name for x in (declared.items if declared else ()) for name in x.attributes)
            mute = {
                name
                for name, (of, _) in items.attributes.items()
                if t.plain(of) in (items, self.game.program.player)
            }
            mute.update(COORDINATES if declared and declared.link else ())
            mute.update(OF_EVERY_LINK if items in self.words.links else ())
            self._columns[items] = [name for name in dict.fromkeys(written) if name not in mute]
        return self._columns[items]

    def sorts(self, items: t.Items, value: int) -> list[str]:
        """The items that say what sort it is. Two ends, or four corners, say no such thing."""
        found = [items.attributes[x] for x in self.columns(items) if x in items.attributes]
        uses = Counter(t.plain(of) for of, _ in found)
        return [
            of.show(table[value])
            for of, table in found
            if isinstance(t.plain(of), t.Items) and uses[t.plain(of)] == 1
        ]

    def said(self, items: t.Items, name: str, value: int) -> str | None:
        """One attribute of an item, or None if there is nothing to say."""
        fact = self._fact(items, name, value)
        return fact.value if fact else None

    def _fact(self, items: t.Items, name: str, value: int) -> Fact | None:
        fact = partial(Fact, self.words.name(name), main=name not in self._for_the_setup)
        if name in items.attributes:
            of, table = items.attributes[name]
            if table[value] == of.none or not (table[value] or isinstance(t.plain(of), t.Items)):
                return None
            return fact("" if t.plain(of) == t.BOOL else self.words.value(of, table[value]))
        node = self.game.model.components[items.name].items[value].attributes.get(name)
        if isinstance(node, s.Amounts):
            pairs = zip(map(self._written, node.values), node.keys, strict=True)
            amounts = tuple((count, key.text) for count, key in pairs if count != "0")
            text = ", ".join(f"{count} {self.words.name(key)}" for count, key in amounts)
            return fact(text, amounts=amounts) if amounts else None
        if isinstance(node, s.Listing):
            return fact(", ".join(map(self._written, node.items))) if node.items else None
        if node is None or node.text in ("0", "false", "none"):
            return None
        return fact("" if node.text == "true" else self._written(node))

    def _written(self, node: s.Expression) -> str:
        """A value of a column that the program has no table for."""
        game, text = self.game, node.text.strip()
        if re.fullmatch(r"-?[0-9]+", text):
            return text
        if text == "players":
            return str(game.players)
        if text in game.parameters:
            return self.words.value(*game.parameters[text])
        owner, _, name = text.partition(".")
        for items in game.program.components.values():
            if (item := name if owner == items.name else text) in items.index:
                return self.words.value(items, item)
        return UNKNOWN

    @cached_property
    def _for_the_setup(self) -> set[str]:
        before, during = set[str](), set[str]()
        for each in self.game.model.declarations:
            if each.path[0] not in BESIDE_PLAY and not isinstance(each, d.Parameter):
                code = " ".join(x.text for x in each.written.values() if x.meaning is not None)
                read = before if each.path[0] in BEFORE_PLAY else during
                read.update(re.findall(r"\.(\w+)", code))
        return before - during
