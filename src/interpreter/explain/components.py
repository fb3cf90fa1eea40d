"""Retells a component. Items with attributes read like a card list, and links like a road map."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from itertools import groupby

from interpreter.explain import values
from interpreter.explain.names import Names
from interpreter.explain.phrasing import Said, fixed
from interpreter.explain.prose import capital, marked, tidy, unmarked
from interpreter.explain.statements import Step, steps
from interpreter.model import declarations as d
from interpreter.program import types as t
from interpreter.read.items import OF_EVERY_LINK

FEW = 4  # items, for which even a 0 is worth stating each time


def component(names: Names, declared: d.Component) -> Iterator[Step]:
    items = names.components[declared.name]
    if items.board:
        size = {"columns": items.board.columns, "rows": items.board.rows}
        yield Step(0, names.line(f"entry_{declared.main}", **size))
    elif items.parts:
        parts = names.listing([names.attribute(items.name, each) for each in items.parts])
        yield Step(0, names.line("entry_parts", parts=parts, count=len(items.names)))
    elif items.ring and all(map(str.isdigit, items.names)) and not items.attributes:
        yield Step(0, names.line("entry_numbered_ring", count=len(items.names)))
    else:
        yield from _List(names, declared, items).steps()
        if items.ring:
            yield Step(0, names.line("entry_ring"))
    if names.kinds.needs_players(declared.numbers, *declared.size):
        yield Step(0, names.line("for_players", count=names.players))
    for name, step in declared.steps.items():
        if step.depth:
            limit = names.line("entry_depth", number=values.value(names, step.depth))
            yield Step(0, names.quoting("entry_attribute", name=_heading(names, name), value=limit))


def item_steps(names: Names, routine: d.ItemRoutine, depth: int = 0) -> Iterator[Step]:
    _speak_of(names, names.model.components[routine.path[1]], routine.path[2])
    return steps(names, routine.do, depth) if routine.do else iter(())


def _speak_of(names: Names, declared: d.Component, item: str) -> None:
    """From here on, `this` is called by the item's name."""
    said = values.item(names, declared.name, item)
    names.stand_ins.update(dict.fromkeys(names.model.locals(declared), said))


def _heading(names: Names, step: str) -> str:
    return capital(names.word(step)())


class _List:
    def __init__(self, names: Names, declared: d.Component, items: t.Items) -> None:
        self.names, self.declared, self.items = names, declared, items
        self.is_links = any(each.link == declared.name for each in names.model.components.values())
        self.rows = [self._attributes(value) for value in t.values(items)]
        self.usual = {
            name: blank
            for name in self.rows[0]
            for blank in (names.words.number(0), names.words.value(t.BOOL, 0))
            if all(name in row for row in self.rows)
            and FEW < len(self.rows) < 2 * sum(row[name] == blank for row in self.rows)
        }

    def steps(self) -> Iterator[Step]:
        names = self.names
        if self.usual:
            yield Step(0, names.line("entry_usual", attributes=self._listed(self.usual)))
        printed = [[*self._printed(value)] for value in t.values(self.items)]
        is_deck = any(printed)

        def line(value: int) -> tuple[str, int]:
            """Neighbours share a line if they have the same attributes, and nothing more."""
            own = {k: v for k, v in self.rows[value].items() if self.usual.get(k) != v}
            return self._listed(own), value if is_deck or self.is_links else 0

        for (attributes, value), run in groupby(t.values(self.items), line):
            title = names.listing([*map(self._title, run)])
            card = (capital(unmarked(title())), attributes) if is_deck else None
            if attributes:
                said = names.line("entry_items", items=title, attributes=attributes)
            else:
                said = names.line("sentence_end", text=title)
            yield from (Step(0, said, card=card), *printed[value])

    def _title(self, value: int) -> Said:
        if not self.is_links:
            return fixed(marked(self._say(self.items, value)))
        first, second = (marked(self.rows[value][end]) for end in ("from", "to"))
        return self.names.say("entry_link", first=first, second=second)

    def _printed(self, value: int) -> Iterator[Step]:
        """Its texts, and then what its steps do."""
        names = self.names
        for text in names.words.printed(self.items, value):
            yield Step(1, names.quoting("label", name=tidy(text)), is_aside=True)
        for item in self.declared.items[value : value + 1]:
            for name, routine in item.steps.items():
                heading = _heading(names, name)
                if given := [*map(names.local, names.kinds.parameters(routine))]:
                    heading = names.line("title_with", title=heading, things=names.listing(given))
                with names.scope():
                    said = [*item_steps(names, routine, 2)]
                if len(said) == 1:
                    text = names.quoting("entry_attribute", name=heading, value=said[0].text)
                    yield said[0]._replace(depth=1, text=text)
                elif said:
                    yield from (Step(1, names.line("opener", text=heading)), *said)

    def _say(self, kind: t.Scalar, value: int) -> str:
        return tidy(self.names.words.value(kind, value))

    def _attributes(self, value: int) -> dict[str, str]:
        names, items = self.names, self.items
        said = {
            name: self._say(kind, table[value])
            for name, (kind, table) in items.attributes.items()
            if not (isinstance(kind, t.Maybe) and table[value] == kind.none)
        }
        for item in self.declared.items[value : value + 1]:
            _speak_of(names, self.declared, item.name.value)
            for name, node in item.attributes.items():
                # What has no table is no single value, or is worked out in play.
                if name not in items.attributes or names.kinds.needs_players(node):
                    said[name] = unmarked(names.text(values.value(names, node)))
        return said

    def _listed(self, attributes: Mapping[str, str]) -> str:
        names, kind = self.names, self.items.name
        each = [
            fixed(names.quoting("entry_attribute", name=names.attribute(kind, name)(), value=text))
            for name, text in attributes.items()
            if not (self.is_links and name in OF_EVERY_LINK)
        ]
        return unmarked(names.chain("semicolon", each)()) if each else ""
