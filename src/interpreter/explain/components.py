"""Retells a component. Items with attributes read like a card list, and links like a road map."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from itertools import groupby

from interpreter.explain import values
from interpreter.explain.names import Names
from interpreter.explain.phrasing import Said
from interpreter.explain.prose import marked, tidy, unmarked
from interpreter.explain.statements import Step
from interpreter.model import declarations as d
from interpreter.program import types as t
from interpreter.read.items import OF_EVERY_LINK
from interpreter.syntax import tree as s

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


class _List:
    def __init__(self, names: Names, declared: d.Component, items: t.Items) -> None:
        self.names, self.declared, self.items = names, declared, items
        self.usual = {
            name: self._say(kind, 0)
            for name, (kind, table) in items.attributes.items()
            if isinstance(kind, t.Number | t.Bool) and FEW < len(table) < 2 * table.count(0)
        }

    def steps(self) -> Iterator[Step]:
        names = self.names
        if self.usual:
            yield Step(0, names.line("entry_usual", attributes=self._listed(self.usual)))
        # Neighbours with the same attributes share a line.
        for attributes, run in groupby(t.values(self.items), self._attributes):
            for said in self._titles([*run]):
                if attributes:
                    yield Step(0, names.line("entry_items", items=said, attributes=attributes))
                else:
                    yield Step(0, names.line("sentence_end", text=said))

    def _titles(self, run: list[int]) -> Iterator[Said]:
        names, items = self.names, self.items
        if not self._is_link(run[0]):
            yield names.listing([names.word(items.names[value]) for value in run])
            return
        for value in run:
            ends = (items.attributes[end] for end in ("from", "to"))
            first, second = (self._say(kind, table[value]) for kind, table in ends)
            yield names.say("entry_link", first=marked(first), second=marked(second))

    def _is_link(self, value: int) -> bool:
        """Whether it is named after its ends, which are all that `ends` holds."""
        written = self.declared.items[value : value + 1]
        match [item.attributes.get(name) for item in written for name in OF_EVERY_LINK]:
            case [s.Node() as first, s.Node() as second, s.Listing(ends)]:
                pair = [first.text, second.text]
                stem = "_".join(text.rpartition(".")[2] for text in pair)
                return [end.text for end in ends] == pair and stem in self.items.names[value]
        return False

    def _say(self, kind: t.Scalar, value: int) -> str:
        return tidy(self.names.words.value(kind, value))

    def _attributes(self, value: int) -> str:
        names, items = self.names, self.items
        said = {
            name: self._say(kind, table[value])
            for name, (kind, table) in items.attributes.items()
            if not (isinstance(kind, t.Maybe) and table[value] == kind.none)
            and not (name in self.usual and table[value] == 0)
        }
        for item in self.declared.items[value : value + 1]:
            for name, node in item.attributes.items():
                if name not in items.attributes:  # a collection, which has no table
                    said[name] = unmarked(names.text(values.value(names, node)))
        unsaid = OF_EVERY_LINK if self._is_link(value) else ()
        return self._listed({name: text for name, text in said.items() if name not in unsaid})

    def _listed(self, attributes: Mapping[str, str]) -> str:
        names, kind = self.names, self.items.name
        return "; ".join(
            names.quoting("entry_attribute", name=unmarked(names.attribute(kind, name)()), value=x)
            for name, x in attributes.items()
        )
