"""Finds the code that might mean something else with another number of players.

It goes by names, and errs towards yes. One seat's entry of a `per Player` variable is the same
thing at any table, but the whole variable is not, and neither is the range of a seat's `.number`.
"""

from __future__ import annotations

from collections.abc import Iterable

from interpreter.model import declarations as d
from interpreter.model.binding import code_of
from interpreter.model.whole import Model
from interpreter.syntax import tree as s

SEATS = frozenset(("players", "Player", "everyone"))


class Seating:
    def __init__(self, model: Model) -> None:
        self.model = model
        self._known: dict[object, bool] = {}
        shapes = ((c.numbers, *c.size, *c.parts.values()) for c in model.components.values())
        self._shapes_items = any(map(self._any, shapes))

    def matters_to(self, routine: d.Routine) -> bool:
        """Also through all that it uses."""
        return self._shapes_items or self._in(routine.do)

    def _any(self, nodes: Iterable[s.Node | None]) -> bool:
        return any(map(self._in, nodes))

    def _once(self, key: object, nodes: Iterable[s.Node | None]) -> bool:
        if key not in self._known:
            self._known[key] = True  # for what leads to itself
            self._known[key] = self._any(nodes)
        return self._known[key]

    def _in(self, node: s.Node | None) -> bool:
        match node:
            case None:
                return False
            case s.Name():
                named = self.model.binding(node)
                if isinstance(named, d.Declaration) and not isinstance(named, d.Component):
                    return self._once(named, _code(named))
                return named is None and node.text in SEATS
            case s.Index(s.Name() as name, index):
                named = self.model.binding(name)
                if isinstance(named, d.Variable) and isinstance(per := named.type, s.Per):
                    seen_by = named.seen_by if isinstance(named.seen_by, s.Node) else None
                    key = None if per.index.text == "Player" else per.index
                    return self._once(per, (per.of, key, seen_by)) or self._in(index)
            case s.Attribute(subject, s.Word(text=name)):
                return (
                    name == "number" or self._once(name, self._carried(name)) or self._in(subject)
                )
        return self._any(node.children())

    def _carried(self, name: str) -> Iterable[s.Node | None]:
        for component in self.model.components.values():
            for item in component.items:
                yield item.steps[name].do if name in item.steps else item.attributes.get(name)


def _code(declaration: d.Declaration) -> Iterable[s.Node | None]:
    for each in (declaration, *declaration.inner()):
        yield from code_of(each)
    if isinstance(declaration, d.Variable) and isinstance(declaration.seen_by, s.Node):
        yield declaration.seen_by
